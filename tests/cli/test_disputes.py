from tests.support.api import fact
from tests.support.disputes import hold_payment


def test_a_dispute_is_listed_under_its_action_and_dismissed(api, cli):
    id = hold_payment(api)
    for command in (["approvals"], ["why", "pay"], ["disputes"], ["disputes", "list", "--about", "pay"]):
        text = cli.text(*command)
        assert [part for part in (id, "per kyc, registry", "denied by bank") if part not in text] == []
    assert "would be free to start" in cli.text("disputes", "dismiss", id, "--dry-run")
    assert [action["id"] for action in cli.json("disputes", "dismiss", id)["actionsArmed"]] == ["pay"]
    assert cli.json("disputes") == []


def test_a_dispute_is_resolved_or_outranked(api, cli):
    id = hold_payment(api)
    assert "now free to start" in cli.text("disputes", "rank", "kyc", "--over", "bank")
    assert "now held" in cli.text("disputes", "rank", "kyc", "--over", "bank", "--undo")
    assert "1 waiting action now denied" in cli.text("disputes", "resolve", id, "--loser", "verified")


def test_a_recall_is_confirmed_by_its_preview(api, cli):
    agent = api.as_role("AGENT", agent="legal", shares=True)
    agent.claim(fact("sued", quality="EXTERNAL_DOCUMENT"))
    preview = cli.json("recall", "legal", "--agent", "--dry-run")["preview"]
    api.claim(fact("meanwhile"))
    assert "1 belief fell" in cli.text("recall", "legal", "--agent", "--confirm", preview)
