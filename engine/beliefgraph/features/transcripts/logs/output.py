"""Finds the telling lines of a tool's output, and makes an event fit to store: masked, and small."""

import hashlib
import re
from dataclasses import replace
from itertools import islice

from beliefgraph.base.masking import mask
from beliefgraph.features.transcripts.logs.events import Event, bare_tool
from beliefgraph.features.transcripts.logs.operations import operations
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.records import CallStatus, EventKind, EventRegion

OUTPUT_LIMIT = 8000
MESSAGE_LIMIT = 16000
_HEAD = 1000
_TAIL = 2000
_LINE = 300
_OMITTED = "[… omitted …]"

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|[()][A-Z0-9])")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")
_SURROGATES = re.compile("[\ud800-\udfff]")
# What task runners, container builds, CI logs, `grep -n` and file viewers put before each line.
_PREFIX = re.compile(
    r"\[[\w:. -]{1,40}\] +|[\w@/.-]{1,60}[: ][a-z][\w:-]{0,30}: |#\d+ [\d.]+ |[\w.-]{1,40} +\| | *\d+[→\t:-]"
    r"|(?:[^\t]{0,80}\t){0,2}\d{4}-\d\d-\d\dT[\d:.]+Z "
)


class Lines:
    """Some output, ready to be searched for signs."""

    def __init__(self, text: str) -> None:
        self.lines = [line[:_LINE].rstrip() for line in text.split("\n")]
        self._forms: dict[str, int] = {}
        for number, line in enumerate(self.lines):
            self._forms.setdefault(line, number)
            if prefix := _PREFIX.match(line):
                self._forms.setdefault(line[prefix.end() :], number)

    def first(self, *signs: re.Pattern[str]) -> str | None:
        """The first line that shows the first of `signs` that any line shows."""
        return next((line for sign in signs for line in filter(sign.match, self._forms)), None)

    def numbers(self, sign: re.Pattern[str], limit: int) -> list[int]:
        return [self._forms[line] for line in islice(filter(sign.match, self._forms), limit)]


def prepare(event: Event, rules: Rules) -> Event:
    """The event as it may be stored: plain text, secrets masked, a large text clipped and digested.

    Preparing it again changes nothing, so a client and a server that both do it reach the same verdict.
    """
    text, digest = mask(_plain(event.text)), event.digest
    command = mask(_plain(event.command)) if event.command else None
    is_message = event.kind in (EventKind.USER_MESSAGE, EventKind.ASSISTANT_MESSAGE)
    if len(text) > (MESSAGE_LIMIT if is_message else OUTPUT_LIMIT):
        digest = digest or hashlib.sha256(text.encode()).hexdigest()
        if is_message:
            text = _clipped(text, MESSAGE_LIMIT // 3, MESSAGE_LIMIT // 3, None)
        else:
            text = _clipped(text, _HEAD, _TAIL, rules if _may_be_judged(event, command, rules) else None)
    return replace(
        event,
        key=_plain(event.key) or "?",
        text=text,
        digest=digest,
        command=command,
        tool=event.tool and bare_tool(_plain(event.tool))[:200],
        cwd=event.cwd and _plain(event.cwd)[:1000],
        process=event.process and _plain(event.process)[:200],
        paths=tuple(mask(_plain(path))[:1000] for path in event.paths),
        removed_paths=tuple(mask(_plain(path))[:1000] for path in event.removed_paths),
    )


def joined(earlier: str, later: str, rules: Rules) -> str:
    """The output of a process so far, kept small."""
    text = f"{earlier}\n{later}" if earlier and later else earlier or later
    return _clipped(text, 0, _HEAD, rules) if len(text) > _TAIL else text


def _plain(text: str) -> str:
    text = _ESCAPES.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _SURROGATES.sub("\ufffd", _CONTROLS.sub("", text))


def _may_be_judged(event: Event, command: str | None, rules: Rules) -> bool:
    """Most large outputs are listings of source files, which needn't be searched for signs."""
    if event.process or event.exit_code or event.status is CallStatus.ERROR:
        return True
    if any(rules.files.log.search(text) for text in (command or "", *event.paths)):
        return True
    parts = operations(command, event.cwd or "", rules) if command else ()
    return any(part.rule is None or part.rule.region is not EventRegion.DATA_FETCH for part in parts)


def _clipped(text: str, head: int, tail: int, rules: Rules | None) -> str:
    """A head and a tail and, between them, the first lines that show each sign of `rules`."""
    whole = text.split("\n")
    width = _LINE if rules else max(head, _LINE)
    kept = _within(whole, range(len(whole)), head, width) | _within(
        whole, range(len(whole))[::-1], tail, width
    )
    if rules:
        lines = Lines(text)
        room = OUTPUT_LIMIT - head - tail - 2 * len(_OMITTED) - 2
        # Every sign gets its first line before any gets a second.
        found = [lines.numbers(sign, 3) for _, sign in rules.output]
        found += [lines.numbers(rule.fails_on, 1) for rule in rules.command if rule.fails_on]
        for number in (numbers[rank] for rank in range(3) for numbers in found if rank < len(numbers)):
            cost = len(whole[number][:width]) + len(_OMITTED) + 2
            if number not in kept and cost <= room:
                kept.add(number)
                room -= cost
    parts: list[str] = []
    for number in sorted(kept):
        if number and number - 1 not in kept:
            parts.append(_OMITTED)
        parts.append(whole[number][:width])
    return "\n".join(parts)


def _within(lines: list[str], numbers: range, room: int, width: int) -> set[int]:
    taken: set[int] = set()
    for number in numbers:
        room -= min(len(lines[number]), width) + 1
        if room < -1:
            break
        taken.add(number)
    return taken
