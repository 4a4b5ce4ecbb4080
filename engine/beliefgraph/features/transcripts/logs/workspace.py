"""Which writes change the source, and which commands are checks of it."""

import posixpath
import re
from enum import Enum, auto
from fnmatch import fnmatchcase
from itertools import pairwise

from beliefgraph.features.transcripts.logs.checkouts import named_checkout
from beliefgraph.features.transcripts.logs.events import UNNAMED_FILES, fingerprint
from beliefgraph.features.transcripts.logs.operations import Operation
from beliefgraph.features.transcripts.logs.rules import CheckKind, Rules
from beliefgraph.features.transcripts.logs.state import Check, Reach, State
from beliefgraph.features.transcripts.logs.verdicts import RunResult
from beliefgraph.features.transcripts.logs.writes import Write

COMMIT_HOOK = "commit-hook"
INLINE = "inline-script"
_FILTERED_BY_OPERANDS = ("npm", "pnpm", "yarn", "bun", "cargo")
_PATH_LIKE = re.compile(r"(?!-).*[/.]|tests?$|src$")


class Effect(Enum):
    SOURCE = auto()
    SCRATCH = auto()
    """The agent's own script in the project: it should be run, but it undoes no other check."""
    NONE = auto()


def relative(path: str, state: State) -> str:
    return path.removeprefix(state.root + "/") if state.root else path


def effect(write: Write, state: State, rules: Rules) -> Effect:
    files, path = rules.files, relative(write.path, state)
    if checkout := named_checkout(write.path, state, rules):
        path = write.path.removeprefix(checkout + "/")
    if write.restores and not state.revision:
        return Effect.NONE
    if path == UNNAMED_FILES:
        return Effect.SOURCE if write.authored else Effect.NONE
    name, is_code = posixpath.basename(path), bool(files.code.search(path))
    if files.not_source.search(path) or not (write.authored or is_code):
        return Effect.NONE
    if temporary := files.temporary.match(path):
        # A checkout can lie in a temporary folder too, and a shell script is source wherever it lives.
        depth = path[temporary.end() :].count("/")
        is_source = is_code and (
            depth > (1 if state.root else 0) or (name.endswith(".sh") and not write.removes)
        )
        if not is_source:
            return Effect.NONE
    on_top = "/" not in path or (path.startswith("/") and path.count("/") <= 3 and not state.root)
    is_scratch = on_top and bool(files.scratch.match(name))
    if write.removes:
        own = any(fnmatchcase(posixpath.basename(each), name) for each in state.written)
        in_suite = re.search(r"(^|/)(tests?|spec|__tests__)/(test_|.*[._](test|spec)\.)", path)
        throwaway = is_scratch or (own and files.disposable.match(name) and not in_suite)
        return Effect.NONE if throwaway else Effect.SOURCE
    return Effect.SCRATCH if is_scratch else Effect.SOURCE


def edits_by_script(part: Operation, state: State, rules: Rules) -> bool:
    """Whether this runs a script that the agent wrote in order to change other files."""
    name = posixpath.basename(part.script or "")
    own = [rewrites for path, rewrites in state.written.items() if posixpath.basename(path) == name]
    looks_like_check = rules.files.trial.match(name) or rules.files.scratch.match(name)
    return bool(own) and not looks_like_check and (any(own) or bool(rules.files.rewriter.match(name)))


def generates(part: Operation, state: State, rules: Rules) -> bool:
    """Whether this runs a generator of the project's. One that the agent is writing is being tried."""
    name = posixpath.basename(part.script or "")
    return not part.rule and bool(rules.files.generator.match(name)) and not check_kind(part, state, rules)


def is_formatter(part: Operation, rules: Rules) -> bool:
    return bool(part.rule and part.rule.formats)


