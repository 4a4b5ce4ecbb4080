"""Stores memories, each in the layer of its user, agent and run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from beliefgraph.base.errors import BadInput, BeliefGraphError
from beliefgraph.base.inputs import Input, Name
from beliefgraph.base.scope import NESTING, Layer
from beliefgraph.base.transport import Transport
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli.importing import claim_import
from beliefgraph.cli.importing.claim_import import Scope
from beliefgraph.cli.importing.memories.memory import Memory
from beliefgraph.cli.importing.memories.periods import Periods, Stored
from beliefgraph.cli.lookup import paged


class _Names(Input):
    agent: Name | None
    user: Name | None
    thread: Name | None


def by_layer(memories: Iterable[Memory], scope: Scope) -> dict[Layer, list[Memory]]:
    """The scope fills in what a memory doesn't name. It may not move one to somebody else."""
    found = defaultdict(list)
    for memory in memories:
        own = memory.layer._asdict()
        for part in NESTING:
            if own[part] and scope[part] not in (None, own[part]):
                raise BadInput(
                    f"{memory.place} belongs to the {part} {own[part]!r}, not {scope[part]!r}. "
                    f"Leave out --{part}, or import only what is theirs."
                )
        layer = Layer(**{part: own[part] or scope[part] for part in NESTING})
        if layer not in found:
            try:
                _Names.parse(layer._asdict())
            except BeliefGraphError as error:
                raise type(error)(f"{memory.place}: {error}") from None
        found[layer].append(memory)
    return found


def store(
    server: Transport,
    scope: Scope,
    layers: dict[Layer, list[Memory]],
    source: str,
    quality: Quality,
    *,
    overwrite: bool,
    dry_run: bool,
) -> dict[str, Any]:
    """Every layer is checked before any is stored."""
    now, planned, ended, missing = datetime.now(UTC), [], 0, 0
    for layer, memories in layers.items():
        within = {**scope, **layer._asdict()}
        periods = Periods(memories, list(_stored(server, within, source)), source, quality, now)
        claims = list(periods.claims(end_missing=overwrite))
        claim_import.check(claims)
        planned += [(within, part) for part in claim_import.batches([claim for _, claim in claims])]
        ended, missing = ended + periods.ended(), missing + len(periods.missing())
    return claim_import.store(server, scope, planned, dry_run) | {"ended": ended, "missing": missing}


def _stored(server: Transport, scope: Scope, source: str) -> Iterator[Stored]:
    layer = next((part.upper() for part in reversed(NESTING) if scope[part] is not None), "SPACE")
    asked = {"scope": scope, "layer": layer, "source": source}
    for belief in paged(lambda after: server.call("imported_memories", after=after, **asked)["beliefs"]):
        for each in belief["evidence"]["nodes"]:
            if (each["source"], each["stance"], each["counts"]) == (source, "SUPPORTS", True):
                since, quality = datetime.fromisoformat(each["observedAt"]), Quality(each["quality"])
                yield Stored(belief["id"], belief["text"], belief["subject"], each["excerpt"], quality, since)
