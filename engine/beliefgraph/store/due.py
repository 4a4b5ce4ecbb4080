"""Commits what has come due where nobody is calling, so that the stored graph stays right for analysts."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

from beliefgraph.base.errors import BadInput
from beliefgraph.store.statements import statement
from beliefgraph.store.writer import Writer

SETTING = "BELIEFGRAPH_IDLE_WORK"
# One large or locked namespace doesn't keep the others waiting.
_AT_ONCE = 4


def runs_when_idle(environment: Mapping[str, str]) -> bool:
    given = environment.get(SETTING, "").strip() or "1"
    if given not in ("0", "1"):
        raise BadInput(f"{SETTING} must be 1 or 0.")
    return given == "1"


def due_namespaces(writer: Writer) -> list[str]:
    return [name for (name,) in writer.database.run(statement("read/due_namespaces"), now=writer.clock())]


def commit_due(writer: Writer) -> None:
    """A chore. A namespace that fails is reported once the others have had their turn."""
    with ThreadPoolExecutor(_AT_ONCE, "clock") as pool:
        commits = [pool.submit(writer.advance_clock, name) for name in due_namespaces(writer)]
    for commit in commits:
        commit.result()
