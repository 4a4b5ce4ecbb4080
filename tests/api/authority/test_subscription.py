import socket
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

from beliefgraph.api import subscriptions
from beliefgraph.store import batches
from beliefgraph.store.catalogue import Catalogue
from tests.support.api import Api, derived, fact, serving
from tests.support.feed import following

FIELDS = "id cursor seq targetId"


def logged(api, **arguments):
    return api.call("revisions", f"nodes {{ {FIELDS} }}", first=1000, **arguments)["nodes"]


@pytest.fixture
def _short_pages(monkeypatch):
    monkeypatch.setattr(subscriptions, "_PAGE", 4)


@pytest.mark.usefixtures("_short_pages")
def test_a_feed_resumes_from_any_revision_of_a_commit(api):
    api.claim(fact("root"), *(derived(f"c{n}", "root") for n in range(7)))
    api.call("retract", id="root")
    log = logged(api)
    assert [revision["seq"] for revision in log] == [1] * 8 + [2] * 8
    for done in (1, 4, 8, 11):
        with following(api, after=log[done - 1]["cursor"]) as feed:
            assert feed.take(len(log) - done) == log[done:]
    with following(api, afterSeq=1) as feed:
        assert feed.take(8) == log[8:]
        api.claim(fact("next"))
        assert feed.revision()["targetId"] == "next"


def test_by_default_a_feed_starts_now(api):
    api.claim(fact("old"))
    with following(api) as feed, ThreadPoolExecutor(1) as pool:
        first = pool.submit(feed.revision)
        # The protocol doesn't say when a subscription has begun, so write until it shows.
        while not first.done():
            api.claim({"text": f"At {time.time()}"})
        assert first.result()["seq"] > 1


@pytest.mark.usefixtures("_short_pages")
def test_two_servers_give_the_same_feed_while_writers_race(api, neo4j, monkeypatch):
    # Every commit is stored in stages, so a feed that looked too early would see part of one.
    monkeypatch.setattr(batches, "BATCH_ROWS", 20)
    with serving(neo4j) as second:
        both = [api, Api(second, api.scope)]

        def write(n):
            both[n % 2].claim(fact(f"a{n}"), derived(f"b{n}", f"a{n}"), derived(f"c{n}", f"b{n}"))

        with following(both[0], afterSeq=0) as here, following(both[1], afterSeq=0) as there:
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(write, range(16)))
            api.claim(fact("last"))
            assert here.take(49) == there.take(49) == logged(api)
    assert [revision["seq"] for revision in logged(api)] == sorted([*range(1, 17)] * 3 + [17])


def test_a_feed_has_only_what_the_key_sees_in_its_scope(api):
    api.claim(fact("secret", sensitivity="SECRET"))
    api.within(agent="bob").claim(fact("bobs"))
    api.claim(fact("shared"))
    api.within(agent="ann").claim(fact("anns"))
    api.call("recordConflict", "__typename", claims=["secret", "shared"])
    with following(api.as_role("READER").within(agent="ann"), "targetId causeId rootId", afterSeq=0) as feed:
        seen = feed.take(3)
    assert [revision["targetId"] for revision in seen] == ["shared", "anns", "shared"]
    assert (seen[2]["causeId"], seen[2]["rootId"]) == (None, None)
    with following(api, afterSeq=0, layers=["ALL"]) as feed:
        assert [revision["targetId"] for revision in feed.take(4)] == ["secret", "bobs", "shared", "anns"]


def test_the_clock_speaks_on_a_feed_with_no_other_request(api, clock):
    api.claim(fact("a", evidence=[{"source": "probe", "quality": "TOOL_RESULT", "halfLifeSeconds": 1000}]))
    with following(api, "actor after", afterSeq=1) as feed:
        clock.advance(seconds=2500)
        assert feed.revision() == {"actor": "clock", "after": "UNSUPPORTED"}


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"after": "nonsense"}, "BAD_INPUT"),
        ({"afterSeq": -1}, "BAD_INPUT"),
        ({"layers": ["ALL"]}, "FORBIDDEN"),
    ],
)
def test_a_feed_that_cannot_start_says_why(api, arguments, code):
    with following(api.as_role("READER", agent="ann"), **arguments) as feed:
        assert code in str(feed.receive())


def test_a_feed_of_another_namespace_is_forbidden(api):
    api.claim(fact("ours"))
    with following(api.as_role("OWNER", namespaces=["another"]), afterSeq=0) as feed:
        refusal = str(feed.receive())
    assert "FORBIDDEN" in refusal
    assert "ours" not in refusal


@pytest.mark.usefixtures("_short_pages")
@pytest.mark.parametrize("revoked", [False, True])
def test_a_reader_that_stops_stops_the_feed(api, monkeypatch, revoked):
    """Each event is 2 MB, so socket buffers take a few, and a server that queued would read on to the end."""
    count, reads = 32, []
    api.claim(fact("a"))
    api.call("quarantineSource", source="unheard", reason="x" * 20_000)
    for n in range(count - 1):
        api.call("releaseSource" if n % 2 == 0 else "quarantineSource", source="unheard", reason="x" * 20_000)
    read = Catalogue.revisions

    def watched(self, *arguments):
        reads.append(read(self, *arguments))
        return reads[-1]

    monkeypatch.setattr(Catalogue, "revisions", watched)
    monkeypatch.setattr(subscriptions, "_KEEP_SECONDS", 0.3)
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
    narrow.connect(("127.0.0.1", urlsplit(api.server.url).port))
    slow = {"sock": narrow, "max_queue": 1, "max_size": None, "compression": None}
    reader = api.as_role("READER")
    with following(reader, "seq " + " ".join(f"r{n}: reason" for n in range(100)), slow, afterSeq=1) as feed:
        assert feed.revision()["seq"] == 2
        while True:
            before = len(reads)
            time.sleep(0.6)
            if len(reads) == before:
                break
        furthest = reads[-1][-1].seq
        assert furthest < count / 2 + 4
        if not revoked:
            assert [revision["seq"] for revision in feed.take(count - 1)] == list(range(3, count + 2))
            return
        api.call("revokeKey", id=reader.key_id)
        while "UNAUTHENTICATED" not in str(message := feed.receive())[:1000]:
            assert message["payload"]["data"]["revisions"]["seq"] <= furthest
