"""The OpenHands SDK: events that each name their `kind`, one to a file in a conversation's folder."""

import re
from pathlib import Path

from beliefgraph.features.transcripts.logs.formats.calls import TERMINAL, Call, Result, exited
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

_EVENT_FILE = re.compile(r"event-(\d{1,12})-.*\.json")
_SPOKEN = ("MessageEvent", "ActionEvent", "ObservationEvent", "SystemPromptEvent")
_BOOKKEEPING = re.compile(
    r"(SystemPrompt|ConversationStateUpdate|ConversationError|Pause|Interrupt|Token|HookExecution"
    r"|LLMCompletionLog|StreamingDelta|CondensationSummary)Event|CondensationRequest"
)


def event_files(path: Path) -> list[Path]:
    """In order, those of the conversation that `path` is the folder of, or a file in."""
    if not path.is_dir():
        is_part = path.name == "base_state.json" or _EVENT_FILE.fullmatch(path.name)
        return event_files(path.parent) if is_part and path.is_file() else []
    folder = path / "events" if (path / "events").is_dir() else path
    found = ((_EVENT_FILE.fullmatch(file.name), file) for file in folder.iterdir())
    return [file for _, file in sorted((int(name[1]), file) for name, file in found if name)]


class OpenHandsSdk:
    name = "openhands-sdk"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        return any(each.get("kind") in _SPOKEN and "source" in each for each in _entries(record)[:5])

    def read(self, record: Record) -> None:
        for entry in _entries(record):
            self._recorder.at = time_of(entry.get("timestamp"))
            self._event(string(entry.get("kind")), entry, string(entry.get("id")) or None)

    def _event(self, kind: str, entry: Record, key: str | None) -> None:
        recorder, call_id = self._recorder, string(entry.get("tool_call_id"))
        if kind == "MessageEvent":
            speakers = {"user": EventKind.USER_MESSAGE, "agent": EventKind.ASSISTANT_MESSAGE}
            # A sender is another agent.
            speaker = None if entry.get("sender") else speakers.get(string(entry.get("source")))
            recorder.say(
                speaker or EventKind.NOTICE, text_of(table(entry.get("llm_message")).get("content")), key
            )
        elif kind == "ActionEvent":
            recorder.say(EventKind.ASSISTANT_MESSAGE, text_of(entry.get("thought")), key)
            arguments = entry.get("action") or table(entry.get("tool_call")).get("arguments")
            recorder.call(call_id, string(entry.get("tool_name")), arguments, key and f"call:{key}")
        elif kind == "ObservationEvent":
            call, observation = recorder.take(call_id), table(entry.get("observation"))
            facts = table(observation.get("metadata"))
            recorder.result(call, _result(observation, facts, call), key)
            # It is the shell's folder after the command.
            recorder.cwd = string(facts.get("working_dir")) or recorder.cwd
        elif kind in ("UserRejectObservation", "AgentErrorEvent"):
            call, text = recorder.take(call_id), string(first(entry, "rejection_reason", "error"))
            unrun = kind == "UserRejectObservation" or call.command
            recorder.result(call, Result(text, CallStatus.REFUSED if unrun else CallStatus.ERROR), key)
        elif kind == "Condensation":
            recorder.say(EventKind.NOTICE, string(entry.get("summary")), key)
        elif not _BOOKKEEPING.fullmatch(kind):
            recorder.skip(f"events of kind {kind or 'none'}")


def _result(observation: Record, facts: Record, call: Call) -> Result:
    text = text_of(first(observation, "content", "output", "error"))
    failed = bool(observation.get("is_error") or observation.get("error"))
    if not call.command and not call.process:
        return Result(text, CallStatus.ERROR if failed else CallStatus.OK)
    code = exit_number(first(facts | {"code": observation.get("exit_code")}, "code", "exit_code"))
    if call.interrupts:
        return Result(text, CallStatus.INTERRUPTED)
    if "is NOT executed" in string(facts.get("suffix")) or (failed and code in (None, -1)):
        return Result(text, CallStatus.REFUSED)
    return Result(text, CallStatus.RUNNING, process=TERMINAL) if code == -1 else exited(text, code)


def _entries(record: Record) -> list[Record]:
    return tables(first(record, "events", "history", "items", "messages")) or [record]
