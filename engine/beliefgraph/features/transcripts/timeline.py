"""A transcript's beliefs, with the turns at which they rose and fell."""

from collections.abc import Iterator
from dataclasses import dataclass

from beliefgraph.base.vocabulary import Truth
from beliefgraph.features.transcripts.records import Transcript
from beliefgraph.features.transcripts.store import Turn, read_turns
from beliefgraph.features.transcripts.turns import AtTurn
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.records import Claim, Evidence, Record
from beliefgraph.truth.votes import decay
from beliefgraph.views.grounds import upstream
from beliefgraph.views.moments import recomputed
from beliefgraph.views.reader import Reader

_IN_PLAY = (Truth.SUPPORTED, Truth.UNVERIFIED, Truth.CONTESTED, Truth.CONTRADICTED)


@dataclass
class Spell:
    """A claim with one truth from the turn `rose` until, and not at, the turn `fell`."""

    claim: Claim
    truth: Truth
    rose: int
    fell: int | None = None


def timeline(reader: Reader, transcript: Transcript) -> list[Spell]:
    snapshot = reader.snapshot
    last = snapshot.turn.number if isinstance(snapshot, AtTurn) else transcript.turns
    turns = read_turns(snapshot, transcript, 1, last)
    claims = reader.get(dict.fromkeys(id for turn in turns for id in turn.holding), Claim)
    # One read for every turn: the snapshot keeps it.
    upstream(snapshot, claims)
    spells: list[Spell] = []
    running: dict[str, Spell] = {}
    for turn, truths in _truths(snapshot, turns):
        for id in [id for id, spell in running.items() if truths.get(id) is not spell.truth]:
            running.pop(id).fell = turn.number
        for id, truth in truths.items():
            if id not in running and id in claims and truth in _IN_PLAY:
                running[id] = Spell(claims[id], truth, turn.number)
                spells.append(running[id])
    return spells


def _truths(snapshot: Snapshot, turns: list[Turn]) -> Iterator[tuple[Turn, dict[str, Truth]]]:
    """The truth of each open belief, at the turns where any may have changed."""
    holding: tuple[str, ...] = ()
    grounds: list[Record] = []
    before: object = None
    for turn in turns:
        if turn.holding != holding:
            holding, grounds = turn.holding, list(upstream(snapshot, turn.holding).values())
        records = [record for record in grounds if record.position < turn.end]
        ages = [decay(record, turn.time)[0] for record in records if isinstance(record, Evidence)]
        if (holding, len(records), ages) != before:
            before = holding, len(records), ages
            found = [c for c in recomputed(records, turn.time).values() if isinstance(c, Claim)]
            found.sort(key=lambda claim: claim.position)
            yield turn, {claim.id: claim.truth for claim in found if claim.id in holding}
