"""Reads claims from JSON Lines or CSV, a row at a time. The format is told by content."""

import csv
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any

from beliefgraph.base.decoding import read_lines
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import parse_json
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli.importing.claim_fields import JsonNumber, RowReader, field_name

# A file of one column gets the tab, which leaves the commas of its texts alone.
_DELIMITERS = "\t,;|"
_OPENING_LINES = 50

# A row's place, and its keys and values.
_Row = tuple[str, Iterable[tuple[str, Any]]]


def is_claim_file(opening: str) -> bool:
    """Whether a file that begins so is JSON Lines or CSV of claims. Try formats with firmer marks first."""
    lines = opening.lstrip().split("\n")[:_OPENING_LINES]
    if not lines[0].startswith("{"):
        return _find_header(lines) is not None
    try:
        first = parse_json(lines[0], "")
    except BadInput:
        return False
    names = set(map(field_name, first))
    is_message = "role" in first or "message" in first
    return not is_message and ("text" in names or ("id" in names and len(names - {None, "type"}) > 1))


def read_claims(
    path: Path | str,
    *,
    source: str | None = None,
    quality: Quality = Quality.EXTERNAL_DOCUMENT,
    zone: tzinfo | None = None,
    warn: Callable[[str], None] | None = None,
) -> Iterator[dict[str, Any]]:
    """The file's claims, as JSON-ready dicts shaped like ClaimInput.

    `source` and `quality` serve evidence that names none, and with `source` a row that is only a claim gets
    evidence from it. `zone` serves times that have none. `warn` hears of a last cell that may be cut off,
    and of each unknown field; without it those are refused. A faulty row raises BadInput when it is reached,
    so read the file through before storing any.
    """
    rest = read_lines(path, keep_ends=True)
    opening = _opening(rest)
    lines = itertools.chain(opening, rest)
    first = next(filter(None, map(str.strip, opening)), "")
    if not first:
        raise BadInput(f"{path} is empty. Check that the export which wrote it succeeded.")
    if first == "{" or (first.startswith("[") and first[1:].lstrip()[:1] in ("", "{")):
        raise BadInput(
            f"{path} is one JSON document. Put each claim on a line of its own, as `jq -c '.[]'` does."
        )
    header = None if first.startswith("{") else _find_header(opening)
    if header:
        rows = _csv_rows(lines, *header, str(path), warn)
    elif any(line.lstrip().startswith("{") for line in opening):
        rows = _json_rows(lines, str(path))
    else:
        raise BadInput(
            f"{path} is neither JSON Lines nor CSV with a header row that has a text or id column. "
            "Add a first row such as id,text,source,requires."
        )
    reader = RowReader(source, quality, zone, warn)
    for place, row in rows:
        yield reader.claim(row, place)


def _opening(lines: Iterator[str]) -> list[str]:
    opening = []
    filled = 0
    for line in lines:
        opening.append(line if line.strip() else "\n")
        filled += bool(line.strip())
        if filled == _OPENING_LINES:
            break
    return opening


def _json_rows(lines: Iterable[str], name: str) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            row = parse_json(line.rstrip(), name, line=number, build_number=JsonNumber)
            if not isinstance(row, dict):
                raise BadInput(f'{name}, line {number}: each line must be an object, like {{"text": "..."}}.')
            yield f"{name}, line {number}", row.items()


def _csv_rows(
    lines: Iterable[str], skipped: int, delimiter: str, name: str, warn: Callable[[str], None] | None
) -> Iterator[_Row]:
    records = _records(itertools.islice(lines, skipped, None), delimiter, name, skipped)
    _, header, _ = next(records)
    columns = [heading or f"column {number}" for number, heading in enumerate(header, 1)]
    for place, cells, is_ended in records:
        if any(cells[len(header) :]):
            raise BadInput(
                f"{place}: there are {len(cells)} cells under {len(header)} headings. "
                f"Put double quotes around a text that holds {delimiter!r}."
            )
        if not any(cells) or cells in (header, ["```"]):
            continue
        if not is_ended and (len(cells) < len(header) or cells[-1].endswith("\ufffd")):
            raise BadInput(
                f"{place}: the file is cut off in its last row. Get a complete copy. "
                "If it is complete, end it with a line break."
            )
        if not is_ended and cells[-1] and warn:
            warn(f"{place}: the last row has no line break. Is it cut off at {cells[-1][-40:]!r}?")
        yield place, zip(columns, cells, strict=False)


def _records(
    lines: Iterable[str], delimiter: str, name: str, skipped: int
) -> Iterator[tuple[str, list[str], bool]]:
    """Each record's place, its trimmed cells, and whether a line break ends it."""
    latest = ""

    def watched() -> Iterator[str]:
        nonlocal latest
        for line in lines:
            latest = line
            yield line

    reader = csv.reader(watched(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        place = f"{name}, line {skipped + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            raise BadInput(f"{place}: {_csv_cause(str(error))}") from None
        yield place, [cell.strip() for cell in cells], latest.endswith("\n")


def _csv_cause(error: str) -> str:
    if "end of data" in error:
        return "a double quote opens here and never closes. The file is cut off, or a quote is missing."
    if "field limit" in error:
        return (
            f"a cell is over {csv.field_size_limit():,} characters long. Shorten it, or add a missing quote."
        )
    return 'text follows a closing quote. Quote the whole cell, and write each " inside it as "".'


def _find_header(lines: Sequence[str]) -> tuple[int, str] | None:
    """The index of the header's line, and its delimiter. It is the line that names the most fields."""
    best, most = None, 0
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            names = {field_name(cell[:100]) for cell in line.split(delimiter, 200)} - {None}
            if len(names) > most and names & {"id", "text"}:
                best, most = (index, delimiter), len(names)
    return best
