"""Pi: session files, and `--mode json`. Branches are read in file order, as the disk saw them."""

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
    text_of,
    time_of,
)
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_BOOKKEEPING = re.compile(
    r"model_change|thinking_level_change|custom|label|session_info|queue_update"
    r"|(agent|turn|message|tool_execution|(auto_)?compaction|auto_retry)_(start|update|end|settled)"
)
_ENDING = re.compile(r"\s*Command (?:exited with code (-?\d+)|aborted|timed out after \d+ seconds)\s*\Z")


class Pi:
    name = "pi"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        is_header = record.get("type") == "session" and {"id", "cwd"} <= record.keys()
        return is_header or table(record.get("message")).get("role") == "toolResult"

    def read(self, record: Record) -> None:
        recorder, kind, message = self._recorder, string(record.get("type")), table(record.get("message"))
        recorder.at = time_of(first(message | record, "timestamp"))
        if kind == "session":
            recorder.session = string(record.get("id"))
            recorder.cwd = string(record.get("cwd")) or None
        elif kind in ("message", "message_end"):
            self._message(message)
        elif kind in ("compaction", "branch_summary", "custom_message"):
            recorder.say(EventKind.NOTICE, text_of(first(record, "summary", "content")))
        elif not _BOOKKEEPING.fullmatch(kind):
            recorder.skip(f"records of type {kind or 'none'}")

    def _message(self, message: Record) -> None:
        recorder, role, text = self._recorder, message.get("role"), text_of(message.get("content"))
        if role == "user":
            recorder.say(EventKind.USER_MESSAGE, text)
        elif role == "assistant":
            recorder.say(EventKind.ASSISTANT_MESSAGE, text)
            for block in tables(message.get("content")):
                if block.get("type") == "toolCall":
                    recorder.call(string(block.get("id")), string(block.get("name")), block.get("arguments"))
        elif role == "toolResult":
            call = recorder.take(string(message.get("toolCallId")), string(message.get("toolName")))
            recorder.result(call, _result(text, call, bool(message.get("isError"))))
        elif role == "bashExecution":
            # The user ran it, with `!`.
            output = string(message.get("output"))
            result = exited(output, -1 if message.get("cancelled") else exit_number(message.get("exitCode")))
            recorder.result(Call("bash", string(message.get("command"))), result)
        else:
            recorder.say(EventKind.NOTICE, text or string(message.get("summary")))


def _result(text: str, call: Call, is_error: bool) -> Result:
    if not call.command:
        return Result(text, CallStatus.ERROR if is_error else CallStatus.OK)
    text = text.removeprefix("(no output)")
    ending = _ENDING.search(text, max(len(text) - 100, 0))
    # Early versions set no flag, and opened with these words.
    if ending and (is_error or text.startswith("Command failed")):
        return exited(text[: ending.start()], exit_number(ending[1]) if ending[1] else -1)
    if text.startswith(("Command failed", "Error: Command failed")):
        return Result(text, CallStatus.ERROR)
    # An error without an ending comes from an extension that kept the command from running.
    return Result(text, CallStatus.REFUSED) if is_error else exited(text, 0)
