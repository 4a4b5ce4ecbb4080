"""Finding things out in the browser."""

import itertools
import os
import re
import subprocess
import sys
from datetime import UTC

import pytest
from playwright.sync_api import expect

from beliefgraph.base import shipped
from beliefgraph.cli.explorer import sign_in_link
from tests.support.api import derived, fact, seen
from tests.support.browser import row

MARKUP = '<img src=x onerror="window.ran=1"><script>window.ran=1</script> &amp; <b>bold</b>'


def test_three_clicks_lead_from_an_action_to_its_source(visitor, release):
    page = visitor.sign_in(release)
    page.get_by_role("link", name="Decisions").click()
    page.get_by_role("link", name="Migrate the orders").click()

    why = page.locator("section", has_text="Why the agent proposed it")
    expect(why).to_contain_text(re.compile("It is safe.*can be undone.*backup is complete.*exit 0"))
    outlines = {
        name: page.get_by_role("button", name=name).locator("path").get_attribute("d")
        for name in ("action · held", "decision · sound", "supported: The backup", "source: tool:backup")
    }
    assert len({re.sub(r"[^A-Za-z]", "", shape) for shape in outlines.values()}) >= 3

    why.get_by_role("link", name="tool:backup").click()
    expect(page.locator("h1")).to_have_text("tool:backup")
    expect(page.locator("section", has_text="Actions that it reached")).to_contain_text("Migrate the orders")


def test_the_slider_moves_every_view_and_two_moments_compare(visitor, release, clock):
    clock.advance(hours=1)
    between = clock().astimezone(UTC).strftime("%Y-%m-%dT%H:%M")
    clock.advance(hours=1)
    release.call("retract", id="backup", reason="The dump is truncated")
    visitor.sign_in(release)
    page = visitor.visit("record", id="undo")
    expect(page.locator(".causes")).to_contain_text("The dump is truncated")
    expect(page.locator(".history li")).to_have_count(2)

    page.get_by_role("slider", name="Time").fill("2")
    expect(page.get_by_role("heading", name="Why it holds")).to_be_visible()
    expect(page.locator(".history li")).to_have_count(1)
    page.get_by_role("link", name="Beliefs", exact=True).click()
    page.reload()
    expect(row(page, "The backup is complete").locator(".badge")).to_have_text("supported")

    page.get_by_label("Go to a time").fill(between)
    expect(page.locator(".slider")).to_contain_text("Commit 3 of 4")
    page.get_by_role("link", name="Compare with now").click()
    expect(row(page, "The migration can be undone")).to_contain_text("supported→unsupported")
    expect(row(page, "Ship tonight")).to_contain_text("sound→undermined")
    expect(row(page, "All tests pass")).to_have_count(0)

    visitor.visit("record", id="migrate", at=1)
    page.get_by_role("link", name="Look at now").click()
    expect(page.locator(".eyebrow")).to_contain_text("denied")


@pytest.mark.thorough
def test_search_filters_and_the_budget(visitor, release):
    release.claim(fact("guess", "Traffic is low at night", quality="MODEL_INFERENCE"))
    page = visitor.sign_in(release, "beliefs")
    expect(page.locator(".slice-text p")).to_have_text(release.lines())

    page.get_by_label("Supported only").check()
    expect(row(page, "Traffic is low at night").locator(".fate")).to_have_text("unverified")
    page.get_by_label("Budget in tokens").fill("9")
    expect(page.locator(".slice-text p")).to_have_text(release.lines(budget=9, supportedOnly=True))
    expect(page.get_by_text("over budget")).to_have_count(2)

    page.get_by_label("Truth").select_option("UNVERIFIED")
    expect(page.locator("li.row .record")).to_have_text(["Traffic is low at night"])
    page.get_by_label("Security").select_option("SUSPICIOUS")
    page.get_by_role("link", name="Clear the search").click()
    page.keyboard.press("/")
    page.keyboard.type("backup")
    expect(page.locator("li.row .record")).to_have_text(["The backup is complete"])
    page.keyboard.press("Tab")
    page.locator("h1").click()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("The backup is complete")


