"""Runs a request in a thread. One that waits for a lock or a model gives its place up meanwhile."""

import asyncio
import math
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from beliefgraph.base import calls

T = TypeVar("T")
# Most requests have ended by then, and so never pay for being watched.
_QUICK_SECONDS = 0.05


class Place:
    """One request's hold on each of `limits`. Make it on the event loop."""

    def __init__(
        self, limits: Sequence[asyncio.Semaphore], seconds: float, crowded: Callable[[], bool]
    ) -> None:
        self.call = calls.Call(seconds, self._aside, crowded)
        self._limits = limits
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._held = self._waiting = self._slow = False
        self._watch: asyncio.Future[None] | None = None

    async def run(self, work: Callable[[], T], departure: Callable[[], Awaitable[object]] | None = None) -> T:
        """`departure` returns once the caller has gone."""
        timer = self._loop.call_later(_QUICK_SECONDS, self._begin_watching, departure)
        try:
            await self._take()
            self.call.check()
            with calls.working_for(self.call):
                # The limits above bound the threads that work, and a key's share those that wait.
                return await to_thread.run_sync(work, limiter=CapacityLimiter(math.inf))
        finally:
            timer.cancel()
            if self._watch:
                self._watch.cancel()
            self.call.gone = True
            self._give(only_if_waiting=False)

    def _begin_watching(self, departure: Callable[[], Awaitable[object]] | None) -> None:
        async def watch(departure: Callable[[], Awaitable[object]]) -> None:
            await departure()
            self.call.gone = True

        self._slow = True
        self._give()
        self._watch = departure and asyncio.ensure_future(watch(departure))

    async def _take(self) -> None:
        for at, limit in enumerate(self._limits):
            try:
                await limit.acquire()
            except asyncio.CancelledError:
                for taken in self._limits[:at]:
                    taken.release()
                raise
        self._held = True

    def _give(self, only_if_waiting: bool = True) -> None:
        with self._lock:
            if not self._held or (only_if_waiting and not self._waiting):
                return
            self._held = False
        for limit in self._limits:
            limit.release()

    @contextmanager
    def _aside(self) -> Iterator[None]:
        if self._waiting:
            yield
            return
        self._waiting = True
        if self._slow:
            self._loop.call_soon_threadsafe(self._give)
        try:
            yield
        finally:
            with self._lock:
                self._waiting, held = False, self._held
            # A request that is over only has to unwind.
            if not (held or self.call.over):
                asyncio.run_coroutine_threadsafe(self._take(), self._loop).result()
