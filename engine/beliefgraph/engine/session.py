"""One key's use of the engine, for one request."""

import time
from collections.abc import Callable, Collection
from enum import auto
from typing import TYPE_CHECKING, TypeVar

from beliefgraph.base.errors import BadInput, Forbidden, Unavailable
from beliefgraph.base.inputs import AsOf, Scope, WriteOptions
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import Word
from beliefgraph.kernel.authority import EVERY_NAMESPACE, Key, Sight
from beliefgraph.kernel.commands.base import Command
from beliefgraph.kernel.commands.decisions import Decide, SeenSlice
from beliefgraph.kernel.draft import Head
from beliefgraph.store.assumed import Assumed, Overtaken
from beliefgraph.store.cluster import has_commit
from beliefgraph.store.keys import stored_id
from beliefgraph.store.snapshot import Snapshot, list_namespaces, read_head, seq_at
from beliefgraph.store.writes import Check, Receipt
from beliefgraph.views.moments import ValidAt
from beliefgraph.views.reader import Reader
from beliefgraph.views.slice import SliceRequest, cut

if TYPE_CHECKING:
    from beliefgraph.engine.process import Engine

T = TypeVar("T")
_CATCH_UP_SECONDS = 5


class LayerChoice(Word):
    """A layer of the scope to read. ALL is every layer of the namespace, for a key that isn't pinned.

    READABLE is every layer that the key may read, pinned or not.
    """

    SPACE = auto()
    AGENT = auto()
    USER = auto()
    THREAD = auto()
    ALL = auto()
    READABLE = auto()


