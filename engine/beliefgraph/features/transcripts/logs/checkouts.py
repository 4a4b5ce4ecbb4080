"""Which checkout a path lies in, and whether a command that ran in one folder could reach a file."""

import posixpath

from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.logs.state import State

_MOST_CHECKOUTS = 50


def within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder.rstrip('/')}/")


def is_absolute(path: str) -> bool:
    return path.startswith("/") or path[1:3] == ":/"


def learn_checkout(state: State, folder: str) -> None:
    if is_absolute(folder) and folder not in state.checkouts:
        state.checkouts = [*state.checkouts[1 - _MOST_CHECKOUTS :], folder]


def named_checkout(path: str, state: State, rules: Rules) -> str:
    """The innermost worktree or clone that is known to hold an absolute path, or ""."""
    found = rules.files.worktree.match(path)
    known = [folder for folder in state.checkouts if within(path, folder)]
    return max([*known, found[0] if found else ""], key=len)


def checkout_of(path: str, state: State, rules: Rules) -> str:
    """What lies in no known checkout is counted to the session's own."""
    path = absolute(path, state.root)
    return named_checkout(path, state, rules) or named_checkout(state.root, state, rules)


def apart(place: str, path: str, state: State, rules: Rules) -> bool:
    """Whether a folder and a file belong to different checkouts, as far as a log can tell."""
    path = absolute(path, state.root)
    if not is_absolute(place) or not is_absolute(path):
        return False
    if checkout_of(place, state, rules) != checkout_of(path, state, rules):
        return True
    home = checkout_of(path, state, rules) or state.root
    if not home or within(path, place) or within(place, home) == within(path, home):
        return False
    # A build or test folder may lie beside the one that the session began in, or be that one.
    harness = place if within(path, home) else home
    around, name = posixpath.split(harness)
    if rules.files.harness.fullmatch(name) and around.count("/") > 1 and within(path, around):
        return False
    if within(path, home):
        return True
    # Scratch files serve the project, and a session in a scratch folder works on files elsewhere.
    return bool(rules.files.temporary.match(path)) == bool(rules.files.temporary.match(home))


def beside(place: str, path: str, state: State, rules: Rules) -> bool:
    """Whether the file is in a neighbouring project of the folder's, as `api/a.ts` is to `web`."""
    path = absolute(path, state.root)
    if not place or is_absolute(place) != is_absolute(path) or within(path, place):
        return False
    home = checkout_of(path, state, rules) or state.root
    if home and within(place, home) != within(path, home):
        return False
    ours, theirs = (each.removeprefix(f"{home}/").split("/") for each in (place, path))
    shared = len(posixpath.commonprefix([ours, theirs]))
    if shared >= min(len(ours), len(theirs) - 1):
        return False
    files = rules.files
    one_package = within(path, home) and home and any(map(files.package.fullmatch, ours[:shared]))
    imported = files.package.fullmatch(theirs[shared]) or files.library.fullmatch(theirs[shared])
    return not (one_package or imported or any(map(files.harness.fullmatch, ours[shared:])))
