"""Extractions in flight. Each has its own thread, so it outlives a caller who gives up and comes back."""

import secrets
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Generic, TypeVar

from beliefgraph.base import calls
from beliefgraph.base.errors import Unavailable
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement

T = TypeVar("T")
IN_A_NAMESPACE, IN_ALL = 24, 64
# Most extractions have ended by then, and so never pay for a lease.
UNLEASED_SECONDS = 1.0
_RENEW_SECONDS = 4
_LEASE_SECONDS = 15
_STUCK = "The extractor or a model is not answering"


class Flight(Generic[T]):
    def __init__(self) -> None:
        self.landed = threading.Event()
        self.outcome: T | Exception = Unavailable("The extraction was cut short.")


class Flights:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._flying: dict[Hashable, Flight[Any]] = {}
        self._in_a_namespace = calls.Lines(IN_A_NAMESPACE, _STUCK)
        self._in_all = calls.Lines(IN_ALL, _STUCK)

    def run(self, namespace: str, name: Hashable, work: Callable[[], T]) -> tuple[T, bool]:
        """The result of `work` and True, or else that of the flight of this name and False."""
        with calls.aside():
            while True:
                flight, is_own = self._board(namespace, (namespace, name), work)
                calls.wait_for(flight.landed)
                if not isinstance(flight.outcome, Exception):
                    return flight.outcome, is_own
                # Another caller's error may be about that caller's key or options.
                if is_own:
                    raise flight.outcome

    def _board(self, namespace: str, name: Hashable, work: Callable[[], T]) -> tuple[Flight[T], bool]:
        if flight := self._flying.get(name):
            return flight, False
        with ExitStack() as places:
            places.enter_context(self._in_a_namespace.turn(namespace))
            places.enter_context(self._in_all.turn())
            with self._lock:
                if flight := self._flying.get(name):
                    return flight, False
                flight = self._flying[name] = Flight()
            arguments = name, flight, work, places.pop_all()
            threading.Thread(target=self._fly, args=arguments, name="extraction", daemon=True).start()
            return flight, True

    def _fly(self, name: Hashable, flight: Flight[T], work: Callable[[], T], places: ExitStack) -> None:
        with places:
            try:
                flight.outcome = work()
            except Exception as error:
                flight.outcome = error
            finally:
                with self._lock:
                    del self._flying[name]
                flight.landed.set()


class Lease:
    """Tells other servers that an observation is in hand. It only saves work: a second result is dropped."""

    def __init__(self, database: Database, namespace: str, id: str) -> None:
        self._database = database
        self._given = {"namespace": namespace, "id": id, "holder": secrets.token_hex(8)}
        self._taken = False

    def take(self) -> bool:
        taken = bool(self._database.execute(statement("text/hold"), seconds=_LEASE_SECONDS, **self._given))
        self._taken |= taken
        return taken

    @contextmanager
    def kept(self) -> Iterator[None]:
        done = threading.Event()

        def renew() -> None:
            pause = UNLEASED_SECONDS
            while not done.wait(pause):
                pause = _RENEW_SECONDS
                with suppress(Unavailable):
                    self.take()

        (keeper := threading.Thread(target=renew, name="lease", daemon=True)).start()
        try:
            yield
        finally:
            done.set()
            keeper.join()
            if self._taken:
                with suppress(Unavailable):
                    self._database.execute(statement("text/let_go"), **self._given)
