"""Calibrations and their scores in the schema."""

from datetime import datetime
from typing import Annotated

import strawberry

from beliefgraph.api.fields import Row, about, described, resolver
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.features.learning import learned
from beliefgraph.features.learning import records as learned_records
from beliefgraph.features.learning.records import RegionChange, ScoreLabel
from beliefgraph.features.learning.schema.regions import Region
from beliefgraph.truth import trust as learning
from beliefgraph.truth.trust import ScoreClass


@strawberry.type(description="The forecasts in one tenth of the range, and how they turned out.")
class ReliabilityBin:
    low: float = described("Where the bin starts.")
    high: float = described("Where it ends.")
    count: int = described("How many forecasts fell in it.")
    forecast: float = described("Their mean.")
    observed: float = described("The share that came true.")


@strawberry.type(description="How good one class of forecasts was, each made from earlier outcomes alone.")
class Score(Row):
    record: strawberry.Private[learned_records.Score]

    label: ScoreLabel = described("What was forecast.")
    by: ScoreClass = described("What the forecasts have in common.")
    name: str = described("Which source, agent, type, quality or tool; a region's id; empty for ALL.")
    count: int = described("How many forecasts.")
    brier: float = described("Their mean squared error: 0 is perfect.")
    base_brier: float = described("The same for always forecasting the namespace's rate so far.")
    ece: float = described("The expected calibration error, over ten bins.")
    shown_confidence: float | None = described(
        "The mean confidence that its SUPPORTED beliefs lately showed."
    )
    shown_accuracy: float | None = described("How often those were right.")
    overconfident: bool = described("If so, the gate holds compensable actions that rest on this class.")

    @resolver("The reliability table, without its empty bins.")
    def reliability(self) -> list[ReliabilityBin]:
        score, bins = self.record, len(self.record.bin_counts)
        rows = enumerate(zip(score.bin_counts, score.bin_forecasts, score.bin_hits, strict=True))
        return [
            ReliabilityBin(
                low=at / bins,
                high=(at + 1) / bins,
                count=count,
                forecast=forecast,
                observed=round(hits / count, 4),
            )
            for at, (count, forecast, hits) in rows
            if count
        ]


@strawberry.type(
    description="A namespace's latest calibration, less what draws on records the key can't see."
)
class Calibration(Row):
    record: strawberry.Private[learning.Calibration]

    through_seq: int = described("The latest commit that it learned from.")
    ran_at: datetime = described("When it was recorded.")

    @resolver("Its scores, by label, class and then size.")
    def scores(
        self,
        label: Annotated[ScoreLabel | None, about("Only this label.")] = None,
        by: Annotated[ScoreClass | None, about("Only this kind of class.")] = None,
        first: First = 100,
        after: After = None,
    ) -> Page[Score]:
        window = Window.of(first, after)
        reader = window.pin(self.rows.reader)
        scores = self.rows.once(("scores", reader.snapshot.number), lambda: learned.scores(reader))
        found = [score for score in scores if label in (None, score.label) and by in (None, score.by)]
        return page_of(found, window, reader.snapshot.number, lambda chosen: Score.wrap(reader, chosen))

    @resolver("The regions, the largest first, with those that died at this refit or since.")
    def regions(
        self,
        change: Annotated[RegionChange | None, about("Only those that changed in this way.")] = None,
        first: First = 100,
        after: After = None,
    ) -> Page[Region]:
        window = Window.of(first, after)
        reader = window.pin(self.rows.reader)
        found = [r for r in learned.regions(reader) if change in (None, r.change)]
        return page_of(found, window, reader.snapshot.number, lambda chosen: Region.wrap(reader, chosen))
