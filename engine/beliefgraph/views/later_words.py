"""A claim that may be outdated is never served without the later word that casts the doubt."""

from collections.abc import Sequence

from beliefgraph.base.vocabulary import Edge
from beliefgraph.truth.records import Claim, Record, Warrant
from beliefgraph.views.reader import Reader

_LONGEST_CHAIN = 5


def with_later_words(reader: Reader, ranked: Sequence[Record]) -> tuple[list[Record], dict[str, str]]:
    """The records with each later word put first, and the one that each doubted claim needs beside it."""
    later = _later_words(reader, [record for record in ranked if isinstance(record, Claim)])
    ordered: list[Record] = []
    for record in ranked:
        words = later.get(record.id, [])
        ordered += [] if words is None else [*words, record]
    return ordered, {id: words[0].id for id, words in later.items() if words}


def _later_words(reader: Reader, ranked: Sequence[Claim]) -> dict[str, list[Claim] | None]:
    """For each claim that may be outdated, what casts the doubt. None where that can't be shown."""
    doubted = {claim.id: [claim] for claim in ranked if claim.holds and claim.outdated}
    later: dict[str, list[Claim] | None] = {id: [] for id in doubted}
    for _ in range(_LONGEST_CHAIN):
        derived = [c.id for group in doubted.values() for c in group if _next(c) is None]
        warrants = reader.snapshot.pointing_at(derived, (Edge.WARRANTS,))
        steps = {
            id: [step for claim in group for step in _steps(claim, warrants.get(claim.id, ()))]
            for id, group in doubted.items()
        }
        claims = reader.get((id for group in steps.values() for id, _ in group), Claim)
        doubted = {}
        for id, group in steps.items():
            for step, is_later in group:
                claim = claims.get(step)
                if claim and (_next(claim) or claim.outdated):
                    doubted.setdefault(id, []).append(claim)
                if is_later and claim and claim.holds and claim.tier:
                    later[id] = [claim, *(later[id] or ())]
    own = {claim.id for claim in ranked if claim.outdated_by}
    return {id: None if id in own and not words else words for id, words in later.items()}


def _next(claim: Claim) -> str | None:
    return claim.superseded_by or claim.outdated_by


def _steps(claim: Claim, warrants: Sequence[object]) -> list[tuple[str, bool]]:
    if successor := _next(claim):
        return [(successor, True)]
    return [(id, False) for w in warrants if isinstance(w, Warrant) and not w.withdrawn for id in w.requires]
