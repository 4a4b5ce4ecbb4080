"""The ratios that a run is judged by. A reach is what should be met, and an aim what we would like."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.speed import load, pasts, turns
from benchmarks.speed import sheet as row
from benchmarks.speed.sheet import Sheet

_OVER_FLOOR = {
    row.BELIEF: (1.5, 1.25),
    row.SLICE: (1.5, 1.25),
    row.ASSERT: (1.5, 1.25),
    row.BULK: (3, None),
    row.RETRACT: (3, 2),
}
_AS_FAST = {
    (row.ASSERT, "graphiti"): (1, None),
    (row.BULK, "graphiti"): (1.3, 2),
    (row.RETRACT, "reasons"): (25, None),
    (row.SEARCH, "graphiti"): (60, 100),
    (row.SEARCH, "agent-memory"): (1, 2),
}
_GROWTH = 2


class Goal(NamedTuple):
    what: str
    ratio: float
    reach: float
    aim: float | None = None
    is_lead: bool = False

    def meets(self, bar: float) -> bool:
        return self.ratio >= bar if self.is_lead else self.ratio <= bar


def measured(sheet: Sheet) -> Iterator[Goal]:
    figures = sheet.figures
    size, sizes, users, (short, long) = (
        figures["compared"][-1],
        *map(figures.get, ("sizes", "users", "pasts")),
    )

    def ours(work: str) -> float:
        return sheet.median(size, work)

    for work, bars in _OVER_FLOOR.items():
        yield Goal(f"{work}, over the floor", ours(work) / sheet.floor(size, work), *bars)
    for (work, peer), bars in _AS_FAST.items():
        if theirs := sheet.median(size, work, peer):
            yield Goal(
                f"{work}, as fast as {figures[f'peer {peer}']}", theirs / ours(work), *bars, is_lead=True
            )
    gain = figures[f"writers {load.WRITERS}"] / figures["writers 1"]
    yield Goal(f"{load.WRITERS} writers on one namespace, over one", gain, 3, 5, is_lead=True)
    beside = f"A short `after` beside another agent's {turns.LONG_REPLY} sentences, over one alone"
    yield Goal(beside, ours(row.SHORT_BESIDE) / ours(row.SHORT_ALONE), 6, 2)
    yield Goal("`before`, over a search in its layer", ours(row.BEFORE) / ours(row.SEARCH_IN_TURN), 1.3, 1.1)
    yield Goal("The same, over one where nobody has talked", ours(row.BEFORE) / ours(row.SEARCH), 1.3, 1.1)
    yield Goal("`heard` of one sentence, over an assert", ours(row.HEARD) / ours(row.ASSERT), 8, 4)
    for work in pasts.WORKS:
        ratio = sheet.median(row.past(long), work) / sheet.median(row.past(short), work)
        yield Goal(f"{work}: {long:,} over {short:,}", ratio, 1.5, 1.1)
    for work in row.LOOP:
        yield Goal(
            f"{work}: {sizes[-1]:,} claims over {sizes[0]:,}",
            sheet.change(work, sizes[0], sizes[-1]),
            _GROWTH,
        )
    for work in row.LOOP:
        ratio = sheet.change(work, row.users(users[0]), row.users(users[-1]))
        yield Goal(
            f"{work}: {users[-1]:,} users over {users[0]:,}, of {turns.CLAIMS_A_USER} claims", ratio, _GROWTH
        )
