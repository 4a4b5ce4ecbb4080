"""Tool calls and their results, in the many shapes that agents give them."""

import json
import re
import shlex
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from beliefgraph.features.transcripts.logs.events import bare_tool
from beliefgraph.features.transcripts.logs.formats.values import (
    exit_number,
    first,
    string,
    table,
    text_of,
    unpacked,
)
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.writes import patch_paths
from beliefgraph.features.transcripts.records import CallStatus

TERMINAL = "terminal"
"""The process of an agent that has one shell, which it polls with empty commands."""

_PATH_KEYS = (
    "file_path",
    "path",
    "filePath",
    "notebook_path",
    "target_file",
    "absolute_path",
    "filename",
    "file",
)
_CODE_KEYS = ("exit_code", "returncode", "exitCode", "return_code")
_HEADER = re.compile(
    r"(?:Command: .{0,20000}?\n)??(?:Chunk ID|Wall time|Exit code)\b.{0,400}?^Output:\n?", re.S | re.M
)
_EXITS = re.compile(
    r"\A(?:Error: )?Exit code:? (-?\d+)\n?|^Process exited with code (-?\d+)"
    r"|<(?:returncode|exit_code)>(-?\d+)</\w+>"
    r"|^\[(?:The c|C)ommand (?:finished|completed) with exit code (-?\d+)\.?\]|^Exit [Cc]ode: (-?\d+)$",
    re.M,
)
_RUNNING = re.compile(
    r"(?:Process running with session ID|Command (?:is )?running in (?:the )?background with ID:"
    r"|Monitor started \(task"
    r"|Command .{0,100}background\w* \(?(?:with )?ID:) ([\w-]+)"
)
_FRAMING = re.compile(
    r"(?m)</output>\Z|^(</?output(_head|_tail)?>|\[(Current working|Python interpreter"
    r"|The command comp).*)\n?"
)
_STALLED = re.compile(r"^\[The command (has no new output after|timed out after)", re.M)
_STOPPED = re.compile(r"aborted\b|\[Request interrupted|(?i:command timed out)|Interrupted by user")
_JOB_STATUS = {
    "running": CallStatus.RUNNING,
    "pending": CallStatus.RUNNING,
    "killed": CallStatus.INTERRUPTED,
    "stopped": CallStatus.INTERRUPTED,
    "failed": CallStatus.ERROR,
    "completed": CallStatus.OK,
}


@dataclass(frozen=True, slots=True)
class Call:
    tool: str
    command: str | None = None
    cwd: str | None = None
    paths: tuple[str, ...] = ()
    removed_paths: tuple[str, ...] = ()
    process: str | None = None
    interrupts: bool = False
    said: str = ""
    began: datetime | None = None


@dataclass(frozen=True, slots=True)
class Result:
    text: str = ""
    status: CallStatus = CallStatus.UNKNOWN
    exit_code: int | None = None
    process: str | None = None
    log: str | None = None


def read_call(name: str, arguments: Any, rules: Rules) -> Call:
    tool, tools = bare_tool(name), rules.tools
    arguments = unpacked(arguments)
    given = table(arguments) or {"input": arguments}
    command = first(given, "command", "cmd", "keystrokes", "commands", "script", "code", "input")
    cwd = string(first(given, "workdir", "cwd", "working_directory")) or None
    if tools.shell.fullmatch(tool):
        cwd = cwd or string(first(given, "dir_path", "directory")) or None
        if isinstance(command, list):
            words = [string(word) for word in command]
            scripted = len(words) == 3 and re.fullmatch(r"-l?c|-Command", words[1])
            command = words[2] if scripted else "\n".join(words) if "commands" in given else shlex.join(words)
        command = string(command)
        interrupts = command.strip() in ("C-c", "C-z", "\x03")
        if interrupts or not command.strip() or given.get("is_input") in (True, "true"):
            return Call(tool, process=TERMINAL, interrupts=interrupts)
        return Call(tool, command, cwd)
    if tools.python.fullmatch(tool):
        return Call(tool, f"python - <<'END_OF_CELL'\n{string(command)}\nEND_OF_CELL", cwd)
    if tools.poll.fullmatch(tool) or tools.stop.fullmatch(tool):
        process = string(first(given, "session_id", "bash_id", "task_id", "shell_id")) or None
        interrupts = bool(tools.stop.fullmatch(tool)) or "\x03" in string(given.get("chars"))
        return Call(tool, process=process, interrupts=interrupts)
    if isinstance(given.get("command"), str) and re.fullmatch(r"[a-z_]{1,20}", given["command"]):
        tool = f"{tool}.{given['command']}"
    written, removed = patch_paths(string(first(given, "input", "patch", "patchText", "diff")))
    paths = written or list(filter(None, [string(first(given, *_PATH_KEYS))]))
    said = string(first(given, "message", "final_thought", "result", "answer", "plan", "question"))
    return Call(tool, cwd=cwd, paths=tuple(paths), removed_paths=tuple(removed), said=said)


