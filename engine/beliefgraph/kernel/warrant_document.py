"""Warrants as `warrant-v0.1` JSON, in and out. The JSON Schema in the docs is generated from this model."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from beliefgraph.base import limits
from beliefgraph.base.inputs import Fraction, Input, Moment, Term
from beliefgraph.base.vocabulary import Coverage
from beliefgraph.truth.records import Evidence, Warrant

HalfLife = Annotated[float, Field(gt=0, le=limits.HALF_LIFE_SECONDS, allow_inf_nan=False)]
Distance = Annotated[float, Field(ge=0, allow_inf_nan=False)]

_NEEDED = {
    "decaying": ["relaxation_half_life_seconds"],
    "invariant": ["evidence_refs", "validation_status"],
}


def _tighten(schema: dict[str, Any]) -> None:
    """Gives the JSON Schema the rules that `_complete` checks. A field is left out, never null."""
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema"
    for name, field in schema["properties"].items():
        shape = field.get("anyOf", [field])[0]
        schema["properties"][name] = {
            key: value for key, value in (field | shape).items() if key not in ("anyOf", "default", "title")
        }
    rules: dict[str, dict[str, Any]] = {kind: {"required": needed} for kind, needed in _NEEDED.items()}
    rules["invariant"]["not"] = {"required": _NEEDED["decaying"]}
    schema["allOf"] = [
        {"if": {"properties": {"warrant_type": {"const": kind}}}, "then": rule}
        for kind, rule in rules.items()
    ]


class WarrantDocument(Input):
    """Why a claim may be believed, and for how long."""

    model_config = ConfigDict(title="warrant-v0.1", alias_generator=None, json_schema_extra=_tighten)

    schema_version: Literal["warrant-v0.1"]
    warrant_type: Literal["decaying", "invariant"]
    birth_timestamp: Moment
    support_n: Annotated[int, Field(ge=0, lt=2**31)]
    coverage_status: Coverage
    relaxation_half_life_seconds: HalfLife | None = None
    evidence_refs: Annotated[tuple[Term, ...], Field(max_length=limits.BATCH_CLAIMS)] | None = None
    validation_status: Literal["PASS", "FAIL", "UNKNOWN"] | None = None
    confidence: Fraction | None = None
    distance_to_centroid: Distance | None = None
    coverage_threshold: Distance | None = None

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for name in _NEEDED[self.warrant_type]:
            if getattr(self, name) is None:
                raise ValueError(f"a warrant of the type {self.warrant_type} needs {name}")
        if self.warrant_type == "invariant" and self.relaxation_half_life_seconds is not None:
            raise ValueError("an invariant warrant has no half-life. Remove it, or make the warrant decaying")
        return self

    def warrant_fields(self) -> dict[str, Any]:
        """What a Warrant keeps of this document. Its time and half-life go to the evidence."""
        return {
            "support_n": self.support_n,
            "coverage_status": self.coverage_status,
            "distance_to_centroid": self.distance_to_centroid,
            "coverage_threshold": self.coverage_threshold,
            "stated_confidence": self.confidence,
            "validation_status": self.validation_status,
            "evidence_refs": self.evidence_refs or (),
        }


def document(
    warrant: Warrant, evidence: Evidence | None, premises: Sequence[str], valid: bool
) -> dict[str, Any]:
    """`premises` are the ids of those that the reader may see."""
    half_life = evidence.half_life_seconds if evidence else None
    refs = warrant.evidence_refs or ([evidence.id] if evidence else premises)
    status = (warrant.validation_status or "PASS") if valid else "FAIL"
    fields = {
        "schema_version": "warrant-v0.1",
        "warrant_type": "decaying" if half_life else "invariant",
        "birth_timestamp": (evidence.observed_at if evidence else warrant.recorded_at).isoformat(),
        "support_n": len(refs) if warrant.support_n is None else warrant.support_n,
        "coverage_status": str(warrant.coverage_status or Coverage.UNCLASSIFIED),
        "relaxation_half_life_seconds": half_life,
        "evidence_refs": list(refs) if warrant.evidence_refs or not half_life else None,
        "validation_status": status if warrant.validation_status or not half_life else None,
        "confidence": warrant.stated_confidence,
        "distance_to_centroid": warrant.distance_to_centroid,
        "coverage_threshold": warrant.coverage_threshold,
    }
    return {name: value for name, value in fields.items() if value is not None}
