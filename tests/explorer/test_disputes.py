from playwright.sync_api import expect

from tests.support.api import fact
from tests.support.disputes import hold_payment


def test_an_approver_sees_an_actions_disputes_and_rules_on_them(visitor, api):
    hold_payment(api)
    visitor.sign_in(api.as_role("APPROVER"))
    page = visitor.visit("approvals")
    expect(page.locator("article")).to_contain_text('"euros"')
    page.get_by_role("link", name="Pay the courier").first.click()
    dispute, dialog = page.locator(".dispute"), page.get_by_role("dialog")
    expect(page.get_by_text("Disputes beneath it")).to_be_visible()
    expect(dispute.locator(".side", has_text="Against it")).to_contain_text("bank")
    dispute.get_by_role("button", name="Dismiss…").click()
    expect(dialog).to_contain_text("Waiting actions that could then start")
    api.claim(fact("meanwhile"))
    dialog.get_by_role("button", name="Dismiss", exact=True).click()
    expect(dispute).to_have_count(0)
    assert api.call("action", "verdict", id="pay") == {"verdict": "ALLOW"}
