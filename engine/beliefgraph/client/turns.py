"""What a prompt drew on belongs to the turn: to the thread or task that called `before`."""

import threading
from contextvars import Context, ContextVar
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from beliefgraph.client.connection import Reply

_MOST_IN_VIEW = 500


@dataclass
class Turn:
    """One `before`, and what has been heard or observed since."""

    message: str | None = None
    slice: Reply | None = None
    shown: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    since: list[str] = field(default_factory=list)
    answered: bool = False

    @property
    def in_view(self) -> list[str]:
        return list(dict.fromkeys((*self.shown[:_MOST_IN_VIEW], *self.since[-_MOST_IN_VIEW:])))


@dataclass(frozen=True)
class _Local:
    turn: Turn | None = None
    speaker: str | None = None


# Each mapping is replaced and never changed, since a task starts with its parent's.
_LOCAL: ContextVar["WeakKeyDictionary[Turns, _Local]"] = ContextVar("beliefgraph.turns")


class Turns:
    """One client's turns.

    Some frameworks call `before` and `after` from different threads or tasks. Those get the client's latest
    turn, but only while no two turns have ever overlapped.
    """

    def __init__(self) -> None:
        self._latest = _Local()
        self.overlapped = False
        self._lock = threading.Lock()

    @property
    def _local(self) -> _Local:
        return _LOCAL.get(WeakKeyDictionary()).get(self, _Local())

    def _set(self, local: _Local) -> None:
        _LOCAL.set(WeakKeyDictionary({**_LOCAL.get(WeakKeyDictionary()), self: local}))

    def begin(self) -> Turn:
        turn = Turn()
        with self._lock:
            latest, local = self._latest.turn, self._local
            self.overlapped |= latest is not None and latest is not local.turn and not latest.answered
            self._latest = _Local(turn, self._latest.speaker)
        self._set(_Local(turn, local.speaker))
        return turn

    def note_speaker(self, speaker: str) -> None:
        self._latest = _Local(self._latest.turn, speaker)
        self._set(_Local(self._local.turn, speaker))

    @property
    def own(self) -> Turn | None:
        return self._local.turn

    @property
    def current(self) -> Turn | None:
        return self.own or (None if self.overlapped else self._latest.turn)

    @property
    def speaker(self) -> str | None:
        return self._local.speaker or (None if self.overlapped else self._latest.speaker)

    def adopt(self, context: Context) -> None:
        """Takes over what a call in a worker thread has set there."""
        if (local := context.get(_LOCAL, WeakKeyDictionary()).get(self)) is not None:
            self._set(local)
