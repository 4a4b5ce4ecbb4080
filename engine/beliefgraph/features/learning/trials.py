"""How sightings turned out. A trial is a sighting, and the first later verdict on its claim.

A verdict is a settling vote or refutation by another group and source, or a retraction. An AGENT is kept from
choosing its marks: it has one trial a claim, none for a claim that was already settled, and can't dodge one
by withdrawing the sighting or by giving it the judge's group or a convenient date.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from beliefgraph.base.vocabulary import SETTLING, Freshness, Quality, RecordClass, Stance, Truth
from beliefgraph.truth.records import Claim, Evidence, Revision
from beliefgraph.truth.trust import trust_id
from beliefgraph.truth.votes import decay

# Orders what the engine knew: the commit, and then the time in the world, for history imported at once.
Instant = tuple[int, datetime]


@dataclass(frozen=True)
class Trial:
    claim: Claim
    evidence: Evidence
    right: bool
    judged: Instant
    # The claim's confidence just before the verdict, if it was SUPPORTED then and this sighting was for it.
    shown: float | None

    @property
    def made(self) -> Instant:
        return _instant(self.evidence)

    @property
    def voice(self) -> str:
        """The trust that it counts toward. What an AGENT says of a source is never held against it."""
        piece = self.evidence
        return trust_id(piece.source_id, piece.author if piece.relayed else None)


def _instant(piece: Evidence) -> Instant:
    return piece.seq, piece.observed_at


def trials_of(
    claim: Claim, evidence: Collection[Evidence], history: Sequence[Revision], quarantined: Collection[str]
) -> Iterator[Trial]:
    """`history` is the claim's, oldest first, and `quarantined` has the ids of sources that can't judge."""
    if claim.left_out:
        return
    pieces = sorted(
        (piece for piece in evidence if not piece.erased and piece.quality is not Quality.SYNTHETIC),
        key=_instant,
    )
    votes = [
        p for p in pieces if p.quality in SETTLING and not p.withdrawn and p.source_id not in quarantined
    ]
    by_source: dict[str, list[Evidence]] = {}
    retraction = _retraction(claim, history)
    # A settling record replaced an AGENT's words, so nobody has judged what was said before.
    floor = claim.reworded_seq if claim.former and claim.former[0] != claim.text else 0
    tried = set()
    for piece in pieces:
        speaker = (piece.relayed, piece.author if piece.relayed else piece.source_id)
        echo = piece.quality not in SETTLING and bool(votes) and _instant(votes[0]) <= _instant(piece)
        if speaker in tried or echo or piece.seq < floor or piece.claim != claim.id:
            continue
        if piece.source_id not in by_source:
            by_source[piece.source_id] = [vote for vote in votes if vote.source_id != piece.source_id]
        verdict = _verdict(piece, votes if piece.relayed else by_source[piece.source_id], retraction)
        if verdict is not None:
            tried.add(speaker)
            judged, stance = verdict
            yield Trial(claim, piece, piece.stance is stance, judged, _shown(piece, history, judged[0]))


def _retraction(claim: Claim, history: Sequence[Revision]) -> Revision | None:
    """The revision that made the retraction in force. An edit replaces a claim without calling it wrong."""
    if claim.retraction is None or claim.replaced_by is not None:
        return None
    found = None
    for revision in reversed(history):
        if revision.state["retraction"] is not claim.retraction:
            break
        found = revision
    return found


def _verdict(
    piece: Evidence, votes: Sequence[Evidence], retraction: Revision | None
) -> tuple[Instant, Stance] | None:
    verdicts = []
    if vote := next((vote for vote in votes if _judges(vote, piece)), None):
        verdicts.append((_instant(vote), vote.stance))
    if (
        retraction is not None
        and retraction.seq > piece.seq
        and (retraction.state["retraction"] is RecordClass.SETTLING or retraction.actor == piece.actor)
    ):
        verdicts.append(((retraction.seq, retraction.recorded_at), Stance.CONTRADICTS))
    return min(verdicts, default=None)


def _judges(vote: Evidence, piece: Evidence) -> bool:
    if _instant(vote) <= _instant(piece):
        return False
    # An older sighting that arrives late, or one after this has expired, speaks of another time.
    return piece.relayed or (
        vote.group != piece.group
        and vote.observed_at >= piece.observed_at
        and decay(piece, vote.observed_at)[0] is not Freshness.EXPIRED
    )


def _shown(piece: Evidence, history: Sequence[Revision], seq: int) -> float | None:
    if piece.quality not in SETTLING or piece.stance is not Stance.SUPPORTS or piece.seq >= seq:
        return None
    before = next((revision.state for revision in reversed(history) if revision.seq < seq), None)
    return before["confidence"] if before and before["truth"] is Truth.SUPPORTED else None
