"""A short life of one namespace, told through the API. It leaves every kind of record behind."""

from tests.support.api import derived, fact, seen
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
