"""Reads a transcript file of any known format into events, and reads on when it grows."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from beliefgraph.base.decoding import decode
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json, parse_json
from beliefgraph.features.transcripts.logs.events import Event
from beliefgraph.features.transcripts.logs.fold import NUDGE
from beliefgraph.features.transcripts.logs.formats.atif import Atif
from beliefgraph.features.transcripts.logs.formats.chat import MiniSweAgent, OpenAIChat
from beliefgraph.features.transcripts.logs.formats.claude_code import ClaudeCode
from beliefgraph.features.transcripts.logs.formats.codex import Codex
from beliefgraph.features.transcripts.logs.formats.openhands import OpenHands
from beliefgraph.features.transcripts.logs.formats.otel import OpenTelemetry
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.swe_agent import SweAgent
from beliefgraph.features.transcripts.logs.formats.values import Record, parsed, tables
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.rules import Rules

_MARK = b"\xef\xbb\xbf"
_PROBED_LINES = 50
_HELD_FOR_TIME = 1000


class _Format(Protocol):
    name: str

    def __init__(self, recorder: Recorder) -> None: ...
    @staticmethod
    def recognises(record: Record) -> bool: ...
    def read(self, record: Record) -> None: ...


_FORMATS: tuple[type[_Format], ...] = (
    *(ClaudeCode, Codex, Atif, OpenHands, SweAgent, OpenTelemetry, MiniSweAgent, OpenAIChat),
)


@dataclass(slots=True)
class ReadReport:
    """What a reader has met so far.

    Attributes:
        unrecognised: How often each kind of record was passed over.
        bad_lines: The numbers of lines that aren't JSON.
        cut_off: The file ends in the middle of a record, which will be read once it is whole.
        stray_bytes: Some bytes weren't UTF-8.
    """

    format: str | None = None
    events: int = 0
    turns: int = 0
    unrecognised: dict[str, int] = field(default_factory=dict)
    bad_lines: list[int] = field(default_factory=list)
    cut_off: bool = False
    stray_bytes: bool = False

    def warnings(self) -> list[str]:
        notes = [f"Passed over {what}: {count}." for what, count in self.unrecognised.items()]
        if self.bad_lines:
            more = f" and {len(self.bad_lines) - 5} more" if len(self.bad_lines) > 5 else ""
            notes.append(
                f"Passed over lines that aren't JSON: {', '.join(map(str, self.bad_lines[:5]))}{more}."
            )
        if self.cut_off:
            notes.append("The last record is cut off. Import the file again when it is whole.")
        if self.stray_bytes:
            notes.append(
                "Bytes that aren't UTF-8 were replaced. If letters are lost, save the file as UTF-8."
            )
        return notes


def detect_format(path: Path) -> str | None:
    """The name of a file's transcript format, judged by content. None if it is some other text."""
    with _opened(path) as file:
        found, _ = _probe(file)
    return found.name if found else None


def refuse_recased(path: Path) -> None:
    """Names the cause if a file that is of no known kind would be a transcript in lower case."""
    with _opened(path) as file:
        lowered = re.sub(rb"(resource|scope)spans", rb"\1_spans", file.read().lower())
    found, _ = _probe(io.BytesIO(lowered))
    if found:
        raise BadInput(
            f"{path} is like a transcript ({found.name}), but the letter case of its keys or types was "
            "changed. Import it as the agent wrote it."
        )


