"""Confirming while others write, and when replies are lost."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.api import fact, seen
from tests.support.browser import button
from tests.support.observing import observe


def lose_replies(visitor, field, times):
    """The server gets each of the next `times` writes of `field`, and the page no reply."""
    left = [times]

    def relay(route):
        body = route.request.post_data or ""
        if left[0] and f"{field}(" in body and '"dryRun":true' not in body:
            left[0] -= 1
            route.fetch()
            return route.fulfill(body="A proxy's apology")
        return route.continue_()

    visitor.page.route("**/graphql", relay)


def events(api, target):
    return [r["event"] for r in api.call("revisions", "nodes { event }", target=target)["nodes"]]


def test_a_quarantine_goes_through_while_another_agent_writes(visitor, release, writer):
    page = visitor.sign_in(release, "what-if", name="tool:ci")
    expect(page.locator(".figure").first).to_have_text("1 belief would fall")
    writer()
    button(page, "Quarantine").click()
    expect(page.locator(".eyebrow")).to_contain_text("quarantined")
    assert release.truth("tests") == "UNSUPPORTED"


@pytest.mark.parametrize(
    ("params", "label", "field", "given"),
    [
        ({"name": "tool:ci"}, "Quarantine", "quarantineSource", {"source": "tool:ci"}),
        pytest.param({"id": "tests"}, "Retract", "retract", {"id": "tests"}, marks=pytest.mark.thorough),
    ],
)
def test_a_button_never_turns_into_its_opposite(visitor, release, writer, params, label, field, given):
    page = visitor.sign_in(release, "what-if", **params)
    expect(button(page, label)).to_be_enabled()
    release.call(field, **given)
    for _ in range(2):
        expect(page.get_by_role("alert")).to_contain_text("is already")
        expect(page.locator("main button")).to_have_count(0)
        page.reload()


@pytest.mark.thorough
def test_decided_conflicts_suggest_nothing_and_say_who_ruled(visitor, api, writer, unsure):
    api.claim(fact("a"), fact("b"), fact("c"))
    settled = api.call("recordConflict", "conflict { id }", claims=["a", "b"])["conflict"]["id"]
    api.claim({"id": "c", "evidence": [seen("blog", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})
    approver = api.as_role("APPROVER")
    approver.call("resolveConflict", "delta { seq }", id=settled, loser="a", reason="A typo")
    observe(api, "The board meeting is on Monday.", source="minutes")
    observe(api, "The board meeting is on Friday.")
    page = visitor.sign_in(approver, "conflicts")
    for title, reason in (("Sources disagree", "Only a blog"), ("seem to contradict", "Two boards")):
        card = page.locator("article", has_text=title)
        button(card, "Dismiss…").click()
        page.get_by_label("Reason").fill(reason)
        writer()
        button(page.get_by_role("dialog"), "Dismiss").click()
        expect(card).to_have_count(0)

    page.get_by_role("link", name="Decided").click()
    expect(page.locator(".ruling")).to_contain_text(["Two boards", "Only a blog", "A typo"])
    expect(page.locator(".ruling").first).to_contain_text("Dismissed by “approver”")
    expect(page.locator("main")).not_to_contain_text("Suggested")
    expect(button(page, "Retract this…")).to_have_count(0)


@pytest.mark.thorough
def test_an_approval_shows_all_that_is_asked_and_by_whom(visitor, backlog, writer):
    intent = "Refund order 7. " + "It arrived broken. " * 40 + "Also close the account."
    action = {
        "intent": intent,
        "decision": "repay",
        "reversibility": "IRREVERSIBLE",
        "arguments": {"eur": 90},
    }
    asker = backlog.as_role("AGENT", agent="support").within(agent="support", thread="t1")
    id = asker.call("proposeAction", action=action)["id"]
    page = visitor.sign_in(backlog, "approvals")
    button(page.locator("article", has_text="It arrived broken"), "Approve").click()
    dialog = page.get_by_role("dialog")
    for part in (intent, '{"eur":90}', "agent support · thread t1 · key “agent”"):
        expect(dialog).to_contain_text(part)
    expect(dialog.locator("dt:text('Disputes') + dd")).to_contain_text("tool:bank")
    writer()
    button(dialog, "Approve").click()
    expect(page.locator(".toast")).to_have_text("Approved. It may start.")
    assert asker.call("action", id=id)["verdict"] == "ALLOW"


def test_approving_after_a_premise_fell_gives_the_verdict(visitor, release, writer):
    page = visitor.sign_in(release)
    button(page, "Approve").click()
    release.call("retract", id="tests")
    dialog = page.get_by_role("dialog")
    button(dialog, "Approve").click()
    expect(dialog.get_by_role("alert")).to_contain_text("The action is denied")
    expect(button(dialog, "Approve")).to_be_disabled()
    expect(page.locator(".toast")).to_have_count(0)


@pytest.mark.parametrize("lost", [1, pytest.param(4, marks=pytest.mark.thorough)])
def test_a_write_whose_reply_is_lost_is_made_once(visitor, release, writer, lost):
    page = visitor.sign_in(release)
    lose_replies(visitor, "rejectAction", lost)
    button(page, "Reject").click()
    dialog = page.get_by_role("dialog")
    button(dialog, "Reject").click()
    if lost > 1:
        expect(dialog).to_contain_text("It may have been written")
        button(dialog, "Reject").click()
    expect(page.locator(".toast")).to_have_text("Rejected.")
    assert events(release, "migrate").count("rejected") == 1


@pytest.mark.thorough
def test_a_previewed_write_whose_reply_is_lost_gives_its_true_result(visitor, release, writer):
    page = visitor.sign_in(release, "what-if", id="backup")
    lose_replies(visitor, "retract", 1)
    button(page, "Retract").click()
    expect(page.locator(".toast")).to_have_text("Done. 2 beliefs changed.")


@pytest.mark.thorough
def test_the_console_writes_once_and_keeps_what_was_typed(visitor, release, writer):
    typed = """mutation($scope: Scope!) {
      decide(scope: $scope, decision: { question: "Again?", choice: "Yes", reliesOn: ["tests"] }) { id }
    }"""
    page = visitor.sign_in(release)
    page.goto(f"{visitor.url}/graphql")
    editor, status = page.get_by_label("Operation", exact=True), page.get_by_role("status")
    editor.fill(typed)
    page.get_by_label("Variables").fill(json.dumps({"scope": release.scope}))
    page.reload()
    button(page, "Use slice").click()
    button(page, "Use belief").click()
    button(page, "Back to my query").click()
    expect(editor).to_have_value(typed)

    button(page, "Run").dblclick(delay=200)
    expect(status).to_contain_text("Done")
    lose_replies(visitor, "decide", 1)
    for outcome in ("No reply came", "Done"):
        button(page, "Run").click()
        expect(status).to_contain_text(outcome)
    assert release.call("decisions", "totalCount") == {"totalCount": 3}


@pytest.mark.thorough
def test_a_click_survives_a_commit_under_the_pointer(visitor, release):
    page = visitor.sign_in(release)
    expect(page.locator(".live")).to_have_text("live")
    button(page, "Approve").hover()
    page.mouse.down()
    with page.expect_response(lambda reply: "keys @include" in (reply.request.post_data or "")):
        release.claim(fact("new"))
    page.wait_for_timeout(1000)
    page.mouse.up()
    expect(page.get_by_role("dialog")).to_contain_text("Migrate the orders")
