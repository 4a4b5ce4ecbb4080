"""What a tool's result does to the state: edits, checks, failures, pipelines and deploys."""

import posixpath
import re
from dataclasses import replace

from beliefgraph.features.transcripts.logs.changes import (
    follow_checkouts,
    note_change,
    overtaken,
    reported_writes,
)
from beliefgraph.features.transcripts.logs.checkouts import apart, learn_checkout, named_checkout
from beliefgraph.features.transcripts.logs.coverage import (
    covers,
    elsewhere,
    languages_of,
    purpose,
    reach_of,
    repays,
    unchecked,
)
from beliefgraph.features.transcripts.logs.events import DISK, UNNAMED_FILES, Event, brief
from beliefgraph.features.transcripts.logs.failures import Failures
from beliefgraph.features.transcripts.logs.jobs import follow_job
from beliefgraph.features.transcripts.logs.operations import Operation, operations
from beliefgraph.features.transcripts.logs.output import Lines, joined
from beliefgraph.features.transcripts.logs.rules import CheckKind
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.logs.state import Check, Run, remember
from beliefgraph.features.transcripts.logs.tally import Tally
from beliefgraph.features.transcripts.logs.validation import named
from beliefgraph.features.transcripts.logs.verdicts import Outcome, RunReader, RunResult, exit_code
from beliefgraph.features.transcripts.logs.workspace import (
    COMMIT_HOOK,
    Effect,
    as_check,
    check_kind,
    edits_by_script,
    effect,
    generates,
    is_formatter,
    relative,
    same_check,
    settles,
)
from beliefgraph.features.transcripts.logs.writes import Write
from beliefgraph.features.transcripts.records import BeliefType, CallStatus, EventRegion

_REMEMBERED = 50
_TROUBLED_WRITE = re.compile(r"(?m)^(sed|cp|mv|rm|patch|tee|error|fatal|apply_patch)\b.{0,30}: ")


