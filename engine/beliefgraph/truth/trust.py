"""What strength is weighed by: trust in sources and agents, and the latest calibration."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import auto
from functools import lru_cache

from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import NodeKind, Sensitivity, Word
from beliefgraph.truth.records import Record, derived, state

CALIBRATION_ID = f"calibration_{fingerprint()}"


class ScoreClass(Word):
    """What a score's forecasts have in common."""

    ALL = auto()
    SOURCE = auto()
    AGENT = auto()
    REGION = auto()
    TYPE = auto()
    QUALITY = auto()
    TOOL = auto()


@lru_cache(maxsize=4096)
def trust_id(source_id: str | None, author: str | None) -> str:
    return f"trust_{fingerprint(source_id, author)}"


def weighed_by(source_id: str | None, author: str | None) -> Iterator[str]:
    """The ids of the records that say how much a source's or an author's word counts."""
    yield CALIBRATION_ID
    for source, agent in ((source_id, None), (None, author)):
        if source or agent:
            yield trust_id(source, agent)
    if source_id and author:
        yield trust_id(source_id, author)


@dataclass(kw_only=True)
class Learned(Record):
    """A summary of other records. Only a key that may see all that ever went into it may see it."""

    sensitivity: Sensitivity = field(default=Sensitivity.PUBLIC, metadata={"part": "derived"})
    # The agents in whose layers those records lie, with "" for a thread that has none.
    drawn_from: tuple[str, ...] = derived(())

    def open_to(self, agent: str | None, user: str | None) -> bool:
        """Whether a key that is pinned so may see it. It isn't known which users it was drawn from."""
        if user is not None:
            return not self.drawn_from
        return agent is None or all(name == agent for name in self.drawn_from)


@dataclass(kw_only=True)
class Trust(Learned):
    """How often a source or an agent is right. With both, it is the source as that agent reports it."""

    NODE = NodeKind.TRUST

    source: str | None = None
    source_id: str | None = None
    author: str | None = None
    # The weight in force. None leaves it to the quality of each piece of evidence.
    confidence: float | None = state()
    calibrated: bool = state(False)
    right: int = state(0)
    wrong: int = state(0)
    # What the quality of its judged evidence would have given it.
    expected: float | None = state()
    stated_confidence: float | None = state()
    stated_strength: float | None = state()
    locked: bool = state(False)


@dataclass(kw_only=True)
class Calibration(Record):
    """A namespace's one record of its latest calibration. Its revisions are the earlier ones."""

    NODE = NodeKind.CALIBRATION

    through_seq: int = state(0)
    ran_at: datetime | None = state()
    # Each is a `class_name`.
    overconfident: tuple[str, ...] = state(())


def class_name(by: ScoreClass, name: str) -> str:
    return f"{by} {name}"
