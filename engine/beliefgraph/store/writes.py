"""One request to write: what it does under the namespace's lock, over however many attempts it takes."""

import secrets
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from beliefgraph.base import limits
from beliefgraph.base.errors import Conflict
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.inputs import Scope, WriteOptions
from beliefgraph.kernel import chain, previews
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.authors import wanted_with
from beliefgraph.kernel.cascade import cascade
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.clock import Clock
from beliefgraph.kernel.commit import Commit, seal
from beliefgraph.kernel.draft import Draft, Erasing, Head
from beliefgraph.store import codec
from beliefgraph.store.batches import Batch, fill_batches
from beliefgraph.store.database import Database
from beliefgraph.store.keys import require_valid, stored_id
from beliefgraph.store.locked import Locked
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Record

# A write that names more records than this would keep its neighbours waiting.
_MOST_SHARED = 200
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


@dataclass(frozen=True)
class Setting:
    """What all of a process's writes have in common."""

    database: Database
    kinds: Set[type[Record]]
    erasing: Sequence[Erasing]


class NeedsRoom(Exception):
    """The commit erases, or has to be staged, and the transaction has other commits in it."""


class Write:
    def __init__(
        self,
        setting: Setting,
        key: Key,
        scope: Scope,
        command: Command,
        options: WriteOptions,
        check: Check | None,
    ) -> None:
        self._setting, self._key, self._command = setting, key, command
        self._options, self._check, self._layer = options, check, scope.layer
        self.namespace, self.key_id = scope.namespace, stored_id(key)
        ids, identities, _ = command.wanted(self._layer)
        self.wanted = Wanted(
            {*ids, *wanted_with(ids, key, self._layer)}, identities, self._layer.with_wider()[1:]
        )
        # Every commit has a request key, so one whose acknowledgement was lost is found and not made twice.
        # A key's own, so that nobody can use up another's.
        token = options.idempotency_key or secrets.token_hex(16)
        self.request = fingerprint(scope.namespace, key.id, token)
        self.may_be_done = options.idempotency_key is not None
        # Salted with the caller's key, which is stored only as a hash, so it gives no content away.
        self._input = (
            chain.digest(token, (scope.layer.hashed, command.operation, command.request()))
            if self.may_be_done
            else None
        )
        self.alone = command.ANY_SIZE or len(ids) + len(identities) > _MOST_SHARED
        self.clock_is_current = self._is_clock = isinstance(command, Clock)

    def earlier(self, locked: Locked) -> Receipt | None:
        """Checks the key, and gives the receipt of an earlier run of this request."""
        require_valid(self.key_id not in locked.revoked)
        if (stored := locked.receipts.get(self.request)) is None:
            return None
        if stored["input"] != self._input:
            raise Conflict("This idempotencyKey was used with other input. Use a new key for a new request.")
        beliefs, echoes, actions = (tuple(stored[part] or ()) for part in ("beliefs", "echoes", "actions"))
        snapshot = Snapshot(self._setting.database, self.namespace, stored["seq"])
        result = Result(beliefs, stored["record"], echoes, actions)
        return Receipt(stored["seq"], stored["changed"], result, snapshot)

    def make(self, locked: Locked, now: datetime) -> Receipt:
        """Leaves its commit in the transaction. If it raises, it has left nothing there."""
        head, command, options, setting = locked.head, self._command, self._options, self._setting
        if options.expected_seq is not None and not head.written_seq <= options.expected_seq <= head.seq:
            raise Conflict(
                f"The namespace is at commit {head.seq}, not {options.expected_seq}. "
                "Read it again, then retry with the new number."
            )
        if self._check:
            self._check(locked)
        draft = Draft(locked, head, self._key, self._layer, now, setting.erasing)
        records, read = locked.prefetched(self.wanted)
        draft.prefetched(records, *read)
        result = command.apply(draft)
        for kind in set(map(type, draft.created.values())) - setting.kinds:
            raise TypeError(f"No feature registers the kind {kind.__name__}.")
        cascade(draft, None if command.ANY_SIZE else limits.CASCADE)
        result = previews.with_actions(draft, result)
        preview = previews.digest(draft, result) if options.dry_run or options.expected_preview else None
        previews.require_same(options.expected_preview, preview)
        commit = seal(draft, command.operation, lambda: secrets.token_hex(12))

        snapshot = Snapshot(setting.database, self.namespace, head.seq, time=now)
        snapshot.overlay(draft.records, commit)
        receipt = Receipt(snapshot.number, commit.header is not None, result, snapshot, preview)
        if not options.dry_run and (
            commit.records or commit.erased or self._is_clock or options.idempotency_key
        ):
            self._store(locked, commit, receipt, now)
        return receipt

    def _store(self, locked: Locked, commit: Commit, receipt: Receipt, now: datetime) -> None:
        if commit.erased and locked.has_stored:
            raise NeedsRoom
        stages: list[bytes] = []

        def take(batch: Batch) -> None:
            if locked.has_stored:
                raise NeedsRoom
            if commit.header:
                stages.append(batch.packed())
            else:
                locked.store(batch)
                locked.flush()

        last = fill_batches(self.namespace, commit, receipt.seq, now, take)
        after = self._new_head(locked.head, commit)
        last.head = codec.encode_head(after, is_new=commit.header is not None)
        last.find_next_due = self._is_clock
        last.nodes += self._receipt_node(commit, receipt)
        self.may_be_done = True
        if stages:
            locked.run(statement("write/stage"), seq=receipt.seq, batches=[*stages, last.packed()])
            after = replace(locked.head, staging=True)
        else:
            locked.store(last)
        locked.note(commit, after)

    def _new_head(self, head: Head, commit: Commit) -> Head:
        # An early due time only costs a look; the clock's commit finds the true one.
        due_at = min(filter(None, (head.due_at, commit.due_at)), default=None)
        head = replace(head, due_at=due_at, unjudged=False)
        if (header := commit.header) is None:
            return head
        written = head.written_seq if self._is_clock else header.seq
        return replace(
            head, seq=header.seq, hash=commit.hash, recorded_at=header.recorded_at, written_seq=written
        )

    def _receipt_node(self, commit: Commit, receipt: Receipt) -> list[Any]:
        result = receipt.result
        node = {"seq": receipt.seq, "request": self.request, "input": self._input, "record": result.record}
        node |= {"beliefs": result.beliefs or None, "echoes": result.echoes or None}
        node["actions"] = result.actions or None
        if header := commit.header:
            node |= {"id": f"commit_{header.seq}", "actor": header.actor, "operation": header.operation}
            node |= {"created": header.created, "seals": header.seals, "hash": commit.hash}
            return [(["Commit", "Receipt"], node, [])]
        return [(["Receipt"], node, [])] if self._options.idempotency_key else []
