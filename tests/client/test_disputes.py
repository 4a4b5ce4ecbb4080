from datetime import timedelta

import pytest

from beliefgraph import Beliefs, Denied, Held
from beliefgraph.base.errors import Conflict, Forbidden
from tests.support.api import fact, seen
from tests.support.disputes import dispute_account


def client_of(api, **layer):
    return Beliefs(api.namespace, url=api.server.url, key=api.key, **layer)


def stopped(kind, run):
    with pytest.raises(kind) as raised:
        run.start()
    return raised.value


def test_a_held_action_shows_its_disputes_and_starts_once_they_are_ruled_on(api):
    dispute_account(api)
    with (
        client_of(api.as_role("AGENT"), thread="t") as agent,
        client_of(api.as_role("APPROVER"), thread="t") as boss,
    ):
        pay = agent.action("Pay", relies_on="payable", reversibility="COMPENSABLE", arguments={"euros": 5})
        held = stopped(Held, pay)
        (dispute,) = agent.disputes.list(pay.id)
        assert [(each.id, each.text) for each in held.disputes] == [(dispute.id, dispute.text)]
        assert [(side.stance, side.sources) for side in dispute.sides] == [
            ("SUPPORTS", ["kyc", "registry"]),
            ("CONTRADICTS", ["bank"]),
        ]
        assert agent.disputes.list("payable") == [dispute]
        assert "denied by bank" in agent.slice(about=pay.id)
        with pytest.raises(Forbidden):
            agent.disputes.dismiss(dispute.id)

        api.claim({"id": "verified", "evidence": [seen("page", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})
        with pytest.raises(Conflict, match="new ground"):
            boss.approve(held.action)
        assert [action.id for action in boss.disputes.dismiss(dispute.id).actions_armed] == [pay.id]
        assert pay.start().arguments == {"euros": 5}


def test_a_denial_tells_a_rejection_from_a_missed_deadline(api, clock):
    api.claim(fact("a"))
    with client_of(api) as owner:
        late, refused = (
            owner.action("Do", relies_on="a", deadline=clock() + timedelta(hours=h)) for h in (1, 9)
        )
        for run in (late, refused):
            held = stopped(Held, run)
            assert (held.rejected, held.missed_deadline) == (False, False)
        owner.reject(refused.id, "too much")
        clock.advance(hours=2)
        denials = [stopped(Denied, run) for run in (late, refused)]
    assert [(d.rejected, d.missed_deadline, d.reason) for d in denials] == [
        (False, True, None),
        (True, False, "too much"),
    ]
