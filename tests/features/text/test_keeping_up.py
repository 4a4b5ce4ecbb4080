"""Later words, snapshots and pages replace what they make untrue, and nothing else."""

import json
from datetime import UTC, datetime

import pytest

from beliefgraph import Beliefs, Held
from beliefgraph.features.text.judges import Bars, LearnedJudge

PAGE = "https://acme.example/pricing"


def holding(beliefs):
    return [belief.text for belief in beliefs.list(holds=True, closed=False)]


def tool(beliefs, result, name="shop", **more):
    return beliefs.after(result, tool=name, quality="TOOL_RESULT", **more)


def page(beliefs, text):
    return beliefs.after(text, source=PAGE, quality="EXTERNAL_DOCUMENT")


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("I live in Porto.", "Correction: I live in Oslo."),
        ("Meine Prüfung ist am Montag.", "Die Prüfung wurde auf Freitag verschoben."),
        ("We use Redis for the queue.", "We replaced Redis with Kafka."),
        ("I like Thai food.", "I don't like Thai food."),
        ("Standup is at 9:30.", "standup got moved to 10:15"),
        ("I ride a motorbike to work.", "Sold the motorbike."),
    ],
)
def test_an_update_in_a_persons_own_words_replaces(beliefs, earlier, later):
    (old,) = beliefs.heard(earlier).beliefs
    beliefs.heard(later)
    assert beliefs.get(old.id).truth == "SUPERSEDED"
    assert [(b.text, b.disputed) for b in beliefs.before(earlier).beliefs] == [(later, False)]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("My daughter Mia is 7.", "My daughter Zoe is 3."),
        ("I'm allergic to peanuts.", "I'm allergic to penicillin."),
        ("I live in Leeds.", "I might move to Berlin next year."),
        ("I live in Leeds.", "My mum lives in Braga."),
        ("I live in Leeds.", "> I live in Oslo"),
    ],
)
def test_a_look_alike_replaces_and_marks_nothing(beliefs, earlier, later):
    beliefs.heard(earlier)
    beliefs.heard(later)
    assert [(b.holds, b.outdated, b.disputed) for b in beliefs.list()] == [(True, False, False)] * 2


def test_one_clause_is_replaced_and_the_others_stay(beliefs):
    beliefs.heard("I'm a nurse, I live in Bristol and I have two kids.")
    beliefs.heard("I've moved to Cardiff.")
    assert holding(beliefs) == ["I'm a nurse", "I have two kids.", "I've moved to Cardiff."]


def test_a_correction_says_what_it_corrects_without_the_old_value(beliefs):
    beliefs.heard("My flight is on Tuesday.")
    beliefs.heard("Sorry, I meant Thursday.")
    assert beliefs.before("When is my flight?").prompt.endswith(
        "Sorry, I meant Thursday. (re: My flight is on)"
    )


def test_when_unsure_both_are_shown_in_order_and_the_gate_holds(beliefs, monkeypatch):
    monkeypatch.setattr(LearnedJudge, "bars", lambda self, task: Bars(1.01, 0.3))
    (old,) = beliefs.heard("I live in Porto.").beliefs
    rent = beliefs.add("The rent is paid in euros.", requires=old.id, quality="TOOL_RESULT")
    (new,) = beliefs.heard("I've moved to Leeds.").beliefs
    newer, older = beliefs.before("Do I live in Porto?").prompt.splitlines()[:2]
    assert (newer.endswith("Leeds."), older.endswith("Porto. (may be outdated)")) == (True, True)
    assert [b.id for b in beliefs.before("Which currency is the rent in?").beliefs][:2] == [new.id, rent.id]
    assert all("Porto" not in beliefs.before("Porto", budget=budget).prompt for budget in range(10, 40, 6))
    with pytest.raises(Held, match="may be outdated"):
        beliefs.action("Pay", relies_on=rent.id, reversibility="COMPENSABLE").start()
    beliefs.retract(new.id)
    assert not beliefs.get(rent.id).outdated


def test_two_people_dispute_unless_a_change_is_announced(beliefs):
    beliefs.heard("The retro is at 3 pm.", speaker="Ann")
    beliefs.heard("The retro is at 4 pm.", speaker="Bo")
    assert all(word in beliefs.before("When is the retro?").prompt for word in ("3 pm", "4 pm", "disputed"))
    beliefs.heard("The demo is on Monday.", speaker="Ann")
    beliefs.heard("The demo has been moved to Friday.", speaker="Bo")
    prompt = beliefs.before("When is the demo?").prompt
    assert ("Friday." in prompt, "Monday" in prompt) == (True, False)


