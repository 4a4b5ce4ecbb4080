"""Collects the events of one transcript: joins results to calls, and gives each a key."""

from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import Event, brief, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, read_call, read_result
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.records import EventKind


class Recorder:
    """A reader sets `at`, `cwd` and `session` as it learns them, and events take them from here.

    `folder` is where the files that belong to the log would be.
    """

    def __init__(self, rules: Rules, folder: Path | None = None) -> None:
        self.rules, self.folder = rules, folder
        self.at: datetime | None = None
        self.cwd: str | None = None
        self.session = ""
        self.events: list[Event] = []
        self.waiting: dict[str, Call] = {}
        self.unrecognised: Counter[str] = Counter()
        self._keys: set[str] = set()
        self._chain = ""
        self.calls = 0

    def skip(self, what: str) -> None:
        what = brief(mask("".join(c for c in what[:200] if c.isprintable())), 60)
        self.unrecognised[
            what if what in self.unrecognised or len(self.unrecognised) < 50 else "other records"
        ] += 1

    def say(self, kind: EventKind, text: str, key: str | None = None, tool: str | None = None) -> None:
        if text.strip() or tool:
            self.add(key, kind=kind, text=text.strip(), tool=tool)

    def call(self, call_id: str, name: str, arguments: Any, key: str | None = None) -> None:
        call = read_call(name, arguments, self.rules)
        if self.rules.tools.finish.fullmatch(call.tool) or self.rules.tools.ask.fullmatch(call.tool):
            self.say(EventKind.ASSISTANT_MESSAGE, call.said, key, call.tool)
        self.expect(call_id, call)

    def expect(self, call_id: str, call: Call) -> None:
        self.calls += 1
        self.waiting[call_id or f"#{self.calls}"] = call

    def take(self, call_id: str, name: str = "") -> Call:
        """The call that a result answers: by id or, lacking one, the oldest that waits."""
        if call_id not in self.waiting:
            oldest = (key for key, call in self.waiting.items() if not call_id or key.startswith("#"))
            call_id = next((key for key in oldest if self.waiting[key].tool.startswith(name)), "")
        if call_id not in self.waiting:
            self.skip("a result whose call is missing")
        return self.waiting.pop(call_id, None) or Call(name or "tool")

    def answer(self, call: Call, content: Any, is_error: bool | None = None) -> None:
        self.result(call, read_result(content, call, self.rules, is_error))

    def result(self, call: Call, result: Result, key: str | None = None, turn: bool = True) -> None:
        self.add(
            key,
            kind=EventKind.TOOL_RESULT if turn else EventKind.NOTICE,
            began=call.began,
            text=result.text,
            tool=call.tool,
            command=call.command,
            cwd=absolute(call.cwd, self.cwd) if call.cwd and self.cwd else call.cwd or self.cwd,
            paths=(result.log,) if result.log else call.paths,
            removed_paths=call.removed_paths,
            status=result.status,
            exit_code=result.exit_code,
            process=call.process or result.process,
        )

    def add(self, key: str | None, **fields: Any) -> None:
        """Lacking a key, an event is named by all that came before it, which a grown file keeps."""
        if key is None:
            # Lengths and openings tell events apart, and no secret can be guessed from them.
            text, command = fields["text"], fields.get("command") or ""
            opening = mask(f"{command[:300]}\n{text[:300]}")
            key = self._chain = fingerprint(
                self._chain or self.session,
                fields["kind"],
                fields.get("paths"),
                len(text),
                len(command),
                opening,
            )
        if key not in self._keys:
            self._keys.add(key)
            fields.setdefault("cwd", self.cwd)
            self.events.append(Event(key=key, at=self.at, **fields))
