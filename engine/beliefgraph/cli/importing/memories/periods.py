"""Turns memories into claims. One that has ended gets its source's word against it, dated at its end.

So it no longer holds, though `validAt` finds it. One that an earlier import stored is ended in the same way.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from beliefgraph.base.vocabulary import SETTLING, Quality, Stance
from beliefgraph.cli.importing.memories.memory import Memory

Claim = dict[str, Any]
# Two words of one source at the same time would tie.
_INSTANT = timedelta(milliseconds=1)


class Stored(NamedTuple):
    """A claim that holds on the source's word, from an earlier import."""

    id: str
    text: str
    subject: str | None
    key: str | None
    quality: Quality
    since: datetime


def _identity(each: Memory | Stored) -> tuple[str, str | None]:
    return " ".join(each.text.casefold().split()).rstrip("."), each.subject


@dataclass
class Periods:
    """One layer's memories, beside what it has from the same source."""

    memories: Sequence[Memory]
    stored: Sequence[Stored]
    source: str
    quality: Quality
    now: datetime

    def __post_init__(self) -> None:
        self._versions: defaultdict[str | None, list[Memory | Stored]] = defaultdict(list)
        self._alike: defaultdict[object, list[Memory]] = defaultdict(list)
        self._twins = {_identity(each): each for each in self.stored}
        for memory in self.memories:
            self._versions[memory.key].append(memory)
            self._alike[_identity(memory)].append(memory)
        for each in self.stored:
            # Any other excerpt is no key.
            if each.key in self._versions:
                self._versions[each.key].append(each)

    def ended(self) -> int:
        """How many different memories no longer hold."""
        return sum(all(self._is_over(each) for each in alike) for alike in self._alike.values())

    def missing(self) -> list[Stored]:
        """What the source said before, and now says nothing of."""
        return [s for s in self.stored if _identity(s) not in self._alike and not self._reworded_at(s)]

    def claims(self, *, end_missing: bool) -> Iterator[tuple[str, Claim]]:
        """Each with the place that it came from."""
        for memory in self.memories:
            triple = {"subject": memory.subject, "predicate": memory.predicate, "value": memory.value}
            claim = {"text": memory.text, **{name: value for name, value in triple.items() if value}}
            yield memory.place, claim | {"evidence": list(self._evidence(memory))}
        for each in self.stored:
            if _identity(each) not in self._alike:
                end = self._reworded_at(each) or (self.now if end_missing else None)
                if end:
                    against = self._against(max(end, each.since + _INSTANT), each.quality)
                    yield each.id, {"id": each.id, "evidence": [against]}

    def _evidence(self, memory: Memory) -> Iterator[dict[str, Any]]:
        is_inferred = memory.is_inference and self.quality in SETTLING
        quality, end = Quality.MODEL_INFERENCE if is_inferred else self.quality, self._end(memory)
        since = memory.since
        if end and (since or self.now) >= end:
            since = end - _INSTANT
        support = {"source": self.source, "quality": quality, "excerpt": memory.key or memory.excerpt}
        if since:
            support["observedAt" if since <= self.now else "validFrom"] = _iso(since)
        if end and end > self.now:
            support["validUntil"] = _iso(end)
        yield support
        if end and end <= self.now and not self._goes_on(memory, end):
            # A weak word can't take back what an earlier import settled.
            twin = self._twins.get(_identity(memory))
            for each in dict.fromkeys([quality, twin.quality if twin else quality]):
                yield self._against(end, each)

    def _against(self, at: datetime, quality: Quality) -> dict[str, Any]:
        return {
            "source": self.source,
            "quality": quality,
            "stance": Stance.CONTRADICTS,
            "observedAt": _iso(at),
        }

    def _reworded_at(self, one: Memory | Stored) -> datetime | None:
        """When a later version took its place. An undated version in the file is later than a stored one."""
        if one.key is None or one.since is None:
            return None
        others = (each for each in self._versions.get(one.key, ()) if _identity(each) != _identity(one))
        undated = self.now if isinstance(one, Stored) else None
        times = (other.since or undated for other in others)
        return min((time for time in times if time and time > one.since), default=None)

    def _end(self, memory: Memory) -> datetime | None:
        # The rows of one memory's history say its end only once.
        same = [m for m in self._alike[_identity(memory)] if m.key == memory.key] if memory.key else [memory]
        ends = [m.until for m in same if m.until and (m is memory or (memory.since or m.until) <= m.until)]
        return min(filter(None, [*ends, self._reworded_at(memory)]), default=None)

    def _is_over(self, memory: Memory) -> bool:
        end = self._end(memory)
        return end is not None and end <= self.now

    def _goes_on(self, memory: Memory, end: datetime) -> bool:
        """Whether another memory says the same of that moment."""
        return any(
            (other.since or end) <= end and (self._end(other) or end + _INSTANT) > end
            for other in self._alike[_identity(memory)]
        )


def _iso(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat()