class Session:
    """Everything that it reads of a namespace comes from one commit, until it writes there."""

    def __init__(self, engine: "Engine", key: Key, unverified_secret: str | None = None) -> None:
        self.engine = engine
        self.key = key
        # Reads wait for this commit: a cluster's reader may lag behind what another server acknowledged.
        self.min_seq = 0
        # What the request gave as the idempotency key of all its writes.
        self.request_key: str | None = None
        self._unverified_secret = unverified_secret
        self._pins: dict[str, Snapshot] = {}

    def verify(self) -> None:
        """Reads and writes check the key in passing. Whatever does neither must call this."""
        if self._unverified_secret is not None:
            self.engine.keys.verified(self._unverified_secret)
            self._unverified_secret = None

    def read(
        self, scope: Scope, as_of: AsOf | None = None, layers: Collection[LayerChoice] | None = None
    ) -> Reader:
        sight = self._sight(scope, layers)
        snapshot = self._pin(scope.namespace)
        reader = Reader(snapshot, sight, self.engine.meanings, self.engine.hiding)
        if as_of is None:
            return reader
        if as_of.seq is not None and as_of.recorded_at is not None:
            raise BadInput("asOf takes seq or recordedAt, not both.")
        if as_of.seq is not None and not has_commit(snapshot, as_of.seq):
            raise BadInput(f"There is no commit {as_of.seq} yet: the namespace is at {snapshot.seq}.")
        seq = snapshot.seq if as_of.seq is None else as_of.seq
        if as_of.recorded_at is not None:
            seq = min(seq, seq_at(self.engine.database, scope.namespace, as_of.recorded_at))
        reader = reader.at(seq)
        if as_of.turn is not None:
            if as_of.valid_at is not None:
                raise BadInput("asOf takes turn or validAt, not both.")
            at_turn = next((feature.at_turn for feature in self.engine.features if feature.at_turn), None)
            if at_turn is None:
                raise BadInput("This server keeps no transcripts, and so no turns. Use seq or recordedAt.")
            return at_turn(reader, scope.layer, as_of.turn)
        return reader.over(ValidAt(reader.snapshot, as_of.valid_at)) if as_of.valid_at else reader

    def view(
        self,
        scope: Scope,
        as_of: AsOf | None,
        layers: Collection[LayerChoice] | None,
        see: Callable[[Reader], T],
    ) -> T:
        """`see(read(...))`, in one round trip fewer. `see` may be cut short, and run again."""
        engine, namespace, now = self.engine, scope.namespace, self.engine.clock()
        head = engine.database.heads.last(namespace)
        if as_of or namespace in self._pins or not head:
            return see(self.read(scope, as_of, layers))
        if head.staging or head.seq < self.min_seq or head.is_due(now):
            return see(self.read(scope, None, layers))
        sight = self._sight(scope, layers)
        snapshot = Assumed(engine.database, namespace, head, stored_id(self.key), now)
        engine.meanings.follow(namespace, head.restore)
        try:
            result = see(Reader(snapshot, sight, engine.meanings, engine.hiding))
            snapshot.confirm()
        except Overtaken as overtaken:
            self._pin(namespace, overtaken.head)
            return see(self.read(scope, None, layers))
        self._pins[namespace], self._unverified_secret = snapshot, None
        return result

    def _sight(self, scope: Scope, layers: Collection[LayerChoice] | None) -> Sight:
        self.key.require_read(scope.namespace, scope.layer)
        return Sight(self.key, self._layers(scope.layer, layers))

    def write(
        self, scope: Scope, command: Command, options: WriteOptions | None = None, check: Check | None = None
    ) -> Receipt:
        receipt = self.engine.writer.write(self.key, scope, command, options or WriteOptions(), check)
        self._unverified_secret = None
        self._pins.pop(scope.namespace, None)
        if receipt.changed and not (options and options.dry_run):
            self.engine.meanings.note(scope.namespace)
        return receipt

    def decide(
        self, scope: Scope, command: Decide, seen: SliceRequest, seq: int | None, options: WriteOptions | None
    ) -> Receipt:
        """Records with the decision the slice that `seen` gives at `seq`, or now."""
        view = cut(self.read(scope, AsOf.parse(seq=seq)), seen)
        ids = tuple(record.id for record in view.records)
        kept = SeenSlice(seq=view.seq, ids=ids, omitted=view.omitted)
        return self.write(scope, command.model_copy(update={"seen": kept}), options)

    def _layers(self, layer: Layer, choices: Collection[LayerChoice] | None) -> tuple[Layer, ...] | None:
        if choices is None:
            return layer.with_wider()
        if LayerChoice.ALL in choices:
            if self.key.pinned:
                raise Forbidden("A key that is pinned can't read all layers. Name its own, or READABLE.")
            return None
        if LayerChoice.READABLE in choices:
            return None
        offered = {LayerChoice.SPACE: SPACE}
        if layer.agent is not None:
            offered[LayerChoice.AGENT] = Layer(layer.agent)
        if layer.user is not None:
            offered[LayerChoice.USER] = layer.without_thread
        if layer.thread is not None:
            offered[LayerChoice.THREAD] = layer
        if not choices or any(choice not in offered for choice in choices):
            raise BadInput(f"layers takes one or more of this scope's layers: {', '.join(offered)}, or ALL.")
        return tuple(offered[choice] for choice in offered if choice in choices)

    def head(self, namespace: str, just_read: Head | None = None) -> Head:
        engine = self.engine
        head = just_read or read_head(engine.database, namespace, stored_id(self.key))
        self._unverified_secret = None
        deadline = time.monotonic() + _CATCH_UP_SECONDS
        while head.seq < self.min_seq:
            if time.monotonic() > deadline:
                raise Unavailable(
                    f"The namespace is at commit {head.seq} here, and the request demands {self.min_seq}. "
                    "Try again, or check the number."
                )
            time.sleep(0.02)
            head = read_head(engine.database, namespace)
        if head.is_due(engine.clock()):
            engine.writer.advance_clock(namespace)
            head = read_head(engine.database, namespace)
        engine.meanings.follow(namespace, head.restore)
        return head

    def _pin(self, namespace: str, just_read: Head | None = None) -> Snapshot:
        if namespace not in self._pins:
            now = self.engine.clock()
            head = self.head(namespace, just_read)
            self._pins[namespace] = Snapshot(
                self.engine.database, namespace, head.seq, time=head.time(now), live=not head.staging
            )
        return self._pins[namespace]

    def namespaces(self) -> list[tuple[str, int]]:
        self.verify()
        names = None if EVERY_NAMESPACE in self.key.namespaces else self.key.namespaces
        return list_namespaces(self.engine.database, names)
