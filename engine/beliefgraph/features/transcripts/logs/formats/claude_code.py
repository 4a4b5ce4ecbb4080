"""Claude Code: its transcripts, and its hooks' results. An event has the same key from either."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import PureWindowsPath
from typing import Any

from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, job_report, read_result
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.speakers import speaker
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    tables,
    text_of,
    time_of,
)
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_BOOKKEEPING = {
    *("system", "summary", "attachment", "file-history-snapshot", "queue-operation", "last-prompt", "result"),
    *("mode", "permission-mode", "ai-title", "custom-title", "agent-name", "pr-link", "tag", "progress"),
}
_CUT = "<persisted-output>"
_HARNESS = re.compile(
    r"<(local-command-|bash-(input|stdout|stderr)|system-reminder|ide_|user-prompt-submit-hook)"
    r"|\[Request interrupted|Stop hook feedback|This session is being continued from|Caveat: The messages"
)


class ClaudeCode:
    name = "claude-code"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._records: set[str] = set()
        self._said: Counter[str] = Counter()
        # Where and when the next command starts, as of the record before its result.
        self._folder: str | None = None
        self._idle_at: datetime | None = None

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = string(record.get("type"))
        spoken = kind in ("user", "assistant") and isinstance(record.get("message"), dict)
        return spoken or (
            kind in _BOOKKEEPING and bool(record.keys() & {"sessionId", "leafUuid", "messageId"})
        )

    def read(self, record: Record) -> None:
        recorder, kind, uuid = self._recorder, string(record.get("type")), string(record.get("uuid"))
        content = table(record.get("message")).get("content")
        identity = fingerprint(uuid, text_of(content), [block.get("id") for block in tables(content)])
        if uuid and identity in self._records:
            return
        self._records.add(identity)
        recorder.at, self._folder = time_of(record.get("timestamp")), recorder.cwd
        recorder.cwd = string(record.get("cwd")) or recorder.cwd
        recorder.session = string(first(record, "sessionId", "session_id")) or recorder.session
        attachment = table(record.get("attachment"))
        if kind == "assistant":
            self._say(EventKind.ASSISTANT_MESSAGE, text_of(content))
            for block in tables(content):
                if block.get("type") == "tool_use":
                    call_id = string(block.get("id"))
                    recorder.call(call_id, string(block.get("name")), block.get("input"), f"call:{call_id}")
        elif kind == "user":
            self._user(record, content)
        elif attachment.get("type") == "queued_command":
            self._user(record, attachment.get("prompt"))
        elif table(record.get("data")).get("type") == "agent_progress":
            self._subagent(table(table(record["data"].get("message")).get("message")))
        elif kind not in _BOOKKEEPING:
            recorder.skip(f"records of type {kind or 'none'}")
        if kind in ("user", "assistant"):
            self._idle_at = recorder.at

    def _user(self, record: Record, content: Any) -> None:
        recorder = self._recorder
        results = [block for block in tables(content) if block.get("type") == "tool_result"]
        details = table(record.get("toolUseResult")) if len(results) == 1 else {}
        for block in results:
            call_id = string(block.get("tool_use_id"))
            call = recorder.take(call_id)
            output = (
                self._whole_output(block.get("content"), details) if call.command else block.get("content")
            )
            result = _result(output, call, bool(block.get("is_error")), details, recorder.rules)
            edited = table(details.get("toolStats")).get("editFileCount")
            if edited and not self._has_log(string(details.get("agentId"))):
                # Only the subagent's own transcript names the files, but any edit voids earlier checks.
                call = Call("edit", cwd=string(details.get("worktreePath")) or None, paths=(UNNAMED_FILES,))
            elif call.command:
                # A result's record has the folder that the command ended in.
                call = replace(call, cwd=call.cwd or self._folder, began=self._idle_at)
            recorder.result(call, result, call_id or None)
        if not results:
            blocks = (
                [text_of(block) for block in content] if isinstance(content, list) else [text_of(content)]
            )
            text = "\n".join(block for block in blocks if block and not _HARNESS.match(block))
            from_user = text and not any(
                record.get(flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")
            )
            origin = record.get("origin") or table(record.get("attachment")).get("origin")
            self._say(
                EventKind.USER_MESSAGE if from_user else EventKind.NOTICE, text or text_of(content), origin
            )

    def _whole_output(self, content: Any, details: Record) -> Any:
        """A long output is saved in the session's folder, and the log has only its start."""
        text = text_of(content)
        named = re.search(r"saved to: (.+)", text[:1000]) if _CUT in text[:100] else None
        path = string(details.get("persistedOutputPath")) or (named[1] if named else "")
        if not path:
            return content
        if folder := self._recorder.folder:
            home = folder.parent.parent if folder.parent.name == "subagents" else folder
            with suppress(OSError, ValueError):
                whole = (home / "tool-results" / PureWindowsPath(path.strip()).name).read_text(
                    "utf-8", "replace"
                )
                return text.partition(_CUT)[0] + whole if _CUT in text else whole
        return f"{string(details.get('stdout')) or text}\n{_CUT}"

    def _has_log(self, agent: str) -> bool:
        folder = self._recorder.folder
        return bool(
            folder
            and re.fullmatch(r"[\w-]{1,100}", agent)
            and (folder / f"subagents/agent-{agent}.jsonl").exists()
        )

    def _subagent(self, message: Record) -> None:
        """Only a subagent's edits are taken from progress records: they void the checks made before them."""
        recorder = self._recorder
        for block in tables(message.get("content")):
            call_id = string(first(block, "id", "tool_use_id"))
            if block.get("type") == "tool_use" and recorder.rules.tools.edit.fullmatch(
                string(block.get("name"))
            ):
                recorder.call(call_id, block["name"], block.get("input"))
            elif block.get("type") == "tool_result" and call_id in recorder.waiting:
                call = recorder.take(call_id)
                result = read_result(block.get("content"), call, recorder.rules, bool(block.get("is_error")))
                recorder.result(call, result, call_id, turn=False)

    def _say(self, kind: EventKind, text: str, origin: object = None) -> None:
        record_message(self._recorder, kind, text, self._number, origin)

    def _number(self, stem: str) -> int:
        self._said[stem] += 1
        return self._said[stem]


