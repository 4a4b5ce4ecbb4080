import pickle

import pytest

from beliefgraph import AlreadyStarted, Conflict, Denied, Held
from tests.support.api import fact
from tests.support.client import client_of


def stored(api, id):
    return api.call("action", "status result outcomes { detail } decision { reliesOn { id } }", id=id)


def test_a_held_action_resumes_once_and_only_as_it_was_approved(beliefs, api):
    api.claim(fact("paid"))
    runs = []

    def step(intent="Refund 40"):
        beliefs.before()
        with beliefs.action(intent, id="refund", tool="pay"):
            runs.append(intent)

    with pytest.raises(Held, match="irreversible") as held:
        step()
    assert pickle.loads(pickle.dumps(held.value)).action == held.value.action
    api.claim(fact("later"))
    beliefs.approve(held.value.action.id)
    with pytest.raises(Conflict, match="other content"):
        step("Refund 4000")
    step()
    with pytest.raises(AlreadyStarted) as again:
        step()

    assert runs == ["Refund 40"]
    assert again.value.action.result == "SUCCESS"
    assert stored(api, "refund")["decision"] == {"reliesOn": [{"id": "paid"}]}


def test_an_approval_does_not_outlive_its_premise(beliefs, api):
    api.claim(fact("paid"))
    action = beliefs.action("Refund", relies_on="paid")
    with pytest.raises(Held):
        action.start()
    beliefs.approve(action.id)
    assert [decision.id for decision in beliefs.retract("paid").undermined] == [action.decision_id]
    with pytest.raises(Denied, match="undermined"), action:
        pytest.fail("The block ran")
    beliefs.acknowledge(action.decision_id)
    assert beliefs.before().prompt == ""


def test_a_rejected_action_is_denied(beliefs):
    with pytest.raises(Held):
        beliefs.action("Drop the table", id="drop").start()
    beliefs.reject("drop")
    with pytest.raises(Denied, match="rejected"):
        beliefs.action("Drop the table", id="drop").start()


@pytest.mark.parametrize(("error", "result"), [(ValueError, "FAILURE"), (KeyboardInterrupt, "UNKNOWN")])
def test_an_exception_passes_through_and_is_recorded_without_its_message(beliefs, api, error, result):
    with pytest.raises(error), beliefs.action("Try", id="try", reversibility="REVERSIBLE"):
        raise error("a secret")
    found = stored(api, "try")
    assert (found["result"], found["outcomes"]) == (result, [{"detail": error.__name__}])


def test_the_block_may_name_its_outcome(beliefs, api):
    with beliefs.action("Copy", reversibility="REVERSIBLE") as action:
        action.result, action.detail = "PARTIAL", "Two of three"
        beliefs.after("Two files were copied.", action=action.id, quality="TOOL_RESULT")
    assert stored(api, action.id)["result"] == "PARTIAL"


def test_on_an_agent_key_the_outcome_is_left_to_a_harness(beliefs, api):
    api.call("declareTool", "__typename", tool="ls", reversibility="REVERSIBLE")
    with client_of(api.as_role("AGENT")).action("Look", tool="ls", reversibility="REVERSIBLE") as action:
        pass
    assert not action.recorded
    assert stored(api, action.id)["status"] == "STARTED"
    beliefs.record_outcome(action.id, "SUCCESS")
    assert stored(api, action.id)["status"] == "FINISHED"
