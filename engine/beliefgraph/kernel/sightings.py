"""Spares a write the sightings that later ones have overtaken, so that a claim seen often stays cheap.

Only a voice's latest word votes. A sighting is overtaken by a later one in force with the same source, group,
quality, stance and AGENT, and then nothing depends on it until that one is withdrawn or erased. A claim with
many such sightings lists, in `bearing`, the evidence and warrants that are left.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from beliefgraph.kernel.draft import SUPPORT, Draft
from beliefgraph.truth.disputes import speaker
from beliefgraph.truth.network import in_force
from beliefgraph.truth.records import Claim, Evidence, Record, Warrant

# Below this many, reading them all is as quick as reading a list.
LEAST_OVERTAKEN = 8


def review(draft: Draft) -> None:
    """Brings `bearing` up to date on the claims whose evidence or warrants the draft has changed."""
    added = Counter(r.claim for r in draft.created.values() if isinstance(r, Evidence | Warrant))
    ended = {
        was.claim
        for id, was in draft.originals.items()
        if isinstance(was, Evidence | Warrant) and _part_played(was) != _part_played(draft.records[id])
    }
    grown = [id for id, count in added.items() if id not in draft.created or count > LEAST_OVERTAKEN]
    claims = [c for c in draft.all({*grown, *ended}, Claim) if c.bearing or draft.has_read(c.id, SUPPORT)]
    reopened = [claim.id for claim in claims if claim.id in ended]
    records = draft.pointing_at(reopened, SUPPORT, Record)
    records += draft.support_of([claim for claim in claims if claim.id not in ended])

    support = _by_claim(records)
    for claim in claims:
        bearing = _bearing(support[claim.id])
        listed = claim.bearing or len(support[claim.id]) - len(bearing) >= LEAST_OVERTAKEN
        if listed and bearing != claim.bearing:
            draft.update(claim, bearing=bearing)


def _part_played(record: Record) -> object:
    return in_force(record), isinstance(record, Evidence) and record.counts_in


def relist(draft: Draft, claims: Collection[Claim]) -> None:
    support = _by_claim(draft.pointing_at([claim.id for claim in claims], SUPPORT, Record))
    for claim in claims:
        if (bearing := _bearing(support[claim.id])) != claim.bearing:
            draft.update(claim, bearing=bearing)


def wrongly_listed(records: Collection[Record]) -> list[Claim]:
    """Among all of a namespace's records, the claims whose `bearing` doesn't follow from the rest."""
    support = _by_claim(records)
    return [r for r in records if isinstance(r, Claim) and r.bearing and r.bearing != _bearing(support[r.id])]


def _by_claim(records: Iterable[Record]) -> defaultdict[str, list[Evidence | Warrant]]:
    support: defaultdict[str, list[Evidence | Warrant]] = defaultdict(list)
    for record in records:
        if isinstance(record, Evidence) or (isinstance(record, Warrant) and record.evidence is None):
            support[record.claim].append(record)
    return support


def _bearing(support: Iterable[Evidence | Warrant]) -> tuple[str, ...]:
    records = sorted(filter(in_force, support), key=lambda record: record.position)
    latest: dict[object, datetime] = {}
    for piece in records:
        if isinstance(piece, Evidence) and not (piece.valid_from or piece.valid_until):
            latest[speaker(piece)] = max(piece.observed_at, latest.get(speaker(piece), piece.observed_at))
    # One with a period stays listed, since its time isn't when it was seen.
    return tuple(
        r.id
        for r in records
        if isinstance(r, Warrant) or r.valid_from or r.valid_until or r.observed_at == latest[speaker(r)]
    )
