"""What erasure means for what was learned."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from beliefgraph.base.identity import PERSON
from beliefgraph.features.learning.records import Region, RegionChange, ScoreLabel, score_id
from beliefgraph.kernel.commands.names import forget_name
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Evidence, Observation, Record, Source
from beliefgraph.truth.trust import Learned, ScoreClass, trust_id


def unlearn(draft: Draft, erased: Collection[Record]) -> None:
    _dissolve_regions(draft, erased)
    _forget_people(draft, erased)


def _forget_people(draft: Draft, erased: Collection[Record]) -> None:
    """Takes the name of a person whose words are all gone out of the trust in them, and their score."""
    authors: defaultdict[str, set[str | None]] = defaultdict(lambda: {None})
    for piece in erased:
        if isinstance(piece, Evidence):
            authors[piece.source_id].add(piece.author)
    people = [r for r in erased if isinstance(r, Source) and r.name.startswith(PERSON)]
    ids = [trust_id(person.id, author) for person in people for author in authors[person.id]]
    ids += (score_id(ScoreLabel.BELIEF, ScoreClass.SOURCE, person.name) for person in people)
    for record in draft.all(ids, Learned):
        forget_name(draft, record, "source", "name")


def _dissolve_regions(draft: Draft, erased: Iterable[Record]) -> None:
    """Drops each centroid that an erased observation went into. The next refit makes do without it."""
    members = [record for record in erased if isinstance(record, Observation) and record.region_id]
    draft.fetch(member.region_id or "" for member in members)
    for member in members:
        region = draft.get(member.region_id or "", Region)
        if region is not None and region.centroid and member.seq <= region.through_seq:
            why = Why("one of its observations was erased", cause=member.id)
            draft.update(region, why, centroid=(), exemplar=None, change=RegionChange.DIED)
        draft.update(member, region_id=None)
