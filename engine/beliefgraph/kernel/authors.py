"""Who answers for a record."""

from collections.abc import Iterable

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Quality, Role
from beliefgraph.kernel.authority import Key
from beliefgraph.truth.trust import weighed_by


def author_of(key: Key, layer: Layer, quality: Quality) -> str | None:
    """The agent that answers for a record. An AGENT key can't choose it, or it could spoil another's name."""
    if not key.has(Role.HARNESS):
        return key.agent or key.name
    return layer.agent if quality is Quality.MODEL_INFERENCE else None


def wanted_with(ids: Iterable[str], key: Key, layer: Layer) -> set[str]:
    """What a write that names these ids will weigh by, so that it costs no round trip of its own."""
    author = author_of(key, layer, Quality.MODEL_INFERENCE)
    sources = [id for id in ids if id.startswith("source_")]
    return {id for source in (None, *sources) for id in weighed_by(source, author)}
