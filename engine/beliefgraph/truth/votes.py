"""What a claim's evidence says at one moment: which pieces count, and how the vote goes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from beliefgraph.base.vocabulary import SETTLING, Freshness, Stance
from beliefgraph.truth.logic import FALSE, TRUE, UNDEFINED, Term
from beliefgraph.truth.records import Evidence

# The two levels of the program: S ("settled") sees settling records only, H ("holds") sees all.
Level = int
S, H = 0, 1
LEVELS = (S, H)

# The time of a value that is only derived.
OLDEST = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class Vote:
    """The evidence as one level sees it."""

    supporting: list[Evidence] = field(default_factory=list)
    opposing: list[Evidence] = field(default_factory=list)
    conditional: list[Evidence] = field(default_factory=list)
    # TRUE when outvoted and UNDEFINED when tied.
    lost: Term = FALSE
    # The latest supporting sighting, expired ones included.
    time: datetime = OLDEST


@dataclass(slots=True)
class Tally:
    votes: tuple[Vote, Vote]
    # Some group's latest word was in favour, and has expired.
    lapsed: bool = False
    # When the next piece that counts turns stale or expires.
    due_at: datetime | None = None


_NO_EVIDENCE = Tally((Vote(), Vote()))


def decay(evidence: Evidence, now: datetime) -> tuple[Freshness, datetime | None]:
    """How fresh a piece of evidence is, and when that next changes."""
    at_best = Freshness.STALE if evidence.outdated else Freshness.FRESH
    end = evidence.valid_until
    if end is not None and end <= now:
        return Freshness.EXPIRED, None
    if evidence.half_life_seconds is None:
        return at_best, end
    half_life = timedelta(seconds=evidence.half_life_seconds)
    for freshness, lives in ((at_best, 1), (Freshness.STALE, 2)):
        until = evidence.seen + lives * half_life
        if now < until:
            return freshness, min(until, end or until)
    return Freshness.EXPIRED, None


def value_time(piece: Evidence) -> datetime:
    """Word of a period that had already ended is no later than that, or it would replace what came next."""
    return min(piece.observed_at, piece.valid_until) if piece.valid_until else piece.observed_at


def tally(evidence: Sequence[Evidence], now: datetime) -> Tally:
    if not evidence:
        return _NO_EVIDENCE
    latest: dict[tuple[bool, str], datetime] = {}
    for piece in evidence:
        voice = piece.quality in SETTLING, piece.group
        latest[voice] = max(latest.get(voice, OLDEST), piece.observed_at)

    result = Tally((Vote(), Vote()))
    for piece in evidence:
        settling, supports = piece.quality in SETTLING, piece.stance is Stance.SUPPORTS
        seen_by = result.votes if settling else result.votes[H:]
        if supports:
            for vote in seen_by:
                vote.time = max(vote.time, value_time(piece))
        if piece.observed_at < latest[settling, piece.group]:
            continue
        freshness, due_at = decay(piece, now)
        if freshness is Freshness.EXPIRED:
            result.lapsed |= supports
            continue
        if due_at is not None:
            result.due_at = min(result.due_at or due_at, due_at)
        for vote in seen_by:
            side = vote.conditional if piece.conditional else vote.supporting if supports else vote.opposing
            side.append(piece)

    settled, held = result.votes
    settled.lost = _lost(settled)
    held.lost = settled.lost if settled.supporting or settled.opposing else _lost(held)
    return result


def groups(evidence: Sequence[Evidence]) -> int:
    return len({piece.group for piece in evidence})


def _lost(vote: Vote) -> Term:
    if not vote.opposing:
        return FALSE
    lead = groups(vote.supporting) - groups(vote.opposing)
    return FALSE if lead > 0 else TRUE if lead < 0 else UNDEFINED
