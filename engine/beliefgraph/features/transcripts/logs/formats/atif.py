"""The Agent Trajectory Interchange Format: steps, each with its calls and their results."""

import re
from dataclasses import replace

from beliefgraph.features.transcripts.logs.formats.calls import TERMINAL, exited, read_result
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

_SPEAKERS = {"user": EventKind.USER_MESSAGE, "agent": EventKind.ASSISTANT_MESSAGE, "system": EventKind.NOTICE}
_PROMPT = re.compile(r"(\(\S+\) )?(\S+@\S+:\S*|bash-[\d.]+)[#$]( |$)")


class Atif:
    name = "atif"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        steps = tables(record.get("steps")) or [record]
        return (
            string(record.get("schema_version")).startswith("ATIF")
            or {"step_id", "source"} <= steps[0].keys()
        )

    def read(self, record: Record) -> None:
        recorder = self._recorder
        recorder.session = recorder.session or string(record.get("session_id"))
        for step in tables(record.get("steps")) if "steps" in record else [record]:
            recorder.at, source = time_of(step.get("timestamp")), string(step.get("source"))
            if source not in _SPEAKERS:
                recorder.skip(f"steps from {source or 'no source'}")
            elif not step.get("is_copied_context"):
                recorder.say(_SPEAKERS[source], text_of(step.get("message")))
                self._calls(step)

    def _calls(self, step: Record) -> None:
        recorder = self._recorder
        calls, results = tables(step.get("tool_calls")), tables(table(step.get("observation")).get("results"))
        if calls:
            recorder.waiting.clear()
        for made in calls:
            recorder.call(
                string(made.get("tool_call_id")), string(made.get("function_name")), made.get("arguments")
            )
        on_screen = any("keystrokes" in table(call.get("arguments")) for call in calls)
        commands = [key for key, call in recorder.waiting.items() if call.command]
        if len(results) == 1 and len(commands) > 1 and (on_screen or not results[0].get("source_call_id")):
            # One screen shows what all of the step's commands printed.
            script = "\n".join((recorder.waiting[key].command or "").rstrip("\n") for key in commands)
            recorder.waiting = {"": replace(recorder.waiting[commands[0]], command=script)}
            results = [{"content": results[0].get("content")}]
        for found in results:
            if not recorder.waiting:
                recorder.say(EventKind.NOTICE, text_of(found.get("content")))
                continue
            call, extra = (
                recorder.take(string(found.get("source_call_id"))),
                found | table(found.get("extra")),
            )
            flagged = first(extra | table(step.get("extra")), "is_error", "tool_result_is_error") is True
            result = read_result(found.get("content"), call, recorder.rules, True if flagged else None)
            if (code := exit_number(first(extra, "exit_code", "returncode"))) is not None:
                result = exited(result.text, code)
            elif on_screen and not call.interrupts:
                lines = result.text.rstrip().split("\n")
                printed = [
                    line
                    for line in lines
                    if not _PROMPT.match(line) and not re.match(r">( |$)|\w+ Terminal \w+:", line)
                ]
                prompt = _PROMPT.match(lines[-1])
                result = replace(result, text="\n".join(printed))
                if not prompt or lines[-1][prompt.end() :].strip():
                    result = replace(result, status=CallStatus.RUNNING, process=TERMINAL)
            recorder.result(call, result)
        # Some writers leave out the result of an edit that printed nothing.
        if results:
            for key in list(recorder.waiting):
                call = recorder.take(key)
                if recorder.rules.tools.edit.fullmatch(call.tool):
                    recorder.answer(call, "")
