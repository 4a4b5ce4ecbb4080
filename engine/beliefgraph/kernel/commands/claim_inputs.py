"""What callers say about claims: the claims themselves, their evidence and their warrants."""

import re
from typing import Annotated, Self

from pydantic import Field, model_validator

from beliefgraph.base import limits
from beliefgraph.base.inputs import Input, Moment, Name, Note, Term, Text, TypeName
from beliefgraph.base.masking import MASK, is_secret
from beliefgraph.base.vocabulary import SETTLING, Quality, Sensitivity, Stance
from beliefgraph.kernel.warrant_document import HalfLife, WarrantDocument

Ids = Annotated[tuple[Name, ...], Field(max_length=limits.BATCH_CLAIMS)]


class EvidenceInput(Input):
    source: Term
    quality: Quality
    stance: Stance = Stance.SUPPORTS
    excerpt: Note | None = None
    group: Term | None = None
    observed_at: Moment | None = None
    half_life_seconds: HalfLife | None = None
    valid_from: Moment | None = None
    valid_until: Moment | None = None
    warrant: WarrantDocument | None = None
    # Set by intake: the observation that this was extracted from.
    observation: Name | None = None
    conditional: bool = False
    replaces: Ids = ()

    @model_validator(mode="after")
    def _has_a_period(self) -> Self:
        if self.valid_from and self.valid_until and self.valid_until <= self.valid_from:
            raise ValueError("validUntil must be later than validFrom")
        return self

    @model_validator(mode="after")
    def _agrees_with_warrant(self) -> Self:
        if self.warrant is None:
            return self
        if self.stance is Stance.CONTRADICTS:
            raise ValueError("only supporting evidence has a warrant. Leave the warrant out")
        if self.warrant.validation_status == "FAIL":
            raise ValueError("a failed warrant supports nothing. Give the evidence the stance CONTRADICTS")
        if self.observed_at not in (None, self.warrant.birth_timestamp):
            raise ValueError("observedAt differs from the warrant's birth_timestamp. Give only one")
        if self.half_life_seconds not in (None, self.warrant.relaxation_half_life_seconds):
            raise ValueError("halfLifeSeconds differs from the warrant's half-life. Give only one")
        return self


class WarrantInput(Input):
    requires: Ids = ()
    unless: Ids = ()
    quality: Quality = Quality.MODEL_INFERENCE
    label: Note | None = None

    @model_validator(mode="after")
    def _names_a_claim(self) -> Self:
        if not self.requires and not self.unless:
            raise ValueError("a warrant names at least one claim. For a premise, give evidence instead")
        return self


class ClaimInput(Input):
    id: Name | None = None
    text: Text | None = None
    type: TypeName | None = None
    subject: Term | None = None
    predicate: Term | None = None
    value: Note | None = None
    sensitivity: Sensitivity | None = None
    evidence: tuple[EvidenceInput, ...] = ()
    warrants: tuple[WarrantInput, ...] = ()
    # Set by intake, for words that were observed.
    speaker: str | None = None
    days: str | None = None
    regarding: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.id is None and self.text is None:
            raise ValueError("give the claim's text, or the id of an existing claim")
        return self

    @model_validator(mode="after")
    def _hides_a_secret_value(self) -> Self:
        if self.predicate and self.value and is_secret(self.predicate, self.value):
            told = re.compile(rf"(?<!\w){re.escape(self.value)}(?!\w)")
            # The model is frozen, and this is still its construction.
            self.__dict__.update(text=self.text and told.sub(MASK, self.text), value=MASK)
        return self

    @property
    def named(self) -> list[str]:
        """The claims that its warrants name."""
        return [id for warrant in self.warrants for id in (*warrant.requires, *warrant.unless)]

    @property
    def settles(self) -> bool:
        return any(w.quality in SETTLING for w in self.warrants) or any(
            e.quality in SETTLING and e.stance is Stance.SUPPORTS for e in self.evidence
        )
