"""Whether a check passed, from its exit code where the shell lets that through, and from its output.

A pass needs positive evidence. Where a pipe or a missing exit code leaves doubt, the verdict is UNCLEAR.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

from beliefgraph.features.transcripts.logs.events import Event, brief
from beliefgraph.features.transcripts.logs.operations import Operation
from beliefgraph.features.transcripts.logs.output import Lines
from beliefgraph.features.transcripts.logs.rules import CheckKind, Rules
from beliefgraph.features.transcripts.records import CallStatus

_KILLED = {124, 129, 130, 137, 141, 143}
_NOT_FOUND = 127
_EXPECTING = re.compile(
    r"(?im)(#|\becho\b).{0,80}\b((should|must|meant to) (fail|error|be re[jf]\w+|exit (with )?(non|[1-9]))"
    r"|expect(ed|ing|s)?:? (an? |to )?(error|fail\w*|non-?zero|exit (code )?[1-9])"
    r"|(fail\w*|error\w*) as expected)"
)
_TESTING = re.compile(r"(?i)test|spec|check|verif|repro")
_PASS_THROUGH = {"cat", "tee", "tail", "sort", "uniq", "tr", "nl", "column", "less", "Out-String"}
_RESHAPING = re.compile(r"cut -c ?1?-\d{3,}|sed (-[Er] )?s\W[^;]*|Select-Object -Last \d+")
_GREPS = {"grep", "egrep", "rg"}
_STATUS = re.compile(r"\$\?|\$\{\?\}|\$\{?(?i:pipestatus)(?:\[[01]\])?\}?")

_COUNTING = re.compile(r"grep (-E )?(-E?cE? \^?(error( TS)?|FAIL(ED)?)|\^?(error( TS)?|FAIL(ED)?) \| wc -l)")
_BARE_FAIL = re.compile(r"(^|[|(])\^?FAIL($|\\?\||\))")


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"
    RUNNING = "RUNNING"
    UNFINISHED = "UNFINISHED"
    UNCLEAR = "UNCLEAR"
    # It found no tests, lacked a program, or was meant to fail: it says nothing of the edits.
    VOID = "VOID"


@dataclass(frozen=True, slots=True)
class RunResult:
    """`evidence` is the line that decided it. An UNCLEAR one has it only if some line hints at a failure."""

    outcome: Outcome
    evidence: str = ""


def exit_code(result: Event) -> int | None:
    if result.exit_code is not None:
        return result.exit_code
    return {CallStatus.OK: 0, CallStatus.ERROR: 1}.get(result.status)


class RunReader:
    """Shares out one result among the checks of its command. `checks` maps places in `parts` to kinds."""

    def __init__(
        self, parts: tuple[Operation, ...], checks: dict[int, CheckKind], result: Event, rules: Rules
    ) -> None:
        self._parts, self._checks, self._result = parts, checks, result
        self._signs, self._rules = rules.output, rules
        self._code = exit_code(result)
        self._printed = [line.strip() for line in result.text.split("\n")]
        # What the command itself echoes, such as "all tests passed", is not the runner speaking.
        echoes = [_echo_pattern(part) for part in parts if part.program == "echo" and not part.command.muted]
        echoed = re.compile("|".join(echo for echo in echoes[:50] if echo) or "(?!)")
        lines = [line for line in result.text.split("\n") if not echoed.fullmatch(line.strip())]
        self._output = self._whole = Lines("\n".join(lines))

    def verdict(self, index: int) -> RunResult:
        self._output = self._before_later_failure(index)
        verdict = self._verdict(index)
        if verdict.outcome is Outcome.FAILED and self._is_provoked(index):
            return RunResult(Outcome.VOID, verdict.evidence)
        return (
            RunResult(Outcome.VOID)
            if verdict.outcome is Outcome.UNCLEAR and self._is_optional(index)
            else verdict
        )

    def _before_later_failure(self, index: int) -> Lines:
        """A task runner names the task that failed. If that is a later one, the rest is not this check's."""
        own = " ".join(self._parts[index].args)
        later = (arg for other in self._checks if other > index for arg in self._parts[other].args[-1:])
        tasks = "|".join(re.escape(task) for task in later if task not in own and task[:1].isalpha())
        for number in self._whole.numbers(self._signs.failed_run, 1) if tasks else ():
            if re.search(rf"[ \"'\[]({tasks})[:\"'\] ]", self._whole.lines[number]):
                return Lines("\n".join(self._whole.lines[:number]))
        return self._whole

    def _is_optional(self, index: int) -> bool:
        """Whether it was to run only if its program is installed."""
        part = self._parts[index]
        asked = (each.args for each in self._parts[:index] if each.program in ("command", "which", "type"))
        return part.command.conditional and any(part.program in args for args in asked)

    def _is_provoked(self, index: int) -> bool:
        """Whether a program refused, without crashing, input that the agent gave it to see it refused."""
        part, signs = self._parts[index], self._signs
        broken = (signs.crashed, signs.failed_test, signs.failed_build, signs.failed_lint)
        if self._checks[index] != "script" or self._output.first(*broken):
            return False
        if _EXPECTING.search(self._result.command or ""):
            return True
        # A test script's arguments name its cases.
        if part.code is not None or _TESTING.search(part.program):
            return False
        usage = self._echoed_code(index) and any(line.lower().startswith("usage:") for line in self._printed)
        return bool(usage) or any(map(self._rules.words.provoking.search, part.args))

    def _verdict(self, index: int) -> RunResult:
        part, kind, signs, output = self._parts[index], self._checks[index], self._signs, self._output
        if self._result.status is CallStatus.RUNNING:
            return RunResult(Outcome.RUNNING)
        code = self._own_code(index)
        if kind == "test" and (nothing := self._found_no_tests(part)):
            return RunResult(Outcome.VOID, nothing)
        if failure := self._failure(index, code):
            return self._failed(failure)
        stopped = output.first(signs.cut_short) if code != 0 else None
        if stopped or self._result.status is CallStatus.INTERRUPTED or {code, self._code} & _KILLED:
            return RunResult(Outcome.UNFINISHED, stopped or "")
        if code is None and output.first(signs.cut_off):
            return self._unclear()

        summary = output.first(signs.passed_all) if kind in ("test", "script") else None
        some = output.first(signs.passed_some) if kind in ("test", "script") else None
        nothing = output.first(signs.no_tests) if kind in ("test", "script") else None
        if nothing and self._ends_a_whole_run(part, nothing):
            some = nothing
        # unittest follows "Ran 0 tests" with "OK".
        if nothing and not some and (summary or "OK") == "OK" and not (code and output.first(signs.trouble)):
            return RunResult(Outcome.VOID, nothing)
        if code == _NOT_FOUND and not any(output.lines):
            return RunResult(Outcome.VOID, f"exit code {code}")
        if code:
            return self._failed(output.first(signs.trouble, signs.suspicious) or f"exit code {code}")
        if code is None and (summary or some) and kind == "test" and not self._each_test_run_reported():
            return self._unclear()
        # A script may go on, and break, after one part of it has passed.
        late = self._after_last(signs.passed_all, signs.passed_some) if kind == "script" else None
        if late and code is None and (trouble := late.first(signs.trouble)):
            return self._failed(trouble)
        if summary and (summary != "OK" or any(line.startswith("Ran ") for line in self._printed)):
            return RunResult(Outcome.PASSED, summary)
        if kind == "script" and not some and (trouble := output.first(signs.trouble, signs.script_trouble)):
            return self._failed(trouble)
        # A home-made harness may print its failures and still exit with 0.
        unknown_runner = kind == "test" and not some and not output.first(signs.passed_build)
        if unknown_runner and (trouble := output.first(signs.script_trouble)):
            return self._failed(trouble)
        if code == 0:
            return RunResult(Outcome.PASSED, some or output.first(signs.passed_build) or "exit code 0")
        if trouble := self._unanswered(index).first(signs.trouble):
            return RunResult(Outcome.UNCLEAR, trouble) if some else self._failed(trouble)
        return self._without_exit_code(part, kind, some)

    def _found_no_tests(self, part: Operation) -> str | None:
        """Some runners, and the task runners around them, call it an error."""
        signs, output = self._signs, self._output
        nothing = output.first(signs.no_tests)
        if not nothing or len(self._checks) > 1 or self._ends_a_whole_run(part, nothing):
            return None
        others = (signs.failed_test, signs.failed_lint, signs.passed_all, signs.passed_some, signs.crashed)
        # Maven and Gradle fail the build for it.
        unbuilt = output.first(signs.failed_build) and not nothing.lstrip().startswith(("[ERROR]", ">"))
        troubled = any(signs.trouble.match(line) and not signs.no_tests.match(line) for line in output.lines)
        is_jvm = nothing.lstrip().startswith("[ERROR]")
        return None if output.first(*others) or unbuilt or (troubled and not is_jvm) else nothing

    def _unclear(self) -> RunResult:
        return RunResult(Outcome.UNCLEAR, brief(self._output.first(self._signs.suspicious) or "", 140))

    def _after_last(self, *signs: re.Pattern[str]) -> Lines | None:
        """The output that follows the last line with one of `signs`, if there is such a line."""
        lines = self._output.lines
        found = [number for sign in signs for number in self._output.numbers(sign, len(lines))]
        return Lines("\n".join(lines[max(found) + 1 :])) if found else None

    def _unanswered(self, index: int) -> Lines:
        """Passing tests and builds log errors too. Those before the tool's word of success are no failure."""
        signs, kind, command = self._signs, self._checks[index], self._parts[index].command
        is_whole = all(self._view(stage, kind) in ("whole", "exclusion") for stage in command.filters)
        # After another check's success, this one's errors still count.
        if kind == "script" or not is_whole or index != max(self._checks):
            return self._output
        return self._after_last(signs.passed_some, signs.passed_build) or self._output

    def _each_test_run_reported(self) -> bool:
        """One runner's summary must not vouch for another's silence."""
        signs, runs = self._signs, list(self._checks.values()).count("test")
        lines = (
            line
            for line in self._output.lines
            if signs.passed_all.match(line) or signs.passed_some.match(line)
        )
        return runs == 1 or sum(1 for _ in lines) >= runs

    def _ends_a_whole_run(self, part: Operation, line: str) -> bool:
        """Cargo and Go often end with a target that has no tests, and `tail` may show nothing else."""
        cut = any(len(self._printed) >= count - 2 for count in _tails(part))
        selection = re.sub(
            r"(-p|--package|--features) \S+|--\S*|-[qv]\b|\./\.\.\.", "", " ".join(part.args[1:])
        )
        return cut and not selection.strip() and line.startswith(("test result: ok", "?"))

    def _failed(self, line: str) -> RunResult:
        signs, output = self._signs, self._output
        missing = output.first(signs.never_started)
        if missing and not output.first(
            signs.failed_test, signs.failed_build, signs.failed_lint, signs.crashed
        ):
            # A script of the project's that calls something missing is itself at fault.
            in_script = re.match(r"\S+\.(ba|z)?sh: (line )?\d+: ", missing)
            return RunResult(Outcome.FAILED if in_script else Outcome.VOID, brief(missing, 140))
        # These two say that something failed, and the exception says what.
        if line.startswith("Traceback") or signs.failed_run.match(line):
            causes = [each for each in output.lines if signs.trouble.match(each) and each[:9] != "Traceback"]
            line = causes[-1] if causes else line
        return RunResult(Outcome.FAILED, brief(line.strip("= "), 140))

    def _failure(self, index: int, code: int | None) -> str | None:
        """A line in which a tool says that this check failed."""
        part, kind, signs, output = self._parts[index], self._checks[index], self._signs, self._output
        by_kind = {"test": signs.failed_test, "build": signs.failed_build, "lint": signs.failed_lint}
        if part.rule and part.rule.fails_on and (line := output.first(part.rule.fails_on)):
            return line
        others = [other for other in self._checks if other != index]
        if code == 0:
            if any(self._own_code(other) != 0 for other in others):
                return None
            if output.first(signs.passed_all, signs.passed_some, signs.passed_build):
                return (
                    output.first(signs.failed_test) if kind != "script" else output.first(*by_kind.values())
                )
            return output.first(*by_kind.values(), signs.failed_run)
        claimed = {self._checks[other] for other in others} - {kind}
        if line := output.first(*(sign for name, sign in by_kind.items() if name not in claimed)):
            return line
        if output.first(*by_kind.values()):
            return None
        if kind in ("test", "script") and not code and output.first(signs.passed_all):
            return output.first(signs.failed_run)
        return output.first(signs.failed_run) or self._unanswered(index).first(signs.never_started)

    def _own_code(self, index: int) -> int | None:
        """The exit code of this check, if the command line lets it be known."""
        command, later = self._parts[index].command, self._parts[index + 1 :]
        if command.background:
            return None
        if (echoed := self._echoed_code(index)) is not None:
            return echoed
        if command.decisive and self._code == 0:
            return 0
        if self._code and (command.final or (command.decisive and all(p.program == "echo" for p in later))):
            return self._code
        tests_follow = any(other > index and kind == "test" for other, kind in self._checks.items())
        if command.decisive and tests_follow and self._checks[index] != "test":
            signs, output = self._signs, self._output
            tests_ran = output.first(signs.failed_test, signs.passed_all, signs.passed_some)
            if tests_ran and not output.first(signs.failed_build, signs.failed_lint):
                return 0
        return None

    def _echoed_code(self, index: int) -> int | None:
        """Reads `check; echo $?`, `check && echo fine` and `check || echo broken`."""
        command = self._parts[index].command
        following = self._parts[index + 1 + len(command.filters) :][:1]
        if not following or following[0].program != "echo" or following[0].command.muted:
            return None
        said = " ".join(following[0].args)
        pattern = _echo_pattern(following[0])
        if not pattern or (command.filters and "pipestatus" not in said.lower()):
            return None
        found = [match for line in self._printed if (match := re.fullmatch(pattern, line))]
        if _STATUS.search(said):
            return max((int(match[1]) for match in found if match[1]), default=None)
        if command.after == "&&" and found:
            return 0
        return 1 if command.after == "||" and found else None

    def _without_exit_code(self, part: Operation, kind: CheckKind, some: str | None) -> RunResult:
        """No failure is in sight. That is a pass only if a failure would have been."""
        command, signs, output = part.command, self._signs, self._output
        if command.background:
            return RunResult(Outcome.RUNNING)
        if _counts_errors(part) and re.fullmatch(r"[1-9]\d{0,9}", count := self._result.text.strip()):
            return RunResult(Outcome.FAILED, f"lines with errors: {count}")
        if _counts_errors(part) and kind != "test" and count == "0" and not command.conditional:
            return RunResult(Outcome.PASSED, "no lines with errors")
        views = {self._view(stage, kind) for stage in command.filters}
        ended = kind != "test" and signs.passed_build.match(self._result.text.rstrip().rpartition("\n")[2])
        if ("cut" in views and not ended) or output.first(signs.truncated):
            return self._unclear()
        built = output.first(signs.passed_build) if kind != "script" else None
        if kind == "test" and built and "BUILD SUCCESS" not in built:
            built = None
        if built or (some and "selection" not in views):
            return RunResult(Outcome.PASSED, built or some or "")
        silent = not any(output.lines)
        no_match = self._code == 1 and silent and bool(views - {"whole"})
        hidden = command.muted or command.conditional or "selection" in views or (self._code and not no_match)
        if hidden or (kind != "script" and output.first(signs.suspicious)):
            return self._unclear()
        if kind == "test" and (said := output.first(signs.passed_informally)):
            return RunResult(Outcome.PASSED, said)
        if kind == "test" and not (silent and ("exclusion" in views or _shows_go_failures(part))):
            return self._unclear()
        if kind != "script" and self._is_glimpse(part):
            return RunResult(Outcome.UNCLEAR, brief(self._result.text, 140))
        return RunResult(Outcome.PASSED, "no errors printed")

    def _is_glimpse(self, part: Operation) -> bool:
        """A short `tail` may show only the end of an error. Make names its failures in its last line."""
        own = [line for line in self._output.lines if line and not line.startswith(("> ", "$ "))]
        return part.program != "make" and any(count <= min(len(own), 3) for count in _tails(part))

    def _view(self, stage: tuple[str, ...], kind: CheckKind) -> str:
        """How much of the output a stage of the pipe lets through."""
        program, line = (stage[0] if stage else ""), " ".join(stage[1:])[:500]
        if program in _PASS_THROUGH or _RESHAPING.fullmatch(f"{program} {line}"):
            return "whole"
        if program == "head":
            count = re.search(r"\d{1,9}", line)
            shown = len(self._result.text.removesuffix("\n").split("\n")) if self._result.text.strip() else 0
            # Harnesses trim blank lines at either end, so output a little short of the limit may be cut too.
            full = shown > 0 and shown >= (int(count[0]) if count else 10) - 2
            return "cut" if full or self._result.digest or "-c" in stage else "whole"
        if program not in _GREPS or re.search(r"(^| )-[a-zA-Z]*[cqlmo]\b", line):
            return "selection"
        if re.search(r"(^| )-[a-zA-Z]*v", line):
            return "selection" if re.search(r"(?i)error|fail", line) else "exclusion"
        for_tests = r"FAIL|failed|-[a-zA-Z]*i.*(?i:fail)|test result|Tests run|-[AC] ?\d"
        wanted = for_tests if kind == "test" else r"(?i)error"
        # The Go compiler's messages don't say "error".
        wordless = kind != "test" and any(part.program == "go" for part in self._parts)
        return "failures" if re.search(wanted, line) and not wordless and kind != "script" else "selection"


