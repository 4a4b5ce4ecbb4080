"""Aider's chat history: the user's lines begin with `####`, Aider's with `>`, and the rest are the model's.

Recent versions log neither a command's output nor its exit code. `/test` still shows how it ended: its output
is added to the chat only if it failed.
"""

import re
from collections.abc import Iterator

from beliefgraph.features.transcripts.logs.events import NOT_LOGGED, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, Result, exited
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import Record, string, time_of
from beliefgraph.features.transcripts.records import CallStatus, EventKind

HEADING = "# aider chat started at "
_BLOCK = "aiderBlock"
_COMMAND = re.compile(r"(?s)(?:/(run|test|git|lint|undo)\b|(!))\s*(.*)")
_CHAT = re.compile(r"/(ask|code|architect|context|help)\s+")
_ADDED = re.compile(r"(?m)^Added (\d+ lines? of output|the output) to the chat.*\n?")
_ASKING = re.compile(r"(?m)^Add (.* )?output to the chat\?.*\n?")
_FIXING = re.compile(r"(?:Attempt to fix (lint|test) errors|Fix (lint) errors in .*)\?")


def blocks(text: str) -> Iterator[Record]:
    """The history as records: each heading, and each entry of the user's with all that followed it."""
    said: list[str] = []
    rest: list[str] = []
    start, fenced = 0, False
    for number, line in enumerate(text.split("\n")):
        # Aider ends its own lines with two spaces, unless an editor has trimmed them.
        is_users = line.rstrip() == "####" or line.startswith("#### ")
        is_users = is_users and (line.endswith("  ") or not fenced) and not _is_models(line, rest, text)
        if line.startswith(HEADING) or (is_users and (rest or not said)):
            yield {_BLOCK: start, "said": "\n".join(said), "rest": "\n".join(rest), "ended": True}
            said, rest, start, fenced = [], [], number, False
        if line.startswith(HEADING):
            yield {_BLOCK: number, "started": line.removeprefix(HEADING).strip()}
        elif is_users:
            said.append(line[5:].rstrip())
        else:
            fenced ^= line.startswith("```")
            rest.append(line)
    yield {_BLOCK: start, "said": "\n".join(said), "rest": "\n".join(rest)}


def _is_models(line: str, rest: list[str], text: str) -> bool:
    """A heading in the model's answer lacks the two spaces that the user's lines have in this file."""
    return bool(rest) and not line.endswith("  ") and "  \n" in text[:2000]


class Aider:
    name = "aider"

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._has_tests = False
        self._last_edits: tuple[str, ...] = ()
        self._block = self._count = 0

    @staticmethod
    def recognises(record: Record) -> bool:
        return _BLOCK in record

    def read(self, record: Record) -> None:
        recorder, said, rest = self._recorder, string(record.get("said")), string(record.get("rest"))
        self._block, self._count = record.get(_BLOCK, 0), 0
        if "started" in record:
            recorder.session, recorder.at = string(record["started"]), time_of(record["started"])
            self._has_tests = False
            return
        self._has_tests |= not said and "--test-cmd" in rest
        if command := _COMMAND.match(said):
            rest = self._command(command[1] or "run", command[3].strip(), rest, bool(record.get("ended")))
        elif not said.startswith("/") or _CHAT.match(said):
            recorder.say(EventKind.USER_MESSAGE, _CHAT.sub("", said, count=1), self._key())
        self._reply(rest)

    def _key(self) -> str:
        """By place, as the last block grows after it is first read."""
        self._count += 1
        return fingerprint(self._recorder.session, self._block, self._count)

    def _command(self, verb: str, given: str, rest: str, ended: bool) -> str:
        """Records a command of the user's, and returns what followed its output."""
        shown = re.sub(r"(?m)^> ?| +$", "", rest)
        added = _ADDED.search(shown)
        output = _ASKING.sub("", shown[: added.start()] if added else shown).strip()
        if verb == "lint":
            return rest
        key = self._key()
        if verb == "undo":
            if re.search(r"(?m)^(Removed: |Commit .* was reset)", output):
                undone = Call("edit", paths=self._last_edits)
                self._recorder.result(undone, Result(output, CallStatus.OK), key)
            return ""
        # The model answers a failed test at once.
        answer = re.search(r"(?m)^> (Added .* to the chat|Applied edit to )", rest)
        after = rest[answer.start() :] if answer else ""
        if answer and not added:
            output = re.sub(r"(?m)^> ?| +$", "", rest[: answer.start()]).strip()
        if not (ended or added or output):
            return ""
        if re.search(r"(?m)^\^C", output) and not added:
            result = Result(output, CallStatus.INTERRUPTED)
        elif verb == "test" and added:
            result, self._has_tests = Result(output, CallStatus.ERROR), self._has_tests or not given
        elif verb == "test" and not output and (given or self._has_tests):
            result = exited("", 0)
        else:
            result = Result(output or NOT_LOGGED)
        command = f"git {given}" if verb == "git" else given or "aider --test"
        self._recorder.result(Call("run", command), result, key)
        return after

    def _reply(self, rest: str) -> None:
        recorder = self._recorder
        notes: list[str] = []
        edits: list[str] = []
        lines = [(line.rstrip() == ">" or line.startswith("> "), line) for line in rest.split("\n")]
        prose = "\n".join(line for is_note, line in lines if not is_note)
        words = re.sub(r"(?ms)^<{7} SEARCH.*?^>{7} REPLACE", "", prose)
        recorder.say(EventKind.ASSISTANT_MESSAGE, words, fingerprint(recorder.session, self._block))
        for note in (line[2:].rstrip() for is_note, line in lines if is_note):
            fixing = _FIXING.match(note)
            if note.startswith("Applied edit to "):
                edits.append(path := note.removeprefix("Applied edit to "))
                self._last_edits = tuple(edits)
                recorder.result(Call("edit", paths=(path,)), Result(note, CallStatus.OK), self._key())
            elif note.startswith("Running ") and any(each.startswith("Run shell command") for each in notes):
                recorder.result(Call("run", note.removeprefix("Running ")), Result(NOT_LOGGED), self._key())
                continue
            elif fixing:
                kind = fixing[1] or fixing[2]
                self._has_tests |= kind == "test"
                failure = Result("\n".join(notes), CallStatus.ERROR)
                recorder.result(Call("run", f"aider --{kind}"), failure, self._key())
                edits = []
            else:
                notes.append(note)
                continue
            notes = []