def test_a_write_elsewhere_shows_without_a_reload(visitor, release):
    page = visitor.sign_in(release, "beliefs")
    expect(page.locator(".live")).to_have_text("live")
    release.call("retract", id="backup")
    release.within(thread="night").claim(fact("new", "A new backup has started"))
    expect(row(page, "The migration can be undone").locator(".badge")).to_have_text("unsupported")
    expect(row(page, "A new backup has started")).to_contain_text("thread night")

    release.within(user="nora").claim(fact("home", "Nora lives in Porto"))
    page.get_by_label("Layer", exact=True).select_option(label="user nora")
    expect(page.locator("li.row")).to_have_count(4)
    expect(row(page, "Nora lives in Porto")).to_contain_text("user nora")
    page.get_by_label("Layer", exact=True).select_option(label="Space only")
    expect(page.locator("li.row")).to_have_count(3)


@pytest.mark.thorough
def test_an_empty_server_says_what_to_do_until_something_arrives(visitor, api):
    page = visitor.page
    page.goto(sign_in_link(visitor.url, api.as_role("READER").key))
    expect(page.locator(".empty")).to_contain_text("beliefgraph demo")
    api.claim(fact("first"))
    expect(page.get_by_text("Nothing needs you")).to_be_visible()
    page.get_by_role("link", name="Beliefs", exact=True).click()
    expect(row(page, "Fact first is so.")).to_be_visible()


def test_markup_stays_text_in_every_view(visitor, api):
    evidence = [seen(MARKUP, excerpt=MARKUP)]
    api.claim({"id": "a&b #1", "text": MARKUP, "evidence": evidence}, fact("b"), fact("c", MARKUP + "!"))
    api.call("decide", decision={"id": "d", "question": MARKUP, "choice": MARKUP, "reliesOn": ["a&b #1"]})
    action = {"id": "x", "intent": MARKUP, "decision": "d", "reversibility": "IRREVERSIBLE"}
    api.call("proposeAction", action=action)
    api.call("recordConflict", "conflict { id }", claims=["b", "c"], description=MARKUP)
    visitor.sign_in(api)
    views = [(name, {}) for name in ("beliefs", "decisions", "approvals", "conflicts", "sources")]
    views += [("changes", {"from": 0})]
    api.claim(fact("p", MARKUP + "?", source=f"person:{MARKUP}"))
    views += [("inbox", {}), ("people", {}), ("person", {"name": MARKUP})]
    views += [("what-if", {}), ("record", {"id": "x"}), ("source", {"name": MARKUP})]
    for view, params in views:
        page = visitor.visit(view, **params)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main :is(img, script, b, .failure)")).to_have_count(0)

    page.locator("li.row").get_by_role("link").first.click()
    expect(page.locator(".record-head code")).to_have_text("a&b #1")
    assert page.locator("h1").inner_text() == MARKUP
    assert page.evaluate("window.ran") is None


