"""OpenCode: the document of `opencode export`, and the lines of `opencode run --format json`."""

import re

from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, exited
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    exit_number,
    first,
    string,
    table,
    tables,
    time_of,
)
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_SILENT_PARTS = {"reasoning", "step-start", "step-finish", "snapshot", "file", "agent", "retry"}
_SILENT_PARTS |= {"compaction", "subtask", "patch"}
_STOPPED = re.compile(r"(?i)tool terminated command after|User aborted the command|Tool execution aborted")


class OpenCode:
    name = "opencode"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        # Whether a subagent ran in this step, and the files that the step's own tools named.
        self._delegated = False
        self._named: set[str] = set()

    @staticmethod
    def recognises(record: Record) -> bool:
        is_line = "sessionID" in record and isinstance(record.get("part"), dict)
        is_export = "messages" in record and string(table(record.get("info")).get("id")).startswith("ses_")
        messages = [record, *tables(record.get("messages"))[:1]]
        return is_line or is_export or any("parts" in m and "role" in table(m.get("info")) for m in messages)

    def read(self, record: Record) -> None:
        recorder, info = self._recorder, table(record.get("info"))
        if "part" in record:
            recorder.at = time_of(record.get("timestamp"))
            self._part(table(record["part"]), {"role": "assistant"})
        elif "parts" in record:
            self._message(record)
        elif "messages" in record:
            recorder.session = string(info.get("id"))
            recorder.cwd = string(info.get("directory")) or None
            for message in tables(record["messages"]):
                self._message(message)
        elif record.get("type") != "error":
            recorder.skip(f"records of type {string(record.get('type')) or 'none'}")

    def _message(self, message: Record) -> None:
        recorder, info = self._recorder, table(message.get("info"))
        recorder.at = time_of(table(info.get("time")).get("created"))
        recorder.cwd = string(table(info.get("path")).get("cwd")) or recorder.cwd
        self._delegated, self._named = False, set()
        for part in tables(message.get("parts")):
            self._part(part, info)

    def _part(self, part: Record, info: Record) -> None:
        recorder, kind, key = self._recorder, string(part.get("type")), string(part.get("id")) or None
        if kind == "text":
            is_user = info.get("role") == "user"
            speaker = EventKind.USER_MESSAGE if is_user else EventKind.ASSISTANT_MESSAGE
            is_harness = part.get("synthetic") or part.get("ignored") or info.get("summary") is True
            recorder.say(EventKind.NOTICE if is_harness else speaker, string(part.get("text")), key)
        elif kind == "tool":
            self._tool(part, key)
        elif kind == "patch" and self._delegated and isinstance(files := part.get("files"), list):
            # A subagent has a session of its own, but the step's snapshot shows what it changed.
            if paths := tuple(path for path in map(string, files) if path and path not in self._named):
                recorder.result(Call("edit", paths=paths), Result(status=CallStatus.OK), key, turn=False)
        elif kind not in _SILENT_PARTS:
            recorder.skip(f"parts of type {kind or 'none'}")

    def _tool(self, part: Record, key: str | None) -> None:
        recorder, state = self._recorder, table(part.get("state"))
        status = string(state.get("status")).strip().lower()
        if status in ("pending", "running"):
            return
        recorder.at = time_of(table(state.get("time")).get("end")) or recorder.at
        recorder.call("call", string(part.get("tool")), state.get("input"), key and f"call:{key}")
        call, text = recorder.take("call"), string(first(state, "output", "error"))
        self._delegated |= call.tool == "task"
        self._named.update(call.paths if recorder.rules.tools.edit.fullmatch(call.tool) else ())
        facts = table(state.get("metadata"))
        code = exit_number(first(facts, "exit", "exitCode"))
        if call.command and not code and _STOPPED.search(text[-500:]):
            result = Result(text, CallStatus.INTERRUPTED)
        elif status == "error":
            # A command that ran is "completed", whatever its exit code.
            refused = call.command or recorder.rules.tools.refused.match(text[:3000])
            result = Result(text, CallStatus.REFUSED if refused else CallStatus.ERROR)
        else:
            result = (
                exited(text.removeprefix("(no output)"), code)
                if call.command
                else Result(text, CallStatus.OK)
            )
        recorder.result(call, result, key)
