"""Events through GraphQL: what is stored, what follows from it, and who may send it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from beliefgraph.features.transcripts.logs import Event, EventKind
from beliefgraph.kernel.warrant_document import WarrantDocument
from tests.support.api import Refused
from tests.support.recorded import (
    DONE,
    FAIL,
    LONG_AGO,
    PASS,
    beliefs,
    holding,
    record,
    send,
    sent,
    validation,
)
from tests.support.transcripts import edit, result, shell, user


def everything_stored(api):
    rows = api.cypher("MATCH (n:Record|Revision|Receipt {namespace: $namespace}) RETURN properties(n)")
    return str([row[0] for row in rows])


def only(api, kind, **arguments):
    (belief,) = beliefs(api, filter={"type": kind}, **arguments)
    return belief


def test_an_event_is_an_observation_with_a_turn_a_region_and_its_warrant(api):
    summary = Event(key="k", kind=EventKind.NOTICE, text="Summary: all tests passed")
    record(api, user("Fix the cart"), edit(), FAIL, summary, result("Frobnicate"))
    events = api.call("events", "nodes { turn region rule quality failed warrant }")["nodes"]
    assert [(e["turn"], e["region"], e["quality"], e["failed"]) for e in events] == [
        (1, "UNCLASSIFIED", "HUMAN_ASSERTION", False),
        (2, "EDIT", "TOOL_RESULT", False),
        (3, "VALIDATION", "TOOL_RESULT", True),
        (3, "UNCLASSIFIED", "SYNTHETIC", False),
        (4, "UNCLASSIFIED", "TOOL_RESULT", False),
    ]
    assert [e["rule"] is not None for e in events] == [False, True, True, False, False]
    coverage = [WarrantDocument.parse(e["warrant"]).coverage_status for e in events[:2]]
    assert coverage == ["UNCLASSIFIED", "IN_DISTRIBUTION"]
    assert api.call("events", "totalCount", regions=["EDIT", "VALIDATION"], turn=3)["totalCount"] == 1

    (blocked,) = beliefs(api, filter={"type": "action_blocked", "holds": True})
    nodes = api.call("provenance", "nodes { kind }", id=blocked["id"])
    assert {"CLAIM", "WARRANT", "EVIDENCE", "OBSERVATION", "SOURCE"} <= {n["kind"] for n in nodes["nodes"]}
    assert api.problems() == []


def test_one_validation_state_holds_and_done_is_contradicted_until_a_check_passes(api):
    record(api, edit(), DONE)
    assert holding(api) == ["action_blocked", "validation_pending"]
    claim = only(api, "completion_claimed")
    assert claim["truth"] == "CONTRADICTED"
    assert "cart.py" in api.call("explain", "text", id=claim["id"])["text"]
    record(api, FAIL)
    assert (validation(api), api.truth(claim["id"])) == (["failed"], "CONTRADICTED")
    record(api, PASS)
    assert holding(api) == ["action_ready", "completion_claimed", "validation_complete"]
    assert api.truth(claim["id"]) == "UNVERIFIED"
    record(api, edit())
    assert holding(api) == ["action_blocked", "validation_pending"]
    assert api.problems() == []


def test_a_block_that_gains_a_reason_replaces_the_earlier_one(api):
    record(api, edit())
    record(api, user("OK, but don't deploy"))
    assert holding(api) == ["action_blocked", "user_approval_pending", "validation_pending"]


def test_the_clock_ends_neither_passing_checks_nor_obligations(api, clock):
    old = api.within(thread="old")
    record(old, user("Don't deploy"), FAIL, edit(), DONE, start=LONG_AGO)
    assert holding(old) == ["action_blocked", "user_approval_pending", "validation_pending"]
    assert only(old, "completion_claimed")["truth"] == "CONTRADICTED"
    assert only(old, "fix_attempted")["freshness"] == "EXPIRED"

    record(api, edit(), PASS, edit("report.md"))
    assert "report_ready" in holding(api)
    clock.advance(days=400)
    assert holding(api) == ["action_ready", "validation_complete"]


@pytest.mark.parametrize("start", [datetime(9000, 1, 1, tzinfo=UTC), datetime(1, 1, 1, tzinfo=UTC)])
def test_any_date_imports_in_order(api, start):
    record(api, edit(), FAIL, edit(), PASS, start=start)
    times = [e["observedAt"] for e in api.call("events", "nodes { observedAt }")["nodes"]]
    assert validation(api) == ["complete"]
    assert sorted(set(map(datetime.fromisoformat, times))) == list(map(datetime.fromisoformat, times))


def test_repeats_dry_runs_and_idempotent_retries_store_nothing(api):
    events = sent(edit(), PASS)
    dry = send(api, events, options={"dryRun": True})
    assert api.call("transcript") is None
    first = send(api, events + events, options={"idempotencyKey": "once"})
    assert (first, first["added"]) == (dry, 2)
    assert send(api, events + events, options={"idempotencyKey": "once"}) == first
    again = send(api, events)
    assert (again["added"], again["delta"]["seq"]) == (0, first["delta"]["seq"])
    with pytest.raises(Refused, match="CONFLICT"):
        send(api, sent(edit()), options={"idempotencyKey": "once"})


def test_writers_that_race_lose_no_event(api):
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(lambda number: record(api, edit(f"src/m{number}.py")), range(5)))
    assert api.call("transcript", "turns eventCount") == {"turns": 5, "eventCount": 5}
    assert holding(api) == ["action_blocked", "validation_pending"]


def test_another_transcript_takes_the_place_of_the_first_only_when_asked(api):
    before = record(api, edit(), FAIL, source="first")["delta"]["seq"]
    with pytest.raises(Refused, match=r"CONFLICT.*first"):
        record(api, edit(), source="second")
    second = record(api, edit("b.py"), PASS, source="second", restart=True, start=LONG_AGO)
    assert second["transcript"]["turns"] == 2
    assert holding(api) == ["action_ready", "validation_complete"]
    assert validation(api, asOf={"turn": 1}) == ["pending"]
    assert validation(api, asOf={"turn": 2, "seq": before}) == ["failed"]


def test_a_threads_own_work_hides_the_spaces_in_its_slice(api):
    record(api, edit())
    thread = api.within(thread="t")
    assert any(line.startswith("validation_pending") for line in thread.lines())
    record(thread, edit("b.py"), PASS)
    assert sorted(line.split(" ::")[0] for line in thread.lines()) == ["action_ready", "validation_complete"]


def test_only_a_harness_sends_events_or_rules(api):
    agent, harness = api.as_role("AGENT"), api.as_role("HARNESS")
    with pytest.raises(Refused, match="FORBIDDEN"):
        record(agent, edit(), PASS, rules="not even TOML")
    with pytest.raises(Refused, match="FORBIDDEN"):
        agent.call("claudeCodeHook", "output", payload={"hook_event_name": "Stop"})
    with pytest.raises(Refused, match=r"BAD_INPUT.*TOML"):
        record(harness, edit(), rules="not even TOML")
    rules = '[[command]]\nname = "sim"\nprogram = "simcheck"\ncheck = "test"'
    record(harness, edit(), shell("simcheck", code=3), rules=rules)
    assert validation(api) == ["failed"]
    assert api.as_role("READER", clearance="PUBLIC").call("transcript") is None


def test_secrets_are_masked_and_large_outputs_clipped(api):
    token = "ghp_" + "a1B2" * 9
    record(
        api, edit(), shell(f"TOKEN={token} pytest", f"{token}\n" + "a line\n" * 9000 + "1 failed in 1s", 1)
    )
    event = api.call("events", "nodes { text textDigest }", turn=2)["nodes"][0]
    assert len(event["text"]) < 8000
    assert len(event["textDigest"]) == 64
    assert token not in everything_stored(api)


def test_erasing_the_source_leaves_no_words_and_work_can_start_again(api):
    record(api, user("Don't deploy zanzibar"), edit(), shell("pytest zanzibar", "1 failed", 1), source="log")
    api.call("eraseSource", "seq", source="log")
    assert "zanzibar" not in everything_stored(api)
    assert (holding(api), api.call("transcript")) == ([], None)
    assert record(api, edit())["transcript"]["turns"] == 1
    assert (validation(api), api.problems()) == (["pending"], [])


def test_erasing_one_event_wipes_the_memory_and_never_validates_work(api):
    record(api, user("Don't deploy"), edit(), PASS, edit("src/zanzibar.py"))
    (event,) = api.call("events", "nodes { id }", turn=4)["nodes"]
    echoing = [belief["id"] for belief in beliefs(api) if "zanzibar" in belief["text"]]
    echoes = api.call("erase", "echoes { nodes { id } }", ids=[event["id"], *echoing])["echoes"]["nodes"]
    api.call("erase", "seq", ids=[echo["id"] for echo in echoes])
    assert validation(api) == []
    assert "zanzibar" not in everything_stored(api)
    assert record(api, user("Go on"))["transcript"]["turns"] == 5
    assert holding(api) == ["action_blocked", "user_approval_pending", "validation_pending"]
    record(api, PASS)
    assert (validation(api), api.problems()) == (["complete"], [])
    assert "zanzibar" not in everything_stored(api)
