"""Claude Code: its transcripts, and its hook payloads. An event has the same key from either."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import count
from typing import Any

from beliefgraph.base.errors import BadInput
from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, Event, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, job_report, read_result
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    tables,
    text_of,
    time_of,
)
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_BOOKKEEPING = {
    *("system", "summary", "attachment", "file-history-snapshot", "queue-operation", "last-prompt", "result"),
    *("mode", "permission-mode", "ai-title", "custom-title", "agent-name", "pr-link", "tag", "progress"),
}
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
        recorder.at = time_of(record.get("timestamp"))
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

    def _user(self, record: Record, content: Any) -> None:
        recorder = self._recorder
        results = [block for block in tables(content) if block.get("type") == "tool_result"]
        details = table(record.get("toolUseResult")) if len(results) == 1 else {}
        for block in results:
            call_id = string(block.get("tool_use_id"))
            call = recorder.take(call_id)
            result = _result(block.get("content"), call, bool(block.get("is_error")), details, recorder.rules)
            if table(details.get("toolStats")).get("editFileCount"):
                # Only the subagent's own transcript names the files, but any edit voids earlier checks.
                call = Call("edit", paths=(UNNAMED_FILES,))
            recorder.result(call, result, call_id or None)
        if not results:
            blocks = (
                [text_of(block) for block in content] if isinstance(content, list) else [text_of(content)]
            )
            text = "\n".join(block for block in blocks if block and not _HARNESS.match(block))
            from_user = text and not any(
                record.get(flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")
            )
            self._say(EventKind.USER_MESSAGE if from_user else EventKind.NOTICE, text or text_of(content))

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

    def _say(self, kind: EventKind, text: str) -> None:
        _message(self._recorder, kind, text, self._number)

    def _number(self, stem: str) -> int:
        self._said[stem] += 1
        return self._said[stem]


def hook_events(payload: object, at: datetime, is_stored: Callable[[str], bool], rules: Rules) -> list[Event]:
    """The events in a hook's payload: a prompt, a tool's result or a last message. Other hooks have none.

    A message has no id in a hook, so its key counts how often the same words were said:
    `is_stored(key)` tells whether the thread has an event with that key. After an outage, catch up from
    the transcript before sending a later hook.
    """
    fields, recorder = table(payload), Recorder(rules)
    hook = string(fields.get("hook_event_name"))
    if not hook:
        raise BadInput("This is not a Claude Code hook payload: it has no hook_event_name.")
    recorder.at, recorder.cwd = at, string(fields.get("cwd")) or None
    recorder.session = string(fields.get("session_id"))

    def number(stem: str) -> int:
        return next(each for each in count(1) if not is_stored(f"{stem}:{each}"))

    if hook == "UserPromptSubmit":
        _message(recorder, EventKind.USER_MESSAGE, string(fields.get("prompt")), number)
    elif hook == "Stop":
        _message(recorder, EventKind.ASSISTANT_MESSAGE, string(fields.get("last_assistant_message")), number)
    elif hook in ("PostToolUse", "PostToolUseFailure"):
        tool = string(fields.get("tool_name"))
        key = string(fields.get("tool_use_id")) or fingerprint(recorder.session, at, tool)
        recorder.call(key, tool, fields.get("tool_input"), f"call:{key}")
        call = recorder.take(key)
        failed = hook == "PostToolUseFailure"
        response = fields.get("error" if failed else "tool_response")
        details = table(response) | ({"interrupted": True} if fields.get("is_interrupt") else {})
        result = _result(_response_text(response, call, rules), call, failed, details, rules)
        recorder.result(call, result, key)
    return [prepare(event, rules) for event in recorder.events]


def _message(recorder: Recorder, kind: EventKind, text: str, number: Callable[[str], int]) -> None:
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
        report = replace(report, text=report.text or "<persisted-output>", log=log[1] if log else None)
        recorder.result(call, report, key, turn=False)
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
        if (task := string(details.get("backgroundTaskId"))) or started.status is CallStatus.RUNNING:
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
