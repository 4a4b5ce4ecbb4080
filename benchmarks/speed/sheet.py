"""What a run measures: timings by stage, work and side, and single figures."""

import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

OURS, FLOOR = "ours", "floor"
# Not a side, but the part of ours that the API process spends computing.
PYTHON = "python"
# The stage with a claim revised many times, one source, and many other namespaces. The others are sizes, or
# are named below.
STRAINED = "strained"

EMPTY = "empty request"
BELIEF = "`belief` by id"
SLICE = "`slice`, no query"
SEARCH = "`slice` by meaning and words"
ASSERT = "Assert one claim"
BULK = "Bulk load, per 1,000"
RETRACT = "Retract with dependants"
WHAT_IF = "The same as a what-if"
SUPPOSE = "The same as a supposition"
PROVENANCE = "`provenance`, 200 nodes"
OLD_SLICE = "`slice` as of an old commit"
WORKS = (BELIEF, SLICE, SEARCH, ASSERT, BULK, RETRACT, WHAT_IF, SUPPOSE, PROVENANCE, OLD_SLICE)
LOOP = HEARD, BEFORE, AFTER = "`heard`", "`before`", "`after`"
SEARCH_IN_TURN = "A search in the loop's layer"
SHORT_ALONE, SHORT_BESIDE = "a short reply", "a short reply beside a long one"

Check = Callable[[object], object]


def users(count: int) -> str:
    return f"{count} users"


def past(length: int) -> str:
    return f"past of {length}"


class Sheet:
    def __init__(self) -> None:
        self.stage = ""
        # While warming up, answers are checked and nothing is kept.
        self.warming = False
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.found: defaultdict[str, list[bool]] = defaultdict(list)
        self.figures: dict[str, object] = {}

    def time(self, work: str, side: str, call: Callable[[], object], right: Check) -> object:
        start = time.perf_counter()
        answer = call()
        self.enter(work, side, (time.perf_counter() - start) * 1_000, answer, right)
        return answer

    def enter(self, work: str, side: str, milliseconds: float, answer: object, right: Check) -> None:
        """A search may miss, which is counted. Any other wrong answer ends the run."""
        is_right, key = bool(right(answer)), _key(self.stage, work, side)
        if not is_right and work not in (SEARCH, SEARCH_IN_TURN, BEFORE):
            raise RuntimeError(f"A wrong answer to {work!r} from {side}: {str(answer)[:500]}")
        if not self.warming:
            self.times[key].append(milliseconds)
            self.found[key].append(is_right)

    def median(self, stage: object, work: str, side: str = OURS) -> float | None:
        times = self.times.get(_key(stage, work, side))
        return statistics.median(times) if times else None

    def p95(self, stage: object, work: str, side: str = OURS) -> float | None:
        times = self.times.get(_key(stage, work, side))
        return sorted(times)[int(len(times) * 0.95)] if times else None

    def works(self, stage: object, side: str) -> list[str]:
        keys = (key.split("|") for key in self.times)
        return [work for its_stage, work, its_side in keys if (its_stage, its_side) == (str(stage), side)]

    def change(self, work: str, start: object, end: object) -> float:
        """A machine that speeds up during the run must not hide growth."""
        pace = self.median(start, EMPTY, FLOOR) / self.median(end, EMPTY, FLOOR)
        return self.median(end, work) / self.median(start, work) * max(pace, 1)

    def share_found(self, stage: object, work: str, side: str) -> float | None:
        found = self.found.get(_key(stage, work, side))
        return statistics.mean(found) if found else None

    def floor(self, stage: object, work: str) -> float | None:
        bare = self.median(stage, work, FLOOR)
        return bare and bare + (self.median(stage, EMPTY, FLOOR) or 0)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps({"times": self.times, "found": self.found, "figures": self.figures}))

    @classmethod
    def load(cls, path: Path) -> "Sheet":
        sheet = cls()
        for name, values in json.loads(path.read_text()).items():
            getattr(sheet, name).update(values)
        return sheet


def _key(stage: object, work: str, side: str) -> str:
    return f"{stage}|{work}|{side}"
