"""The failure under diagnosis, and those that keep coming back."""

import re

from beliefgraph.features.transcripts.logs.coverage import repays
from beliefgraph.features.transcripts.logs.events import brief, fingerprint
from beliefgraph.features.transcripts.logs.output import Lines
from beliefgraph.features.transcripts.logs.state import Check, Failure, remember
from beliefgraph.features.transcripts.logs.tally import Tally
from beliefgraph.features.transcripts.logs.verdicts import Outcome, RunResult
from beliefgraph.features.transcripts.logs.workspace import settles
from beliefgraph.features.transcripts.records import BeliefType

REPEATS = 3
_VARYING = re.compile(r"0x[0-9a-f]+|\b[0-9a-f]{8,}\b|/(?:tmp|var)/\S+|(?<![A-Za-z_\d])[\d.]+")


class Failures:
    def __init__(self, tally: Tally) -> None:
        self._tally, self._state, self._rules, self._event = tally, tally.state, tally.rules, tally.event

    def failed(self, check: Check) -> None:
        self._state.issue = check
        self._tally.end("fix")
        text = f"`{check.shown}` fails: {check.verdict.evidence}"
        self._tally.hold("issue", BeliefType.ISSUE_UNDER_DIAGNOSIS, text)
        self.count(check)

    def passed(self, check: Check) -> None:
        state = self._state

        def answered(earlier: Check) -> bool:
            # After a fix, agents often run the failing test by another name.
            is_open = earlier in state.checks or earlier in state.owed or earlier.rule[:5] == "call "
            reworded = not is_open and (
                earlier.kind == check.kind or repays(check, earlier, state, self._rules)
            )
            return reworded or settles(check, earlier, self._rules)

        if state.issue and answered(state.issue):
            state.issue = None
            self._tally.end("issue", "fix")
        self._forget(
            [
                slot
                for slot, failure in state.failures.items()
                if settles(check, failure.check, self._rules)
                or (failure.count >= REPEATS and answered(failure.check))
            ]
        )

    def attempt(self, program: str, shown: str, failed: bool) -> None:
        """Counts the failures of an edit or a command that is no check."""
        rule = f"call {program[:100]}"
        if not failed:
            self._forget([slot for slot, each in self._state.failures.items() if each.check.rule == rule])
            return
        signs = self._rules.output
        line = Lines(self._event.text).first(signs.never_started, signs.suspicious) or ""
        evidence = brief(line if len(line) > 10 else self._event.text, 140).split("`")[0].strip()
        self.count(Check(rule, "script", (), "", shown, RunResult(Outcome.FAILED, evidence or shown)))

    def count(self, check: Check) -> None:
        failures, evidence = self._state.failures, check.verdict.evidence
        subject = check.shown if check.rule.startswith("call ") or evidence.startswith("exit code") else ""
        slot = "failure:" + fingerprint(subject, _VARYING.sub("#", evidence))
        failure = (
            Failure(failures[slot].check, failures[slot].count + 1) if slot in failures else Failure(check, 1)
        )
        self._tally.end(*remember(failures, slot, failure, 12))
        if failure.count >= REPEATS:
            text = f"`{failure.check.shown}` keeps failing the same way: {failure.check.verdict.evidence}"
            self._tally.hold(slot, BeliefType.FAILURE_SIGNATURE_ACTIVE, text)

    def _forget(self, slots: list[str]) -> None:
        for slot in slots:
            del self._state.failures[slot]
        self._tally.end(*slots)
