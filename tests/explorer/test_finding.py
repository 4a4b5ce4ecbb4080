"""Searching, going on through lists, and finding one's way in a transcript."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import derived, fact
from tests.support.browser import button, row
from tests.support.learning import calibrate, track
from tests.support.recorded_logs import record_log

pytestmark = pytest.mark.thorough


def test_sources_show_what_agents_reported_and_sort_by_trust(visitor, api):
    track(
        api.as_role("AGENT", agent="scout").within(agent="scout"),
        api.within(agent="scout"),
        "web:rumours",
        2,
        23,
    )
    track(api, api, "web:gazette", 5, 0)
    calibrate(api)
    page = visitor.sign_in(api, "sources")
    expect(row(page, "web:rumours")).to_contain_text("as scout reports it · 2 right, 23 wrong")
    expect(page.locator("section", has=page.get_by_role("heading", name="Agents"))).to_contain_text("scout")
    for order, first in (("Most trusted", "web:gazette"), ("Least trusted", "web:rumours")):
        page.get_by_role("link", name=order).click()
        expect(page.locator("a.source").first).to_have_text(first)
    page.get_by_role("link", name="All", exact=True).click()
    page.get_by_label("Search sources").fill("AZET")
    expect(page.locator("a.source")).to_have_text(["web:gazette"])


def test_beliefs_are_found_by_id_by_part_of_a_word_and_by_meaning(visitor, api):
    failing, car = "tests/test_shoppingcart.py::test_subtotal fails", "Tomas drives an old Volvo estate"
    api.claim({"text": failing}, fact("car", car), fact("tea", "The kettle is broken"))
    id = next(id for id in api.truths() if id not in ("car", "tea"))
    api.call("reindex", "pending")
    page = visitor.sign_in(api, "beliefs")
    for query, found in (
        (id, failing),
        ("Which car does he own?", car),
        ("test_subtotal", failing),
        ("cart", failing),
    ):
        visitor.visit("beliefs", q=query)
        expect(page.locator("li.row .record").first).to_have_text(found)
        expect(row(page, "The kettle is broken")).to_have_count(0)


def test_changes_start_just_before_the_latest_change(visitor, api):
    api.claim(*(fact(f"f{n}") for n in range(20)))
    api.call("retract", id="f3")
    api.claim(fact("later"))
    page = visitor.sign_in(api, "changes")
    expect(page.locator("li.row")).to_contain_text(["supported→retractedFact f3", "Fact later"])
    expect(page.locator("li.row")).to_have_count(2)


def test_every_list_has_a_way_on_and_back_keeps_the_place(visitor, api):
    premises = [f"p{n}" for n in range(70)]
    api.claim(*({"id": id, "text": f"Premise {id}"} for id in premises), derived("all", *premises[:25]))
    api.call("decide", decision={"id": "d", "question": "Q", "choice": "Go", "reliesOn": ["all"]})
    for n in range(12):
        api.call(
            "proposeAction", action={"intent": f"Step {n}", "decision": "d", "reversibility": "REVERSIBLE"}
        )
    page = visitor.sign_in(api, "record", id="all")
    page.get_by_text("22 more causes").click()
    expect(page.locator(".causes").get_by_role("link", name="Premise p24")).to_be_visible()
    visitor.visit("decisions")
    page.get_by_role("link", name="And 2 more").click()
    expect(page.get_by_role("link", name="Step 11")).to_be_visible()

    visitor.visit("beliefs")
    button(page, "Show more").click()
    last = page.locator("li.row").get_by_role("link", name="Premise p0", exact=True)
    last.click()
    expect(page.locator("h1")).to_have_text("Premise p0")
    page.go_back()
    expect(last).to_be_in_viewport()
    expect(last).to_be_focused()


def test_a_new_layer_and_namespace_appear_by_themselves(visitor, release):
    other = release.within(namespace=f"{release.namespace}-b")
    key = release.as_role("READER", namespaces=[release.namespace, other.namespace])
    page = visitor.sign_in(key, "beliefs", layer="space")
    expect(page.locator(".live")).to_have_text("live")
    release.within(thread="late").claim(fact("late"))
    expect(page.get_by_label("Layer", exact=True)).to_contain_text("thread late")
    other.claim(fact("first"))
    expect(page.get_by_label("Namespace")).to_contain_text(other.namespace)


def test_a_defeated_belief_says_that_its_exception_holds(visitor, api):
    api.claim(fact("green"), fact("freeze", "A freeze is on"), derived("ship", "green", unless=["freeze"]))
    page = visitor.sign_in(api, "record", id="ship")
    expect(page.locator(".explanation")).to_contain_text("because its exception holdsA freeze is on")


def test_a_link_keeps_its_log_and_a_belief_its_turn(visitor, api):
    thread = api.within(thread="work")
    record_log(thread, "first")
    page = visitor.sign_in(api, "transcripts")
    for _ in range(2):
        button(page, "Previous turn").click()
    expect(page.locator(".turns")).to_contain_text("Turn 2 of 4")
    output = page.locator("blockquote.tail")
    expect(output).to_contain_text("FAILED tests/test_cart.py::test_subtotal")
    lane = page.locator(".lane", has_text="issue_under_diagnosis")
    expect(lane.locator(".bar.bad")).to_have_count(1)
    shared = page.url

    record_log(api.within(thread="another"), "second")
    record_log(thread, "third", restart=True)
    page.goto(shared)
    page.reload()
    expect(page.locator(".heading p")).to_contain_text("first · 4 turns")
    lane.get_by_role("link").click()
    expect(page.locator(".context")).to_contain_text("after turn 2 of first")
    expect(page.get_by_role("heading", name="Why it holds")).to_be_visible()
    page.get_by_role("link", name="See how it stands now").click()
    expect(page.locator(".explanation")).to_contain_text(re.compile("It was ended in turn [34], by "))
    page.get_by_role("link", name=re.compile("^turn [34]$")).click()
    expect(page.locator(".heading p")).to_contain_text("first · 4 turns")


def test_transcripts_go_on_past_a_hundred_layers(visitor, api):
    event = {"key": "k", "kind": "USER_MESSAGE", "text": "Hello"}
    for n in range(102):
        api.within(thread=f"t{n}").call("recordEvents", "added", events=[event], source=f"log-{n}")
    page = visitor.sign_in(api, "transcripts")
    chooser = page.get_by_label("Transcript", exact=True)
    chooser.select_option(label="More transcripts…")
    expect(chooser.locator("option")).to_have_count(102)
    chooser.select_option(index=101)
    expect(page.locator(".heading p")).to_contain_text("log-0 ·")
