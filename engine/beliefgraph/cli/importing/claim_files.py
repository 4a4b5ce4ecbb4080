"""Reads claims from JSON, JSON Lines, CSV or a Markdown table. The format is told by content."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Any

from beliefgraph.base.dates import Dates, UnreadableDate
from beliefgraph.base.decoding import Warn
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import parse_json
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli.importing.claim_fields import JsonNumber, RowReader, field_name
from beliefgraph.cli.importing.tables import Row, has_table, table_rows

_OBJECT_LINE = re.compile(r"^\s*+\{", re.MULTILINE)


def is_claim_file(text: str, *, with_text: bool = False) -> bool:
    """Whether a file holds claims or, unless `with_text`, additions to stored ones."""
    if not _is_json(text):
        return has_table(text, (lambda cells: "text" in map(field_name, cells)) if with_text else _fit)
    try:
        _, first = next(json_values(text, ""), ("", None))
    except BadInput:
        return False
    if not isinstance(first, dict) or "role" in first or "message" in first:
        return False
    names = set(map(field_name, first))
    return "text" in names or (not with_text and "id" in names and len(names - {None, "type"}) > 1)


def read_claims(
    text: str,
    name: str,
    *,
    source: str | None = None,
    quality: Quality = Quality.EXTERNAL_DOCUMENT,
    dates: Dates | None = None,
    warn: Warn | None = None,
) -> list[dict[str, Any]]:
    """The claims of the file `name`, as JSON-ready dicts shaped like ClaimInput.

    `source` and `quality` serve evidence that names none, and with `source` a row that is only a claim gets
    evidence from it. `warn` hears of a last cell that may be cut off, and of each unknown field; without it
    those are refused.
    """
    reader = RowReader(source, quality, warn)
    claims = [(place, reader.claim(row, place)) for place, row in _rows(text, name, warn)]
    dated = [(place, each) for place, claim in claims for each in claim["evidence"] if "observedAt" in each]
    dates = (dates or Dates()).for_column((place, each["observedAt"]) for place, each in dated)
    for place, each in dated:
        try:
            each["observedAt"] = dates.read(each["observedAt"]).astimezone(UTC).isoformat()
        except UnreadableDate as error:
            raise BadInput(f"{place}: observedAt, {each['observedAt'][:60]!r}, {error}.") from None
    return [claim for _, claim in claims]


def json_values(text: str, name: str) -> Iterator[tuple[str, Any]]:
    """Each value with its place: the lines of JSON Lines, the items of a list, or one document."""
    first = text.lstrip().partition("\n")[0].rstrip()
    if first == "{" or first.startswith("[") or (first.startswith("{") and first.endswith(("[", "{", ","))):
        document = parse_json(text, name, build_number=JsonNumber)
        items = document if isinstance(document, list) else [document]
        yield from ((f"{name}, item {number}", item) for number, item in enumerate(items, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield (
                f"{name}, line {number}",
                parse_json(line.rstrip(), name, line=number, build_number=JsonNumber),
            )


def _is_json(text: str) -> bool:
    return bool(re.match(r"\s*+(\{|\[\s*+[{\]\[])", text))


def _fit(cells: Sequence[str]) -> int:
    names = set(map(field_name, cells)) - {None}
    return len(names) if names & {"id", "text"} else 0


def _rows(text: str, name: str, warn: Warn | None) -> Iterator[Row]:
    if not text.strip():
        raise BadInput(f"{name} is empty. Check that the export which wrote it succeeded.")
    if not _is_json(text) and has_table(text, _fit):
        yield from table_rows(text, name, _fit, warn)
    elif _is_json(text) or _OBJECT_LINE.search(text):
        for place, row in json_values(text, name):
            if not isinstance(row, dict):
                raise BadInput(f'{place}: each claim must be an object, like {{"text": "..."}}.')
            yield place, row.items()
    else:
        raise BadInput(
            f"{name} is neither JSON nor a table with a header row that has a text column. "
            "Add a first row such as id,text,source,requires."
        )
