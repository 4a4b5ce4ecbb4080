"""Reading at a turn, and the timeline."""

from datetime import timedelta

import pytest

from tests.support.api import Api, Refused, fact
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
from tests.support.transcripts import edit, shell, user

STORY = (user("Fix it"), edit(), DONE, FAIL, user("Don't push"), edit("b.py"), PASS, DONE, edit("c.py"))


def view(api, **arguments):
    listed = [(b["type"], b["text"], b["truth"]) for b in beliefs(api, **arguments)]
    counted = api.call("beliefs", "totalCount", filter={"holds": True}, **arguments)
    return api.call("slice", "text omitted", budget=60, **arguments), listed, counted


def test_a_turn_of_one_commit_reads_as_the_work_did_when_that_turn_was_its_last(api):
    events, live = sent(*STORY), Api(api.server, {"namespace": f"{api.namespace}-live"})
    for each in (api, live):
        each.claim(fact("earlier", type="note"))
    send(api, events)
    seen = {}
    for event in events:
        turn = send(live, [event])["transcript"]["turns"]
        seen[turn] = view(live)
    assert len(seen) == 7
    for turn, expected in seen.items():
        assert view(api, asOf={"turn": turn}) == expected
    assert view(live, asOf={"turn": 3}) == seen[3]


def test_belief_explain_and_provenance_know_nothing_of_later_turns(api):
    record(api, *STORY)
    pending, later = (beliefs(api, filter={"type": "validation_pending"})[at]["id"] for at in (0, -1))
    then = {"asOf": {"turn": 2}}
    assert (api.truth(pending), api.truth(pending, **then)) == ("CONTRADICTED", "SUPPORTED")
    assert api.call("belief", id=later, **then) is None
    evidence = api.call("belief", "evidence { nodes { stance counts } }", id=pending, **then)["evidence"]
    assert evidence["nodes"] == [{"stance": "SUPPORTS", "counts": True}]
    assert "is SUPPORTED" in api.call("explain", "text", id=pending, **then)["text"]
    labels = str(api.call("provenance", "nodes { label }", id=pending, **then))
    assert "FAILED" not in labels
    assert "FAILED" in str(api.call("provenance", "nodes { label }", id=pending))
    assert api.call("transcript", "turns eventCount", **then) == {"turns": 2, "eventCount": 3}
    assert [b["id"] for b in beliefs(api, filter={"text": "check", "holds": True}, **then)][:1] == [pending]


@pytest.mark.parametrize("newest_first", [False, True])
def test_pages_at_a_turn_add_up(api, newest_first):
    record(api, *STORY)
    arguments, ids, after = {"asOf": {"turn": 5}, "newestFirst": newest_first}, [], None
    while True:
        page = api.call(
            "beliefs", "nodes { id } pageInfo { hasNextPage endCursor }", first=4, after=after, **arguments
        )
        ids += (node["id"] for node in page["nodes"])
        if not page["pageInfo"]["hasNextPage"]:
            break
        after = page["pageInfo"]["endCursor"]
    assert ids == [belief["id"] for belief in beliefs(api, **arguments)]
    assert 4 < len(ids) < len(beliefs(api))


def test_freshness_is_judged_at_the_turn(api):
    record(api, FAIL, *[shell("ls")] * 3, start=LONG_AGO, apart=timedelta(minutes=50))
    lines = [api.lines(asOf={"turn": turn}) for turn in (2, 3, 4)]
    assert [[line.endswith("(stale)") for line in each] for each in lines] == [[False], [True], []]
    assert holding(api) == []
    assert api.call("timeline", "nodes { rose fell }")["nodes"] == [{"rose": 1, "fell": 4}]


def test_the_timeline_tells_when_each_belief_rose_and_fell(api):
    record(api, *STORY, start=LONG_AGO)
    kinds = ["validation_pending", "validation_failed", "validation_complete", "completion_claimed"]
    spells = api.call("timeline", "nodes { belief { type } truth rose fell }", types=kinds)["nodes"]
    assert [(s["belief"]["type"], s["truth"], s["rose"], s["fell"]) for s in spells] == [
        ("validation_pending", "SUPPORTED", 2, 3),
        ("completion_claimed", "CONTRADICTED", 2, 5),
        ("validation_failed", "SUPPORTED", 3, 5),
        ("validation_pending", "SUPPORTED", 5, 6),
        ("validation_complete", "SUPPORTED", 6, 7),
        ("completion_claimed", "UNVERIFIED", 6, 7),
        ("validation_pending", "SUPPORTED", 7, None),
    ]
    early = api.call("timeline", "nodes { rose fell }", types=kinds[:2], asOf={"turn": 4})["nodes"]
    assert early == [{"rose": 2, "fell": 3}, {"rose": 3, "fell": None}]


def test_todays_restrictions_reach_back_to_a_turn(api):
    record(api, edit(), PASS)
    (pending,) = beliefs(api, filter={"type": "validation_pending"})
    api.call("setRetrieval", id=pending["id"], retrieval="PRIVILEGED_ONLY")
    reader = api.as_role("READER")
    assert validation(reader, asOf={"turn": 1}) == []
    assert "validation_pending" not in str(reader.call("timeline", "nodes { belief { type } }"))
    assert not any(line.startswith("validation_pending") for line in api.lines(asOf={"turn": 1}))


def test_a_turn_that_is_not_there_is_refused(api):
    with pytest.raises(Refused, match=r"NOT_FOUND.*no transcript"):
        api.lines(asOf={"turn": 1})
    record(api, edit())
    with pytest.raises(Refused, match=r"NOT_FOUND.*has 1"):
        api.lines(asOf={"turn": 2})
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.lines(asOf={"turn": 0})
    with pytest.raises(Refused, match="BAD_INPUT"):
        api.call("revisions", "totalCount", asOf={"turn": 1})
