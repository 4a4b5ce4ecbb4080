"""The inbox and one person's page, by pointer and by keyboard, and the accessibility of each view."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from beliefgraph.features.text.judges import Bars, LearnedJudge
from tests.support.api import fact
from tests.support.browser import button, row
from tests.support.client import client_of
from tests.support.learning import calibrate, track
from tests.support.recorded_logs import record_log

RATE, REPLY = (
    "The geocoder allows 100 requests a second.",
    "At 100 requests a second, it will take 150 minutes.",
)


def button_of(page, id, name):
    return button(page.locator(f'[data-id="{id}"]'), name)


def tab_to(target):
    expect(target).to_be_enabled()
    for _ in range(120):
        target.page.keyboard.press("Tab")
        if target.evaluate("button => button === document.activeElement"):
            return target
    raise AssertionError(f"Tab never reaches {target}")


def test_the_inbox_ranks_what_waits_in_every_layer(visitor, backlog):
    page = visitor.sign_in(backlog.as_role("READER", agent="support"))
    titles = ["Migrate the orders", "Refund order 7", "Sources disagree", "Promise it", "could not be read"]
    expect(page.locator(".waiting strong")).to_contain_text(titles)
    expect(row(page, "Sources disagree")).to_contain_text("holds 1 action")
    expect(page.locator("nav a:has(.tally:not(:empty))")).to_have_text(
        ["Inbox5", "Decisions1", "Approvals2", "Conflicts1"]
    )
    visitor.visit("approvals", agent="support")
    page.get_by_role("link", name="Refund order 7").click()
    expect(page.locator("h1")).to_have_text("Refund order 7")

    stranger = backlog.as_role("READER", agent="sales")
    found = stranger.call("inbox", "totalCount nodes { action { id } }", layers=["READABLE"])
    assert found == {"totalCount": 1, "nodes": [{"action": {"id": "migrate"}}]}


@pytest.mark.thorough
def test_the_inbox_and_approvals_are_emptied_by_keyboard(visitor, backlog, writer):
    page = visitor.sign_in(backlog)
    dialog, everywhere = page.get_by_role("dialog"), {"layers": ["ALL"]}
    (failed,) = backlog.call("observations", "nodes { id }", **everywhere)["nodes"]

    def confirm(name, id):
        target = tab_to(button_of(page, id, name))
        was = target.element_handle()
        writer()
        page.wait_for_function("button => !button.isConnected", arg=was)
        expect(target).to_be_focused()
        page.keyboard.press("Enter")
        expect(dialog).to_be_visible()
        page.keyboard.press("Enter")
        expect(target).to_have_count(0)

    confirm("Approve", "refund")
    confirm("Acknowledge", "promise")
    confirm("Retry", failed["id"])
    page.keyboard.press("5")
    expect(page.locator("h1")).to_have_text("Pending approvals")
    confirm("Reject", "migrate")
    page.keyboard.press("1")
    expect(page.locator(".waiting")).to_have_count(1)
    page.keyboard.press("j")
    expect(page.get_by_role("link", name="Sources disagree")).to_be_focused()
    page.keyboard.press("Enter")
    (dispute,) = backlog.call("conflicts", "nodes { id }", open=True, **everywhere)["nodes"]
    for target in (button_of(page, dispute["id"], "Dismiss…"), button(dialog, "Dismiss")):
        tab_to(target)
        page.keyboard.press("Enter")
    expect(dialog).to_have_count(0)
    page.keyboard.press("1")
    expect(page.get_by_text("Nothing needs you")).to_be_visible()

    statuses = {
        a["id"]: a["status"] for a in backlog.call("actions", "nodes { id status }", **everywhere)["nodes"]
    }
    assert statuses == {"migrate": "REJECTED", "refund": "APPROVED"}
    visitor.visit("decisions")
    expect(row(page, "Promise it for Friday").locator(".badge.off")).to_have_text("acknowledged")


@pytest.mark.thorough
def test_what_is_believed_about_a_person_is_corrected_forgotten_and_erased(visitor, api, writer):
    nora = client_of(api, agent="support", user="nora", thread="t1")
    nora.heard("I live in Porto.")
    (home,) = nora.heard("I've moved to Leeds.").beliefs
    nora.add("Deliveries go by Royal Mail.", requires=home.id)
    (diet,) = nora.heard("I'm vegan.").beliefs
    client_of(api, agent="support", user="omar").heard("I play the oboe.")
    page = visitor.sign_in(api, "people")
    page.get_by_role("link", name="nora").click()
    dialog = page.get_by_role("dialog")

    def card(text):
        return page.locator("article", has=page.locator("h2", has_text=text))

    def do(text, label):
        button(card(text), f"{label}…").click()
        expect(button(dialog, label)).to_be_enabled()
        writer()
        button(dialog, label).click()
        expect(card(text)).to_have_count(0)

    story = "said by nora.*From the words.*It replaced.*Porto.*Concluded from it.*Royal Mail"
    expect(card("Leeds")).to_contain_text(re.compile(story))
    expect(page.locator("main")).not_to_contain_text("oboe")

    button(card("Leeds"), "Correct…").click()
    page.get_by_label("Their words").fill("I've moved to York.")
    page.keyboard.press("Enter")
    expect(dialog.locator("section", has_text="Beliefs that would fall")).to_contain_text("Royal Mail")
    writer()
    button(dialog, "Correct").click()
    expect(card("York")).to_contain_text(re.compile("It replaced.*Leeds"))
    assert (
        "York" in client_of(api, agent="support", user="nora", thread="t2").before("Where do I live?").prompt
    )

    do("vegan", "Forget")
    page.get_by_role("link", name="Replaced or forgotten").click()
    do("vegan", "Restore")
    page.get_by_role("link", name="Believed").click()
    do("vegan", "Erase")
    assert nora.get(diet.id).text == "[erased]"

    button(page, "Erase their layers…").click()
    button(dialog, "Erase").click()
    expect(page.get_by_text("Nothing here")).to_be_visible()
    assert api.problems() == []


@pytest.mark.thorough
@pytest.mark.parametrize("where", [".explanation", ".inspector"])
def test_an_inferred_link_shows_its_method_and_is_withdrawn(visitor, api, where):
    beliefs = client_of(api, agent="assistant")
    beliefs.heard(RATE, speaker="Oskar")
    beliefs.before("How long will the geocoder backfill take?")
    (conclusion,) = beliefs.after(REPLY).beliefs
    page = visitor.sign_in(api, "record", id=conclusion.id)
    expect(page.locator(".explanation")).to_contain_text("said by Oskar")
    page.get_by_role("button", name="warrant · valid: inferred").click()
    expect(page.locator(where)).to_contain_text("inferred: ")
    button(page.locator(where), "Withdraw link…").click()
    button(page.get_by_role("dialog"), "Withdraw").click()
    expect(page.get_by_role("heading", name="Why it doesn't hold")).to_be_visible()


@pytest.mark.thorough
def test_a_belief_that_may_be_outdated_says_by_what(visitor, api, monkeypatch):
    monkeypatch.setattr(LearnedJudge, "bars", lambda self, task: Bars(1.01, 0.3))
    beliefs = client_of(api)
    (old,) = beliefs.heard("I live in Porto.").beliefs
    beliefs.heard("I've moved to Leeds.")
    page = visitor.sign_in(api, "beliefs")
    expect(row(page, old.text)).to_contain_text("may be outdated")
    visitor.visit("record", id=old.id)
    expect(page.locator(".explanation")).to_contain_text(re.compile("It may be outdated by.*Leeds"))


@pytest.mark.thorough
@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_no_view_has_a_serious_fault_of_accessibility(visitor, backlog, width, scheme):
    backlog.claim(fact("home", "I live in Porto", source="person:nora"))
    track(backlog.as_role("AGENT"), backlog, "web:blog", 1, 3)
    calibrate(backlog)
    record_log(backlog.within(thread="work"), "log")
    page, faults = visitor.page, {}
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme)
    visitor.sign_in(backlog)

    def check(name):
        found = Axe().run(page).response["violations"]
        for fault in (fault for fault in found if fault["impact"] in ("serious", "critical")):
            faults[name, fault["id"]] = [node["html"][:120] for node in fault["nodes"][:3]]
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name

    tabs = ["beliefs", "people", "decisions", "approvals", "conflicts", "sources", "changes", "transcripts"]
    views = [*((name, {}) for name in tabs), ("person", {"name": "nora"}), ("source", {"name": "web:blog"})]
    views += [("record", {"id": id}) for id in ("undo", "promise", "refund")]
    views += [("what-if", {"if": '{"fails": ["backup"]}'}), ("what-if", {"id": "backup"}), ("inbox", {})]
    for view, params in views:
        visitor.visit(view, **params)
        expect(page.locator(".failure")).to_have_count(0)
        check(f"{view} {params}")
    button(row(page, "Refund order 7"), "Approve").click()
    check("dialog")
    page.goto(f"{visitor.url}/graphql")
    expect(button(page, "Use slice")).to_be_visible()
    check("console")
    assert faults == {}
