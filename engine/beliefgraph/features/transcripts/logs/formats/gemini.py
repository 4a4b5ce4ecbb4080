"""Gemini CLI: saved sessions, as one document or as lines, and `--output-format stream-json`."""

import re
from dataclasses import replace
from typing import Any

from beliefgraph.features.transcripts.logs.events import NOT_LOGGED, UNNAMED_FILES, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, exited
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.speakers import speaker
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    exit_number,
    first,
    string,
    table,
    tables,
    text_of,
    time_of,
)
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_WRAPPING = re.compile(r"\A<untrusted_context>\n|\n</untrusted_context>\Z")
_OPENING = re.compile(r"(?s)\A(?:Command: .*?\nDirectory: [^\n]*\n)?(?:Output|Stdout): (?:\(empty\))?")
_CLOSING = re.compile(r"(Exit Code|Signal|Background PIDs|Process Group PGID): (.*)")
_UNRUN = ("tool_not_registered", "invalid_tool_params", "policy_violation", "path_not_in_workspace")


class GeminiSession:
    """A message is written again, under its id, each time that it gains a call or a result."""

    name = "gemini-cli"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._has_edited = False

    @staticmethod
    def recognises(record: Record) -> bool:
        return {"sessionId", "projectHash"} <= record.keys() or record.get("type") == "gemini"

    def read(self, record: Record) -> None:
        recorder, record = self._recorder, table(record.get("$set")) or record
        recorder.session = recorder.session or string(record.get("sessionId"))
        for message in [record] if "type" in record else tables(record.get("messages")):
            self._message(message)
        if "$rewindTo" in record and self._has_edited:
            # The log doesn't say whether the files were put back too.
            recorder.result(Call("edit", paths=(UNNAMED_FILES,)), Result("Rewound."), turn=False)

    def _message(self, message: Record) -> None:
        recorder, kind, content = self._recorder, message.get("type"), message.get("content")
        recorder.at = time_of(message.get("timestamp"))
        key = fingerprint(recorder.session, id) if (id := string(message.get("id"))) else None
        parts = content if isinstance(content, list) else [content]
        text = text_of([part for part in parts if not table(part).get("thought")])
        if kind == "user":
            # What was typed, without the files that an @ brought in.
            text = text_of(message.get("displayContent")) or text.partition("--- Content from referenced")[0]
            recorder.say(speaker(text), text, key)
        elif kind == "gemini":
            recorder.say(EventKind.ASSISTANT_MESSAGE, text, key)
            for number, call in enumerate(tables(message.get("toolCalls"))):
                self._call(call, key and fingerprint(key, call.get("id") or number))
        elif kind not in ("info", "warning", "error"):
            recorder.skip(f"messages of type {string(kind) or 'none'}")

    def _call(self, entry: Record, key: str | None) -> None:
        recorder, status = self._recorder, string(entry.get("status")).strip().lower()
        if status in ("validating", "scheduled", "executing", "awaiting_approval"):
            return
        recorder.at = time_of(entry.get("timestamp")) or recorder.at
        recorder.call("call", string(entry.get("name")), entry.get("args"), key and f"call:{key}")
        call = recorder.take("call")
        parts = tables(entry.get("result")) or [table(entry.get("result"))]
        response = table(table(parts[0].get("functionResponse")).get("response"))
        text = text_of(first(response, "output", "error")) or text_of(entry.get("result"))
        result = gemini_result(text, call, status == "error", recorder.rules)
        if status == "cancelled":
            was_running = call.command and re.search(r"(?i)before it could complete|output before", text)
            result = Result(text, CallStatus.INTERRUPTED if was_running else CallStatus.REFUSED)
        self._has_edited |= bool(recorder.rules.tools.edit.fullmatch(call.tool))
        recorder.result(call, result, key)


class GeminiStream:
    """It has what the terminal would show of a command, which leaves out the exit code."""

    name = "gemini-cli"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._pieces: list[str] = []

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        is_call = kind in ("tool_use", "tool_result") and "tool_id" in record
        return is_call or (kind == "init" and {"session_id", "model"} <= record.keys())

    def read(self, record: Record) -> None:
        recorder, kind = self._recorder, record.get("type")
        if kind == "message" and record.get("role") == "assistant" and record.get("delta"):
            self._pieces.append(string(record.get("content")))
            return
        recorder.at = time_of(record.get("timestamp"))
        recorder.say(EventKind.ASSISTANT_MESSAGE, "".join(self._pieces))
        self._pieces = []
        if kind == "init":
            recorder.session = string(record.get("session_id"))
        elif kind == "message":
            text = text_of(record.get("content"))
            recorder.say(speaker(text) if record.get("role") == "user" else EventKind.ASSISTANT_MESSAGE, text)
        elif kind == "tool_use":
            recorder.call(
                string(record.get("tool_id")), string(record.get("tool_name")), record.get("parameters")
            )
        elif kind == "tool_result":
            call = recorder.take(string(record.get("tool_id")))
            recorder.result(call, self._result(record, call))
        elif kind not in ("error", "result"):
            recorder.skip(f"records of type {string(kind) or 'none'}")

    def _result(self, record: Record, call: Call) -> Result:
        error = table(record.get("error"))
        text = text_of(record.get("output")) or string(error.get("message"))
        if error.get("type") in _UNRUN and call.command:
            return Result(text, CallStatus.REFUSED)
        if call.command and "output" not in record and not error:
            return Result(NOT_LOGGED)
        if call.command and (code := re.fullmatch(r"Command exited with code: (\d+)", text)):
            return exited("", exit_number(code[1]))
        return gemini_result(text, call, record.get("status") == "error", self._recorder.rules)


def gemini_result(content: Any, call: Call, is_error: bool, rules: Rules) -> Result:
    """Takes a tool's output out of the frame that the model is shown."""
    text = _WRAPPING.sub("", text_of(content))
    if rules.tools.refused.match(text[:3000]):
        return Result(text, CallStatus.REFUSED)
    if not call.command:
        return Result(text, CallStatus.ERROR if is_error else CallStatus.OK)
    if re.match(r"Command (was (automatically )?cancelled|cancelled by|terminated by)", text):
        return Result(text, CallStatus.INTERRUPTED)
    if re.match(r"Command (is running in|moved to) background|Background process started", text):
        return Result("", CallStatus.RUNNING)
    opening = _OPENING.match(text)
    lines, facts = text[opening.end() if opening else 0 :].split("\n"), {}
    while lines and (fact := _CLOSING.fullmatch(lines[-1])):
        facts[fact[1]] = fact[2]
        lines.pop()
    body = re.sub(r"(?m)^(Error: \(none\)$|Stderr: (\(empty\))?)", "", "\n".join(lines)).strip("\n")
    if facts.get("Signal", "(none)") not in ("(none)", "0"):
        return Result(body, CallStatus.INTERRUPTED)
    # A code of 0 is left out.
    code = exit_number(facts.get("Exit Code", 0 if (opening or facts) and not is_error else None))
    result = exited(body, code)
    return replace(result, status=CallStatus.ERROR) if is_error and code is None else result