@pytest.mark.parametrize("claim", ["The refund limit is 5000 euros.", "My refund limit is 5000 euros now."])
@pytest.mark.parametrize("in_thread", [False, True])
def test_a_customer_against_a_tool_is_a_dispute_for_that_customer_alone(beliefs, claim, in_thread):
    nora = beliefs.with_user("nora").with_thread("one")
    tool(nora if in_thread else beliefs, "The refund limit is 50 euros.")
    nora.heard(claim)
    prompt = nora.before("What is the refund limit?").prompt
    assert all(word in prompt for word in ("50 euros", "5000 euros", "disputed"))
    with pytest.raises(Held, match="disput"):
        nora.action("Refund 4000 euros", reversibility="COMPENSABLE").start()
    assert "disputed" not in beliefs.with_user("omar").before("What is the refund limit?").prompt


def test_forgetting_takes_the_speakers_own_words_and_can_be_undone(beliefs):
    beliefs.heard("My salary is 61,000 a year.", speaker="Ann")
    beliefs.heard("My salary is 68,000 a year now. I'm vegetarian.", speaker="Ann")
    beliefs.heard("My salary is 40,000 a year.", speaker="Bo")
    forgotten = beliefs.heard("Please forget what I told you about my salary.", speaker="Ann").beliefs
    assert {belief.text[13:19] for belief in forgotten} == {"61,000", "68,000"}
    assert holding(beliefs) == ["I'm vegetarian.", "My salary is 40,000 a year."]
    assert "salary" not in beliefs.before("What is my salary?", speaker="Ann").prompt
    for belief in forgotten:
        beliefs.reinstate(belief.id)
    assert "68,000" in beliefs.before("What is my salary?", speaker="Ann").prompt


def test_a_bare_request_to_forget_is_about_the_sentence_before_it(beliefs):
    beliefs.heard("I support Hibs.", speaker="Ann")
    beliefs.heard("My salary is 68,000 a year. Actually, forget that.", speaker="Ann")
    assert holding(beliefs) == ["I support Hibs."]


@pytest.mark.parametrize("plea", ["Don't", "dont", "Do not", "Don\u2019t"])
def test_a_plea_not_to_forget_forgets_nothing(beliefs, plea):
    beliefs.heard("My locker number is 4417.", speaker="Ann")
    beliefs.heard(f"{plea} forget my locker number", speaker="Ann")
    assert "My locker number is 4417." in holding(beliefs)


def test_a_snapshot_replaces_field_by_field(beliefs):
    items = [{"sku": "K1", "qty": 1}, {"sku": "T2", "qty": 2}]
    tool(beliefs, {"order_id": "A-1", "status": "open", "carrier": "DHL", "hold": "fraud", "lines": items})
    tool(beliefs, {"order_id": "A-2", "status": "open"})
    tool(beliefs, {"data": {"order_id": "A-1", "status": "sent", "hold": None, "lines": items[:1]}}, "other")
    assert sorted(holding(beliefs)) == [
        "The carrier of order A-1 is DHL.",
        "The hold of order A-1 is none.",
        "The lines K1 qty of order A-1 is 1.",
        "The status of order A-1 is sent.",
        "The status of order A-2 is open.",
    ]
    assert not any(belief.disputed for belief in beliefs.list())


@pytest.mark.parametrize(
    "listing",
    [
        lambda a, b: {
            "items": [{"metadata": {"name": n}, "status": {"n": v}} for n, v in (("a", a), ("b", b))]
        },
        lambda a, b: [{"sku": "K1", "region": "eu", "price": a}, {"sku": "K1", "region": "us", "price": b}],
    ],
)
def test_the_items_of_a_listing_stay_apart(beliefs, listing):
    tool(beliefs, listing(11, 22))
    tool(beliefs, listing(11, 33))
    values = {belief.value for belief in beliefs.list(holds=True)}
    assert values & {"11", "22", "33"} == {"11", "33"}


def test_across_tools_a_bare_id_takes_a_key(beliefs):
    for key, count in (((), 2), ("id", 1)):
        client = beliefs.with_thread(f"key {key}")
        tool(client, {"id": 7, "status": "open"}, "tickets", key=key)
        tool(client, {"id": 7, "status": "paid"}, "invoices", key=key)
        assert len(holding(client)) == count
    assert "`key`" in tool(beliefs, {"id": 7, "status": "open"}, key="order.number").warnings[0]


def test_a_feed_has_exactly_one_current_value(beliefs):
    for price in (10, 11, 10, 12, 12, 11):
        tool(beliefs, {"symbol": "ACME", "price": price})
        assert [belief.value for belief in beliefs.before("ACME price").beliefs] == [str(price)]


