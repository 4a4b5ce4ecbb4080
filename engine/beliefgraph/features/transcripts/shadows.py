"""Keeps one piece of work's beliefs out of the slices of another."""

from collections.abc import Sequence

from beliefgraph.features.transcripts.records import BeliefType
from beliefgraph.features.transcripts.store import latest_transcripts
from beliefgraph.truth.records import Claim
from beliefgraph.views.reader import Reader

_WORK_TYPES = frozenset(BeliefType)


def other_work(reader: Reader, claims: Sequence[Claim]) -> set[str]:
    """What a wider layer's transcript says, where a narrower one has a transcript of its own."""
    layers = reader.sight.layers or ()
    worked = {claim.layer for claim in claims if claim.type in _WORK_TYPES}
    if not any(layer != wider and layer.sees(wider) for wider in worked for layer in layers):
        return set()
    transcripts = reader.shown(latest_transcripts(reader.snapshot, layers).values())
    return {
        id
        for wider in transcripts
        if any(own is not wider and not own.erased and own.layer.sees(wider.layer) for own in transcripts)
        for id in wider.holding
    }
