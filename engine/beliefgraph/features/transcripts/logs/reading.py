"""Reads a transcript file of any known format into events, and reads on when it grows."""

import heapq
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, Protocol

from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json, parse_json
from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import Event, brief
from beliefgraph.features.transcripts.logs.fold import NUDGE
from beliefgraph.features.transcripts.logs.formats.aider import Aider
from beliefgraph.features.transcripts.logs.formats.atif import Atif
from beliefgraph.features.transcripts.logs.formats.chat import MiniSweAgent, OpenAIChat
from beliefgraph.features.transcripts.logs.formats.claude_code import ClaudeCode
from beliefgraph.features.transcripts.logs.formats.codex import Codex
from beliefgraph.features.transcripts.logs.formats.codex_exec import CodexExec
from beliefgraph.features.transcripts.logs.formats.gemini import GeminiSession, GeminiStream
from beliefgraph.features.transcripts.logs.formats.opencode import OpenCode
from beliefgraph.features.transcripts.logs.formats.openhands import OpenHands
from beliefgraph.features.transcripts.logs.formats.openhands_sdk import OpenHandsSdk
from beliefgraph.features.transcripts.logs.formats.otel import OpenTelemetry
from beliefgraph.features.transcripts.logs.formats.pi import Pi
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.swe_agent import SweAgent
from beliefgraph.features.transcripts.logs.formats.unknown import has_calls, has_messages
from beliefgraph.features.transcripts.logs.formats.values import Record, tables
from beliefgraph.features.transcripts.logs.layouts import (
    filled_lines,
    is_utf8,
    json_values,
    opened,
    version_of,
)
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.records import EventKind

_PROBED_LINES = 50
_HELD_FOR_TIME = 1000


class _Format(Protocol):
    name: str

    def __init__(self, recorder: Recorder) -> None: ...
    @staticmethod
    def recognises(record: Record) -> bool: ...
    def read(self, record: Record) -> None: ...


_FORMATS: tuple[type[_Format], ...] = (
    *(ClaudeCode, Codex, CodexExec, GeminiSession, GeminiStream, OpenCode, Pi, Aider, Atif),
    *(OpenHandsSdk, OpenHands, SweAgent, OpenTelemetry, MiniSweAgent, OpenAIChat),
)
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class ReadReport:
    """What a reader has met so far.

    Attributes:
        unrecognised: How often each kind of record was passed over.
        bad_lines: The numbers of lines that aren't JSON.
        cut_off: The file ends in the middle of a record, which will be read once it is whole.
        stray_bytes: Some bytes weren't UTF-8.
        knows_a_tool: The rules know what one of the `tools` does.
    """

    format: str | None = None
    events: int = 0
    turns: int = 0
    unrecognised: dict[str, int] = field(default_factory=dict)
    bad_lines: list[int] = field(default_factory=list)
    cut_off: bool = False
    stray_bytes: bool = False
    tools: set[str] = field(default_factory=set)
    knows_a_tool: bool = False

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
        if self.tools and not self.knows_a_tool:
            notes.append(
                f"None of its tools ({', '.join(sorted(self.tools)[:5])}) is known to edit, read or run "
                "commands. If one does, name it under [tools] in .beliefgraph/rules.toml."
            )
        return notes


def detect_format(path: Path) -> str | None:
    """The name of a file's transcript format, judged by content. None if it is some other text."""
    with opened(path) as file:
        found, _ = _probe(file)
    return found.name if found else None


def refuse_near_miss(path: Path) -> None:
    """Names the cause if a file of no known kind is a transcript in other letters, or an unknown agent's."""
    with opened(path) as file:
        lowered = re.sub(rb"(resource|scope)(spans|logs)", rb"\1_\2", file.read().lower())
        records = _opening(file)
    found, _ = _probe(io.BytesIO(lowered))
    if found:
        raise BadInput(
            f"{path} is like a transcript ({found.name}), but the letter case of its keys or types was "
            "changed. Import it as the agent wrote it."
        )
    if has_calls(records) or has_messages(records):
        raise _unknown_agent(path)


