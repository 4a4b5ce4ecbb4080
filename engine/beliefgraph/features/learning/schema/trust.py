"""Trust in the schema."""

import strawberry

from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.features.learning.rates import bounds_of
from beliefgraph.truth import trust as learning


@strawberry.type(description="How often a source or an agent is right. It moves confidence, and never truth.")
class Trust(Row):
    record: strawberry.Private[learning.Trust]

    id: strawberry.ID = described("Its id. Its revisions are its history.")
    source: str | None = described(
        "The source. With an agent too, the source as that agent's key reports it."
    )
    confidence: float = described("The weight of its word, from 0 to 1.")
    right: int = described("How many of its latest judged sightings were right, at the last calibration.")
    wrong: int = described("How many were wrong.")
    calibrated: bool = described("Whether the confidence is mostly measured, on 20 sightings or more.")
    locked: bool = described("Whether the owner has fixed it, whatever the outcomes.")
    stated_confidence: float | None = described("The confidence that the owner set.")
    stated_strength: float | None = described("How many judged sightings the owner's setting is worth.")

    @resolver("The agent.")
    def agent(self) -> str | None:
        return self.record.author

    @resolver("The bottom of the confidence's 95% interval.")
    def low(self) -> float:
        return bounds_of(self.record)[0]

    @resolver("The top of the confidence's 95% interval.")
    def high(self) -> float:
        return bounds_of(self.record)[1]
