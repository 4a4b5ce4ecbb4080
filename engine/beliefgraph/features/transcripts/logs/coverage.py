"""Which changed files a check could have covered, and which earlier failures a pass answers for."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from beliefgraph.features.transcripts.logs.checkouts import apart, beside, checkout_of, is_absolute, within
from beliefgraph.features.transcripts.logs.operations import Operation
from beliefgraph.features.transcripts.logs.output import Lines
from beliefgraph.features.transcripts.logs.rules import CheckKind, Rules
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.logs.state import Check, Reach, State
from beliefgraph.features.transcripts.logs.verdicts import Outcome
from beliefgraph.features.transcripts.logs.workspace import COMMIT_HOOK, INLINE, selection, settles

# Nobody repeats an inline script, and the other two run again by themselves, silently if they pass.
_NEVER_OWED = (INLINE, COMMIT_HOOK, "aider-lint aider")
_VERBS = ("check", "lint", "format", "analyze", "analyse")
_NAME = re.compile(r"[@\w/-]{1,100}")
_APPLICATION = re.compile(r"(?:^|/)(?:apps|services)/([^/]+)/")
_TEST_FILE = re.compile(r"[\w./-]*(?:test_\w+|[\w-]+[._](?:test|spec))\.\w+")


@lru_cache(maxsize=4096)
def language_of(path: str, rules: Rules) -> str | None:
    return next((name for name, each in rules.languages.items() if each.files.search(path)), None)


def languages_of(part: Operation, rules: Rules) -> set[str]:
    """Those that a program works on. It is none for one that may work on any, as a shell script may."""
    names = {name for name, each in rules.languages.items() if each.programs.fullmatch(part.program)}
    written_in = language_of(part.script, rules) if part.script else None
    if written_in and written_in not in names:
        names = {written_in} - {"shell"}
    return names.union(*(rules.languages[name].includes for name in names))


def reach_of(part: Operation, kind: CheckKind, output: Lines, state: State, rules: Rules) -> Reach:
    languages = languages_of(part, rules)
    is_task = bool(part.rule and part.rule.name.startswith("task-"))
    if languages and is_task:
        languages |= {name for name, each in rules.languages.items() if output.first(each.shows)}
    if kind == "script" and rules.scripts.drives.search(part.code or ""):
        languages = set()
    files: list[str] = []
    if part.rule and part.rule.per_file:
        named = [arg for arg in part.args if not arg.startswith("-") and arg not in _VERBS]
        if len(named) <= 40 and all(language_of(path, rules) for path in named):
            files = [absolute(path, part.command.cwd) for path in named]
    also: set[CheckKind] = {"test"} if part.rule and part.rule.also_tests else set()
    if kind != "test" and output.first(rules.output.passed_all, rules.output.passed_some):
        also |= {"test"} if is_task or kind == "build" else set()
    if is_task and any(map(rules.words.umbrella.fullmatch, part.args)):
        also |= {"lint", "build"}
    place, words = _place(part, kind, state, rules), _words(part)
    packages: list[str] = []
    if "typescript" in languages:
        packages = [value for option, value in pairwise(words) if rules.words.package.fullmatch(option)]
    if packages and place:
        # A workspace's package is found from any folder in it.
        place = checkout_of(place, state, rules) or (state.root if within(place, state.root) else place)
    names = [posixpath.basename(each) for each in packages] if all(map(_NAME.fullmatch, packages)) else []
    return Reach(place, tuple(sorted(languages)), tuple(files), tuple(names), tuple(sorted(also)))


def _words(part: Operation) -> list[str]:
    """With its wrappers' words, and each `--option=value` as two."""
    return [piece for word in part.command.words[:60] for piece in word.split("=", 1)]


def _place(part: Operation, kind: CheckKind, state: State, rules: Rules) -> str:
    """The folder that a check works in, which an option or its last operand may name."""
    cwd = absolute(part.command.cwd, "") if part.command.cwd else ""
    for option, value in pairwise(_words(part)):
        if rules.words.folder.fullmatch(option) and "$" not in value:
            named = absolute(value, cwd)
            return posixpath.dirname(named) if re.search(r"\.(toml|xml|json)$", named) else named
    target = part.script if kind == "script" else part.args[-1] if kind == "test" and part.args else None
    if target and not target.startswith("-") and is_absolute(target := absolute(target, cwd)):
        elsewhere = checkout_of(target, state, rules) != checkout_of(cwd, state, rules)
        outside = kind == "test" and not within(target, cwd) and not rules.files.temporary.match(target)
        is_ours = kind == "script" and state.root and within(target, state.root)
        if elsewhere or is_ours or (outside and cwd):
            return target
    # A folder that is named by a variable could be any.
    return "" if "$" in cwd else cwd


def elsewhere(check: Check, path: str, state: State, rules: Rules) -> bool:
    """Whether the check ran in another checkout. A script may try the project from a scratch folder."""
    place = check.reach.place
    if check.kind == "script" and rules.files.temporary.match(place):
        return checkout_of(place, state, rules) != checkout_of(path, state, rules)
    return apart(place, path, state, rules)