def read_result(content: Any, call: Call, rules: Rules, is_error: bool | None = None) -> Result:
    """Takes the output out of its envelope. `is_error` is the format's own flag, if it has one."""
    text = text_of(content)
    if isinstance(content, dict) and not text:
        text = json.dumps(content, ensure_ascii=False)
    text = text.removeprefix("OBSERVATION:\n")
    if not text.startswith("EXECUTION RESULT") and rules.tools.refused.match(text[:3000]):
        return Result(text, CallStatus.REFUSED)
    text = re.sub(r"\AEXECUTION RESULT of \[\w+\]:\n", "", text)
    result = Result(text)
    if call.command or call.process or call.tool == "apply_patch":
        result = _from_object(content if isinstance(content, dict) else unpacked(text)) or _from_text(
            text, call
        )
    if call.interrupts and (result.status is not CallStatus.RUNNING or call.process == TERMINAL):
        return replace(result, status=CallStatus.INTERRUPTED)
    if result.status is CallStatus.UNKNOWN and result.exit_code is None and is_error is not None:
        return replace(result, status=CallStatus.ERROR if is_error else CallStatus.OK)
    return result


def exited(text: str, code: int | None) -> Result:
    """A negative code is a harness's word for a command that it killed or lost."""
    if code is None:
        return Result(text)
    status = CallStatus.OK if code == 0 else CallStatus.ERROR if code > 0 else CallStatus.INTERRUPTED
    return Result(text, status, code if code >= 0 else None)


def job_report(text: str) -> Result | None:
    """Claude Code's account of a background command."""
    status = re.search(r"<status>(\w+)</status>", text)
    if not status or status[1] not in _JOB_STATUS:
        return None
    code = re.search(r"(?:<exit_code>|exit code )(\d{1,9})", text)
    streams = re.findall(r"(?s)<(stdout|stderr|output)>\n?(.*?)(?:</\1>|\Z)", text)
    output = "\n".join(body for _, body in streams)
    return Result(output, _JOB_STATUS[status[1]], int(code[1]) if code else None)


def _from_object(value: Any) -> Result | None:
    fields = table(value)
    streams = ("output", "output_head", "output_tail", "stdout", "stderr", "exception_info")
    code = exit_number(first(fields | table(fields.get("metadata")), *_CODE_KEYS))
    if code is None and not any(key in fields for key in streams):
        return None
    text = "\n".join(filter(None, (text_of(fields.get(key)) for key in (*streams, "content"))))
    if code is None and fields.get("session_id") is not None:
        return Result(text, CallStatus.RUNNING, process=string(fields["session_id"]))
    return exited(text, code)


def _from_text(text: str, call: Call) -> Result:
    if call.process and text.lstrip().startswith("<") and (report := job_report(text)):
        return report
    header = _HEADER.match(text)
    envelope = header[0] if header else text
    body = text[header.end() :] if header else text
    if running := _RUNNING.search(envelope) if header else _RUNNING.match(text):
        log = re.search(r"written to: (\S+\.output)", text[:1000])
        return Result(
            body if header else "", CallStatus.RUNNING, process=running[1], log=log[1] if log else None
        )
    # A harness writes the code first or last, so the middle of the output can't forge it.
    found = (
        _EXITS.search(envelope)
        if header
        else _EXITS.match(text) or _EXITS.search(text, max(len(text) - 300, 0))
    )
    code = exit_number(found[found.lastindex or 0]) if found else None
    if found and not header:
        body = (text[: found.start()] + text[found.end() :]).strip("\n")
        body = _FRAMING.sub("", body)
    if _STALLED.search(body, max(len(body) - 1000, 0)) or (code == -1 and "[Command finished" in text):
        return Result(body, CallStatus.RUNNING, process=TERMINAL)
    if _STOPPED.match(body):
        return Result(body, CallStatus.INTERRUPTED)
    if code is None and re.match(r"failed in |execution error|exec_command failed|<tool_use_error>", text):
        return Result(body, CallStatus.ERROR)
    return exited(
        re.sub(r"\A(\(Bash completed with no output\)|Your command ran successfully.*)", "", body), code
    )