class TranscriptReader:
    """Each `read` yields the events that earlier ones haven't: masked, clipped and in time order.

    JSON Lines are streamed from where the last call stopped. A single JSON document is parsed whole, and
    again whenever it changes. With `follow`, an empty or half-written file is waited for, not refused.
    """

    def __init__(self, path: Path, rules: Rules, follow: bool = False) -> None:
        self.report = ReadReport()
        self._path, self._rules, self._follow = path, rules, follow
        self._keys: set[str] = set()
        self._last_time: datetime | None = None
        self._version: tuple[int, int, int] | None = None
        self._restart()

    def read(self, now: datetime | None = None) -> Iterator[Event]:
        """`now` bounds the times from above, and dates a file that has none."""
        now = now or datetime.now(UTC)
        held: list[Event] = []
        for event in self._new_events():
            held.append(event)
            if event.at or self._last_time or len(held) >= _HELD_FOR_TIME:
                yield from self._timed(held, now)
                held = []
        yield from self._timed(held, now)

    def _restart(self) -> None:
        self._recorder = Recorder(self._rules)
        self._format: _Format | None = None
        self._offset = self._line = 0
        self._last_line = b""
        self.report.bad_lines = []

    def _timed(self, events: list[Event], now: datetime) -> Iterator[Event]:
        for index, event in enumerate(events):
            first_known = min(events[-1].at or now, now) - NUDGE * (len(events) - 1 - index)
            at = min(event.at, now) if event.at else self._last_time or first_known
            self._last_time = max(at, self._last_time + NUDGE) if self._last_time else at
            self._keys.add(event.key)
            self.report.events += 1
            self.report.turns += event.is_turn
            yield prepare(replace(event, at=self._last_time), self._rules)

    def _new_events(self) -> Iterator[Event]:
        with _opened(self._path) as file:
            status = self._path.stat()
            version = (status.st_ino, status.st_size, status.st_mtime_ns)
            if version == self._version:
                return
            for record in self._records(file):
                assert self._format is not None
                try:
                    self._format.read(record)
                except RecursionError:
                    self._recorder.skip("records nested too deeply")
                events, self._recorder.events = self._recorder.events, []
                yield from (event for event in events if event.key not in self._keys)
            self._version = version
            self.report.unrecognised = dict(self._recorder.unrecognised)

    def _records(self, file: BinaryIO) -> Iterator[Record]:
        file.seek(self._offset - len(self._last_line))
        if not self._offset or file.read(len(self._last_line)) != self._last_line:
            # It is new, a single document, or was rewritten. Keys sort out what has been yielded.
            self._restart()
            found, document = _probe(file)
            if found is None:
                self._refuse(file)
                return
            self._format, self.report.format, self.report.cut_off = found(self._recorder), found.name, False
            if document is not None:
                file.seek(0)
                self.report.stray_bytes = not _is_utf8(file.read())
                yield from document
                return
        file.seek(self._offset)
        self.report.cut_off = False
        for line in file:
            values, whole = _values(line)
            if not whole and not line.endswith(b"\n"):
                self.report.cut_off = True
                return
            self._offset, self._last_line = self._offset + len(line), line[-200:]
            if not whole:
                self.report.bad_lines.append(self._line + 1)
            self._line += line.endswith(b"\n")
            self.report.stray_bytes |= not _is_utf8(line)
            if not all(isinstance(value, dict | list) for value in values):
                self._recorder.skip("lines that aren't JSON objects")
            yield from _as_records(values)

    def _refuse(self, file: BinaryIO) -> None:
        file.seek(0)
        data = file.read()
        text, (_, whole) = data.decode("utf-8-sig", "replace").rstrip(), _values(data)
        if self._follow and (not text or (text.lstrip()[0] in "{[" and not whole)):
            self.report.cut_off = bool(text)
            return
        if not text:
            raise BadInput(f"{self._path} is empty. Import it when it is whole, or follow it with --follow.")
        if not whole and holds_json(text):
            parse_json(text, str(self._path))
        names = ", ".join(each.name for each in _FORMATS)
        raise BadInput(f"{self._path} is not a transcript in a known format ({names}). Check the file.")


def _opened(path: Path) -> BinaryIO:
    """The file as UTF-8 bytes. A stray byte in a tool's output doesn't make the rest unreadable."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
        if start.removeprefix(_MARK).lstrip()[:1] in (b"{", b"[", b"") and b"\0" not in start:
            return path.open("rb")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}. Check the path.") from None
    return io.BytesIO(decode(data, str(path)).encode())


def _is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "replace").encode() == data


def _values(line: bytes) -> tuple[list[Any], bool]:
    """The JSON values on a line, and whether they are all of it."""
    line = line.removeprefix(_MARK).strip(b" \t\r\n\0")
    try:
        return ([parsed(line)] if line else []), True
    except ValueError:
        text, position = line.decode("utf-8", "replace"), 0
    values: list[Any] = []
    decoder = json.JSONDecoder(strict=False)
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            return values, False
        values.append(value)
        while text[position : position + 1].isspace():
            position += 1
    return values, True


def _as_records(values: list[Any]) -> Iterator[Record]:
    """A bare list holds messages, steps or spans, or else the records of a log, as `jq -s` gathers them."""
    for value in values:
        if isinstance(value, dict):
            yield value
        elif isinstance(value, list):
            items = tables(value)
            keys = {key for item in items[:3] for key in item}
            name = "steps" if "step_id" in keys else "spans" if keys & {"spanId", "span_id"} else "messages"
            yield from items if items and not _recognise([{name: value}]) else [{name: value}]


def _recognise(records: Iterable[Record]) -> type[_Format] | None:
    try:
        return next((each for record in records for each in _FORMATS if each.recognises(record)), None)
    except RecursionError:
        return None


def _probe(file: BinaryIO) -> tuple[type[_Format] | None, list[Record] | None]:
    """The format and, if the file's JSON isn't laid out as JSON Lines, all of its records."""
    opening = next(_filled_lines(file), b"")
    _, is_lines = _values(opening)
    if not is_lines:
        values, whole = _values(opening + file.read())
        if whole:
            records = list(_as_records(values))
            return _recognise(records), records
    # In a damaged document, an indented line is an inner part, and no record.
    lines = (
        line for line in islice(_filled_lines(file), _PROBED_LINES) if is_lines or not line[:1].isspace()
    )
    return _recognise(record for line in lines for record in _as_records(_values(line)[0])), None


def _filled_lines(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    return (line for line in file if line.removeprefix(_MARK).strip())
