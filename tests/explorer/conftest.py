import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from beliefgraph.features.text.judges import Bars, LearnedJudge
from tests.support.api import derived, fact, seen
from tests.support.browser import Visitor, chromium
from tests.support.extractors import gated
from tests.support.observing import observe


# Playwright keeps an event loop running in this thread, so it must end before other tests start one.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visitor(browser, server):
    """A browser that isn't signed in. Any error in its console fails the test."""
    with browser.new_context(viewport={"width": 1440, "height": 900}, timezone_id="UTC") as context:
        visitor = Visitor(context, server.url)
        yield visitor
        assert visitor.complaints == []


@pytest.fixture
def release(api):
    """Three commits: beliefs that rest on a backup, a decision on them, and an action that the gate holds."""
    api.claim(
        {
            "id": "backup",
            "text": "The backup is complete",
            "evidence": [seen("tool:backup", excerpt="exit 0")],
        },
        derived("undo", "backup", text="The migration can be undone"),
        fact("tests", "All tests pass", source="tool:ci"),
    )
    decision = {"question": "Ship?", "choice": "Ship tonight", "rationale": "It is safe"}
    api.call("decide", decision={"id": "ship", "reliesOn": ["undo", "tests"], **decision})
    action = {"id": "migrate", "intent": "Migrate the orders", "decision": "ship"}
    api.call("proposeAction", action={"reversibility": "IRREVERSIBLE", **action})
    return api


@pytest.fixture
def writer(api):
    """An unrelated agent that keeps writing. Calling it waits for its next commit."""
    stopped, wrote = threading.Event(), threading.Event()

    def write():
        for n in itertools.count():
            api.within(agent="other").claim(fact(f"noise-{n}", source="elsewhere"))
            wrote.set()
            if stopped.wait(1.5):
                return

    def next_commit():
        wrote.clear()
        assert wrote.wait(60)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(write)
        yield next_commit
        stopped.set()
        running.result()


@pytest.fixture
def backlog(release):
    """With `release`, one of each thing that needs a person. All but its action are in one agent's thread."""
    thread = release.within(agent="support", thread="t1")
    with gated(release.server) as extractor:
        extractor.down = True
        extractor.gate.set()
        observe(thread, "The courier comes at noon.", source="tool:mail")
    thread.claim(
        fact("stock", "The lamp is in stock"), fact("paid", "Order 7 was paid", source="tool:billing")
    )
    for id, choice, belief in (("promise", "Promise it for Friday", "stock"), ("repay", "Repay it", "paid")):
        thread.call(
            "decide", decision={"id": id, "question": "What now?", "choice": choice, "reliesOn": [belief]}
        )
    thread.call("retract", id="stock")
    thread.claim({"id": "paid", "evidence": [seen("tool:bank", "EXTERNAL_DOCUMENT", stance="CONTRADICTS")]})
    action = {"id": "refund", "intent": "Refund order 7", "decision": "repay", "arguments": {"order": 7}}
    thread.call("proposeAction", action={"reversibility": "COMPENSABLE", "tool": "refund", **action})
    return release


@pytest.fixture
def unsure(monkeypatch):
    """The real models judge, and are never sure enough to replace a claim."""
    monkeypatch.setattr(LearnedJudge, "bars", lambda self, task: Bars(1.01, 0.01))