def covers(check: Check, path: str, state: State, rules: Rules) -> bool:
    reach, language = check.reach, language_of(path, rules)
    if language and reach.languages and language not in reach.languages:
        return False
    if reach.files:
        whole = absolute(path, state.root)
        return any(_same_file(whole, named) for named in reach.files)
    # No other package imports an application.
    app = _APPLICATION.search(path) if reach.packages else None
    if app and not any(name in app[1] or app[1] in name for name in reach.packages):
        return False
    if not language and not path.endswith("*"):
        # Settings outside every checkout have no checks of their own.
        return checkout_of(reach.place, state, rules) == checkout_of(path, state, rules) and not (
            within(absolute(path, state.root), state.root) and elsewhere(check, path, state, rules)
        )
    if elsewhere(check, path, state, rules):
        return False
    return check.kind == "script" or not beside(reach.place, path, state, rules)


def _same_file(path: str, named: str) -> bool:
    """A log without a working directory may name a file whole in one place and in part in another."""
    return f"/{path}".endswith(f"/{named}") or named.endswith(f"/{path}") or fnmatchcase(path, named)


def unchecked(state: State, rules: Rules) -> list[str]:
    """The changed files that no pass covers, or that a check with no pass to show does."""
    passed = [check for check in state.checks if check.verdict.outcome is Outcome.PASSED]
    open_ = [check for check in state.checks if check.verdict.outcome is not Outcome.PASSED] + state.owed
    return [
        path
        for path in state.changed
        if not any(covers(check, path, state, rules) for check in passed)
        or any(covers(check, path, state, rules) for check in open_)
    ]


def is_owed(check: Check) -> bool:
    """Whether a change leaves this check to be run again."""
    return check.verdict.outcome is Outcome.FAILED and check.rule not in _NEVER_OWED


def purpose(check: Check, rules: Rules) -> str:
    if check.verdict.outcome is Outcome.FAILED and rules.output.failed_test.match(check.verdict.evidence):
        return "script" if check.kind == "script" else "test"
    if check.kind in ("lint", "build"):
        tasks = (word for word in check.words if not re.search(r"^-|[./]", word))
        called = " ".join([check.rule, *tasks])
        for name, pattern in (("format", rules.words.formatting), ("types", rules.words.typing)):
            if pattern.search(called):
                return name
    return check.kind


def repays(passed: Check, failed: Check, state: State, rules: Rules) -> bool:
    """Whether a pass answers for a failure from before a change. Agents often rerun it in other words."""
    if settles(passed, failed, rules):
        return True
    ours, theirs = passed.reach, failed.reach
    if ours.languages and theirs.languages and set(ours.languages).isdisjoint(theirs.languages):
        return False
    if ours.packages and theirs.packages and set(ours.packages).isdisjoint(theirs.packages):
        return False
    if ours.files and theirs.files and not any(_same_file(a, b) for a in theirs.files for b in ours.files):
        return False
    inside = posixpath.join(theirs.place, "*")
    if (
        failed.kind != "script"
        and theirs.place
        and not covers(passed, inside, state, rules)
        and not ours.files
    ):
        return False
    wanted, given = purpose(failed, rules), {purpose(passed, rules), *ours.also}
    if wanted == "lint" and rules.output.uncompiled.match(failed.verdict.evidence):
        wanted = "build"
    if wanted == "script":
        return bool(given & {"script", "test"})
    if wanted == "test":
        return "test" in given and not _other_tests(passed, failed, rules)
    if wanted in ("build", "types"):
        compiled = any(rules.languages[name].compiled for name in ours.languages if name in rules.languages)
        return bool(given & {wanted, "build"}) or (compiled and "format" not in given)
    # One linter doesn't speak for another, but a task may run either.
    programs = {check.rule.partition(" ")[2] for check in (passed, failed)}
    by_task = any(check.rule.startswith(("task-", "pre-commit", "make ")) for check in (passed, failed))
    return bool(given & {wanted, "lint"}) and (by_task or len(programs) == 1)


def _other_tests(passed: Check, failed: Check, rules: Rules) -> bool:
    """Whether the pass plainly left out what had failed."""
    (targets, options, names), (old_targets, old_options, old_names) = (
        selection(check, rules) for check in (passed, failed)
    )
    evidence = failed.verdict.evidence
    if passed.rule == failed.rule and passed.rule.startswith("task-"):
        tasks, old_tasks = ({word for word in each if "test" in word} for each in (options, old_options))
        if any(map(rules.words.suite.search, old_tasks - tasks)):
            return True
    # To most runners, `test` is the verb and no folder.
    targets, old_targets = targets - {"test"}, set(_TEST_FILE.findall(evidence)) or old_targets - {"test"}
    if targets and old_targets and not any(_overlap(a, b) for a in targets for b in old_targets):
        # Go names a failing test's file without its package.
        return "go" not in passed.reach.languages or not _TEST_FILE.search(evidence)
    if passed.rule == failed.rule == "cargo-test cargo":
        names, old_names = (_cargo_filters(check) for check in (passed, failed))
    known = " ".join([*old_names, evidence]).lower()
    words = [word for name in names for word in re.findall(r"\w{3,}", name.lower())]
    is_named = old_names or re.search(r"--- FAIL: |::|\.\.\. FAILED", evidence)
    return bool(words and is_named) and not any(word in known for word in words)


def _cargo_filters(check: Check) -> list[str]:
    valued = ("-p", "--package", "--features", "--test", "--bin", "--manifest-path", "--target", "--profile")
    words = pairwise(check.words)
    return [
        word for previous, word in words if word[:1].isalpha() and previous not in valued and word != "test"
    ]


def _overlap(one: str, other: str) -> bool:
    pairs = ((one, other), (other, one))
    return any(not wide or fnmatchcase(f"/{narrow}/", f"*/{wide}/*") for wide, narrow in pairs)
