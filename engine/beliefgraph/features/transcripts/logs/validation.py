"""The words of the validation belief."""

import posixpath
from dataclasses import replace

from beliefgraph.features.transcripts.logs.checkouts import checkout_of
from beliefgraph.features.transcripts.logs.coverage import covers
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, brief
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.state import State
from beliefgraph.features.transcripts.logs.verdicts import Outcome

_DOUBTS = {
    Outcome.RUNNING: "is still running",
    Outcome.UNFINISHED: "did not finish",
    Outcome.UNCLEAR: "gave no readable result",
}
_UNCHECKED_SHOWN = 6


def named(paths: list[str], most: int = 3) -> str:
    """Some files as a belief names them, the latest first."""
    names = [posixpath.basename(path) for path in paths[::-1]]
    names = [brief(name, 60) if name != UNNAMED_FILES else "several files" for name in dict.fromkeys(names)]
    return ", ".join(names[:most]) + (" and others" if len(names) > most else "")


def in_checkout(state: State, folder: str, rules: Rules) -> State:
    """The state with only the changes and checks of the checkout that a folder lies in."""
    home = checkout_of(folder, state, rules)

    def here(paths: list[str]) -> list[str]:
        return [path for path in paths if checkout_of(path, state, rules) == home]

    checks = [check for check in state.checks if checkout_of(check.reach.place, state, rules) == home]
    return replace(state, changed=here(state.changed), unchecked=here(state.unchecked), checks=checks)


def validation_text(state: State, rules: Rules) -> str:
    files, open_ = named(state.changed), _by_checkout(state.unchecked or state.changed, state, rules)
    latest = {check.verdict.outcome: check for check in state.checks}
    if failed := latest.get(Outcome.FAILED):
        return f"`{failed.shown}` failed after the edits to {files}: {failed.verdict.evidence}"
    for outcome, doubt in _DOUBTS.items():
        if outcome in latest:
            return f"The edits to {open_} are unchecked: `{latest[outcome].shown}` {doubt}"
    if not state.checks:
        return f"No check has run since the edits to {open_}"
    for check in reversed(state.owed):
        if any(covers(check, path, state, rules) for path in state.unchecked):
            return f"The edits to {open_} are unchecked: `{check.shown}` failed, and has not passed since"
    shown = " and ".join(sorted({f"`{check.shown}`" for check in state.checks[-2:]}))
    if state.unchecked:
        return f"The edits to {open_} are unchecked: {shown} passed, but could not have covered them"
    if state.untried:
        return f"No check has run since {named(state.untried)} was written to test {files}"
    return f"{shown} passed after the edits to {files}"


def _by_checkout(paths: list[str], state: State, rules: Rules) -> str:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(checkout_of(path, state, rules), []).append(path)
    home = checkout_of(state.root, state, rules)
    return " and ".join(
        named(files, _UNCHECKED_SHOWN)
        + ("" if folder == home else f" in {brief(posixpath.basename(folder), 40)}")
        for folder, files in list(groups.items())[-3:]
    )
