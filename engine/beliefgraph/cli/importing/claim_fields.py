"""Turns one row of a claim file into a dict shaped like the API's ClaimInput.

A row has ClaimInput's fields, and may spell one piece of evidence and one warrant as flat fields beside them.
"""

import difflib
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from typing import Any

from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import parse_json
from beliefgraph.base.vocabulary import Quality, Sensitivity, Stance

_CONTENT = ("id", "text", "type", "subject", "predicate", "value")
_EVIDENCE = ("source", "quality", "stance", "excerpt", "group", "observedAt", "halfLifeSeconds")
_WARRANT = ("requires", "unless", "quality", "label")
_ROW = (*_CONTENT, "sensitivity", "evidence", "warrants", *_EVIDENCE, "requires", "unless")
_FLAT_WARRANT = {
    "requires": "requires",
    "unless": "unless",
    "warrantQuality": "quality",
    "warrantLabel": "label",
}
_NAMES = {name.lower(): name for name in (*_ROW, *_FLAT_WARRANT)} | {
    "claim": "text",
    "claimid": "id",
    "dependson": "requires",
}

_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


class JsonNumber(str):
    """A JSON number as it was written, so that the value 1.10 doesn't become 1.1."""


@lru_cache(maxsize=1024)
def field_name(written: str) -> str | None:
    """The row's field that a key or column heading means, whatever its letter case and spacing."""
    return _NAMES.get(squeezed(written))


def squeezed(written: str) -> str:
    return re.sub(r"[\W_]", "", written).lower()


