"""Changing things from the browser."""

import pytest
from playwright.sync_api import expect

from tests.support.api import fact, seen
from tests.support.browser import button
from tests.support.observing import observe


def test_a_what_if_writes_only_what_was_previewed_and_confirmed(visitor, release):
    page = visitor.sign_in(release)
    page.get_by_role("link", name="What if", exact=True).click()
    page.locator("li", has_text="The backup is").get_by_role("link", name="If false").click()
    page.get_by_role("link", name="Retract…").click()
    expect(page.locator(".figure")).to_have_text(
        ["2 beliefs would fall", "1 decision undermined", "0 actions already taken"]
    )
    assert release.truth("undo") == "SUPPORTED"

    release.call("approveAction", id="migrate")
    release.call("startAction", id="migrate")
    page.get_by_label("Reason").fill("The dump is truncated")
    button(page, "Retract").click()
    expect(page.get_by_role("alert")).to_contain_text("The preview has changed")
    expect(page.locator(".figure").last).to_have_text("1 action already taken")
    assert release.truth("backup") == "SUPPORTED"

    button(page, "Retract").click()
    expect(page.locator(".history")).to_contain_text("The dump is truncated")
    assert release.truths() == {"backup": "RETRACTED", "undo": "UNSUPPORTED", "tests": "SUPPORTED"}

    page.get_by_role("link", name="What if it is reinstated?").click()
    button(page, "Reinstate").click()
    expect(page.get_by_role("heading", name="Why it holds")).to_be_visible()


@pytest.mark.thorough
def test_a_source_is_quarantined_or_left_alone(visitor, release):
    visitor.sign_in(release)
    page = visitor.visit("what-if", name="tool:ci")
    expect(page.locator("section", has_text="Beliefs that would fall")).to_contain_text("All tests pass")
    button(page, "Cancel").click()
    assert release.truth("tests") == "SUPPORTED"

    page.locator("li", has_text="tool:ci").get_by_role("link", name="Without it").click()
    page.get_by_role("link", name="Quarantine…").click()
    button(page, "Quarantine").click()
    expect(page.locator(".eyebrow")).to_contain_text("quarantined")
    assert release.truth("tests") == "UNSUPPORTED"


def test_conflicts_are_resolved_and_withdrawn_in_their_own_layer(visitor, api):
    thread = api.within(agent="planner", thread="t1")
    split = fact("split", evidence=[seen("one"), seen("other", stance="CONTRADICTS")])
    thread.claim(*map(fact, "abcd"), split)
    for pair in ("ab", "cd"):
        thread.call("recordConflict", "conflict { id }", claims=list(pair))
    visitor.sign_in(api)
    page = visitor.visit("conflicts")
    dialog = page.get_by_role("dialog")
    left, right = (page.locator(".side", has_text=f"Fact {id} ") for id in "ab")
    assert left.bounding_box()["y"] == right.bounding_box()["y"]

    button(left, "Retract this…").click()
    expect(dialog).to_contain_text("contested→supportedFact b is so.")
    button(dialog, "Retract").click()
    expect(page.locator("article")).to_have_count(2)
    button(page.locator("article", has_text="Fact c "), "Withdraw…").click()
    button(dialog, "Withdraw").click()
    expect(page.locator("article")).to_have_count(1)
    button(page.locator(".evidence", has_text="other"), "Withdraw…").click()
    button(dialog, "Withdraw").click()
    expect(page.get_by_text("No open conflicts")).to_be_visible()
    assert thread.truths() == {"a": "RETRACTED"} | dict.fromkeys(["b", "c", "d", "split"], "SUPPORTED")


def test_an_owner_approves_and_rejects(visitor, release):
    action = {"id": "drop", "intent": "Drop the table", "decision": "ship", "reversibility": "IRREVERSIBLE"}
    release.call("proposeAction", action=action)
    page = visitor.sign_in(release)
    page.get_by_role("link", name="Approvals 2").click()
    for intent, verdict in (("Migrate the orders", "Approve"), ("Drop the table", "Reject")):
        card = page.locator("article", has_text=intent)
        expect(card).to_contain_text("irreversible")
        button(card, verdict).click()
        button(page.get_by_role("dialog"), verdict).click()
        expect(card).to_have_count(0)
    expect(page.get_by_text("Nothing is waiting")).to_be_visible()
    assert release.call("action", "status verdict", id="migrate") == {
        "status": "APPROVED",
        "verdict": "ALLOW",
    }
    assert release.call("action", id="drop")["status"] == "REJECTED"


@pytest.mark.thorough
def test_a_pinned_reader_sees_its_own_layers_and_cannot_write(visitor, release):
    release.within(agent="mine").claim(fact("own"), fact("secret", sensitivity="SECRET"))
    release.within(agent="theirs").claim(fact("foreign"))
    page = visitor.sign_in(release.as_role("READER", agent="mine"), "beliefs")
    expect(page.locator("li.row code")).to_have_text(["own", "tests", "undo", "backup"])
    visitor.visit("approvals")
    expect(button(page, "Approve")).to_be_disabled()


@pytest.mark.thorough
def test_a_suspected_conflict_takes_a_ruling(visitor, api, unsure):
    mondays = observe(api, "The board meeting is on Monday.", source="minutes")
    fridays = observe(api, "The board meeting is on Friday.")
    visitor.sign_in(api)
    page = visitor.visit("record", id=mondays.id)
    expect(page.locator("section", has_text="What was observed")).to_contain_text("is on Monday")

    visitor.visit("conflicts")
    dialog = page.get_by_role("dialog")
    button(page, "Dismiss…").click()
    expect(dialog).to_contain_text("No belief would change its truth")
    page.keyboard.press("Escape")
    button(page, "Let the later win…").click()
    button(dialog, "Let the later win").click()
    expect(page.get_by_text("No open conflicts")).to_be_visible()
    assert api.truths() == {mondays.claim: "SUPERSEDED", fridays.claim: "SUPPORTED"}
