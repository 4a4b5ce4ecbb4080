"""Finds the region that a text falls in."""

from dataclasses import dataclass

from beliefgraph.base.errors import Unavailable
from beliefgraph.base.vocabulary import Coverage, Sensitivity
from beliefgraph.features.learning.learned import learned
from beliefgraph.features.learning.records import Region, RegionChange
from beliefgraph.store.catalogue import Selection
from beliefgraph.views.models import Embedder
from beliefgraph.views.reader import Reader

_LIVING = [change for change in RegionChange if change is not RegionChange.DIED]


@dataclass(frozen=True)
class Placement:
    """Out of distribution, the figures are those of the nearest region, and `region` is None."""

    coverage_status: Coverage = Coverage.UNCLASSIFIED
    region: Region | None = None
    distance: float | None = None
    threshold: float | None = None
    support: int | None = None

    @property
    def region_id(self) -> str | None:
        return self.region.id if self.region else None


def place(reader: Reader, embedder: Embedder, text: str, sensitivity: Sensitivity) -> Placement:
    """Among the regions up to `sensitivity`. UNCLASSIFIED when there are none, or there is no model."""
    selection = Selection(Region, {"change": _LIVING, "model": [embedder.name]})
    regions = [r for r in learned(reader, selection) if r.centroid and r.sensitivity.rank <= sensitivity.rank]
    if not regions:
        return Placement()
    # Here, so that a server with no regions never loads numpy for them.
    from beliefgraph.features.learning.clustering import distances

    try:
        (vector,) = embedder.embed([text])
    except Unavailable:
        return Placement()
    measured = list(zip(distances(vector, [region.centroid for region in regions]), regions, strict=True))
    covering = [(distance, region) for distance, region in measured if distance <= (region.threshold or 0.0)]
    distance, region = min(covering or measured, key=lambda entry: entry[0])
    if covering:
        return Placement(Coverage.IN_DISTRIBUTION, region, distance, region.threshold, region.support)
    return Placement(Coverage.OUT_OF_DISTRIBUTION, None, distance, region.threshold, region.support)
