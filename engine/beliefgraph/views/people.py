"""The people of a namespace, and what is believed about one."""

from collections import defaultdict
from dataclasses import dataclass

from beliefgraph.base.identity import PERSON
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Source
from beliefgraph.views.reader import Reader, everything


@dataclass(frozen=True)
class Personal:
    claim: Claim
    replaced: list[Claim]


def people(reader: Reader) -> list[str]:
    """Those who have a layer, and those who were heard."""
    heard = everything(reader, Selection(Source, {"erased": [False]}, prefix=PERSON))
    users = {layer.user for layer in reader.catalogue.occupied_layers() if layer.user}
    return sorted(users | {source.name.removeprefix(PERSON) for source in heard}, key=str.casefold)


def believed_about(reader: Reader, name: str) -> list[Personal]:
    """What is in their layers, what they said anywhere, and what has them as its subject. Newest first."""
    kept: dict[str, list[object]] = {"erased": [False]}
    found = everything(reader, Selection(Claim, kept, source=PERSON + name))
    found += everything(reader, Selection(Claim, kept | {"subject": [name]}))
    if own := tuple(layer for layer in reader.catalogue.layers if layer.user == name):
        found += everything(Reader(reader.snapshot, Sight(reader.sight.key, own)), Selection(Claim, kept))
    claims = sorted({claim.id: claim for claim in found}.values(), key=lambda claim: -claim.position)
    replaced: defaultdict[str | None, list[Claim]] = defaultdict(list)
    for claim in claims:
        replaced[claim.superseded_by].append(claim)
    return [Personal(claim, replaced[claim.id]) for claim in claims]
