"""The payloads of Claude Code's, Codex's and Gemini CLI's hooks, with what our hook saw on disk."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs.events import DISK, UNNAMED_FILES, Event, fingerprint
from beliefgraph.features.transcripts.logs.formats.calls import Call, read_result
from beliefgraph.features.transcripts.logs.formats.claude_code import hook_result, record_message
from beliefgraph.features.transcripts.logs.formats.gemini import gemini_result
from beliefgraph.features.transcripts.logs.formats.recorder import Recorder
from beliefgraph.features.transcripts.logs.formats.values import Record, first, string, table, tables, text_of
from beliefgraph.features.transcripts.logs.operations import Operation, operations
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.shell import absolute, final_folder
from beliefgraph.features.transcripts.logs.workspace import is_formatter
from beliefgraph.features.transcripts.records import CallStatus, EventKind

_GEMINI_HOOKS = {
    "BeforeAgent": "UserPromptSubmit",
    "BeforeTool": "PreToolUse",
    "AfterTool": "PostToolUse",
    "AfterAgent": "Stop",
}
_LONGEST_CALL_MS = 10**9


def hook_name(payload: Record) -> str:
    """As Claude Code and Codex call it."""
    name = string(payload.get("hook_event_name"))
    return _GEMINI_HOOKS.get(name, name)


def hook_agent(payload: Record) -> str:
    if named := string(table(payload.get("beliefgraph")).get("agent")):
        return named
    if string(payload.get("hook_event_name")) in _GEMINI_HOOKS:
        return "gemini-cli"
    return "codex" if "turn_id" in payload else "claude-code"


def last_message(payload: Record) -> str:
    return string(first(payload, "last_assistant_message", "prompt_response"))


def hook_events(payload: object, at: datetime, is_stored: Callable[[str], bool], rules: Rules) -> list[Event]:
    """The events in a hook's payload: a prompt, a tool's result or a last message, and changes on disk.

    A message has no id in a hook, so its key counts how often the same words were said:
    `is_stored(key)` tells whether the thread has an event with that key. After an outage, catch up from
    the transcript before sending a later hook.
    """
    fields, recorder = table(payload), Recorder(rules)
    hook = hook_name(fields)
    if not hook:
        raise BadInput("This is not a hook's payload: it has no hook_event_name.")
    recorder.at, recorder.cwd = at, string(fields.get("cwd")) or None
    recorder.session = string(fields.get("session_id"))

    def number(stem: str) -> int:
        return next(each for each in count(1) if not is_stored(f"{stem}:{each}"))

    if hook == "UserPromptSubmit":
        record_message(
            recorder, EventKind.USER_MESSAGE, string(fields.get("prompt")), number, fields.get("origin")
        )
    elif hook == "Stop":
        record_message(recorder, EventKind.ASSISTANT_MESSAGE, last_message(fields), number)
    elif hook in ("PostToolUse", "PostToolUseFailure"):
        _tool(recorder, fields, at)
    events = _with_disk(recorder.events, table(table(fields.get("beliefgraph")).get("tree")), at, rules)
    return [prepare(event, rules) for event in events]


def _tool(recorder: Recorder, fields: Record, at: datetime) -> None:
    tool, given, agent = string(fields.get("tool_name")), fields.get("tool_input"), hook_agent(fields)
    key = string(fields.get("tool_use_id")) or fingerprint(
        recorder.session, fields.get("timestamp") or at, tool, given
    )
    if tool == "apply_patch":
        given = {"input": first(table(given), "command", "input", "patch") or given}
    recorder.call(key, tool, given, f"call:{key}")
    call, response, rules = recorder.take(key), fields.get("tool_response"), recorder.rules
    if agent == "gemini-cli":
        answer = table(response)
        result = gemini_result(answer.get("llmContent"), call, bool(answer.get("error")), rules)
    elif agent == "codex":
        result = read_result(response if isinstance(response, dict) else text_of(response), call, rules)
    else:
        result = hook_result(fields, call, rules)
        recorder.cwd = _folder_before(call, recorder.cwd, string(table(fields.get("beliefgraph")).get("cwd")))
    took = fields.get("duration_ms")
    if isinstance(took, int | float) and 0 < took < _LONGEST_CALL_MS:
        call = replace(call, began=at - timedelta(milliseconds=took))
    recorder.result(call, result, key)


def _folder_before(call: Call, after: str | None, earlier: str) -> str | None:
    """Claude Code reports the folder that a command ended in. `earlier` is that of the hook before."""
    if not after or not call.command or not any(word in call.command for word in ("cd", "pushd")):
        return after
    after = absolute(after, "")
    parents = [after.rsplit("/", depth)[0] or "/" for depth in range(1, min(after.count("/"), 6) + 1)]
    starts = filter(None, (earlier, after, *parents))
    return next((start for start in starts if final_folder(call.command, start) == after), after)


def _with_disk(events: list[Event], tree: Record, at: datetime, rules: Rules) -> list[Event]:
    """Puts what changed before a call ahead of its result, and what changed while it ran after it."""
    top = string(tree.get("top"))
    if not top:
        return events
    result = next((event for event in events if event.kind is EventKind.TOOL_RESULT), None)
    edited = (
        result and result.status is not CallStatus.ERROR and rules.tools.edit.fullmatch(result.tool or "")
    )
    own = (
        {absolute(path, result.cwd or "") for path in result.paths + result.removed_paths}
        if result and edited
        else ()
    )
    changes = [
        change
        for change in tables(tree.get("changes"))
        # An untracked file that isn't code is more often a program's output than the project's.
        if (path := string(change.get("path")))
        and (
            change.get("tracked") or (rules.files.code.search(path) and not rules.files.artifact.search(path))
        )
        and not rules.files.not_source.search(path)
        and absolute(path, top) not in own
    ]
    before = [change for change in changes if not (result and change.get("during"))]
    during = [change for change in changes if result and change.get("during")]
    parts = operations(result.command, result.cwd or "", rules) if result and result.command else ()
    words = " ".join(word for part in parts for word in (part.program, *part.args[:20]))
    checks = any(part.check for part in parts) or _writes_then_runs(parts)
    writes = any(write.authored for part in parts for write in part.writes) or any(
        part.rule and (part.rule.changes or part.rule.writes or part.rule.stash) for part in parts
    )
    formats = any(is_formatter(part, rules) or part.action == "commit" for part in parts)
    if checks and (writes or rules.words.fixing.search(words)):
        # The command made them itself, and its own words tell whether a check came after.
        before, during = before + during, []
    elif formats and not writes:
        during = []
    elif checks:
        during = [change for change in during if rules.files.code.search(change["path"])]
    stamp, began = string(tree.get("stamp")), (result and result.began) or at
    opening = [_notice(f"{stamp}:before", top, before, began)] if before or tree.get("first") else []
    return [*opening, *events, *([_notice(f"{stamp}:during", top, during, at)] if during else [])]


def _writes_then_runs(parts: tuple[Operation, ...]) -> bool:
    return any(part.script or part.code for part in parts[1:]) and any(part.writes for part in parts[:-1])


def _notice(stamp: str, top: str, changes: list[Record], at: datetime) -> Event:
    named = [change for change in changes if not change.get("committed")]
    paths = [change["path"] for change in named if not change.get("removed")]
    return Event(
        key=f"{DISK}:{fingerprint(top, stamp)}",
        kind=EventKind.NOTICE,
        at=at,
        text="Files differ on disk." if changes else f"Watching {posixpath.basename(top)}.",
        tool=DISK,
        cwd=top,
        paths=(*([UNNAMED_FILES] if len(named) < len(changes) else []), *paths),
        removed_paths=tuple(change["path"] for change in named if change.get("removed")),
        status=CallStatus.OK,
    )
