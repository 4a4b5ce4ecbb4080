"""The rows of a table, as CSV or Markdown, whatever stands above it."""

import csv
import io
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from beliefgraph.base.decoding import Warn
from beliefgraph.base.errors import BadInput

# A row's place, and its keys and values.
Row = tuple[str, Iterable[tuple[str, Any]]]
# How well some cells serve as headings. 0 is not at all.
Fit = Callable[[Sequence[str]], int]

# A file of one column gets the tab, which leaves the commas of its texts alone.
_DELIMITERS = "\t,;|"
_OPENING_LINES = 50
_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:+-]+")
_BAR = re.compile(r"(?<!\\)\|")
_TOTAL = re.compile(r"(?i)(grand |sub-?)?(totals?|sum):?[\d\s.,]*")
_CODE = re.compile(r"`([^`]+)`")


class _Header(NamedTuple):
    line: int
    delimiter: str


def has_table(text: str, fit: Fit) -> bool:
    lines = text.split("\n")
    return bool(next(_markdown_headers(lines, fit), None) is not None or _find_header(lines, fit))


def table_rows(text: str, name: str, fit: Fit, warn: Warn | None) -> Iterator[Row]:
    """The rows of every Markdown table whose headings fit, or else of the file as CSV."""
    lines = text.split("\n")
    if starts := list(_markdown_headers(lines, fit)):
        for start in starts:
            yield from _markdown_rows(lines, start, name)
    elif header := _find_header(lines, fit):
        yield from _csv_rows(io.StringIO(text), *header, name, warn)


def _markdown_headers(lines: Sequence[str], fit: Fit) -> Iterator[int]:
    for at, (line, below) in enumerate(itertools.pairwise(lines)):
        if "|" in line and _RULE.fullmatch(below) and fit(_cells(line)):
            yield at


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    cells = (cell.strip().replace("\\|", "|") for cell in _BAR.split(inner))
    return [code[1] if (code := _CODE.fullmatch(cell)) else cell for cell in cells]


def _markdown_rows(lines: Sequence[str], start: int, name: str) -> Iterator[Row]:
    header, is_framed = _cells(lines[start]), lines[start].rstrip().endswith("|")
    for at in range(start + 2, len(lines)):
        line, place = lines[at].strip(), f"{name}, line {at + 1}"
        if not line:
            continue
        opens_another = at + 1 < len(lines) and _RULE.fullmatch(lines[at + 1]) and not lines[at - 1].strip()
        # Prose may have a bar too, so under a framed header a row begins with one.
        is_row = line.startswith("|") or ("|" in line and (not is_framed or lines[at - 1].strip()))
        if not is_row or opens_another:
            return
        cells = _cells(line)
        if any(cells[len(header) :]):
            raise BadInput(
                rf"{place}: there are {len(cells)} cells under {len(header)} headings. Write | as \|."
            )
        if is_framed and at + 1 == len(lines) and not (line.endswith("|") and len(cells) == len(header)):
            raise BadInput(f"{place}: the file is cut off in its last row. Get a complete copy.")
        if any(cells) and cells != header and not _RULE.fullmatch(line):
            yield place, zip(_columns(header), cells, strict=False)


def _columns(header: Sequence[str]) -> list[str]:
    return [heading or f"column {number}" for number, heading in enumerate(header, 1)]


def _find_header(lines: Sequence[str], fit: Fit) -> _Header | None:
    best, most = None, 0
    filled = ((at, line) for at, line in enumerate(lines) if line.strip())
    for at, line in itertools.islice(filled, _OPENING_LINES):
        for delimiter in _DELIMITERS:
            if (found := fit([cell[:100] for cell in line.split(delimiter, 200)])) > most:
                best, most = _Header(at, delimiter), found
    return best


def _csv_rows(
    lines: Iterable[str], skipped: int, delimiter: str, name: str, warn: Warn | None
) -> Iterator[Row]:
    records = _records(itertools.islice(lines, skipped, None), delimiter, name, skipped)
    _, header, _ = next(records)
    columns = _columns(header)
    for place, cells, is_ended in records:
        if any(cells[len(header) :]):
            raise BadInput(
                f"{place}: there are {len(cells)} cells under {len(header)} headings. "
                f"Put double quotes around a text that holds {delimiter!r}."
            )
        if not any(cells) or cells in (header, ["```"]):
            continue
        if len(header) > 1 and _TOTAL.fullmatch(" ".join(cells).strip()) and warn:
            warn(f"{place}: this row of totals is ignored.")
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
