"""The record of one judgement that a sentence bears on a claim."""

from collections.abc import Iterator
from dataclasses import dataclass

from beliefgraph.base.vocabulary import Edge, NodeKind, RecordClass
from beliefgraph.kernel.reading import Relation
from beliefgraph.truth import records
from beliefgraph.truth.records import Record, state


@dataclass(kw_only=True)
class Link(Record):
    """It adds no rule itself: its evidence and its conflict do, and they are withdrawn with it."""

    NODE = NodeKind.LINK
    ANNOUNCED = False

    relation: Relation = Relation.RESTATES
    record_class: RecordClass = RecordClass.WEAK
    observation: str = ""
    # Where the sentence stands in the observation, and the type that it was given.
    start: int = 0
    end: int = 0
    claim_type: str = "claim"
    # The claim that the sentence became, and the one that it bears on. After a merge they are the same.
    origin: str = ""
    target: str = ""
    evidence: str | None = None
    conflict: str | None = None
    method: str = ""
    cosine: float | None = None
    entailment: float | None = None
    entailment_back: float | None = None
    contradiction: float | None = None
    contradiction_back: float | None = None
    # The learned chance that the sentence makes the claim untrue.
    replacement: float | None = None
    withdrawn: bool = state(False)

    @property
    def is_merge(self) -> bool:
        return self.relation is Relation.RESTATES and self.origin == self.target

    def edges(self) -> Iterator[records.Arrow]:
        yield self.id, Edge.EXTRACTED_FROM, self.observation
        for id in dict.fromkeys((self.origin, self.target, self.evidence, self.conflict)):
            if id:
                yield self.id, Edge.LINKS, id
        if not self.withdrawn and self.relation is Relation.ENTAILS:
            yield self.origin, Edge.SUPPORTS, self.target
        if not self.withdrawn and self.relation is Relation.ENTAILED_BY:
            yield self.target, Edge.SUPPORTS, self.origin
