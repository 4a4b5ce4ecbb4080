"""What was said comes back, in the speaker's words."""

import pickle
from datetime import UTC, datetime, timedelta, timezone

import pytest

from beliefgraph import BadInput
from beliefgraph.views.tokens import count_tokens

MARCH = datetime(2026, 3, 9, 10, tzinfo=UTC)


def test_a_line_has_the_speaker_the_date_and_the_day_meant(beliefs):
    (belief,) = beliefs.heard("I have a dentist appointment tomorrow.", speaker="Nora", at=MARCH).beliefs
    assert (belief.text, belief.speaker, belief.said_at) == (
        "I have a dentist appointment tomorrow.",
        "Nora",
        MARCH,
    )
    line = "claim :: Nora, 9 Mar 2026: I have a dentist appointment tomorrow. (10 Mar 2026)"
    assert beliefs.before("When do I see the dentist?").prompt == line
    assert beliefs.before("What is the boiling point of mercury?").prompt == ""


def test_the_day_is_the_speakers_own(beliefs):
    beliefs.heard("I fly home tomorrow.", at=datetime(2026, 3, 9, 22, tzinfo=timezone(timedelta(hours=-8))))
    assert (
        beliefs.before("When do I fly?").prompt
        == "claim :: user, 9 Mar 2026: I fly home tomorrow. (10 Mar 2026)"
    )


def test_the_same_words_from_another_speaker_or_day_are_another_claim(beliefs):
    turns = [("Ann", MARCH), ("Bo", MARCH), ("Ann", MARCH + timedelta(days=7)), ("Ann", MARCH)]
    ids = [beliefs.heard("I ran 5 km today.", speaker=who, at=at).beliefs[0].id for who, at in turns]
    assert (len(set(ids)), ids[0]) == (3, ids[3])
    assert all(belief.holds and not belief.outdated for belief in beliefs.list())


def test_i_is_the_last_speaker_unless_one_is_named(beliefs):
    beliefs.heard("I'm allergic to peanuts.", speaker="Ann")
    beliefs.heard("I'm allergic to shellfish.", speaker="Bo")
    for speaker, text in ((None, "I'm allergic to shellfish."), ("Ann", "I'm allergic to peanuts.")):
        assert [b.text for b in beliefs.before("What am I allergic to?", speaker=speaker).beliefs] == [text]


def test_a_short_answer_is_found_by_the_question_in_its_thread(beliefs):
    nora = beliefs.with_user("nora").with_thread("one")
    nora.after("Which airport do you usually fly from?")
    nora.heard("Stansted.")
    assert "Stansted" in nora.with_thread("two").before("Book a flight from my usual airport").prompt


def test_a_pronoun_comes_with_what_it_points_at(beliefs):
    beliefs.heard("Marta is our new accountant.")
    beliefs.heard("She charges 85 an hour.")
    assert len(beliefs.before("What does Marta cost?").beliefs) == 2


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("The check tests/test_cart.py::test_subtotal fails on Windows.", "test_subtotal"),
        ("The check tests/test_cart.py::test_subtotal fails on Windows.", "cart"),
        ("The check tests/test_cart.py::test_subtotal fails on Windows.", "test_cart.py"),
        ("Order ZX-99817 was sent back.", "ZX-99817"),
        ("\u6211\u4f4f\u5728\u5317\u4eac\u671d\u9633\u533a\u3002", "\u8c01\u4f4f\u5728\u5317\u4eac"),
        (
            "\u0e09\u0e31\u0e19\u0e41\u0e1e\u0e49\u0e16\u0e31\u0e48\u0e27\u0e25\u0e34\u0e2a\u0e07",
            "\u0e16\u0e31\u0e48\u0e27\u0e25\u0e34\u0e2a\u0e07",
        ),
    ],
)
def test_ids_paths_and_unspaced_scripts_are_found(beliefs, said, query):
    beliefs.add("The depot opens at 8.")
    beliefs.add(said)
    assert [belief.text for belief in beliefs.before(query).beliefs] == [said]


@pytest.mark.parametrize("place", [0, 200, 400])
def test_a_request_is_found_anywhere_in_a_long_message(beliefs, place):
    beliefs.heard("My locker code is 4471.")
    pasted = [f"Crate {n} of the shipment left the harbour on schedule." for n in range(400)]
    pasted.insert(place, "I can't recall my locker code.")
    assert "4471" in beliefs.before(" ".join(pasted)).prompt


def test_the_message_just_heard_doesnt_crowd_out_what_it_asks_for(beliefs):
    beliefs.heard("I'm allergic to peanuts.")
    message = "I want a snack without anything that I'm allergic to."
    beliefs.heard(message)
    assert beliefs.before(message).beliefs[0].text == "I'm allergic to peanuts."


def test_guidance_keeps_to_the_budget_and_to_the_message(beliefs):
    beliefs.add("Repaint the warehouse", type="goal")
    wrong = beliefs.add("The refund limit is 900 euros.")
    beliefs.add("The refund of 800 is allowed.", requires=wrong.id)
    beliefs.retract(wrong.id)
    paid = beliefs.add("The refund for order 7 was paid.", source="blog", quality="EXTERNAL_DOCUMENT")
    with beliefs.action("Close the ticket", relies_on=paid.id, reversibility="REVERSIBLE"):
        pass
    for budget in (0, 20, 60, 250):
        context = beliefs.before("Was the refund paid?", budget=budget)
        assert count_tokens(context.prompt) <= budget
        assert "900" not in context.prompt
        assert "Repaint" not in context.prompt
    assert "Next moves:" in context.prompt
    assert [goal.text for goal in pickle.loads(pickle.dumps(context)).goals] == ["Repaint the warehouse"]


def test_each_call_of_the_loop_is_one_request(beliefs, monkeypatch):
    names, ask = [], beliefs._connection.ask
    monkeypatch.setattr(
        beliefs._connection, "ask", lambda name, **given: names.append(name) or ask(name, **given)
    )
    beliefs.heard("My locker code is 4471.")
    context = beliefs.before("What is my locker code?")
    beliefs.after("Noted.")
    assert names == ["observe", "context", "observe"]
    assert (context.moves, context.goals, names[3:]) == ([], [], ["guidance"])


def test_a_time_needs_a_zone(beliefs):
    with pytest.raises(BadInput, match="zone"):
        beliefs.heard("I live in Leeds.", at=MARCH.replace(tzinfo=None))
