"""What erasure means for regions."""

from collections.abc import Iterable

from beliefgraph.features.learning.records import Region, RegionChange
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Observation, Record


def dissolve_regions(draft: Draft, erased: Iterable[Record]) -> None:
    """Drops each centroid that an erased observation went into. The next refit makes do without it."""
    members = [record for record in erased if isinstance(record, Observation) and record.region_id]
    draft.fetch(member.region_id or "" for member in members)
    for member in members:
        region = draft.get(member.region_id or "", Region)
        if region is not None and region.centroid and member.seq <= region.through_seq:
            why = Why("one of its observations was erased", cause=member.id)
            draft.update(region, why, centroid=(), exemplar=None, change=RegionChange.DIED)
        draft.update(member, region_id=None)