class Work:
    """Applies one result. Afterwards `touched` tells whether it bore on validation."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._state, self._rules = tally, tally.state, tally.rules
        self._event, self._failures = tally.event, Failures(tally)
        self.touched = False
        self.failed = tally.event.status is CallStatus.ERROR and not tally.event.command
        self.parts: list[Operation] = []
        self.checked: list[Check] = []

    def apply(self) -> None:
        event, tools = self._event, self._rules.tools
        if event.status is CallStatus.REFUSED:
            return
        if event.tool == DISK:
            self._disk()
        elif event.command:
            self._command(Run(event.command, event.cwd or "", self._state.revision), event, first=True)
        elif event.process in self._state.runs:
            self._resume(event.process or "", from_log=False)
        elif tools.edit.fullmatch(event.tool or "") or tools.remove.fullmatch(event.tool or ""):
            self._file_tool()
        named_here = " ".join([*event.paths, event.command or ""])
        reads_only = all(
            part.rule is None or part.rule.region is EventRegion.DATA_FETCH for part in self.parts
        )
        if reads_only and not self.touched and not self.checked:
            for log in [
                key for key in self._state.runs if "." in key and posixpath.basename(key) in named_here
            ]:
                self._resume(log, from_log=True)
        if self.touched:
            self._state.unchecked = unchecked(self._state, self._rules)

    def _disk(self) -> None:
        """Unnamed files are those that came with another commit."""
        event, top = self._event, absolute(self._event.cwd or "", "")
        learn_checkout(self._state, top)
        for path in event.paths:
            unnamed = path == UNNAMED_FILES
            self._write(Write(path if unnamed else absolute(path, top), restores=unnamed), top)
        for path in event.removed_paths:
            self._write(Write(absolute(path, top), removes=True), top)

    def _file_tool(self) -> None:
        event, tools = self._event, self._rules.tools
        failed = bool(exit_code(event) or tools.edit_failed.match(event.text))
        self._attempt(
            "edit", f"edit of {named([*event.paths, *event.removed_paths] or [UNNAMED_FILES])}", failed
        )
        if failed:
            return
        removes = bool(tools.remove.fullmatch(event.tool or ""))
        writes = [
            Write(absolute(path, event.cwd or ""), removes=removes) for path in event.paths if path != "*"
        ]
        writes += [Write(absolute(path, event.cwd or ""), removes=True) for path in event.removed_paths]
        for write in writes or [Write(UNNAMED_FILES)]:
            self._write(write, event.cwd or "")

    def _resume(self, key: str, from_log: bool) -> None:
        run, event = self._state.runs[key], self._event
        if from_log:
            self._from_log(run)
            return
        result = replace(event, text=joined(run.output, event.text, self._rules))
        self._command(run, result, first=False)

    def _from_log(self, run: Run) -> None:
        """A log that is read later settles a check only by what the runner wrote in it."""
        parts = operations(run.command, run.cwd, self._rules)
        kinds = self._kinds(parts)
        judge = RunReader(
            parts, kinds, replace(self._event, status=CallStatus.UNKNOWN, exit_code=None), self._rules
        )
        concluded = Lines(self._event.text).first(
            self._rules.output.passed_all, self._rules.output.passed_build
        )
        whole = run.finished and not any(part.program in ("grep", "rg", "head", "sed") for part in self.parts)
        for index, kind in kinds.items():
            check = self._check(parts[index], kind, judge.verdict(index), self._event)
            outcome = check.verdict.outcome
            decided = outcome is Outcome.FAILED or (outcome is Outcome.PASSED and (concluded or whole))
            if decided and not overtaken(check, run.revision, None, self._state, self._rules):
                self._record(check, current=True)

    def _check(self, part: Operation, kind: CheckKind, verdict: RunResult, result: Event) -> Check:
        reach = reach_of(part, kind, Lines(result.text), self._state, self._rules)
        return as_check(part, kind, verdict, reach, self._rules)

    def _kinds(self, parts: tuple[Operation, ...]) -> dict[int, CheckKind]:
        # A command may write a script and run it.
        state = replace(self._state, written=dict(self._state.written))
        kinds: dict[int, CheckKind] = {}
        for index, part in enumerate(parts):
            if kind := check_kind(part, state, self._rules):
                kinds[index] = kind
            for write in (write for write in part.writes if not write.removes):
                remember(state.written, write.path, write.rewrites)
        return dict(list(kinds.items())[-_REMEMBERED:])

    def _crashed_script(self, parts: tuple[Operation, ...], result: Event) -> dict[int, CheckKind]:
        """Whatever a script is called, it has tried the change if it breaks in a changed file."""
        scripts = [
            index
            for index, part in enumerate(parts)
            if part.rule is None and (part.script or part.code) and not self._changes_source(part)
        ]
        changed = "|".join(re.escape(f"/{path.lstrip('/')}") for path in self._state.changed)
        broke = scripts and changed and re.search(rf'(?:{changed})(?:", line |:)\d', result.text)
        return (
            {scripts[-1]: "script"} if broke and Lines(result.text).first(self._rules.output.trouble) else {}
        )

    def _commit_hook(self, parts: tuple[Operation, ...], result: Event) -> dict[int, CheckKind]:
        """A commit is a check when its hooks run tests, or fail, and until they pass."""
        commits = [
            index
            for index, part in enumerate(parts)
            if part.action == "commit" and not {"-n", "--no-verify"}.intersection(part.args)
        ]
        if not commits:
            return {}
        signs = self._rules.output
        fails = exit_code(result) and Lines(result.text).first(
            signs.failed_lint, signs.failed_test, signs.failed_build
        )
        retries = exit_code(result) == 0 and any(check.rule == COMMIT_HOOK for check in self._state.checks)
        # A commit's message is printed too, and may quote a test run.
        tested = Lines(result.text).first(signs.passed_all, signs.passed_some)
        if tested and exit_code(result) == 0 and tested not in (result.command or "") and parts[-1].action:
            return {commits[-1]: "test"}
        return {commits[-1]: "lint"} if fails or retries else {}

    def _command(self, run: Run, result: Event, first: bool) -> None:
        state, rules = self._state, self._rules
        parts = operations(run.command, run.cwd, rules)
        self.parts = list(parts)
        kinds = self._kinds(parts) or self._crashed_script(parts, result) or self._commit_hook(parts, result)
        judge = RunReader(parts, kinds, result, rules) if kinds else None
        alone = sum(bool(part.writes) for part in parts) <= 1
        # The command's own changes come in their order, so only those made before it are set against it.
        before = state.copy()
        for index, part in enumerate(parts):
            if judge and index in kinds:
                check = self._check(part, kinds[index], judge.verdict(index), result)
                self._record(check, not overtaken(check, run.revision, result.began, before, rules))
            if first:
                self._side_effects(part, result, alone)
            follow_job(self._tally, part, result)
        if first:
            run = replace(run, revision=state.revision)
        if not kinds and parts and not (parts[-1].rule and parts[-1].rule.answers_by_exit):
            code = exit_code(result)
            if code is not None and not any(part.rule and part.rule.answers_by_exit for part in parts):
                self._attempt(parts[-1].program, parts[-1].shown, failed=bool(code))
        self._follow(run, result, [parts[index] for index in kinds])

    def _changes_source(self, part: Operation) -> bool:
        return any(effect(write, self._state, self._rules) is Effect.SOURCE for write in part.writes)

    def _side_effects(self, part: Operation, result: Event, alone: bool) -> None:
        cwd = part.command.cwd
        if part.rule and part.rule.stash and "No local changes" not in result.text:
            if part.rule.stash == "pop" and not self._state.stashed and not exit_code(result):
                self._write(Write(UNNAMED_FILES, restores=True), cwd)
            self._state.stashed = part.rule.stash == "push"
        self.touched |= follow_checkouts(part, result, self._state, self._rules)
        if is_formatter(part, self._rules):
            self._formatted(part)
        if part.script and part.rule is None and edits_by_script(part, self._state, self._rules):
            self._write(Write(UNNAMED_FILES), cwd)
        elif generates(part, self._state, self._rules):
            self._write(Write(UNNAMED_FILES, restores=True), cwd)
        code = exit_code(result)
        refused = _TROUBLED_WRITE.match(result.text) or self._rules.tools.edit_failed.match(result.text)
        # A write that failed may still have been made in part, unless it was one file and the tool said no.
        if alone and len(part.writes) == 1 and part.command.final and code != 0 and refused:
            return
        for write in (*part.writes, *reported_writes(part, result, self._rules)):
            self._write(write, cwd)

    def _formatted(self, part: Operation) -> None:
        """A formatter puts right what a check of the formatting found."""
        state, rules = self._state, self._rules
        languages = languages_of(part, rules)
        mended = [
            check
            for check in state.checks + state.owed
            if check.verdict.outcome is Outcome.FAILED
            and purpose(check, rules) == "format"
            and not (languages and check.reach.languages and languages.isdisjoint(check.reach.languages))
        ]
        state.checks = [check for check in state.checks if check not in mended]
        state.owed = [check for check in state.owed if check not in mended]
        self.touched |= bool(mended)
        if state.issue in mended:
            state.issue = None
            self._tally.end("issue", "fix")

    def _write(self, write: Write, cwd: str) -> None:
        state, tally = self._state, self._tally
        path, outcome = relative(write.path, state), effect(write, state, self._rules)
        name = posixpath.basename(path)
        if self._rules.files.report.match(name):
            if write.removes:
                tally.end("report")
            else:
                tally.hold("report", BeliefType.REPORT_READY, f"The report {brief(path)} is written")
        if write.removes:
            self.touched |= name in state.untried
            state.untried = [each for each in state.untried if each != name]
        elif path != UNNAMED_FILES:
            remember(state.written, path, write.rewrites)
        if outcome is Effect.SCRATCH and state.revision:
            state.untried = [*(each for each in state.untried[-9:] if each != name), name]
            state.checks = [check for check in state.checks if name not in check.shown]
            self.touched = True
        if outcome is not Effect.SOURCE:
            return
        if path == UNNAMED_FILES and apart(cwd, path, state, self._rules):
            path = relative(absolute(path, cwd), state)
        note_change(state, path, self._event.at, self._rules)
        self.touched = True
        tally.end("completion")
        tally.excerpt = brief(self._event.command or f"{self._event.tool} {path}", 200)
        if state.issue and covers(state.issue, path, state, self._rules):
            tally.hold(
                "fix", BeliefType.FIX_ATTEMPTED, f"{named([path])} was edited to fix `{state.issue.shown}`"
            )

    def _record(self, check: Check, current: bool) -> None:
        state, rules, outcome = self._state, self._rules, check.verdict.outcome
        self.checked.append(check)
        self.failed |= outcome is Outcome.FAILED
        if not current or state.stashed or self._tally.is_late or self._is_foreign(check):
            return
        if outcome is Outcome.VOID and rules.output.never_started.match(check.verdict.evidence):
            self.failed = True
            self._failures.count(check)
        self.touched = True
        self._tally.excerpt = f"{check.shown}: {check.verdict.evidence or outcome.lower()}"
        if outcome is Outcome.PASSED:
            rest = [each for each in state.checks if not settles(check, each, rules)]
            state.owed = [each for each in state.owed if not repays(check, each, state, rules)]
            state.untried = []
        else:
            decided = (Outcome.PASSED, Outcome.FAILED)
            same = [each for each in state.checks if same_check(check, each)]
            if outcome is not Outcome.FAILED and any(each.verdict.outcome in decided for each in same):
                return
            rest = [each for each in state.checks if each not in same]
        # When there are too many, passes are forgotten first.
        rest = sorted(rest, key=lambda each: each.verdict.outcome is not Outcome.PASSED)[-_REMEMBERED:]
        state.checks = _telling(rest if outcome is Outcome.VOID else [*rest, check])
        if outcome is Outcome.FAILED:
            self._failures.failed(check)
        elif outcome is Outcome.PASSED:
            self._failures.passed(check)

    def _is_foreign(self, check: Check) -> bool:
        """A run in a checkout without changes, as for a baseline. A scratch folder may be trying ours."""
        state, rules, place = self._state, self._rules, check.reach.place
        if not state.changed or (
            rules.files.temporary.match(place) and not named_checkout(place, state, rules)
        ):
            return False
        return all(elsewhere(check, path, state, rules) for path in state.changed)

    def _attempt(self, program: str, shown: str, failed: bool) -> None:
        self.failed |= failed
        self._failures.attempt(program, shown, failed)

    def _follow(self, run: Run, result: Event, checks: list[Operation]) -> None:
        """Remembers a command that a later poll or a look at its log may settle."""
        runs, running = self._state.runs, result.status is CallStatus.RUNNING
        jobs = [
            part
            for part in self.parts
            if part.rule and (part.action or part.rule.region is EventRegion.PIPELINE_RUN)
        ]
        if result.process:
            runs.pop(result.process, None)
            self._tally.end(f"running:{result.process}")
        if not checks and not jobs:
            return
        dropped: list[str] = []
        if running and result.process:
            dropped += remember(
                runs, result.process, replace(run, output=joined("", result.text, self._rules)), 10
            )
            if checks:
                text = f"`{checks[-1].shown}` is still running"
                self._tally.hold(f"running:{result.process}", BeliefType.PIPELINE_RUNNING, text)
        if any(check.verdict.outcome in (Outcome.RUNNING, Outcome.UNCLEAR) for check in self.checked):
            logs = [*result.paths, *(path for part in checks for path in part.command.outputs)]
            finished = not running and not any(part.command.background for part in checks)
            for log in filter(self._rules.files.log.search, logs):
                dropped += remember(runs, log, replace(run, output="", finished=finished), 10)
        self._tally.end(*(f"running:{key}" for key in dropped))


def _telling(checks: list[Check]) -> list[Check]:
    """A run that showed neither a result nor a hint of failure yields to a test, or its like, that passed."""
    passed = {check.kind for check in checks if check.verdict.outcome is Outcome.PASSED}
    return [c for c in checks if c.verdict != RunResult(Outcome.UNCLEAR) or not passed & {"test", c.kind}]
