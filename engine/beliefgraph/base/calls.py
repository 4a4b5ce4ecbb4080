"""The request that a thread works for: when it is over, and how it waits without holding others up."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from beliefgraph.base.errors import Unavailable

_LOOK_SECONDS = 0.25
# A line that has stood still this long, and is filling a key's share, keeps only its first callers.
STILL_SECONDS = 3.0
KEPT_WAITING = 48


class Over(Unavailable):
    """The request has passed its deadline, or its caller has gone."""


class Call:
    """`crowded` says whether its key is close to having as many requests in flight as it may."""

    def __init__(
        self,
        seconds: float = math.inf,
        aside: Callable[[], AbstractContextManager[None]] = nullcontext,
        crowded: Callable[[], bool] = lambda: False,
    ) -> None:
        self.gone = False
        self.aside, self.crowded = aside, crowded
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds

    @property
    def over(self) -> bool:
        return self.gone or time.monotonic() > self._deadline

    def check(self) -> None:
        if self.gone:
            raise Over("The caller has gone.")
        if self.over:
            raise Over(
                f"The request passed its deadline of {self._seconds:,g} s (BELIEFGRAPH_MAX_REQUEST_SECONDS). "
                "A write is safe to repeat under the same idempotencyKey."
            )


_NOBODY = Call()
_CURRENT = ContextVar("call", default=_NOBODY)


def current() -> Call:
    """Work that no request began has no deadline."""
    return _CURRENT.get()


@contextmanager
def working_for(call: Call) -> Iterator[None]:
    token = _CURRENT.set(call)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def aside() -> AbstractContextManager[None]:
    """Around anything that may wait for long: meanwhile another request may have this one's place."""
    return current().aside()


@contextmanager
def unhurried() -> Iterator[None]:
    """For work that is promised at any size: it goes on past the deadline, and without its caller."""
    with working_for(Call(aside=current().aside)):
        yield


def wait_for(event: threading.Event) -> None:
    while not event.wait(_LOOK_SECONDS):
        current().check()


class Ticket(threading.Event):
    """A place in a line. It is set when its turn has come or, if it was taken, when its errand is done."""

    def __init__(self, errand: Any) -> None:
        super().__init__()
        self.errand = errand
        self.taken = False


@dataclass
class _Line:
    inside: int = 0
    waiting: deque[Ticket] = field(default_factory=deque)
    moved_at: float = field(default_factory=time.monotonic)


class Lines:
    """For each name, lets `places` callers in at once, in the order of their arrival."""

    def __init__(self, places: int, stuck: str) -> None:
        """`stuck` tells a caller who is turned away what is holding the line up."""
        self._places, self._stuck = places, stuck
        self._lock = threading.Lock()
        self._lines: dict[Hashable, _Line] = {}

    @contextmanager
    def turn(self, name: Hashable = None, errand: Any = None) -> Iterator[bool]:
        """Yields False, and gives no place, if a caller ahead took the `errand` and has done it."""
        with self._lock:
            line = self._lines.setdefault(name, _Line())
            if line.inside < self._places:
                line.inside += 1
                line.moved_at, ticket = time.monotonic(), None
            else:
                line.waiting.append(ticket := Ticket(errand))
        try:
            while ticket and not ticket.wait(_LOOK_SECONDS):
                current().check()
                if current().crowded():
                    self._require_room(line, ticket)
            yield not (ticket and ticket.taken)
        finally:
            with self._lock:
                if ticket and ticket.taken:
                    pass
                elif ticket and not ticket.is_set():
                    line.waiting.remove(ticket)
                elif line.waiting:
                    line.moved_at = time.monotonic()
                    line.waiting.popleft().set()
                else:
                    line.inside -= 1
                    if not line.inside:
                        del self._lines[name]

    def waiting(self, name: Hashable, most: int) -> list[Ticket]:
        """For a caller whose turn it is, those who come next."""
        with self._lock:
            return list(islice(self._lines[name].waiting, most))

    def take(self, name: Hashable, ticket: Ticket) -> bool:
        """Takes a ticket out of the line, unless it has left. Whoever takes one must set it."""
        with self._lock:
            line = self._lines[name]
            if ticket in line.waiting:
                line.waiting.remove(ticket)
                ticket.taken = True
            return ticket.taken

    def _require_room(self, line: _Line, ticket: Ticket) -> None:
        with self._lock:
            is_still = time.monotonic() - line.moved_at > STILL_SECONDS
            if is_still and ticket in line.waiting and line.waiting.index(ticket) >= KEPT_WAITING:
                # At once, or it might be taken after it has been turned away.
                line.waiting.remove(ticket)
                ticket.taken = True
                raise Unavailable(f"{self._stuck}, and many requests are already waiting. Try again soon.")
