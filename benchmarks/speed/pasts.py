"""Reads and writes of a value with many old ones, and of a fact that was seen many times."""

import itertools
from datetime import UTC, datetime, timedelta

from beliefgraph import Beliefs
from benchmarks.speed import sheet as row
from benchmarks.speed.corpus import Corpus
from benchmarks.speed.graph import Rig, repeat
from benchmarks.speed.ours import Ours
from benchmarks.speed.sheet import OURS, Sheet

_FACT = "The side door of the depot is locked."
_OTHER_CLAIMS = 200
_AT_ONCE = 100
KINDS = ("old values", "sightings")
WORKS = tuple(f"{call}, with {kind}" for kind in KINDS for call in ("`before`", "`why`", "A write"))


def _seen(at: datetime) -> list[dict]:
    return [{"source": "tool:feed", "quality": "TOOL_RESULT", "observedAt": at.isoformat()}]


class _Past:
    def __init__(self, ours: Ours, beliefs: Beliefs, length: int) -> None:
        self._beliefs, self._length, self._prices = beliefs, length, itertools.count(length + 1)
        corpus = Corpus()
        ours.add([corpus.claim(number) for number in range(_OTHER_CLAIMS)])
        first, now = self._report(0), datetime.now(UTC)
        values = [
            {"text": first.text.replace("0", str(price)), "value": str(price)}
            | {"subject": first.subject, "predicate": first.predicate}
            | {"evidence": _seen(now + timedelta(microseconds=price))}
            for price in range(1, length + 1)
        ]
        for at in range(0, length, _AT_ONCE):
            ours.add(values[at : at + _AT_ONCE])
        ours.add([{"text": _FACT, "evidence": _seen(now - timedelta(seconds=n))} for n in range(length)])
        ours.await_embeddings()

    def _report(self, price: int):
        update = self._beliefs.after({"sku": "LAMP", "price": price}, tool="feed", quality="TOOL_RESULT")
        return next(belief for belief in update.beliefs if belief.value == str(price))

    def one_round(self, sheet: Sheet) -> None:
        beliefs, sheet.stage = self._beliefs, row.past(self._length)
        writes = (
            lambda: self._report(next(self._prices)),
            lambda: beliefs.after(_FACT, tool="feed", quality="TOOL_RESULT").beliefs[0],
        )
        questions = "What is the price of LAMP?", "Is the side door locked?"
        for at, (write, question) in enumerate(zip(writes, questions, strict=True)):
            before, why, writing = WORKS[3 * at : 3 * at + 3]
            belief = sheet.time(writing, OURS, write, lambda belief: belief.holds)
            sheet.time(
                before, OURS, lambda q=question: beliefs.before(q), lambda c, b=belief: b.text in c.prompt
            )
            sheet.time(why, OURS, lambda b=belief: beliefs.why(b.id), lambda found: "tool:feed" in found.text)


def measure(rig: Rig, namespace: str, lengths: list[int], rounds: int) -> None:
    """The lengths take turns, since a machine's pace drifts."""
    callers = [rig.semantic.caller(f"{namespace}-past{length}") for length in lengths]
    with callers[0].client() as short, callers[1].client() as long:
        pasts = [_Past(*each) for each in zip(callers, (short, long), lengths, strict=True)]
        repeat(rig.sheet, lambda: [past.one_round(rig.sheet) for past in pasts], rounds)
