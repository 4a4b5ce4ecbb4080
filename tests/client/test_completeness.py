"""Nothing is left out, or left undone, in silence."""

from datetime import UTC, datetime, timedelta

import pytest

from beliefgraph import Held
from tests.support.api import fact
from tests.support.client import client_of

SENTENCE = "The warehouse is in Leeds."


def test_half_of_a_surrogate_pair_is_sent_as_a_replacement_character(beliefs):
    (belief,) = beliefs.heard("The parcel \ud83d arrived \ud83d\ude00 today.").beliefs
    assert "\ufffd arrived \U0001f600" in belief.text
    assert belief.id in [found.id for found in beliefs.before("Has the parcel arrived? \ud83d").beliefs]


def test_a_search_lists_every_match_once(api, beliefs):
    api.claim(*(fact(f"i{n}", f"Invoice {n} is overdue.") for n in range(1_100)), fact("other"))
    assert sorted(belief.id for belief in beliefs.list("overdue")) == sorted(f"i{n}" for n in range(1_100))
    assert api.call("beliefs", "totalCount", filter={"text": "overdue"}, first=1) == {"totalCount": 1_100}


def test_a_reading_has_the_conflict_that_was_asked_about(api, beliefs):
    pairs = [("The boiler burns gas.", "The boiler burns oil.")]
    pairs += [(f"Shelf {n} is full.", f"Shelf {n} is bare.") for n in range(27)]
    api.claim(*(fact(f"{n}-{at}", text) for n, pair in enumerate(pairs) for at, text in enumerate(pair)))
    for n in range(len(pairs)):
        beliefs.record_conflict([f"{n}-0", f"{n}-1"])
    first = beliefs.read("What does the boiler burn?").conflicts[0]
    assert sorted(belief.id for belief in first.beliefs) == ["0-0", "0-1"]
    assert len(beliefs.read().conflicts) == len(pairs)


@pytest.mark.parametrize(
    "say",
    [
        lambda beliefs: beliefs.heard(SENTENCE, speaker="nora").beliefs[0],
        lambda beliefs: beliefs.after(SENTENCE, tool="sites", quality="TOOL_RESULT").beliefs[0],
        lambda beliefs: beliefs.add(SENTENCE, source="survey", quality="DIRECT_OBSERVATION"),
    ],
)
def test_a_settling_word_after_a_retraction_is_a_new_claim(api, beliefs, say):
    old = say(beliefs)
    assert beliefs.retract(old.id).warnings == []
    new = say(beliefs)
    assert (new.truth, beliefs.get(old.id).truth) == ("SUPPORTED", "RETRACTED")
    assert say(beliefs).id == new.id
    assert api.problems() == []


def test_any_other_write_to_a_retracted_claim_says_that_it_changed_nothing(beliefs):
    old = beliefs.observe(SENTENCE, source="sites", quality="TOOL_RESULT").beliefs[0]
    beliefs.retract(old.id)
    yesterday = datetime.now(UTC) - timedelta(days=1)
    for reply in (
        beliefs.observe(SENTENCE, source="sites", quality="TOOL_RESULT", observed_at=yesterday),
        beliefs.observe(SENTENCE, source="https://example.org", quality="EXTERNAL_DOCUMENT"),
        beliefs.add(SENTENCE),
        beliefs.add(old.text, id=old.id, source="sites", quality="TOOL_RESULT"),
        beliefs.retract(old.id),
    ):
        assert any("changed nothing" in warning and old.id in warning for warning in reply.warnings)
    assert beliefs.list(holds=True) == []


def test_a_ruling_sticks_against_the_losing_group_alone(api, beliefs):
    def say(source):
        return beliefs.add(SENTENCE, source=source, quality="TOOL_RESULT")

    loser, winner = say("sites"), beliefs.add("It is in York.", source="lease", quality="TOOL_RESULT")
    conflict = api.call("recordConflict", "conflict { id }", claims=[loser.id, winner.id])["conflict"]
    api.call("resolveConflict", "__typename", id=conflict["id"], loser=loser.id)
    assert say("sites").id == loser.id
    assert say("survey").id != loser.id


@pytest.mark.parametrize("tool", [None, "unheard-of", "*"])
def test_a_model_cannot_open_the_gate_by_calling_its_action_reversible(api, beliefs, tool):
    model = client_of(api.as_role("AGENT"))
    guess = model.add("The customer wants it gone.")
    asked = {"tool": tool, "reversibility": "REVERSIBLE", "relies_on": [guess.id]}
    with pytest.raises(Held) as held:
        model.action("Drop the table", **asked).start()
    assert held.value.action.reversibility == "COMPENSABLE"
    assert beliefs.action("Look at the table", **asked).start().verdict == "ALLOW"
