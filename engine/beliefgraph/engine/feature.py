"""All that a feature may add to the engine."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from beliefgraph.base.scope import Layer
from beliefgraph.kernel.draft import Erasing
from beliefgraph.truth.records import Record
from beliefgraph.views.reader import Hiding, Reader

if TYPE_CHECKING:
    from beliefgraph.engine.process import Engine

Chore = Callable[[], None]


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str
    # Storage, history, erasure, backups and the audit follow from each kind's fields.
    kinds: tuple[type[Record], ...] = ()
    # Called with the records of an erasure, while they still have their content.
    erasing: Erasing | None = None
    # Names those of a slice's candidates that must stay out of it.
    hidden: Hiding | None = None
    # Reads a layer as it stood at `asOf: {turn}`.
    at_turn: Callable[[Reader, Layer, int], Reader] | None = None
    # Called once for each engine. What it returns is run in the background every few seconds.
    chores: Callable[["Engine"], Iterable[Chore]] | None = None
    # The same, for work that may take long on namespaces that nobody calls. Each has a thread of its own.
    workers: Callable[["Engine"], Iterable[Chore]] | None = None
    # Strawberry types whose fields join the roots of the schema.
    queries: tuple[type, ...] = ()
    mutations: tuple[type, ...] = ()
    subscriptions: tuple[type, ...] = ()
    # For a type of the kernel, such as `Delta`, a Strawberry type whose fields join it.
    fields: Mapping[type, type] = field(default_factory=dict)
