"""The owner's word on how far to trust a source or an agent."""

from collections.abc import Collection
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, model_validator

from beliefgraph.base.identity import source_id
from beliefgraph.base.inputs import Fraction, Name, Note, Term
from beliefgraph.base.scope import SPACE
from beliefgraph.base.vocabulary import Edge, Role
from beliefgraph.features.learning.rates import trusted
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.names import restore_name
from beliefgraph.kernel.commands.support import source_named
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Evidence, Warrant, amended
from beliefgraph.truth.trust import Trust, trust_id

STATED_STRENGTH = 10.0


def retrust(draft: Draft, trust: Trust, why: Why, **changes: Any) -> bool:
    """Changes a trust's setting or its trials. True if the claims that it weighs must be recomputed."""
    before = _effect(trust)
    changes["confidence"], changes["calibrated"] = trusted(amended(trust, **changes))
    if any(getattr(trust, name) != value for name, value in changes.items()):
        draft.update(trust, why, **changes)
    return _effect(trust) != before


def _effect(trust: Trust) -> tuple[float | None, bool, bool]:
    return trust.confidence, trust.calibrated, trust.stated_confidence is None


def stir_trusted(draft: Draft, trusts: Collection[Trust]) -> None:
    ids = {trust.id for trust in trusts}
    sources = {trust.source_id for trust in trusts if trust.source_id}
    authors = {trust.author for trust in trusts if trust.author and not trust.source_id}
    weighed: list[Evidence | Warrant] = [*draft.pointing_at(sources, [Edge.FROM], Evidence)]
    if authors:
        weighed += (*draft.find(Evidence, "author", authors), *draft.find(Warrant, "author", authors))
    for record in weighed:
        source = record.source_id if isinstance(record, Evidence) else None
        possible = (trust_id(source, record.author), trust_id(source, None), trust_id(None, record.author))
        if cause := next((id for id in possible if id in ids), None):
            draft.stir([record.claim], cause)


class TrustCommand(Command):
    ROLE: ClassVar[Role] = Role.OWNER
    DEED: ClassVar[str] = "set trust"
    ANY_SIZE: ClassVar[bool] = True

    source: Term | None = None
    agent: Name | None = None
    reason: Note | None = None

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if (self.source is None) == (self.agent is None):
            raise ValueError("trust is in a source or in an agent. Name exactly one")
        return self

    def stored(self, draft: Draft) -> Trust | None:
        return draft.get(trust_id(self.source and source_id(self.source), self.agent), Trust)

    def restate(self, draft: Draft, trust: Trust, event: str, **changes: Any) -> None:
        if retrust(draft, trust, Why(event, self.reason), **changes):
            stir_trusted(draft, [trust])


class SetTrust(TrustCommand):
    """It may be set before anything comes from the source or the agent."""

    confidence: Fraction
    # How many trials the owner's word is worth.
    strength: Annotated[float, Field(gt=0, le=1e9, allow_inf_nan=False)] = STATED_STRENGTH
    locked: bool = False

    def apply(self, draft: Draft) -> Result:
        trust = self.stored(draft)
        if trust is None:
            source = self.source and source_named(draft, self.source).id
            trust = Trust(
                id=trust_id(source, self.agent), source=self.source, source_id=source, author=self.agent
            )
            draft.add(trust, SPACE)
        elif self.source:
            restore_name(draft, trust, source=self.source)
        setting = {"stated_confidence": self.confidence, "stated_strength": self.strength}
        self.restate(draft, trust, "trust set", locked=self.locked, **setting)
        return Result(record=trust.id)


class ClearTrust(TrustCommand):
    """Takes back the owner's setting. What was learned stays."""

    def apply(self, draft: Draft) -> Result:
        trust = self.stored(draft)
        if trust is not None:
            self.restate(
                draft, trust, "trust cleared", stated_confidence=None, stated_strength=None, locked=False
            )
        return Result(record=trust.id if trust else None)
