"""How feeds read: in a few threads of their own, and with one poll for all that wait for the same commit."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

from beliefgraph.base.inputs import Scope
from beliefgraph.engine import Session

T = TypeVar("T")
POLL_SECONDS = 0.1
_THREADS = 4


@dataclass
class _Poll:
    task: asyncio.Task[None]
    waiting: int = 0


class Polling:
    """One for each event loop, and so for each server."""

    def __init__(self) -> None:
        self._threads = CapacityLimiter(_THREADS)
        self._polls: dict[tuple[str, str, int], _Poll] = {}

    async def read(self, work: Callable[[], T]) -> T:
        # A feed that is ended can't stop its thread, which must stay counted until it is done.
        return await asyncio.shield(to_thread.run_sync(work, limiter=self._threads))

    async def commit_after(self, session: Session, scope: Scope, seq: int) -> None:
        """Returns once the namespace is past `seq`. Each poll also checks the key, and moves the clock."""
        name = session.key.id, scope.namespace, seq
        if name not in self._polls:
            self._polls[name] = _Poll(asyncio.create_task(self._poll(session, scope, seq)))
        poll = self._polls[name]
        poll.waiting += 1
        try:
            await asyncio.shield(poll.task)
        finally:
            poll.waiting -= 1
            if not poll.waiting:
                self._polls.pop(name).task.cancel()

    async def _poll(self, session: Session, scope: Scope, seq: int) -> None:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if await self.read(lambda: Session(session.engine, session.key).read(scope).snapshot.seq) != seq:
                return


_CURRENT = RunVar[Polling]("polling")


def polling() -> Polling:
    if (current := _CURRENT.get(None)) is None:
        _CURRENT.set(current := Polling())
    return current
