"""Regions, their priors, and where a text falls, in the schema."""

import strawberry

from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.base.vocabulary import Coverage, OutcomeResult
from beliefgraph.features.learning import rates, regions
from beliefgraph.features.learning import records as learned_records
from beliefgraph.features.learning.forecasts import outcome_rates
from beliefgraph.features.learning.schema.rates import OutcomeRate, Rate
from beliefgraph.truth import records
from beliefgraph.views.labels import label


@strawberry.type(description="What has come of a region's observations so far.")
class Prior:
    outcomes: list[OutcomeRate] = described("How the actions around them ended. Empty until 10 have.")
    beliefs_true: Rate | None = described("How often their sightings proved right. Null until 10 are judged.")


def _prior(region: learned_records.Region | None) -> Prior | None:
    if region is None or not region.alive:
        return None
    counts = {
        OutcomeResult.SUCCESS: region.successes,
        OutcomeResult.FAILURE: region.failures,
        OutcomeResult.PARTIAL: region.partials,
    }
    outcomes = OutcomeRate.show(outcome_rates(counts))
    judged = rates.Rate(region.right, region.right + region.wrong)
    beliefs = Rate.show(judged) if judged.of >= rates.ENOUGH_OUTCOMES else None
    return Prior(outcomes=outcomes, beliefs_true=beliefs) if outcomes or beliefs else None


@strawberry.type(description="Observations that are alike, by embedding or by a transcript's rules.")
class Region(Row):
    record: strawberry.Private[learned_records.Region]

    id: strawberry.ID = described("Its id, which it keeps from refit to refit.")
    agent: str | None = described("The agent whose observations it holds.")
    typed: str | None = described("The kind of work, for a region of transcripts' events.")
    change: learned_records.RegionChange = described("What the latest refit, or an erasure since, did to it.")
    drift: float | None = described("The cosine distance that its centroid moved at that refit.")
    threshold: float | None = described("The furthest from its centroid that an observation still belongs.")
    support: int = described("How many observations it was made from.")

    @resolver("The start of its most central observation.")
    def exemplar(self) -> str | None:
        rows = self.rows
        ids = (region.exemplar for region in rows.records if region.exemplar)
        found = rows.once("exemplars", lambda: rows.reader.get(ids, records.Observation))
        observation = found.get(self.record.exemplar or "")
        return label(observation) if observation else None

    @resolver("Null until there is enough history.")
    def prior(self) -> Prior | None:
        return _prior(self.record)


@strawberry.type(description="The region that a text falls in, with the warrant for saying so.")
class Placement(Row):
    record: strawberry.Private[regions.Placement]

    coverage_status: Coverage = described("UNCLASSIFIED when there is no region, or no model, to measure by.")
    distance: float | None = described(
        "The cosine distance to the region's centroid, or else to the nearest."
    )
    threshold: float | None = described("That region's coverage threshold.")
    support: int | None = described("How many observations that region was made from.")

    @resolver("Null unless it is in distribution.")
    def region(self) -> Region | None:
        return Region.optional(self.rows.reader, self.record.region)

    @resolver("The region's prior. Null out of distribution, and until there is enough history.")
    def prior(self) -> Prior | None:
        return _prior(self.record.region)