@pytest.mark.thorough
def test_every_kind_of_node_has_a_page_at_a_narrow_width(visitor, release):
    release.call("approveAction", id="migrate")
    release.call("startAction", id="migrate")
    release.call("recordOutcome", action="migrate", result="FAILURE")
    release.claim(fact("red"))
    release.call("recordConflict", "conflict { id }", claims=["tests", "red"])
    nodes = release.call("provenance", "nodes { id kind }", id="migrate", revisions=False)["nodes"]
    kinds = {node["kind"]: node["id"] for node in nodes}
    assert set(kinds) >= {
        "ACTION",
        "OUTCOME",
        "DECISION",
        "CLAIM",
        "WARRANT",
        "EVIDENCE",
        "SOURCE",
        "CONFLICT",
    }
    visitor.page.set_viewport_size({"width": 360, "height": 700})
    visitor.sign_in(release)
    for kind, id in kinds.items():
        page = visitor.visit("record", id=id)
        expect(page.locator(".eyebrow > :first-child")).to_have_text(kind.replace("CLAIM", "belief").lower())
        expect(page.locator(".failure")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.thorough
def test_a_large_graph_starts_folded_and_no_nodes_overlap(visitor, api):
    inner = [derived(f"n{n}", f"n{2 * n}", f"n{2 * n + 1}") for n in range(1, 64)]
    circle = {"id": "n63", "text": "Conclusion n63 follows.", "warrants": [{"requires": ["n1"]}]}
    api.claim(*inner, *(fact(f"n{n}", source=f"source-{n % 5}") for n in range(64, 128)))
    api.claim(circle)
    visitor.sign_in(api)
    page = visitor.visit("record", id="n1")
    nodes = page.locator(".node")
    folded = nodes.count()
    assert folded < 60

    page.locator(".frame").focus()
    for key in ["ArrowRight"] * 9:
        page.keyboard.press(key)
    expect(page.locator(".node.selected .fold")).to_be_visible()
    page.keyboard.press("e")
    expect(nodes).to_have_count(folded + 3)

    page.get_by_label("Find in graph").fill("n127")
    page.keyboard.press("Enter")
    expect(page.locator(".inspector")).to_contain_text("Fact n127 is so.")
    expect(page.locator(".node.selected")).to_be_in_viewport()
    # The claims, their derivations, the evidence and its sources.
    expect(nodes).to_have_count(127 + 64 + 64 + 5)

    def boxes():
        return page.locator(".node .outline").evaluate_all(
            "all => all.map((one) => one.getBoundingClientRect())"
        )

    for a, b in itertools.combinations(boxes(), 2):
        assert (
            a["right"] < b["left"]
            or b["right"] < a["left"]
            or a["bottom"] < b["top"]
            or b["bottom"] < a["top"]
        )

    before, frame = boxes()[0], page.locator(".frame").bounding_box()
    page.mouse.move(frame["x"] + 20, frame["y"] + 20)
    page.mouse.down()
    page.mouse.move(frame["x"] + 120, frame["y"] + 20)
    page.mouse.up()
    assert round(boxes()[0]["left"] - before["left"]) == 100
    page.get_by_role("button", name="Zoom in").click()
    assert boxes()[0]["width"] > before["width"]


@pytest.mark.thorough
def test_a_transcript_shows_as_bars_over_turns(visitor, api):
    thread = api.within(thread="checkout")
    log = shipped.folder("seeds") / "transcripts" / "checkout.jsonl"
    subprocess.run(
        [sys.executable, "-m", "beliefgraph", "import", log, "-n", api.namespace, "--thread", "checkout"],
        env=os.environ | {"BELIEFGRAPH_URL": visitor.url, "BELIEFGRAPH_KEY": api.key},
        check=True,
    )
    spells = thread.call("timeline", "nodes { rose belief { type } }")["nodes"]
    turn = next(spell["rose"] for spell in spells if spell["belief"]["type"] == "validation_failed")
    visitor.sign_in(api)
    page = visitor.visit("transcripts")
    expect(page.locator(".bar")).to_have_count(len(spells))

    bar = page.locator(".lane", has_text="validation_failed").locator(".bar").first
    bar.click(position={"x": 3, "y": 5})
    expect(page.locator(".turns")).to_contain_text(f"Turn {turn} of")
    expect(page.locator(".slice-text p")).to_have_text(thread.lines(asOf={"turn": turn}))

    page.locator(".lane", has_text="validation_failed").get_by_role("link").click()
    page.get_by_role("button", name="observation:").first.click()
    page.get_by_role("link", name="Open", exact=True).click()
    expect(page.get_by_role("heading", name="What was observed")).to_be_visible()


@pytest.mark.thorough
def test_sources_show_trust_and_a_reliability_plot(visitor, api):
    api.claim(*(fact(f"c{n}", source="web:blog", quality="EXTERNAL_DOCUMENT") for n in range(4)))
    for n, stance in enumerate(["SUPPORTS", "CONTRADICTS", "CONTRADICTS", "CONTRADICTS"]):
        api.claim(fact(f"c{n}", evidence=[seen(stance=stance)]))
    visitor.sign_in(api)
    page = visitor.visit("sources")
    page.get_by_role("button", name="Calibrate now").click()
    expect(page.get_by_role("img", name="25% of 4 beliefs proved right")).to_be_visible()
    expect(row(page, "web:blog")).to_contain_text("1 right, 3 wrong")
