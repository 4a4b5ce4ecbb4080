"""Finds a layer's transcript, the keys that it has, and its turns."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.features.transcripts.records import Transcript, event_identity, place_of, tombstone_of
from beliefgraph.store import codec
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import last_position

# A key this long is a UUID or a hash. Shorter ones, such as `call_1`, come up in many logs.
_UNIQUE_KEY = 16


class Known(NamedTuple):
    """The keys of one transcript's events, and those that are erased whichever log has them."""

    stored: set[str]
    erased: set[str]
    # Each erased event's key, with its gist.
    gists: set[tuple[str, str]]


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


def known_keys(snapshot: Snapshot, transcript: Transcript, keys: Collection[str]) -> Known:
    """Which of `keys` name an event of the transcript, or one that was erased from its layer."""
    named = {event_identity(transcript.id, key): key for key in keys}
    buried = {tombstone_of(transcript.layer, key): key for key in keys}
    cypher = statement("transcripts/known")
    rows = snapshot.run(cypher, identities=list(named), tombstones=list(buried)) if keys else []
    known = Known(set(), set(), set())
    for hash, owner, gist in rows:
        if hash in named or (owner == transcript.id and not transcript.erased):
            known.stored.add(named.get(hash) or buried[hash])
        if hash in buried:
            key = buried[hash]
            known.erased.update([key] if len(key) >= _UNIQUE_KEY else [])
            known.gists.add((key, gist))
    return known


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
