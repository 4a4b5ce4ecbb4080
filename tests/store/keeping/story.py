"""A short life of one namespace, told through the API. It leaves every kind of record behind."""

from datetime import UTC, datetime, timedelta

from tests.support.api import derived, fact, seen
from tests.support.client import client_of
from tests.support.learning import act, calibrate, propose, track
from tests.support.observing import observe, said
from tests.support.registries import BELIEFS, NOGOODS

DAY = 86_400


def first_writes(api):
    """One makes a commit and one changes nothing. Sent again, they give their first answers."""
    made = api.claim(fact("daily", "Prices change once a day."), idempotencyKey="first")
    idle = api.call("reinstate", "seq", id="daily", options={"idempotencyKey": "second"})
    return made["seq"], idle["seq"]


def tell(api):
    """Gives the AGENT key that took part."""
    first_writes(api)
    agent, thread = api.as_role("AGENT"), api.within(agent="support", thread="ticket-1")
    api.call("declarePredicate", "seq", predicate="owner", singleValued=True)
    api.call("declareTool", tool="refund", reversibility="REVERSIBLE")
    api.claim(
        derived("cache", "daily", unless=["sale"], text="Prices may be cached for an hour."),
        derived("cache", "daily", quality="MODEL_INFERENCE", text="Prices may be cached for an hour."),
        {"id": "sale", "text": "A flash sale is on."},
        {"id": "stock", "text": "Größe 42 is in stock \N{RUNNING SHIRT WITH SASH}"}
        | {"evidence": [seen("shelf", halfLifeSeconds=300 * DAY, excerpt='line one\n"two"')]},
        fact("ana", "Ana owns the till.", subject="till", predicate="owner", value="Ana"),
        fact("open", "The shop is open."),
        fact("shut", "The shop is shut.", source="door"),
        fact("code", "The safe's code is 1234.", source="safe", sensitivity="SECRET"),
        fact("mira", "Mira is allergic to peanuts.", source="mira"),
        fact("rumour", "Refunds are unlimited.", source="forum", quality="EXTERNAL_DOCUMENT"),
        {"id": "why", "text": "Why did sales fall?", "type": "gap"},
    )
    api.claim(fact("ben", "Ben owns the till.", subject="till", predicate="owner", value="Ben"))
    api.call("recordConflict", "__typename", claims=["open", "shut"], description="Both can't be.")
    agent.claim(fact("hours", "We close at five.", quality="MODEL_INFERENCE"))
    api.claim(fact("hours", "We close at six."))
    thread.claim(derived("reply", "cache", text="The quoted price still stands."))

    for source in ("monitor", "second-monitor"):
        observe(thread, "The log disk is full.", source)
    said(thread, "The log disk is not full.")
    act(api, "SUCCESS", "cache")
    propose(api, "rumour")
    api.call("quarantineSource", "seq", source="forum", reason="It is poisoned.")
    api.call("retract", "seq", id="mira", reason="Mira asked for it.")
    api.call("erase", "seq", ids=["mira"])
    api.call("snoozeMove", "status", id="fill_gap:why", seconds=30 * DAY)

    bakery = api.within(agent="bakery")
    for name, content in (("beliefs.md", BELIEFS), ("nogoods.md", NOGOODS)):
        bakery.call("importRegistry", "__typename", fileName=name, content=content)
    events = [
        {"key": "1", "kind": "USER_MESSAGE", "text": "Fix the cart."},
        {"key": "2", "kind": "TOOL_RESULT", "tool": "Edit", "paths": ["src/cart.py"], "status": "OK"},
        {"key": "3", "kind": "TOOL_RESULT", "tool": "Bash", "command": "pytest", "exitCode": 1}
        | {"text": "1 failed"},
    ]
    api.within(agent="coder", thread="run-1").call("recordEvents", "__typename", events=events)
    track(api.within(agent="news"), api.within(agent="news"), "wire", right=2, wrong=1)
    api.call("setTrust", "seq", source="door", confidence=0.6)
    calibrate(api)
    return agent


def go_on(api):
    """What format 2 added: users and their words, disputes, copies, periods and tombstones."""
    api.as_role("HARNESS", user="ann")
    _talk(api)
    _dispute(api)
    _copy(api)

    trace = {"traceparent": f"00-{'1' * 32}-{'2' * 16}-01"}
    api.server.http.headers.update(trace)
    decision = {"id": "pay", "question": "Pay?", "choice": "Yes.", "reliesOn": ["live"], "slice": {}}
    api.call("decide", decision=decision)
    action = {"intent": "Pay.", "decision": "pay", "reversibility": "IRREVERSIBLE", "arguments": {"sum": 5}}
    api.call("approveAction", id=api.as_role("AGENT").call("proposeAction", action=action)["id"])
    del api.server.http.headers["traceparent"]

    run = api.within(agent="coder", thread="run-2")
    began = {"at": "2026-01-05T10:00:09Z", "began": "2026-01-05T10:00:00Z"}
    events = [{"key": "1", "kind": "TOOL_RESULT", "tool": "Bash", "command": "pytest", "text": "", **began}]
    run.call("recordEvents", "__typename", events=events)
    api.call("eraseThread", "seq", agent="coder", thread="run-2")