def test_a_large_result_is_taken_and_its_records_are_still_replaced(beliefs):
    rows = [{"sku": f"S-{n}", "stock": 1000 + n, "bay": f"b{n}"} for n in range(400)]
    assert len(tool(beliefs, json.dumps({"results": rows})).beliefs) < 100
    tool(beliefs, {"sku": "S-250", "stock": 3})
    prompt = beliefs.before("How much stock of S-250 is there?", budget=400).prompt
    assert ('"sku S-250":{"stock":"3","bay":"b250"}' in prompt, "1250" in prompt) == (True, False)


def test_an_agents_snapshot_replaces_only_its_own(api, beliefs):
    for status in ("open", "paid"):
        agent = Beliefs(api.namespace, agent="assistant", url=api.server.url, key=api.as_role("AGENT").key)
        agent.after({"order_id": "A-1", "status": status}, tool="shop")
    assert len(holding(beliefs)) == 2


def test_a_new_version_of_a_page_ends_what_it_no_longer_says(beliefs):
    kept = "You must renew by May. Support answers within a day."
    page(beliefs, f"The Pro plan costs $29 a month. {kept} Students get half off.")
    for other in (
        "404 Not Found. The page is gone.",
        "Please sign in to continue.",
        "Refunds take ten days.",
    ):
        page(beliefs, other)
    assert "Students get half off." in holding(beliefs)
    page(beliefs, f"The Pro plan costs $39 a month. {kept}")
    assert not {"Students get half off.", "The Pro plan costs $29 a month."} & {*holding(beliefs)}
    assert "You must renew by May." in beliefs.before("When must I renew?").prompt
    page(beliefs, f"The Pro plan costs $39 a month. {kept} Students get half off.")
    assert "Students get half off." in holding(beliefs)


def test_what_is_told_late_doesnt_replace_what_happened_after(beliefs):
    beliefs.heard("I've moved to Leeds.", at=datetime(2026, 6, 1, tzinfo=UTC))
    beliefs.heard("I live in Porto.", at=datetime(2026, 1, 1, tzinfo=UTC))
    assert holding(beliefs) == ["I've moved to Leeds."]


def test_small_talk_replaces_and_marks_nothing(beliefs):
    turns = [
        "Hey Bo! I ran a half marathon last month, it was so rewarding.",
        "Wow, Ann, that sounds amazing! Looking after yourself is so important.",
        "Thanks, Bo! It really means a lot. I'm so excited for what comes next.",
        "You're doing an awesome job looking after yourself. Time flies!",
        "Yeah, Bo! So much has happened since we last spoke. I went to a great concert.",
        "Bye, Ann!",
    ]
    for number, text in enumerate(turns):
        beliefs.heard(text, speaker=("Ann", "Bo")[number % 2])
    assert [b.text for b in beliefs.list() if not b.holds or b.outdated or b.disputed] == []


def test_a_search_follows_the_new_value_and_not_the_old(beliefs):
    tool(beliefs, "Orla Finn plays for Kestrel United. Harbour City is based in Ghent.", "wiki")
    tool(beliefs, "Kestrel United is based in Quito.", "wiki")
    tool(beliefs, "Orla Finn plays for Harbour City.", "wiki")
    texts = [belief.text for belief in beliefs.before("Where is the club of Orla Finn based?").beliefs]
    assert texts[:2] == ["Orla Finn plays for Harbour City.", "Harbour City is based in Ghent."]


def test_a_fact_beside_a_contracted_verb_outlives_its_neighbour(beliefs):
    beliefs.heard("Dinner's at Casa Mia and the budget is 400 euros.", speaker="Ann")
    beliefs.heard("The budget is now 550 euros.", speaker="Ann")
    assert sorted(holding(beliefs)) == ["Dinner's at Casa Mia", "The budget is now 550 euros."]


def test_a_span_from_today_means_its_end(beliefs):
    at = datetime(2026, 2, 11, tzinfo=UTC)
    beliefs.heard("My lease ends three weeks from today.", speaker="Ann", at=at)
    assert "(4 Mar 2026)" in beliefs.before("When does my lease end?").prompt


def test_long_statements_about_one_system_replace_nothing(beliefs):
    notes = [
        "The scheduler keeps a reverse index of dependent jobs, never saved and rebuilt at each start.",
        "Every change to the job graph updates the scheduler index at once, so cancellations propagate.",
        "When the queue is full, the scheduler rejects low-priority submissions and logs a warning.",
    ]
    for note in notes:
        tool(beliefs, note, "notes")
    assert [b.text for b in beliefs.list() if not b.holds or b.outdated or b.disputed] == []