def _unknown_agent(path: Path) -> BadInput:
    return BadInput(
        f"{path} looks like the log of an agent that beliefgraph doesn't know. The known formats are "
        f"{_names()}. Convert it to one of them, or send its events with recordEvents."
    )


def _names() -> str:
    return ", ".join(dict.fromkeys(each.name for each in _FORMATS))


class TranscriptReader:
    """Each `read` yields the events that earlier ones haven't: masked, clipped and in time order.

    JSON Lines are streamed from where the last call stopped. A single JSON document is parsed whole, and
    again whenever it changes. With `follow`, an empty or half-written file is waited for, not refused.
    """

    def __init__(self, path: Path, rules: Rules, follow: bool = False) -> None:
        self.report = ReadReport()
        self._path, self._rules = path, rules
        self._main = _Log(path, rules, follow, self.report)
        self._subagents: dict[Path, _Log] = {}
        self._keys: set[str] = set()
        self._last_time: datetime | None = None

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

    def _timed(self, events: list[Event], now: datetime) -> Iterator[Event]:
        for index, event in enumerate(events):
            first_known = min(events[-1].at or now, now) - NUDGE * (len(events) - 1 - index)
            at = min(event.at, now) if event.at else self._last_time or first_known
            self._last_time = max(at, self._last_time + NUDGE) if self._last_time else at
            self._keys.add(event.key)
            self.report.events += 1
            self.report.turns += event.is_turn
            if event.kind is EventKind.TOOL_RESULT and not self.report.knows_a_tool:
                self._note_tool(event)
            yield prepare(replace(event, at=self._last_time), self._rules)

    def _note_tool(self, event: Event) -> None:
        name, tools = event.tool or "", self._rules.tools
        self.report.tools.add(brief(mask(name), 40))
        is_known = any(each.fullmatch(name) for each in (tools.edit, tools.remove, tools.read, tools.fetch))
        self.report.knows_a_tool = is_known or bool(event.command)

    def _new_events(self) -> Iterator[Event]:
        """The log's own events and, in their time's place, what its subagents' tools did."""
        for file in sorted((_folder_of(self._path) / "subagents").rglob("agent-*.jsonl")):
            if file not in self._subagents:
                self._subagents[file] = _Log(file, self._rules, True, ReadReport())
        streams = [_stamped(self._main.events(), 0)]
        for number, log in enumerate(self._subagents.values(), start=1):
            results = (event for event in log.events() if event.kind is not EventKind.ASSISTANT_MESSAGE)
            # One at a time, as there may be more of them than a process can have open.
            streams.append(_stamped([replace(e, kind=EventKind.NOTICE) for e in results if e.tool], number))
        latest: dict[int, datetime] = {}
        fresh: set[str] = set()
        for at, stream, event in heapq.merge(*streams, key=lambda each: each[0]):
            others = (time for other, time in latest.items() if other != stream)
            if event.began and not any(time > event.began for time in others):
                event = replace(event, began=None)
            latest[stream] = at
            if event.key not in self._keys and event.key not in fresh:
                fresh.add(event.key)
                yield event


def _folder_of(path: Path) -> Path:
    """Claude Code keeps a session's other files in a folder of the log's name."""
    return path.parent / path.stem


def _stamped(events: Iterable[Event], stream: int) -> Iterator[tuple[datetime, int, Event]]:
    at = _NEVER
    for event in events:
        at = max(at, event.at or at)
        yield at, stream, event


