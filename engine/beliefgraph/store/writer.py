"""The one write path: lock the namespace, run the command, cascade, seal, store."""

import secrets
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from beliefgraph.base import calls, limits
from beliefgraph.base.errors import Conflict
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.base.word_caches import forget_words
from beliefgraph.kernel import chain, previews
from beliefgraph.kernel.authority import CLOCK, Key
from beliefgraph.kernel.authors import wanted_with
from beliefgraph.kernel.cascade import cascade
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.clock import Clock
from beliefgraph.kernel.commit import Commit, seal
from beliefgraph.kernel.draft import Draft, Erasing, Head
from beliefgraph.store import codec
from beliefgraph.store.batches import Batch, fill_batches
from beliefgraph.store.database import Database
from beliefgraph.store.keys import stored_id
from beliefgraph.store.locked import Locked
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.stages import finish_staged
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Record

_TICK = timedelta(microseconds=1)
# Runs under the lock, just before the command, and may refuse it by raising.
Check = Callable[[Locked], None]


@dataclass(frozen=True)
class Receipt:
    """What a write did or would do. The snapshot shows the namespace after it."""

    seq: int
    changed: bool
    result: Result
    snapshot: Snapshot
    # Of a dry run or a confirmation: see `previews`.
    preview: str | None = None


class Writer:
    def __init__(
        self,
        database: Database,
        clock: Callable[[], datetime],
        kinds: Set[type[Record]],
        erasing: Sequence[Erasing],
    ) -> None:
        self.kinds = kinds
        self.erasing = erasing
        self.database = database
        self.clock = clock

    def write(
        self, key: Key, scope: Scope, command: Command, options: WriteOptions, check: Check | None = None
    ) -> Receipt:
        key.require_write(scope.namespace, scope.layer)
        command.authorise(key)
        return self.database.retrying(_Write(self, key, scope, command, options, check).run)

    def advance_clock(self, namespace: str) -> None:
        self.write(CLOCK, Scope(namespace=namespace), Clock(), WriteOptions())


