"""OpenHands event streams: actions, and observations joined to them by `cause`."""

from beliefgraph.features.transcripts.logs.formats.calls import TERMINAL, Call, Result, exited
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

_BOOKKEEPING = {
    "system",
    "recall",
    "change_agent_state",
    "agent_state_changed",
    "null",
    "condensation_request",
}


class OpenHands:
    name = "openhands"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        return any("source" in each and ("args" in each or "extras" in each) for each in _entries(record)[:5])

    def read(self, record: Record) -> None:
        recorder = self._recorder
        for entry in _entries(record):
            recorder.at = time_of(entry.get("timestamp"))
            action, observation = string(entry.get("action")), string(entry.get("observation"))
            recorder.session = recorder.session or string(entry.get("timestamp"))
            if action in _BOOKKEEPING or observation in _BOOKKEEPING:
                continue
            if action:
                self._action(action, entry)
            elif observation:
                self._observation(observation, entry)
            else:
                recorder.skip("events with neither action nor observation")

    def _action(self, action: str, entry: Record) -> None:
        recorder, args = self._recorder, table(entry.get("args"))
        if action == "message":
            kind = EventKind.USER_MESSAGE if entry.get("source") == "user" else EventKind.ASSISTANT_MESSAGE
            recorder.say(kind, string(args.get("content")))
        elif action == "condensation":
            recorder.say(EventKind.NOTICE, string(args.get("summary")))
        elif action == "finish":
            done = args.get("task_completed") in (None, True, "true")
            said = string(first(args, "final_thought", "thought"))
            recorder.say(EventKind.ASSISTANT_MESSAGE, said, tool="finish" if done else None)
        else:
            if action != "think":
                recorder.say(EventKind.ASSISTANT_MESSAGE, string(args.get("thought")))
            # The editor's own command is dropped, because viewing is the action "read".
            given = {"path": args.get("path")} if action in ("edit", "read", "write") else args
            recorder.call(string(entry.get("id")), action, given)

    def _observation(self, observation: str, entry: Record) -> None:
        recorder, extras, text = self._recorder, table(entry.get("extras")), string(entry.get("content"))
        cause = string(entry.get("cause"))
        if cause not in recorder.waiting and observation == "error":
            recorder.result(Call("tool"), Result(text, CallStatus.ERROR))
            return
        call = recorder.take(cause)
        facts = extras | table(extras.get("metadata"))
        code = exit_number(facts.get("exit_code"))
        if observation in ("error", "user_rejected") or "is NOT executed" in string(facts.get("suffix")):
            recorder.result(
                call, Result(text, CallStatus.ERROR if observation == "error" else CallStatus.REFUSED)
            )
        elif call.interrupts:
            recorder.result(call, Result(text, CallStatus.INTERRUPTED))
        elif code == -1:
            recorder.result(call, Result(text, CallStatus.RUNNING, process=TERMINAL))
        elif code is not None:
            recorder.result(call, exited(text, code))
        else:
            recorder.answer(call, text)


def _entries(record: Record) -> list[Record]:
    """Older histories pair each action with its observation."""
    history = first(record, "history", "messages", "events", "trajectory")
    if not isinstance(history, list):
        return [record]
    return [entry for item in history for entry in tables(item if isinstance(item, list) else [item])]