class _Log:
    """One file's events. After the file is rewritten, they all come again."""

    def __init__(self, path: Path, rules: Rules, follow: bool, report: ReadReport) -> None:
        self._path, self._rules, self._follow, self.report = path, rules, follow, report
        self._version: object = None
        self._restart()

    def _restart(self) -> None:
        self._recorder = Recorder(self._rules, _folder_of(self._path))
        self._format: _Format | None = None
        self._offset = self._line = 0
        self._last_line = b""
        self.report.bad_lines = []

    def events(self) -> Iterator[Event]:
        with opened(self._path) as file:
            version = version_of(self._path)
            if version == self._version:
                return
            for record in self._records(file):
                assert self._format is not None
                try:
                    self._format.read(record)
                except RecursionError:
                    self._recorder.skip("records nested too deeply")
                events, self._recorder.events = self._recorder.events, []
                yield from events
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
            self._refuse_lookalike(found, _opening(file) if document is None else document)
            self._format, self.report.format, self.report.cut_off = found(self._recorder), found.name, False
            if document is not None:
                file.seek(0)
                self.report.stray_bytes = not is_utf8(file.read())
                yield from document
                return
        file.seek(self._offset)
        self.report.cut_off = False
        for line in file:
            values, whole = json_values(line)
            if not whole and not line.endswith(b"\n"):
                self.report.cut_off = True
                return
            self._offset, self._last_line = self._offset + len(line), line[-200:]
            if not whole:
                self.report.bad_lines.append(self._line + 1)
            self._line += line.endswith(b"\n")
            self.report.stray_bytes |= not is_utf8(line)
            if not all(isinstance(value, dict | list) for value in values):
                self._recorder.skip("lines that aren't JSON objects")
            yield from _as_records(values)

    def _refuse(self, file: BinaryIO) -> None:
        file.seek(0)
        data = file.read()
        text, (_, whole) = data.decode("utf-8-sig", "replace").rstrip(), json_values(data)
        if self._follow and (not text or (text.lstrip()[0] in "{[" and not whole)):
            self.report.cut_off = bool(text)
            return
        if not text:
            raise BadInput(f"{self._path} is empty. Import it when it is whole, or follow it with --follow.")
        if not whole and holds_json(text):
            parse_json(text, str(self._path))
        records = _opening(file)
        if has_calls(records) or has_messages(records):
            raise _unknown_agent(self._path)
        raise BadInput(f"{self._path} is not a transcript in a known format ({_names()}). Check the file.")

    def _refuse_lookalike(self, found: type[_Format], records: list[Record]) -> None:
        """Many agents write `role` or `message`. One whose calls the reader can't see is another agent."""
        if found not in (OpenAIChat, ClaudeCode) or not has_calls(records):
            return
        trial = Recorder(self._rules)
        reader = found(trial)
        with suppress(RecursionError):
            for record in records:
                reader.read(record)
        answered = found is ClaudeCode and any(event.tool for event in trial.events)
        if not trial.calls and not answered:
            raise _unknown_agent(self._path)


def _as_records(values: list[Any]) -> Iterator[Record]:
    """A bare list holds messages, steps or spans, or else the records of a log, as `jq -s` gathers them."""
    for value in values:
        if isinstance(value, dict):
            yield value
        elif isinstance(value, list):
            items = tables(value)
            keys = {key for item in items[:3] for key in item}
            name = "steps" if "step_id" in keys else "spans" if keys & {"spanId", "span_id"} else "messages"
            is_log = _recognise([{name: value}]) is None or _recognise(items[:_PROBED_LINES]) is GeminiStream
            yield from items if items and is_log else [{name: value}]


def _recognise(records: Iterable[Record]) -> type[_Format] | None:
    """A bare `role` is the weakest of marks, so it counts only if no record has a firmer one."""
    found = None
    with suppress(RecursionError):
        for record in records:
            found = next((each for each in _FORMATS if each.recognises(record)), found)
            if found not in (None, OpenAIChat):
                break
    return found


def _probe(file: BinaryIO) -> tuple[type[_Format] | None, list[Record] | None]:
    """The format and, if the file's JSON isn't laid out as JSON Lines, all of its records."""
    document = _document(file)
    return _recognise(_first_lines(file) if document is None else document), document


def _opening(file: BinaryIO) -> list[Record]:
    return _document(file) or list(_first_lines(file))


def _document(file: BinaryIO) -> list[Record] | None:
    opening = next(filled_lines(file), b"")
    if json_values(opening)[1]:
        return None
    values, whole = json_values(opening + file.read())
    return list(_as_records(values)) if whole else None


def _first_lines(file: BinaryIO) -> Iterator[Record]:
    _, is_lines = json_values(next(filled_lines(file), b""))
    for line in islice(filled_lines(file), _PROBED_LINES):
        # In a damaged document, an indented line is an inner part, and no record.
        if is_lines or not line[:1].isspace():
            yield from _as_records(json_values(line)[0])
