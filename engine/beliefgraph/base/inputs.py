"""Validation at the edge: the base of everything that a caller hands to the engine."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, ValidationError
from pydantic.alias_generators import to_camel

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.masking import mask
from beliefgraph.base.scope import Layer

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_TYPE = re.compile(r"\w[\w ./-]{0,63}")


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank. Give some text, or leave it out")
    return text


def _one_line(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("it has a line break or a control character. Remove it")
    return _not_blank(text)


def _one_namespace(text: str) -> str:
    if text == "*":
        raise ValueError("`*` stands for every namespace in a key. Choose another name")
    return text


def _type_name(text: str) -> str:
    if not _TYPE.fullmatch(text):
        raise ValueError("a type is up to 64 letters, digits, blanks and `_ - . /`, such as `assumption`")
    return text


def _in_utc(moment: datetime) -> datetime:
    if moment.utcoffset() is None:
        raise ValueError("it has no time zone. Add one, such as `Z` for UTC")
    try:
        return moment.astimezone(UTC)
    except OverflowError:
        raise ValueError("it is outside the calendar. Give a year from 1 to 9999") from None


Name = Annotated[str, StringConstraints(max_length=limits.NAME), AfterValidator(_one_line)]
NamespaceName = Annotated[Name, AfterValidator(_one_namespace)]
# Free text loses its secrets here, before anything stores it or hands it to a model.
Masked = AfterValidator(mask)
# What only looks something up, which may have been stored with its secret.
Sought = Annotated[str, StringConstraints(max_length=limits.SOURCE), AfterValidator(_not_blank)]
Term = Annotated[Sought, Masked]
Note = Annotated[str, StringConstraints(max_length=limits.TEXT), Masked]
Text = Annotated[Note, AfterValidator(_not_blank)]
TypeName = Annotated[str, AfterValidator(_type_name)]
Moment = Annotated[datetime, AfterValidator(_in_utc)]
Fraction = Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
Seq = Annotated[int, Field(ge=0)]


class Input(BaseModel):
    """Takes fields by their Python or their GraphQL names, from mappings or from objects."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        from_attributes=True,
        alias_generator=to_camel,
        populate_by_name=True,
        defer_build=True,
    )

    @classmethod
    def parse(cls, data: Any = None, /, **fields: Any) -> Self:
        """Like the constructor, but it fails with an error that is fit for the caller."""
        try:
            return cls.model_validate(fields if data is None else data)
        except ValidationError as error:
            raise _explained(error) from None


def _explained(error: ValidationError) -> BadInput | LimitExceeded:
    # The input is left out of the message: it may be huge, or something that must not reach a log.
    first = error.errors(include_input=False, include_url=False)[0]
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in first["loc"])
    place = "".join(steps).removeprefix(".") or "the input"
    if first["type"] in ("too_long", "string_too_long"):
        unit = "items" if first["type"] == "too_long" else "characters"
        most = first["ctx"]["max_length"]
        return LimitExceeded(f"{place} has more than {most:,} {unit}. Shorten it, or split it up.")
    return BadInput(f"{place}: {first['msg'].removeprefix('Value error, ')}.")


class Scope(Input):
    namespace: NamespaceName
    agent: Name | None = None
    user: Name | None = None
    thread: Name | None = None

    @property
    def layer(self) -> Layer:
        return Layer(self.agent, self.thread, self.user)


class WriteOptions(Input):
    dry_run: bool = False
    idempotency_key: Name | None = None
    expected_seq: Seq | None = None
    expected_preview: Name | None = None


class AsOf(Input):
    seq: Seq | None = None
    recorded_at: Moment | None = None
    valid_at: Moment | None = None
    turn: Seq | None = None
