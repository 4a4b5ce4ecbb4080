"""The lines of `codex exec --json`."""

from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, exited
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import Record, exit_number, string, table, tables
from beliefgraph.features.transcripts.records import CallStatus, EventKind


class CodexExec:
    name = "codex"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        return (kind == "thread.started" and "thread_id" in record) or (
            kind == "item.completed" and "item" in record
        )

    def read(self, record: Record) -> None:
        recorder, kind, item = self._recorder, string(record.get("type")), table(record.get("item"))
        recorder.session = recorder.session or string(record.get("thread_id"))
        if kind == "item.completed":
            self._item(item)
        elif not kind.startswith(("thread.", "turn.", "item.", "error")):
            recorder.skip(f"records of type {kind or 'none'}")

    def _item(self, item: Record) -> None:
        recorder, kind, status = self._recorder, item.get("type"), item.get("status")
        if kind == "agent_message":
            recorder.say(EventKind.ASSISTANT_MESSAGE, string(item.get("text")))
        elif kind == "command_execution":
            output, code = string(item.get("aggregated_output")), exit_number(item.get("exit_code"))
            result = exited(output, -1 if code is None else code)
            call = Call("shell", string(item.get("command")))
            recorder.result(call, Result(output, CallStatus.REFUSED) if status == "declined" else result)
        elif kind == "file_change":
            changes = [
                (each.get("kind") == "delete", string(each.get("path")))
                for each in tables(item.get("changes"))
            ]
            call = Call(
                "apply_patch",
                paths=tuple(path for gone, path in changes if not gone),
                removed_paths=tuple(path for gone, path in changes if gone),
            )
            recorder.result(call, Result(status=CallStatus.ERROR if status == "failed" else CallStatus.OK))