def check_kind(part: Operation, state: State, rules: Rules) -> CheckKind | None:
    if part.rule:
        return part.check
    if part.script:
        name = posixpath.basename(part.script)
        own = any(posixpath.basename(path) == name for path in state.written)
        tries = own or rules.files.trial.match(name) or rules.files.scratch.match(name)
        tries = tries or rules.files.built.search(relative(part.script, state))
        return "script" if tries and not edits_by_script(part, state, rules) else None
    changed = {word for path in state.changed for word in posixpath.splitext(path)[0].split("/")}
    if ("-m", part.program) in pairwise(part.command.words) and part.program.split(".")[0] in changed:
        return "script"
    if part.code is None or any(effect(write, state, rules) is Effect.SOURCE for write in part.writes):
        return None
    if rules.scripts.verifies.search(part.code):
        return "script"
    imported = set(
        re.findall(r"\w+", " ".join(found[0] for found in rules.scripts.imports.finditer(part.code)))
    )
    return "script" if imported & changed and not rules.scripts.inspects.search(part.code) else None


def as_check(part: Operation, kind: CheckKind, verdict: RunResult, reach: Reach, rules: Rules) -> Check:
    cwd = part.command.cwd
    # A linter that also fixes what it can is the same linter.
    words = [
        re.sub(r"[:_-]fix$", "", arg[:200].removeprefix(cwd + "/"))
        for arg in part.args[:40]
        if not rules.words.cosmetic.fullmatch(arg)
    ]
    if part.action == "commit" and not part.check:
        return Check(COMMIT_HOOK, kind, (), "", f"{part.program} commit", verdict, Reach(reach.place))
    if part.code is not None:
        return Check(INLINE, kind, (fingerprint(part.code),), "", part.shown, verdict, reach)
    rule = part.rule.name if part.rule else "script"
    return Check(f"{rule} {part.program[:100]}", kind, tuple(words), cwd, part.shown, verdict, reach)


def same_check(one: Check, other: Check) -> bool:
    return one.rule == other.rule and one.words == other.words and _same_place(one, other)


def settles(passed: Check, earlier: Check, rules: Rules) -> bool:
    """Whether a pass answers for an earlier run, by being the same check or a wider one."""
    if same_check(passed, earlier):
        return True
    if passed.rule == earlier.rule == INLINE:
        # An inline script is rarely run twice: the agent corrects it. A broken assertion stands, though.
        return "assert" not in earlier.verdict.evidence.lower()
    if passed.rule != earlier.rule or passed.kind == "script" or not _same_place(passed, earlier):
        return False
    runs_all = passed.words == ("test",) and passed.rule.split(" ")[-1] in _FILTERED_BY_OPERANDS
    if runs_all and earlier.words[:1] == ("test",) and not any(w.startswith("-") for w in earlier.words):
        return True
    targets, options, narrowed = selection(passed, rules)
    earlier_targets, earlier_options, _ = selection(earlier, rules)
    covered = bool(earlier_targets) and all(
        any(f"{target}/".startswith(f"{wider}/") or not wider for wider in targets)
        for target in earlier_targets
    )
    return not narrowed and options == earlier_options and (covered or not targets)


def _same_place(one: Check, other: Check) -> bool:
    """A log without a working directory knows only the places that a `cd` names."""
    return one.cwd == other.cwd or any(
        not a and b.startswith("/") for a, b in ((one.cwd, other.cwd), (other.cwd, one.cwd))
    )


def selection(check: Check, rules: Rules) -> tuple[set[str], set[str], list[str]]:
    """The paths that a check names, its other arguments, and the names that it picks tests by."""
    targets, options, names = set(), set(), []
    words = iter(check.words)
    for word in words:
        if rules.words.narrowing.fullmatch(word.split("=")[0]):
            names.append(word.partition("=")[2] or next(words, ""))
        elif _PATH_LIKE.match(word):
            targets.add(re.sub(r"::|:(?=\d)", "/", word).removeprefix("./").rstrip("./"))
        else:
            options.add(word)
    return targets, options, names