@dataclass(slots=True)
class RowReader:
    """Reads the rows of one file. See `read_claims` for the settings. Dates stay as written."""

    source: str | None
    quality: Quality
    warn: Callable[[str], None] | None
    _ignored: set[str] = field(default_factory=set)

    def claim(self, row: Iterable[tuple[str, Any]], place: str) -> dict[str, Any]:
        try:
            return self._claim(self._fields(row, (*_ROW, *_FLAT_WARRANT), place), place)
        except BadInput as error:
            raise BadInput(f"{place}: {error}") from None

    def _claim(self, fields: dict[str, Any], place: str) -> dict[str, Any]:
        claim: dict[str, Any] = {name: _string(name, fields[name]) for name in _CONTENT if name in fields}
        if "sensitivity" in fields:
            claim["sensitivity"] = _word("sensitivity", fields["sensitivity"], Sensitivity)
        evidence = [self._fields(each.items(), _EVIDENCE, place) for each in _objects("evidence", fields)]
        warrants = [self._fields(each.items(), _WARRANT, place) for each in _objects("warrants", fields)]
        flat_evidence = {name: fields[name] for name in _EVIDENCE if name in fields}
        flat_warrant = {name: fields[flat] for flat, name in _FLAT_WARRANT.items() if flat in fields}
        if any(_ids(name, flat_warrant.get(name, [])) for name in ("requires", "unless")):
            # With no other sign of evidence, a quality can only be the warrant's.
            if flat_evidence.keys() == {"quality"}:
                flat_warrant, flat_evidence = flat_evidence | flat_warrant, {}
            warrants.append(flat_warrant)
        is_bare = not warrants and not fields.keys() & {"evidence", "warrants"}
        if flat_evidence or (is_bare and self.source and "text" in claim):
            evidence.append(flat_evidence)
        if "text" not in claim and not ("id" in claim and (evidence or warrants)):
            raise BadInput(
                "a claim needs a text, or the id of a stored claim with evidence or a warrant to add."
            )
        return claim | {
            "evidence": [self._evidence(each) for each in evidence],
            "warrants": [_warrant(each) for each in warrants],
        }

    def _fields(
        self, pairs: Iterable[tuple[str, Any]], allowed: tuple[str, ...], place: str
    ) -> dict[str, Any]:
        """The values that are filled in, under their proper names."""
        fields: dict[str, Any] = {}
        for written, value in pairs:
            if value is None or (isinstance(value, str) and not value.strip()):
                continue
            name = field_name(written) or squeezed(written)
            if name not in allowed:
                self._ignore(written, allowed, place)
            elif fields.setdefault(name, value) != value:
                raise BadInput(f"{name} is given twice. Keep one.")
        return fields

    def _ignore(self, written: str, allowed: tuple[str, ...], place: str) -> None:
        if written in self._ignored:
            return
        # Ignoring a misspelt "requires" would turn a conclusion into a premise.
        names = {name.lower(): name for name in allowed}
        if close := difflib.get_close_matches(squeezed(written), names, n=1, cutoff=0.8):
            raise BadInput(f"{written!r} is not a field. Rename it to {names[close[0]]!r}, or remove it.")
        if self.warn is None:
            raise BadInput(f"{written!r} is not a field. Remove it, or use one of {', '.join(allowed)}.")
        self._ignored.add(written)
        self.warn(f"{place}: {written!r} is not a field, and is ignored from here on.")

    def _evidence(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        source = fields.get("source", self.source)
        if source is None:
            raise BadInput("evidence needs a source. Say where it came from.")
        evidence: dict[str, Any] = {
            "source": _string("source", source),
            "quality": _word("quality", fields.get("quality", self.quality.name), Quality),
            **{name: _string(name, fields[name]) for name in ("excerpt", "group") if name in fields},
        }
        if "stance" in fields:
            evidence["stance"] = _word("stance", fields["stance"], Stance)
        if "observedAt" in fields:
            evidence["observedAt"] = _string("observedAt", fields["observedAt"])
        if "halfLifeSeconds" in fields:
            evidence["halfLifeSeconds"] = _seconds(fields["halfLifeSeconds"])
        return evidence


def _warrant(fields: Mapping[str, Any]) -> dict[str, Any]:
    warrant: dict[str, Any] = {name: _ids(name, fields.get(name, [])) for name in ("requires", "unless")}
    if not warrant["requires"] and not warrant["unless"]:
        raise BadInput("a warrant must name a claim in requires or unless.")
    if "quality" in fields:
        warrant["quality"] = _word("quality", fields["quality"], Quality)
    if "label" in fields:
        warrant["label"] = _string("label", fields["label"])
    return warrant


def _objects(name: str, fields: Mapping[str, Any]) -> list[dict[str, Any]]:
    value = _unpacked(name, fields.get(name, []))
    objects = value if isinstance(value, list) else [value]
    if not all(isinstance(each, dict) for each in objects):
        flat = "source and excerpt" if name == "evidence" else "requires and unless"
        raise BadInput(f"{name} must be a list of JSON objects. For a single one, use the fields {flat}.")
    return objects


def _ids(name: str, value: Any) -> list[str]:
    value = _unpacked(name, value)
    ids = value if isinstance(value, list) else re.split(r"[,;|\n]", _string(name, value))
    return [id for each in ids if (id := _string(name, each))]


def _unpacked(name: str, value: Any) -> Any:
    """A CSV cell may hold JSON."""
    is_json = isinstance(value, str) and value.lstrip().startswith(("[", "{"))
    return parse_json(value, f"in {name}", build_number=JsonNumber) if is_json else value


def _string(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        raise BadInput(
            f"{name} must be text, not {'a list' if isinstance(value, list) else repr(value)[:60]}."
        )
    return str(value.strip())


def _word(name: str, value: Any, words: type[Enum]) -> str:
    written = _string(name, value)
    for word in words:
        if squeezed(word.name) == squeezed(written):
            return word.name
    raise BadInput(f"{name} is {written[:60]!r}. Use one of {', '.join(word.name for word in words)}.")


def _seconds(value: Any) -> float:
    written = _string("halfLifeSeconds", value)
    shown = f"halfLifeSeconds is {written[:60]!r}"
    if not isinstance(value, JsonNumber) and _GROUPED_OR_DECIMAL.fullmatch(written):
        raise BadInput(f"{shown}, which may be thousands or a fraction. Write it like 3600 or 1.5.")
    try:
        seconds = float(re.sub(r"(?<=\d)\s(?=\d{3})", "", written).replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise BadInput(f"{shown}. Write a positive number of seconds, like 3600 or 1.5.")
    return seconds