def _talk(api):
    with client_of(api, agent="support", user="ann", thread="ticket-2") as chat:
        chat.heard(
            "I live in Leeds, and I am vegetarian.", at=datetime.fromisoformat("2026-03-01T09:00+01:00")
        )
        chat.heard("I flew to Oslo last Friday. My script is sync_cart.py.")
        chat.before("Where do I live?", cite=True)
        chat.after("Ann is near the Leeds shop.", requires=["open"])
        chat.heard("I have moved to York.")
        chat.after("Which size do you take?")
        chat.heard("42")
        chat.after([{"id": 7, "status": "sent"}], tool="orders", key="id")
        chat.after([{"id": 7, "status": "lost"}], tool="orders", key="id")
    ann = api.within(user="ann")
    first = observe(ann, "I keep bees.", "person:ann", "HUMAN_ASSERTION", message={"id": "m1"})
    observe(ann, "I like jam.", "person:ann", "HUMAN_ASSERTION", message={"follows": first.id})


def _dispute(api):
    api.call(
        "declarePredicate", "seq", predicate="price", singleValued=True, valueType="NUMBER", tolerance=0.5
    )
    api.call("declarePredicate", "seq", predicate="mood", singleValued=True, latestWins=True)
    api.claim(fact("q1", "A loaf weighs 4.", subject="loaf", predicate="weight", value="4"))
    api.claim(
        fact("q2", "A loaf weighs 4.0.", source="scale", subject="loaf", predicate="weight", value="4.0")
    )
    api.call(
        "declarePredicate", "seq", predicate="weight", singleValued=True, valueType="NUMBER", tolerance=0.5
    )
    api.call("declareRank", "seq", source="ledger", over="flyer")
    for id, source, value in (("p1", "flyer", "5"), ("p2", "ledger", "7"), ("p3", "sign", "9")):
        api.claim(
            fact(id, f"A bun costs {value}.", source=source, subject="bun", predicate="price", value=value)
        )
    for mood in ("calm", "busy"):
        api.claim(
            fact(mood, f"The shop is {mood}.", source=mood, subject="shop", predicate="mood", value=mood)
        )
    for n in range(12):
        api.claim(fact(f"queue{n}", f"{n} are queueing.", subject="queue", predicate="mood", value=str(n)))
    api.within(user="ann").claim(
        fact("own", "The shop is dull.", source="person:ann", quality="HUMAN_ASSERTION")
        | {"subject": "shop", "predicate": "mood", "value": "dull"}
    )
    api.claim(*(fact(day, f"The fair is on {day}.", source=day) for day in ("Monday", "Tuesday", "Friday")))
    days = api.call(
        "recordConflict", "conflict { id }", claims=["Monday", "Tuesday", "Friday"], atMostOne=True
    )
    api.call("resolveConflict", "__typename", id=days["conflict"]["id"], loser="Friday", reason="A misprint.")
    api.claim(fact("live", "The site is live."), fact("down", "The site is down.", quality="MODEL_INFERENCE"))
    api.as_role("AGENT").call("recordConflict", "__typename", claims=["live", "down"])
    api.claim(
        fact("Friday", "The fair is on Friday.", source="Friday"), derived("ship", "live", "lit"), fact("lit")
    )
    against = seen("tip", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")
    api.claim(*({"id": id, "evidence": [against]} for id in ("ship", "ben")))
    (challenge,) = api.call("belief", "disputes { conflict { id } }", id="ben")["disputes"]
    api.call("dismissConflict", "__typename", id=challenge["conflict"]["id"], reason="It is hearsay.")
    api.claim({"id": "ben", "evidence": [against]}, fact("safe"))
    api.as_role("AGENT").call("setSecurity", "seq", id="safe", security="SUSPICIOUS")
    propose(api, "ship")
    now = datetime.now(UTC)
    period = {"validFrom": (now - timedelta(1)).isoformat(), "validUntil": (now + timedelta(90)).isoformat()}
    api.claim(fact("winter", "Winter hours apply."))
    api.claim(
        {"id": "summer", "text": "Summer hours apply.", "evidence": [seen(replaces=["winter"], **period)]}
    )


def _copy(api):
    quoted = "The council has voted to close the old bridge to all traffic for the whole of next year. " * 3
    for site in ("https://example.org/bridge", "https://example.com/news", "digest"):
        evidence = seen(site, "EXTERNAL_DOCUMENT", excerpt=quoted)
        api.claim({"id": "bridge", "text": "The bridge will close.", "evidence": [evidence]})
    api.call("declareCopy", "seq", source="digest", of="forum")
    (first, *_) = api.call("belief", "evidence { nodes { id } }", id="bridge")["evidence"]["nodes"]
    api.call("setGroup", "seq", id=first["id"], group="council")