def hook_result(fields: Record, call: Call, rules: Rules) -> Result:
    failed = fields.get("hook_event_name") == "PostToolUseFailure"
    response = fields.get("error" if failed else "tool_response")
    details = table(response) | ({"interrupted": True} if fields.get("is_interrupt") else {})
    text = _response_text(response, call, rules)
    # Our hook puts the whole output in `stdout`, and takes the path away.
    cut = f"\n{_CUT}" if details.get("persistedOutputPath") else ""
    return _result(text + cut, call, failed, details, rules)


def record_message(
    recorder: Recorder, kind: EventKind, text: str, number: Callable[[str], int], origin: object = None
) -> None:
    """`number` tells which time this is that the same words were said."""
    text = text.strip()
    if not text:
        return
    if text.startswith("<command-") and (command := re.search(r"<command-name>(.{0,200}?)</", text)):
        arguments = text.partition("<command-args>")[2].rpartition("</command-args>")[0]
        text = f"{command[1]} {arguments}".strip()
    report = job_report(text) if text.startswith("<task-notification>") else None
    kind = EventKind.NOTICE if report else kind
    stem = fingerprint(recorder.session, kind, mask(text))
    key = f"{stem}:{number(stem)}"
    if report:
        task, log = re.search(r"<task-id>([\w-]+)", text), re.search(r"<output-file>([^<]+)", text)
        call = Call("task", process=task[1] if task else None)
        # The notice has none of the output, and an empty output would read as a quiet success.
        report = replace(report, text=report.text or _CUT, log=log[1] if log else None)
        recorder.result(call, report, key, turn=False)
    elif kind is EventKind.USER_MESSAGE:
        # The key leaves out who spoke, as a hook may not be told.
        is_human = (table(origin).get("kind") or origin) in (None, {}, "human")
        recorder.say(speaker(text) if is_human else EventKind.NOTICE, text, key)
    else:
        recorder.say(kind, text, key)


def _response_text(response: Any, call: Call, rules: Rules) -> str:
    fields = table(response)
    if not fields:
        return text_of(response)
    if rules.tools.edit.fullmatch(call.tool):
        return ""
    job = table(fields.get("task")) or fields
    text = "\n".join(
        filter(None, (text_of(job.get(key)) for key in ("stdout", "stderr", "output", "content", "result")))
    )
    if call.process and string(job.get("status")):
        code = f"<exit_code>{job['exitCode']}</exit_code>" if string(job.get("exitCode")) else ""
        return f"<status>{job['status']}</status>{code}<output>{text}</output>"
    return text or string(table(fields.get("file")).get("content"))


def _result(content: Any, call: Call, is_error: bool, details: Record, rules: Rules) -> Result:
    if call.command and not is_error:
        # Success is the flag's word alone, so output that looks like an envelope is left as it is.
        started = read_result(text_of(content)[:1000], call, rules)
        if (
            task := string(first(details, "backgroundTaskId", "taskId"))
        ) or started.status is CallStatus.RUNNING:
            return Result("", CallStatus.RUNNING, process=task or started.process, log=started.log)
        text = re.sub(
            r"\A\(Bash completed with no output\)|\n?Shell cwd was reset to .{0,1000}\Z", "", text_of(content)
        )
        excused = string(details.get("returnCodeInterpretation"))
        result = Result(text, CallStatus.OK, 1 if excused else 0)
    else:
        result = read_result(content, call, rules, is_error)
    if call.command and result.text.startswith("<tool_use_error>"):
        return Result(result.text, CallStatus.REFUSED)
    if details.get("interrupted") is True:
        return replace(result, status=CallStatus.INTERRUPTED, exit_code=None)
    return result
