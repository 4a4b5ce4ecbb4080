"""Reads what was said around some claims."""

from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from beliefgraph.kernel.authority import Sight
from beliefgraph.store import codec
from beliefgraph.store.catalogue import sight_parameters
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Claim


class Around(NamedTuple):
    claims: list[Claim]
    # For the commit of a turn's claims, how the turn before it ended.
    after: dict[int, str]


def around(snapshot: Snapshot, sight: Sight, anchors: Collection[Claim]) -> Around:
    places = [
        {"layer": codec.layer_key(snapshot.namespace, c.layer), "position": c.position} for c in anchors
    ]
    (row,) = snapshot.run(statement("read/around"), anchors=places, **sight_parameters(sight))
    records = (snapshot.keep(codec.decode_at(record, state, snapshot.seq)) for record, state in row["claims"])
    turns = sorted(row["turns"], key=lambda turn: turn[1])
    # A turn is two commits, so one that is further off is not the turn before.
    after = {
        turn[0]: before[2]
        for before, turn in pairwise(turns)
        if turn[0] and before[0] and before[2] and turn[0] - before[0] <= 4
    }
    return Around([record for record in records if isinstance(record, Claim)], after)
