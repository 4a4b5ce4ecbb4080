"""The one write path. A namespace's writes queue here, and the first takes others into its transaction."""

import time
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from functools import partial

from beliefgraph.base import calls
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.word_caches import forget_words
from beliefgraph.kernel.authority import CLOCK, Key
from beliefgraph.kernel.commands.base import Command
from beliefgraph.kernel.commands.clock import Clock
from beliefgraph.kernel.draft import Erasing, Head
from beliefgraph.store.database import LONG_WRITE, Database
from beliefgraph.store.locked import Locked
from beliefgraph.store.stages import finish_staged
from beliefgraph.store.writes import Check, NeedsRoom, Receipt, Setting, Write
from beliefgraph.truth.records import Record

_TICK = timedelta(microseconds=1)
_MOST_TOGETHER = 32
# After this long a transaction takes no further write, since those in it are waiting for their replies.
GROUP_SECONDS = 0.05


class _First(Enum):
    """What has to happen before a write can be made."""

    STAGES = auto()
    CLOCK = auto()
    OWN_TRANSACTION = auto()


@dataclass
class _Attempt:
    write: Write
    call: calls.Call
    # It is set only once the transaction has ended, so nothing is acknowledged before it is durable.
    outcome: Receipt | Exception | _First = _First.OWN_TRANSACTION
    staged: bool = False


class Writer:
    def __init__(
        self,
        database: Database,
        clock: Callable[[], datetime],
        kinds: Set[type[Record]],
        erasing: Sequence[Erasing],
    ) -> None:
        self.database = database
        self.clock = clock
        self._setting = Setting(database, kinds, erasing)
        self._lines = calls.Lines(1, LONG_WRITE)

    def write(
        self, key: Key, scope: Scope, command: Command, options: WriteOptions, check: Check | None = None
    ) -> Receipt:
        key.require_write(scope.namespace, scope.layer)
        command.authorise(key)
        write = Write(self._setting, key, scope, command, options, check)
        return self.database.retrying(partial(self._make, write))

    def advance_clock(self, namespace: str) -> None:
        self.write(CLOCK, Scope(namespace=namespace), Clock(), WriteOptions())

    def _make(self, write: Write) -> Receipt:
        while True:
            attempt = _Attempt(write, calls.current())
            self._queue(attempt)
            match attempt.outcome:
                case Receipt() as receipt:
                    if attempt.staged:
                        with calls.unhurried():
                            finish_staged(self.database, write.namespace)
                    return receipt
                case Exception() as error:
                    raise error
                case _First.STAGES:
                    finish_staged(self.database, write.namespace)
                case _First.CLOCK:
                    self.advance_clock(write.namespace)
                    # Once is enough: with a stream of expiries, the write would never get its turn.
                    write.clock_is_current = True
                case _First.OWN_TRANSACTION:
                    write.alone = True
            attempt.call.check()

    def _queue(self, attempt: _Attempt) -> None:
        taken: list[calls.Ticket] = []
        with calls.aside():
            try:
                with self._lines.turn(attempt.write.namespace, attempt) as is_first:
                    if is_first:
                        self._lead(attempt, taken)
            except Exception:
                # Nobody knows whose fault it was, so each finds out in a transaction of its own.
                if not taken:
                    raise
            finally:
                for ticket in taken:
                    ticket.set()

    def _lead(self, first: _Attempt, taken: list[calls.Ticket]) -> None:
        namespace = first.write.namespace
        with self.database.transaction(namespace) as transaction:
            tickets = self._company(first.write)
            writes = [first.write, *(ticket.errand.write for ticket in tickets)]
            locked = Locked(
                transaction,
                namespace,
                {write.key_id for write in writes if write.key_id},
                [write.wanted for write in writes],
                [write.request for write in writes if write.may_be_done],
            )
            if locked.head.staging:
                first.outcome = _First.STAGES
                return
            deadline = time.monotonic() + GROUP_SECONDS
            outcomes = [self._outcome(first.write, locked)]
            for ticket in tickets:
                head = locked.head
                is_full = locked.has_erased or head.staging or time.monotonic() > deadline
                if is_full or head.is_due(self._now(head)):
                    break
                if not ticket.errand.call.over and self._lines.take(namespace, ticket):
                    taken.append(ticket)
                    outcomes.append(self._outcome(ticket.errand.write, locked))
            if locked.has_stored:
                locked.flush()
                transaction.commit()
                if not locked.head.staging:
                    self.database.heads.note(namespace, locked.head)
        if locked.has_erased:
            forget_words()
        for attempt, outcome in zip((first, *(ticket.errand for ticket in taken)), outcomes, strict=True):
            attempt.outcome = outcome
            attempt.staged = locked.head.staging

    def _company(self, first: Write) -> list[calls.Ticket]:
        """The next writes that may share a transaction. A repeat must find its first run's receipt."""
        tickets: list[calls.Ticket] = []
        requests = {first.request}
        for ticket in [] if first.alone else self._lines.waiting(first.namespace, _MOST_TOGETHER - 1):
            write: Write = ticket.errand.write
            if write.alone or write.request in requests:
                break
            requests.add(write.request)
            tickets.append(ticket)
        return tickets

    def _outcome(self, write: Write, locked: Locked) -> Receipt | Exception | _First:
        try:
            if receipt := write.earlier(locked):
                return receipt
            now = self._now(locked.head)
            if locked.head.is_due(now) and not write.clock_is_current:
                return _First.CLOCK
            return write.make(locked, now)
        except NeedsRoom:
            return _First.OWN_TRANSACTION
        except Exception as error:
            if locked.is_torn:
                raise
            return error

    def _now(self, head: Head) -> datetime:
        now = self.clock()
        return max(now, head.recorded_at + _TICK) if head.recorded_at else now
