"""SWE-agent trajectories. Each action is a command line, and some of its commands are the agent's editor."""

import re

from beliefgraph.features.transcripts.logs.formats.calls import Call
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import (
    Record,
    first,
    string,
    table,
    tables,
    text_of,
    unpacked,
)
from beliefgraph.features.transcripts.records import EventKind

_EDITOR = re.compile(r"""str_replace_editor\s+(\w+)\s+(?:'([^']*)'|"([^"]*)"|(\S+))""")
_OWN_COMMAND = re.compile(
    r"(edit|insert|append|create|open|goto|scroll_\w+|search_\w+|find_file|submit)(?:\s+(\S+)|$)"
)


class SweAgent:
    name = "swe-agent"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder

    @staticmethod
    def recognises(record: Record) -> bool:
        steps = record.get("trajectory")
        return isinstance(steps, list) and all(
            {"action", "observation"} <= step.keys() for step in tables(steps)[:1]
        )

    def read(self, record: Record) -> None:
        recorder = self._recorder
        if not self.recognises(record):
            recorder.skip("records without a trajectory")
            return
        steps = tables(record["trajectory"])
        history = tables(record.get("history") or (first(steps[0], "messages", "query") if steps else None))
        tasks = (each for each in history if each.get("role") == "user" and not each.get("is_demo"))
        recorder.say(EventKind.USER_MESSAGE, text_of(next(tasks, {}).get("content")))
        open_file = ""
        for step in steps:
            action, observation = string(step.get("action")).strip(), text_of(step.get("observation"))
            state = table(unpacked(step.get("state")))
            recorder.cwd = recorder.cwd or string(state.get("working_dir")) or None
            shown = re.search(r"\[File: (.{1,500}?) \(\d+ lines total\)\]", observation[:2000])
            open_file = shown[1] if shown else string(state.get("open_file")) or open_file
            recorder.say(EventKind.ASSISTANT_MESSAGE, string(step.get("thought")))
            if action:
                call = _call(action, open_file)
                if call.tool == "submit":
                    recorder.say(EventKind.ASSISTANT_MESSAGE, "", tool="submit")
                recorder.answer(call, observation)


def _call(action: str, open_file: str) -> Call:
    if editor := _EDITOR.match(action):
        return Call(f"str_replace_editor.{editor[1]}", paths=(editor[2] or editor[3] or editor[4] or "",))
    if own := _OWN_COMMAND.match(action):
        on_file = open_file not in ("", "n/a") and own[1] in ("edit", "insert", "append", "create", "open")
        return Call(own[1], paths=(open_file,) if on_file else ())
    return Call("bash", action)
