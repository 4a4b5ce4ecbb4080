"""Lists of chat messages: OpenAI's two APIs, and mini-swe-agent, which keeps its history as one."""

import re

from beliefgraph.features.transcripts.logs.events import fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, exited, read_result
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

_FENCED_COMMAND = re.compile(
    r"```(?:mswea_bash_command|bash|sh)[ \t]*\n(.*?)(\n```|\Z)|<mswea_bash_command>(.*?)(</mswea|\Z)", re.S
)
_TEXT_CALL = re.compile(r"<function=([\w.-]+)>(.*?)(?:</function>|\Z)", re.S)
_TEXT_PARAMETER = re.compile(r"<parameter=(\w+)>(.*?)(?:</parameter>|\Z)", re.S)
_SUBMIT = re.compile(r"echo [\"']?(COMPLETE_TASK_AND_SUBMIT|MINI_SWE_AGENT)_FINAL_OUTPUT")
_FORMAT_ERROR = re.compile(
    r"Please always provide EXACTLY ONE|Format error|Tool call error|\w*(Exceeded|Error)\b"
)


class OpenAIChat:
    name = "openai-chat"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._history: list[str] = []
        self._calls_in_text = False

    @staticmethod
    def recognises(record: Record) -> bool:
        messages = tables(first(record, "messages", "input") or table(record.get("request")).get("messages"))
        return any("role" in message for message in [record, *messages])

    def read(self, record: Record) -> None:
        if "role" in record or "call_id" in record or not self.recognises(record):
            self._message(record)
            return
        messages = tables(first(record, "messages", "input") or table(record.get("request")).get("messages"))
        response = table(record.get("response")) or record
        messages += [table(choice.get("message")) for choice in tables(response.get("choices"))[:1]]
        # Each request of a log repeats the one before it.
        history = [fingerprint(message.get("role"), text_of(message.get("content"))) for message in messages]
        shared = next(
            (i for i, pair in enumerate(zip(history, self._history, strict=False)) if pair[0] != pair[1]),
            None,
        )
        for message in messages[min(len(history), len(self._history)) if shared is None else shared :]:
            self._message(message)
        self._history = history

    def _message(self, message: Record) -> None:
        recorder, role, content = self._recorder, string(message.get("role")).lower(), message.get("content")
        kind, extra = string(message.get("type")), table(message.get("extra"))
        recorder.at = time_of(first(message | extra, "timestamp", "created_at"))
        results = [block for block in tables(content) if block.get("type") == "tool_result"]
        if message.get("is_demo") or role in ("system", "developer") or kind == "reasoning":
            return
        if message.get("object") == "response":
            for item in tables(message.get("output")):
                self._message({"timestamp": extra.get("timestamp")} | item)
        elif role == "assistant":
            self._assistant(message)
        elif kind in ("function_call", "custom_tool_call"):
            recorder.call(
                string(message.get("call_id")),
                string(message.get("name")),
                first(message, "arguments", "input"),
            )
        elif role in ("tool", "function") or kind.endswith("_call_output"):
            ids = first(message, "tool_call_id", "call_id", "tool_call_ids")
            self._result(recorder.take(string(ids[0] if isinstance(ids, list) and ids else ids)), message)
        elif results:
            for block in results:
                call = recorder.take(string(block.get("tool_use_id")))
                recorder.answer(call, block.get("content"), True if block.get("is_error") else None)
        elif role == "user":
            self._user(message)
        elif role == "exit":
            recorder.say(EventKind.NOTICE, string(extra.get("exit_status")) or text_of(content))
        else:
            recorder.skip(f"messages with role {role or 'none'}")

    def _user(self, message: Record) -> None:
        recorder, text = self._recorder, text_of(message.get("content"))
        if self._calls_in_text and recorder.waiting:
            self._result(recorder.take(""), message)
        else:
            recorder.say(EventKind.USER_MESSAGE, text)

    def _assistant(self, message: Record) -> None:
        recorder, text = self._recorder, text_of(message.get("content"))
        recorder.waiting.clear()
        calls = [
            (call.get("id"), table(call.get("function")) or call)
            for call in tables(message.get("tool_calls"))
        ]
        calls += [
            (block.get("id"), block)
            for block in tables(message.get("content"))
            if block.get("type") == "tool_use"
        ]
        if function := table(message.get("function_call")):
            calls.append(("", function))
        self._calls_in_text = not calls
        if not calls:
            calls = [("", call) for call in self._written_calls(message, text)]
        recorder.say(EventKind.ASSISTANT_MESSAGE, text)
        for call_id, call in calls:
            recorder.call(string(call_id), string(call.get("name")), first(call, "arguments", "input"))
        if any(_SUBMIT.search(call.command or "") for call in recorder.waiting.values()):
            recorder.say(EventKind.ASSISTANT_MESSAGE, "", tool="submit")

    def _written_calls(self, message: Record, text: str) -> list[Record]:
        """Calls that a model without function calling writes into its message."""
        return [
            {
                "name": name,
                "arguments": {key: value.strip("\n") for key, value in _TEXT_PARAMETER.findall(body)},
            }
            for name, body in _TEXT_CALL.findall(text)
        ]

    def _result(self, call: Call, message: Record) -> None:
        extra = table(message.get("extra"))
        result = read_result(first(message, "content", "output"), call, self._recorder.rules)
        if isinstance(extra.get("raw_output"), str):
            result = exited(extra["raw_output"], exit_number(extra.get("returncode")))
        self._recorder.result(call, result)


class MiniSweAgent(OpenAIChat):
    name = "mini-swe-agent"

    @staticmethod
    def recognises(record: Record) -> bool:
        texts = (text_of(message.get("content")) for message in tables(record.get("messages")))
        is_labelled = string(record.get("trajectory_format")).startswith("mini-swe-agent")
        return "messages" in record and (
            is_labelled or any(text.startswith("<returncode>") for text in texts)
        )

    def _written_calls(self, message: Record, text: str) -> list[Record]:
        actions = [action.get("command") for action in tables(table(message.get("extra")).get("actions"))]
        fenced = [
            found[1] or found[3] or "" for found in _FENCED_COMMAND.finditer(text) if found[2] or found[4]
        ]
        # The agent runs nothing unless there is exactly one block.
        return [
            {"name": "bash", "arguments": {"command": each}}
            for each in actions or fenced * (len(fenced) == 1)
        ]

    def _user(self, message: Record) -> None:
        text = text_of(message.get("content"))
        if self._calls_in_text and re.match(r"Commands? not executed", text) and self._recorder.waiting:
            self._recorder.result(self._recorder.take(""), Result(text, CallStatus.REFUSED))
        elif self._calls_in_text and _FORMAT_ERROR.match(text):
            self._recorder.say(EventKind.NOTICE, text)
        else:
            super()._user(message)
