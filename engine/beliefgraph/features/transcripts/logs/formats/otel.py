"""OpenTelemetry GenAI spans and log records, as OTLP JSON, an SDK's own, a Tempo export or a Jaeger one.

Each model call repeats the conversation so far, and a tool's result may be both in its own span and in the
next call's input. So messages are told apart by their text, and results by their call.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from beliefgraph.features.transcripts.logs.events import fingerprint
from beliefgraph.features.transcripts.logs.formats.otlp import LogRecord, attributes_of, log_records
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    tables,
    text_of,
    time_of,
    unpacked,
)
from beliefgraph.features.transcripts.records import EventKind

_INDEXED = re.compile(
    r"gen_ai\.(prompt|completion)\.(\d{1,6})\.(?:tool_calls\.(\d{1,6})\.(?:function\.)?)?(\w+)"
)
_ARGUMENTS = re.compile(
    r"(tool\.call\.arguments|tool_call_args|tool[._](arguments|parameters|input)|(entity\.)input|^input\.value)$"
)
_RESULT = re.compile(r"(tool\.call\.result|tool[._](response|result|output)|entity\.output|^output\.value)$")
_MESSAGE_EVENT = re.compile(r"gen_ai\.(?:(system|user|assistant|tool)\.message|choice)")
_CONTENT = re.compile(r"gen_ai\.((in|out)put\.messages|tool\.name|prompt|completion)")
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class _Span:
    trace: str
    start: datetime | None
    end: datetime | None
    failed: bool
    attributes: Record


class OpenTelemetry:
    name = "otel-genai"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._heard: set[str] = set()
        self._calls: set[str] = set()
        # How often some words occur in the request being logged, and in the fullest one before it.
        self._in_request: Counter[str] = Counter()
        self._in_history: Counter[str] = Counter()

    @staticmethod
    def recognises(record: Record) -> bool:
        logs = list(log_records(record))
        if logs:
            return any(key.startswith("gen_ai.") for log in logs for key in (log.name, *log.attributes))
        return next(_spans(record), None) is not None

    def read(self, record: Record) -> None:
        recorder, logs = self._recorder, sorted(log_records(record), key=lambda log: log.at or _NEVER)
        spans = [] if logs and "attributes" in record else list(_spans(record))
        for log in logs:
            attributes = log.body | log.attributes
            if role := _MESSAGE_EVENT.fullmatch(log.name):
                self._logged(log, role[1] or "choice")
            elif any(map(_CONTENT.fullmatch, attributes)):
                spans.append(_Span(log.trace, log.at, log.at, False, attributes))
            else:
                recorder.skip("log records without GenAI messages")
        if not spans and not logs:
            recorder.skip("records without spans")
        moments: list[tuple[datetime | None, str, _Span, list[Record]]] = []
        for span in spans:
            inputs, outputs = _messages(span.attributes, "input"), _messages(span.attributes, "output")
            if (
                "gen_ai.tool.name" in span.attributes
                or span.attributes.get("gen_ai.operation.name") == "execute_tool"
            ):
                moments.append((span.end, "tool", span, []))
            elif inputs or outputs:
                moments += [(span.start, "input", span, inputs), (span.end, "output", span, outputs)]
            else:
                recorder.skip("spans without GenAI messages or tool calls")
        replied = {
            string(each.get("id")) for *_, messages in moments for each in messages if each["role"] == "tool"
        }
        for at, moment, span, messages in sorted(moments, key=lambda each: each[0] or _NEVER):
            recorder.at, recorder.session = at, recorder.session or span.trace
            if moment == "tool":
                self._tool(span, replied)
            last_reply = max(
                (i for i, each in enumerate(messages) if each["role"] == "assistant"), default=-1
            )
            for index, message in enumerate(messages):
                self._message(message, span.trace, is_news=moment == "output" or index > last_reply)

    def _logged(self, log: LogRecord, role: str) -> None:
        """One message of a request, which repeats the conversation so far, or the choice that answers it."""
        recorder = self._recorder
        recorder.at, recorder.session = log.at, recorder.session or log.trace
        body = (
            table(log.body.get("message"))
            or log.body
            or table(unpacked(log.attributes.get("gen_ai.event.content")))
        )
        message = body | {"role": role.replace("choice", "assistant"), "tool_call_id": body.get("id")}
        if role == "choice" and "tool_calls" in log.body:
            message["tool_calls"] = log.body["tool_calls"]
        for each in _messages({"gen_ai.input.messages": [message]}, "input"):
            said = fingerprint(each["role"], each.get("id"), each.get("content"), each.get("arguments"))
            self._in_request[said] += 1
            if role == "choice" or self._in_request[said] > self._in_history[said]:
                self._message(each, f"{log.trace}:{self._in_request[said]}", is_news=True)
        if role == "choice":
            self._in_history, self._in_request = self._in_request, Counter()

    def _message(self, message: Record, trace: str, is_news: bool) -> None:
        recorder, role, call_id = self._recorder, message["role"], string(message.get("id"))
        if role == "tool":
            if call_id in recorder.waiting or (not call_id and is_news and recorder.waiting):
                recorder.answer(recorder.take(call_id), _content(message.get("content")))
        elif role == "call":
            if call_id not in self._calls if call_id else is_news:
                self._calls.add(call_id)
                recorder.call(call_id, string(message.get("name")), message.get("arguments"))
        elif role in ("user", "assistant"):
            said = fingerprint(
                role, text := text_of(unpacked(message.get("content"))) or string(message.get("content"))
            )
            if (said + trace if is_news else said) not in self._heard:
                self._heard |= {said, said + trace}
                recorder.say(EventKind.USER_MESSAGE if role == "user" else EventKind.ASSISTANT_MESSAGE, text)

    def _tool(self, span: _Span, replied: set[str]) -> None:
        recorder, attributes = self._recorder, span.attributes
        call_id, name = (
            string(attributes.get("gen_ai.tool.call.id")),
            string(attributes.get("gen_ai.tool.name")),
        )
        arguments, output = (
            next((value for key, value in attributes.items() if pattern.search(key)), None)
            for pattern in (_ARGUMENTS, _RESULT)
        )
        waiting = (key for key, call in recorder.waiting.items() if call.tool.startswith(name))
        if call_id not in recorder.waiting:
            if call_id and call_id in self._calls:
                return
            call_id = next((key for key in waiting if not call_id or key.startswith("#")), call_id or "#span")
        if call_id not in recorder.waiting:
            self._calls.add(call_id)
            recorder.call(call_id, name, arguments)
        if output is not None or call_id not in replied:
            failed = span.failed or table(unpacked(output)).get("isError") is True
            recorder.answer(recorder.take(call_id), _content(output), True if failed else None)


def _content(value: Any) -> Any:
    """A result without the wrapping that MCP and agent frameworks put around text."""
    fields = table(unpacked(value))
    return (
        first(fields, "content", "result") or value
        if fields.keys() <= {"content", "result", "isError"}
        else value
    )


def _spans(record: Record) -> Iterator[_Span]:
    for batch in tables(
        first(table(record.get("trace")) or record, "resourceSpans", "batches", "resource_spans")
    ):
        for scope in tables(first(batch, "scopeSpans", "instrumentationLibrarySpans", "scope_spans")):
            yield from map(_span, tables(scope.get("spans")))
    for trace in tables(record.get("data")) or [record]:
        yield from map(_span, tables(trace.get("spans")))
    if "attributes" in record and record.keys() & {"spanId", "span_id", "context"}:
        yield _span(record)


def _span(span: Record) -> _Span:
    attributes = attributes_of(first(span, "attributes", "tags"))
    for event in tables(first(span, "events", "logs")):
        attributes = attributes_of(first(event, "attributes", "fields")) | attributes
    start = time_of(first(span, "startTimeUnixNano", "startTime", "start_time"))
    end = time_of(first(span, "endTimeUnixNano", "end_time")) or start
    if start and isinstance(span.get("duration"), int) and 0 < span["duration"] < 1e12:
        with suppress(OverflowError):
            end = start + timedelta(microseconds=span["duration"])
    status = first(table(span.get("status")), "code", "status_code") or attributes.get("otel.status_code")
    failed = status in (2, "STATUS_CODE_ERROR", "ERROR") or "error.type" in attributes
    trace = string(first(span | table(span.get("context")), "traceId", "traceID", "trace_id"))
    return _Span(trace, start, end, failed, attributes)


def _messages(attributes: Record, side: str) -> list[Record]:
    """A span's input or output as a flat list, whose roles are user, assistant, call and tool."""
    old_side = "prompt" if side == "input" else "completion"
    messages = tables(unpacked(first(attributes, f"gen_ai.{side}.messages", f"gen_ai.{old_side}")))
    flat: list[Record] = []
    for message in messages or _indexed(attributes, old_side):
        role = string(message.get("role")).replace("model", "assistant") or (
            "user" if side == "input" else "assistant"
        )
        parts = tables(message.get("parts"))
        text = text_of(parts) or message.get("content")
        if text is not None or role == "assistant":
            flat.append({"role": role, "content": text, "id": message.get("tool_call_id")})
        for part in parts:
            if part.get("type") == "tool_call_response":
                content = first(part, "response", "result")
                flat.append({"role": "tool", "id": first(part, "id", "tool_call_id"), "content": content})
        for call in [part for part in parts if part.get("type") == "tool_call"] + tables(
            message.get("tool_calls")
        ):
            flat.append(call | table(call.get("function")) | {"role": "call"})
    return flat


def _indexed(attributes: Record, side: str) -> list[Record]:
    messages: dict[int, Record] = {}
    calls: dict[tuple[int, int], Record] = {}
    for key, value in attributes.items():
        if (found := _INDEXED.fullmatch(key)) and found[1] == side:
            message = messages.setdefault(int(found[2]), {})
            (calls.setdefault((int(found[2]), int(found[3])), {}) if found[3] else message)[found[4]] = value
    for (number, _), call in sorted(calls.items()):
        messages[number]["tool_calls"] = [*tables(messages[number].get("tool_calls")), call]
    return [messages[number] for number in sorted(messages)]
