"""Codex rollouts. Messages and outcomes appear twice, and `response_item` is the copy that is read."""

import re
from dataclasses import replace
from typing import Any

from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, read_result
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.speakers import speaker
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    text_of,
    time_of,
)
from beliefgraph.features.transcripts.logs.writes import patch_paths
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_TYPES = {"session_meta", "response_item", "event_msg", "turn_context", "compacted"}
_SILENT_ITEMS = {
    "reasoning",
    "web_search_call",
    "ghost_snapshot",
    "compaction",
    "tool_search_call",
    "tool_search_output",
}
_INJECTED = re.compile(
    r"\s*(<[a-z_ ]{4,40}>|# AGENTS\.md instructions|Warning: |Another language model started)"
)
_IMAGE = re.compile(r"</?image\b[^>\n]{0,1000}>")
_STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`(?:[^`\\]|\\.)*+`"""
_SCRIPT_TOKEN = re.compile(rf"tools\.(\w+)\(|(?<!\\)({_STRING})", re.DOTALL)
_SCRIPT_HEADER = re.compile(
    r"Script (\w+)(?: with cell ID (\S+))?\n(?:Wall time:? ([\d.]+).*\n)?(?:Output:\n?)?"
)
_DEFAULT_YIELD_SECONDS = 10


class Codex:
    name = "codex"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._answered: set[str] = set()
        self._scripts: dict[str, str] = {}
        self._cells: dict[str, str] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        early = {"id", "timestamp", "instructions"} <= record.keys() or "record_type" in record
        return early or (string(record.get("type")) in _TYPES and isinstance(record.get("payload"), dict))

    def read(self, record: Record) -> None:
        recorder, kind, payload = self._recorder, string(record.get("type")), table(record.get("payload"))
        recorder.at = time_of(record.get("timestamp"))
        if kind in ("session_meta", "turn_context"):
            recorder.cwd = string(payload.get("cwd")) or recorder.cwd
            recorder.session = recorder.session or string(payload.get("id"))
        elif kind == "compacted":
            recorder.say(EventKind.NOTICE, string(payload.get("message")))
        elif kind == "response_item" or (kind and not payload):
            self._item(payload or record)
        elif kind != "event_msg" and not self.recognises(record):
            recorder.skip(f"records of type {kind or 'none'}")

    def _item(self, item: Record) -> None:
        recorder, kind, call_id = self._recorder, string(item.get("type")), string(item.get("call_id"))
        if call_id in self._answered:
            return
        if kind == "message":
            text, role = text_of(item.get("content")), item.get("role")
            if role == "assistant":
                recorder.say(EventKind.ASSISTANT_MESSAGE, text)
            elif role == "user":
                blocks = item["content"] if isinstance(item.get("content"), list) else [text]
                said = (_IMAGE.sub("", text_of(block)).strip() for block in blocks)
                own = [each for each in said if each and not _is_injected(each)]
                recorder.say(
                    EventKind.USER_MESSAGE if own else EventKind.NOTICE,
                    "\n".join(own) if own and _is_injected(text) else text,
                )
        elif kind == "custom_tool_call" and item.get("name") == "exec":
            self._scripts[call_id] = string(item.get("input"))
        elif kind in ("function_call", "custom_tool_call", "local_shell_call"):
            arguments = first(item, "arguments", "input", "action")
            cell = re.search(r'"cell_id":\s*"?([\w:.-]+)', string(arguments))
            if cell and cell[1] in self._cells:
                self._scripts[call_id] = self._cells.pop(cell[1])
            else:
                recorder.call(call_id, string(item.get("name")) or "shell", arguments)
        elif kind.endswith("_call_output") and call_id in self._scripts:
            self._script_ended(self._scripts.pop(call_id), item.get("output"))
        elif kind.endswith("_call_output"):
            recorder.answer(recorder.take(call_id), item.get("output"))
        elif kind not in _SILENT_ITEMS:
            recorder.skip(f"response items of type {kind or 'none'}")
        # Short ids such as "call_0" come from servers that reuse them.
        if kind.endswith("_call_output") and len(call_id) > 16:
            self._answered.add(call_id)

    def _script_ended(self, script: str, output: Any) -> None:
        """The `exec` tool runs JavaScript that calls other tools and prints what it likes of them."""
        recorder = self._recorder
        parts = [text_of(part) for part in output] if isinstance(output, list) else [text_of(output)]
        header = _SCRIPT_HEADER.match(parts[0] if parts else "")
        if header:
            parts = [part for part in (parts[0][header.end() :], *parts[1:]) if part]
        ending, whole = header[1] if header else "completed", "\n".join(parts)
        calls = _script_calls(script) or [Call("exec")]
        if header and header[2]:
            self._cells[header[2]] = script
        if len(calls) != len(parts):
            # There is no telling whose output is whose, so neighbouring commands are judged together.
            calls, parts = _merged(calls), []
        for index, call in enumerate(calls):
            result = read_result(parts[index] if parts else whole, call, recorder.rules)
            if not parts and not call.command and not call.process:
                rejected = re.search(r"apply_patch verification failed|invalid patch|patch rejected", whole)
                result = (
                    Result(whole, CallStatus.ERROR) if rejected else Result(whole if len(calls) == 1 else "")
                )
            elif ending == "running" and header:
                result = Result(result.text, CallStatus.RUNNING, process=f"cell-{fingerprint(mask(script))}")
            elif result.status is CallStatus.UNKNOWN:
                result = replace(result, **_inferred(ending, script, header, len(calls), result.text))
            if result.process is None and call.process is None and call.command:
                result = replace(result, process=f"cell-{fingerprint(mask(script))}")
            recorder.result(call, result, turn=index == len(calls) - 1)


def _is_injected(text: str) -> bool:
    return bool(_INJECTED.match(text)) or speaker(text) is EventKind.NOTICE


def _inferred(
    ending: str, script: str, header: re.Match[str] | None, calls: int, text: str
) -> dict[str, Any]:
    """What became of a command whose exit code the script didn't print."""
    if session := re.search(r"""(?i)session[_ ]id["']?[=: ]+(\d+)""", text[-300:]):
        return {"status": CallStatus.RUNNING, "process": session[1]}
    if ending != "completed":
        return {"status": CallStatus.ERROR if ending == "failed" else CallStatus.INTERRUPTED}
    patience = re.search(r"""yield_time_ms["']?:\s*(\d{1,9})""", script)
    seconds = min(int(patience[1]) / 1000, 30) if patience else _DEFAULT_YIELD_SECONDS
    took = re.match(r"\d+(\.\d+)?", header[3] or "") if header else None
    gave_up = calls == 1 and "tools.shell_command" not in script and took and float(took[0]) >= seconds
    return {"status": CallStatus.RUNNING} if gave_up else {}


def _script_calls(script: str) -> list[Call]:
    calls: list[Call] = []
    tool = ""
    for token in _SCRIPT_TOKEN.finditer(script):
        if token[1]:
            tool = token[1]
            session = re.match(r"""[^)]{0,200}?session_id["']?:\s*["']?(\d+)""", script[token.end() :][:300])
            if tool == "write_stdin":
                calls.append(Call(tool, process=session[1] if session else None))
            continue
        value, before = _unquoted(token[2]), script[max(token.start() - 40, 0) : token.start()]
        if value.lstrip().startswith("*** Begin Patch") and "tools.apply_patch" in script:
            written, removed = patch_paths(value)
            calls.append(Call("apply_patch", paths=tuple(written), removed_paths=tuple(removed)))
        elif re.search(r"""\b(cmd|command)["']?\s*[:=]\s*$""", before):
            calls.append(Call("exec_command", value))
        elif re.search(r"""\bworkdir["']?\s*:\s*$""", before) and calls and tool != "apply_patch":
            calls[-1] = replace(calls[-1], cwd=value)
    if "tools.apply_patch(" in script and not any(call.tool == "apply_patch" for call in calls):
        calls.append(Call("apply_patch", paths=(UNNAMED_FILES,)))
    if re.search(r"tools\.(exec|shell)_command\(", script) and not any(call.command for call in calls):
        listed = (_unquoted(token[2]) for token in _SCRIPT_TOKEN.finditer(script) if token[2])
        calls += [
            Call("exec_command", value) for value in listed if " " in value and "*** Begin" not in value
        ]
    return calls


def _merged(calls: list[Call]) -> list[Call]:
    merged: list[Call] = []
    for call in calls:
        if call.command and merged and merged[-1].command:
            merged[-1] = replace(merged[-1], command=f"{merged[-1].command}\n{call.command}")
        else:
            merged.append(call)
    return merged


def _unquoted(literal: str) -> str:
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(r"(?s)\\(.)", lambda escape: escapes.get(escape[1], escape[1]), literal[1:-1])
