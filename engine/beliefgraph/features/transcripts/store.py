"""Finds a layer's transcript, the keys that it has, and its turns."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.features.transcripts.records import Transcript, event_identity, place_of
from beliefgraph.store import codec
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import last_position


class Turn(NamedTuple):
    """A turn as it ends: after its last event, and what that event did."""

    number: int
    seq: int
    time: datetime
    holding: tuple[str, ...]
    # The first position that comes after it.
    end: int


def latest_transcripts(snapshot: Snapshot, layers: Iterable[Layer]) -> dict[Layer, Transcript]:
    """Each layer's latest transcript, erased or not."""
    found = snapshot.find(Transcript, "place", [place_of(layer) for layer in layers])
    return {transcript.layer: transcript for transcript in sorted(found, key=lambda each: each.position)}


def stored_keys(snapshot: Snapshot, transcript: Transcript, keys: Collection[str]) -> set[str]:
    """Those of `keys` that name an event of the transcript."""
    by_identity = {event_identity(transcript.id, key): key for key in keys}
    rows = snapshot.run(statement("transcripts/known"), identities=list(by_identity)) if keys else []
    return {by_identity[row["identity"]] for row in rows}


def read_turns(snapshot: Snapshot, transcript: Transcript, first: int, last: int) -> list[Turn]:
    rows = snapshot.run(statement("transcripts/turns"), transcript=transcript.id, first=first, last=last + 1)
    starts = {row["number"]: row["start"] for row in rows}
    turns = []
    for number, _, seq, time, holding in rows:
        end = last_position(seq) + 1
        if number <= last:
            end = min(end, starts.get(number + 1, end))
            turns.append(Turn(number, seq, codec.moment(time), tuple(holding or ()), end))
    return turns