class _Write:
    """One request, over however many attempts it takes."""

    def __init__(
        self,
        writer: Writer,
        key: Key,
        scope: Scope,
        command: Command,
        options: WriteOptions,
        check: Check | None,
    ) -> None:
        self._check = check
        self._writer = writer
        self._key = key
        self._namespace = scope.namespace
        self._layer = scope.layer
        self._command = command
        self._options = options
        # Every commit has a request key, so one whose acknowledgement was lost is found and not made twice.
        # A key's own, so that nobody can use up another's.
        token = options.idempotency_key or secrets.token_hex(16)
        self._request = fingerprint(scope.namespace, key.id, token)
        self._may_be_done = options.idempotency_key is not None
        # Salted with the caller's key, which is stored only as a hash, so it gives no content away.
        self._input = (
            chain.digest(token, (scope.layer.hashed, command.operation, command.request()))
            if self._may_be_done
            else None
        )

    def run(self) -> Receipt:
        writer, wanted = self._writer, self._command.wanted(self._layer)
        wanted = wanted._replace(ids={*wanted.ids, *wanted_with(wanted.ids, self._key, self._layer)})
        wanted = wanted._replace(layers=self._layer.with_wider()[1:])
        clock_is_current = isinstance(self._command, Clock)
        while True:
            with writer.database.transaction(self._namespace) as transaction:
                request = self._request if self._may_be_done else None
                locked = Locked(transaction, self._namespace, stored_id(self._key), wanted, request)
                head, now = locked.head, writer.clock()
                if head.recorded_at is not None:
                    now = max(now, head.recorded_at + _TICK)
                overdue = not clock_is_current and head.is_due(now)
                if not head.staging:
                    if receipt := self._earlier(locked):
                        return receipt
                    if not overdue:
                        draft = Draft(locked, head, self._key, self._layer, now, writer.erasing)
                        draft.prefetched(locked.prefetched, *wanted)
                        receipt, staged = self._commit(locked, draft)
                        break
            if head.staging:
                finish_staged(writer.database, self._namespace)
            else:
                writer.advance_clock(self._namespace)
                # Once is enough: with a stream of expiries, the write would never get its turn.
                clock_is_current = True
        if staged:
            with calls.unhurried():
                finish_staged(writer.database, self._namespace)
        return receipt

    def _earlier(self, locked: Locked) -> Receipt | None:
        for stored in locked.receipts:
            if stored["input"] != self._input:
                raise Conflict(
                    "This idempotencyKey was used with other input. Use a new key for a new request."
                )
            beliefs, echoes, actions = (
                tuple(stored[part] or ()) for part in ("beliefs", "echoes", "actions")
            )
            result = Result(beliefs, stored["record"], echoes, actions)
            snapshot = Snapshot(self._writer.database, self._namespace, stored["seq"])
            return Receipt(stored["seq"], stored["changed"], result, snapshot)
        return None

    def _commit(self, locked: Locked, draft: Draft) -> tuple[Receipt, bool]:
        head, command, options = draft.head, self._command, self._options
        if options.expected_seq is not None and not head.written_seq <= options.expected_seq <= head.seq:
            raise Conflict(
                f"The namespace is at commit {head.seq}, not {options.expected_seq}. "
                "Read it again, then retry with the new number."
            )
        if self._check:
            self._check(locked)
        result = command.apply(draft)
        for kind in set(map(type, draft.created.values())) - self._writer.kinds:
            raise TypeError(f"No feature registers the kind {kind.__name__}.")
        cascade(draft, None if command.ANY_SIZE else limits.CASCADE)
        result = previews.with_actions(draft, result)
        preview = previews.digest(draft, result) if options.dry_run or options.expected_preview else None
        previews.require_same(options.expected_preview, preview)
        commit = seal(draft, command.operation, lambda: secrets.token_hex(12))

        seq = draft.seq if commit.header else head.seq
        snapshot = Snapshot(self._writer.database, self._namespace, head.seq, time=draft.now)
        snapshot.overlay(draft.records, commit)
        receipt = Receipt(seq, commit.header is not None, result, snapshot, preview)
        is_clock = isinstance(command, Clock)
        if options.dry_run or not (commit.records or commit.erased or is_clock or options.idempotency_key):
            return receipt, False

        self._may_be_done = True
        stages: list[bytes] = []

        def take(batch: Batch) -> None:
            if commit.header:
                stages.append(batch.packed())
            else:
                batch.apply(locked)

        last = fill_batches(self._namespace, commit, seq, draft.now, take)
        after = self._new_head(head, commit, is_clock)
        last.head = codec.encode_head(after, is_new=commit.header is not None)
        last.find_next_due = is_clock
        last.nodes += self._receipt_node(commit, receipt)
        if staged := bool(stages):
            locked.run(statement("write/stage"), seq=seq, batches=[*stages, last.packed()])
        else:
            last.apply(locked)
        locked.transaction.commit()
        if not staged:
            self._writer.database.heads.note(self._namespace, after)
        if commit.erased:
            forget_words()
        return receipt, staged

    @staticmethod
    def _new_head(head: Head, commit: Commit, is_clock: bool) -> Head:
        # An early due time only costs a look; the clock's commit finds the true one.
        due_at = min(filter(None, (head.due_at, commit.due_at)), default=None)
        head = replace(head, due_at=due_at, unjudged=False)
        if (header := commit.header) is None:
            return head
        written = head.written_seq if is_clock else header.seq
        return replace(
            head, seq=header.seq, hash=commit.hash, recorded_at=header.recorded_at, written_seq=written
        )

    def _receipt_node(self, commit: Commit, receipt: Receipt) -> list[Any]:
        result = receipt.result
        node = {"seq": receipt.seq, "request": self._request, "input": self._input, "record": result.record}
        node |= {"beliefs": result.beliefs or None, "echoes": result.echoes or None}
        node["actions"] = result.actions or None
        if header := commit.header:
            node |= {"id": f"commit_{header.seq}", "actor": header.actor, "operation": header.operation}
            node |= {"created": header.created, "seals": header.seals, "hash": commit.hash}
            return [(["Commit", "Receipt"], node, [])]
        return [(["Receipt"], node, [])] if self._options.idempotency_key else []