def _tails(part: Operation) -> list[int]:
    """How many lines each `tail` in its pipe lets through."""
    found = (re.search(r"\d{1,9}", " ".join(stage)) for stage in part.command.filters if "tail" in stage[:1])
    return [int(count[0]) if count else 10 for count in found]


def _counts_errors(part: Operation) -> bool:
    """Whether all of its output goes to `grep -c error`, or the like. Go's messages don't say "error"."""
    pipe = " | ".join(" ".join(stage) for stage in part.command.filters)
    return bool(_COUNTING.fullmatch(pipe)) and (part.program != "go" or "FAIL" in pipe)


def _shows_go_failures(part: Operation) -> bool:
    """`go test` prints a line that starts with FAIL even for a package that doesn't compile."""
    greps = [stage for stage in part.command.filters if _GREPS.intersection(stage[:1])]
    return part.program == "go" and bool(greps) and all(any(map(_BARE_FAIL.search, g[1:])) for g in greps)


def _echo_pattern(part: Operation) -> str:
    """What an `echo` prints, as an expression whose groups are any exit codes in it."""
    said = " ".join(arg for arg in part.args if arg not in ("-e", "-n")).replace("\\n", "").strip()[:200]
    pieces = _STATUS.split(said, maxsplit=4)
    return r" ?(\d{0,3}) ?".join(re.escape(piece.strip()) for piece in pieces) if said else ""
