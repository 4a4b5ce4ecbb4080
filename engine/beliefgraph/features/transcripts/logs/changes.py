"""What a change to the source does to the checks made before it, and changes that only output shows."""

import posixpath
import re
from datetime import datetime, timedelta

from beliefgraph.features.transcripts.logs.checkouts import checkout_of, learn_checkout, within
from beliefgraph.features.transcripts.logs.coverage import covers, is_owed, unchecked
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, Event
from beliefgraph.features.transcripts.logs.operations import Operation
from beliefgraph.features.transcripts.logs.output import Lines
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.logs.state import Check, Edit, State
from beliefgraph.features.transcripts.logs.verdicts import exit_code
from beliefgraph.features.transcripts.logs.writes import Write

_MOST_FILES = 200
_MOST_EDITS = 30
_MOST_OWED = 20
# Events that share a time are moved apart by a few milliseconds.
_SAME_TIME = timedelta(milliseconds=10)
_CONFLICT = re.compile(r"(?m)^CONFLICT \([\w/ ]+\): (?:Merge conflict in (.+)|(\S+))")
_DIFFSTAT = re.compile(r"(?m)^ ?(\S.*?) +\| +(?:\d+|Bin)\b")
_FILES_CHANGED = re.compile(r"(?m)^ ?(\d{1,9}) files? changed")
_CREATED = re.compile(r"(?im)^[ *]*(?:creat(?:e|ed|ing)|updated?|force|insert) +([\w./@-]+\.\w+)(?: \(.*)?$")


def note_change(state: State, path: str, at: datetime | None, rules: Rules) -> None:
    """Voids the checks of the path's checkout. Its files that had passed are done with."""
    home = checkout_of(path, state, rules)
    # Unnamed files may be the very ones that had passed.
    open_ = set(state.changed if path.endswith(UNNAMED_FILES) else unchecked(state, rules))
    kept = [each for each in state.changed if each in open_ or checkout_of(each, state, rules) != home]
    state.changed = _bounded([*(each for each in kept if each != path), path])
    voided = [
        check
        for check in state.checks
        if checkout_of(check.reach.place, state, rules) == home or covers(check, path, state, rules)
    ]
    state.checks = [check for check in state.checks if check not in voided]
    owed = {
        (check.rule, check.words, check.cwd): check for check in state.owed + list(filter(is_owed, voided))
    }
    state.owed = list(owed.values())[-_MOST_OWED:]
    state.revision += 1
    state.changed_at = max(filter(None, (at, state.changed_at)), default=None)
    state.edits = [*state.edits[1 - _MOST_EDITS :], Edit(path, at)]
    state.stashed = False


def _bounded(paths: list[str]) -> list[str]:
    """Makes room by forgetting a file that a later one of its kind stands for."""
    if len(paths) <= _MOST_FILES:
        return paths
    for depth in (None, 2, 0):
        kinds = [(posixpath.splitext(path)[1], path.split("/")[:-1][:depth]) for path in paths]
        for index, kind in enumerate(kinds):
            if kind in kinds[index + 1 :]:
                return paths[:index] + paths[index + 1 :]
    return paths[1:]


def overtaken(check: Check, revision: int, began: datetime | None, state: State, rules: Rules) -> bool:
    """Whether a file that the check covers has changed since it began, at that revision and time."""
    since = state.revision - revision
    if since > len(state.edits):
        return True
    return any(
        covers(check, edit.path, state, rules)
        for age, edit in enumerate(reversed(state.edits))
        if age < since or (began and edit.at and edit.at - began > _SAME_TIME)
    )


def follow_checkouts(part: Operation, result: Event, state: State, rules: Rules) -> bool:
    """Notes a worktree or clone that is made or removed. Tells whether changes went with it."""
    if not part.rule or not part.rule.checkout or (exit_code(result) and part.command.final):
        return False
    operands = [
        arg
        for previous, arg in zip(("", *part.args), part.args, strict=False)
        if not arg.startswith("-") and previous not in ("-b", "-B", "--branch", "--depth", "--reason")
    ]
    if operands[:1] == ["clone"] and len(operands) == 2:
        operands.append(posixpath.basename(operands[1].rstrip("/")).removesuffix(".git"))
    if len(operands) < 3:
        return False
    folder = absolute(operands[2], part.command.cwd)
    if part.rule.checkout == "add":
        learn_checkout(state, folder)
        return False
    before = state.changed
    state.changed = [path for path in before if not within(absolute(path, state.root), folder)]
    state.checks = [check for check in state.checks if not within(check.reach.place, folder)]
    state.owed = [check for check in state.owed if not within(check.reach.place, folder)]
    return state.changed != before


def reported_writes(part: Operation, result: Event, rules: Rules) -> list[Write]:
    """What a merge, a generator or a package manager changed, going by its rule and its output."""
    rule, cwd, text = part.rule, part.command.cwd, result.text
    if rule is None or not (rule.changes or rule.stash):
        return []
    conflicts = [Write(absolute(whole or word, cwd)) for whole, word in _CONFLICT.findall(text)]
    if conflicts or rule.stash:
        return conflicts
    output = Lines(text)
    if rule.changes == "merge":
        files = _DIFFSTAT.findall(text)
        counted = sum(map(int, _FILES_CHANGED.findall(text)))
        if files and len(files) == counted and not output.first(rules.output.rebased):
            moved = not all(map(rules.files.not_source.search, files))
        else:
            moved = bool(
                files or output.first(rules.output.rebased) or not output.first(rules.output.unmoved)
            )
        return [Write(UNNAMED_FILES, restores=True)] if moved else []
    failed = exit_code(result) and part.command.final
    if failed or (rule.changed_on and not output.first(rule.changed_on)):
        return []
    if rule.changes == "generated":
        created = [Write(absolute(path, cwd)) for path in _CREATED.findall(text)]
        return created or ([] if output.first(rules.output.ungenerated) else [Write(UNNAMED_FILES)])
    manifest = absolute(rule.manifest, cwd) if rule.manifest else UNNAMED_FILES
    return [Write(manifest, restores=rule.changes == "environment")]
