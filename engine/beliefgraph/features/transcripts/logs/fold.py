"""Operational beliefs as a pure fold over events."""

from dataclasses import dataclass, replace
from datetime import timedelta

from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.transcripts.logs.events import Event, brief
from beliefgraph.features.transcripts.logs.operations import gated_action, operations
from beliefgraph.features.transcripts.logs.output import prepare
from beliefgraph.features.transcripts.logs.regions import Label, label_result
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.logs.speech import (
    PROCEED,
    approval_requests,
    completion_claim,
    read_reply,
)
from beliefgraph.features.transcripts.logs.state import State
from beliefgraph.features.transcripts.logs.tally import UNVALIDATED, Change, Tally
from beliefgraph.features.transcripts.logs.validation import in_checkout, named, validation_text
from beliefgraph.features.transcripts.logs.work import Work
from beliefgraph.features.transcripts.logs.workspace import Effect, effect
from beliefgraph.features.transcripts.records import BeliefType, CallStatus, EventKind, EventRegion

NUDGE = timedelta(milliseconds=1)


@dataclass(frozen=True, slots=True)
class Step:
    """The result of one event.

    Attributes:
        state: To be stored for the next call. Its `turn` is the turn that this event belongs to.
        event: The event as it may be stored: masked, clipped, and later in time than the one before.
        failed: The call ended in an error, or a check in it failed whatever its exit code.
    """

    state: State
    event: Event
    label: Label
    changes: tuple[Change, ...]
    failed: bool = False


def step(state: State, event: Event, rules: Rules) -> Step:
    """Folds in one event, leaving `state` as it was. The caller leaves out events whose keys it has seen."""
    event, state = prepare(event, rules), state.copy()
    state.turn += event.is_turn
    if event.cwd and not state.root:
        state.root = absolute(event.cwd, "").rstrip("/")
    tally, failed = Tally(state, event, rules), False
    if event.kind is EventKind.USER_MESSAGE:
        label = _hear_user(tally)
    elif event.kind is EventKind.ASSISTANT_MESSAGE:
        label = Label() if tally.is_late else _hear_assistant(tally)
    else:
        label, failed = _apply_result(tally)
    _derive_action(tally)
    times = [at for at in (event.at, state.at and state.at + NUDGE) if at]
    state.at = max(times, default=None)
    return Step(state, replace(event, at=state.at), label, tally.changes(), failed)


def objection_to_command(state: State, command: str, rules: Rules, cwd: str = "") -> str | None:
    """Why a commit, push or deploy should be put to the user first. Only its own checkout counts."""
    action = gated_action(command, rules)
    if action is None:
        return None
    parts = operations(command, cwd or state.root, rules)
    before = parts[: max(index for index, part in enumerate(parts) if part.action)]
    checkouts = [in_checkout(state, part.command.cwd, rules) for part in parts if part.action]
    doubts = [validation_text(each, rules) for each in checkouts if each.validation in UNVALIDATED]
    reasons = list(dict.fromkeys(doubts)) if _unvalidated(state) else []
    writes = [
        write for part in before for write in part.writes if effect(write, state, rules) is Effect.SOURCE
    ]
    if writes:
        reasons.append(f"The same command changes {named([write.path for write in writes])}")
    elif any(part.rule and part.rule.changes for part in before) and state.changed:
        reasons.append("The same command first merges, generates or installs, and nothing checks the result")
    held = (state.beliefs.get(f"approval:{each}") for each in dict.fromkeys(part.action for part in parts))
    reasons += [belief.text for belief in held if belief]
    pipeline = state.beliefs.get("pipeline")
    if action == "deploy" and pipeline and pipeline.type is BeliefType.PIPELINE_FAILED:
        reasons.append(pipeline.text)
    return "; ".join(reasons) or None


def objection_to_stopping(state: State, message: str, rules: Rules) -> str | None:
    """Why an assistant's last message is a false "done". None if it is no such thing."""
    return _unvalidated(state) if completion_claim(message, rules) else None


def _unvalidated(state: State) -> str | None:
    belief = state.beliefs.get("validation")
    return belief.text if belief and belief.type in UNVALIDATED else None


def _apply_result(tally: Tally) -> tuple[Label, bool]:
    state, event, rules = tally.state, tally.event, tally.rules
    diagnosing = state.issue is not None
    work = Work(tally)
    work.apply()
    if work.touched and state.validation:
        tally.hold("validation", state.validation, validation_text(state, rules))
    elif work.touched:
        tally.end("validation")
    if event.status is CallStatus.REFUSED and (action := gated_action(event.command or "", rules)):
        text = f"The {action} `{brief(event.command or '', 60)}` was refused"
        tally.hold(f"approval:{action}", BeliefType.USER_APPROVAL_PENDING, text)
        state.asked = [action]
    elif event.status is not CallStatus.REFUSED and rules.tools.ask.fullmatch(event.tool or ""):
        tally.end(f"approval:{PROCEED}")
    return label_result(event, work, diagnosing, rules), work.failed


def _hear_user(tally: Tally) -> Label:
    state, reply = tally.state, read_reply(tally.event.text, tally.rules)
    asked, state.asked = state.asked, []
    granted = [*reply.ordered, *(asked if reply.agrees else ())]
    state.ordered = dict.fromkeys(granted, state.revision)
    # An open question gives way to new instructions, but not to "wait" or "yes, but".
    if not reply.hedges or PROCEED not in asked:
        tally.end(f"approval:{PROCEED}")
    tally.end(*(f"approval:{action}" for action in granted))
    for action, sentence in reply.withheld.items():
        text = f'The user has not approved a {action}: "{brief(sentence, 80)}"'
        tally.hold(f"approval:{action}", BeliefType.USER_APPROVAL_PENDING, text)
    if "deploy" in reply.withheld:
        tally.end("deploy")
    elif "deploy" in granted:
        said = brief(reply.ordered.get("deploy", tally.event.text), 80)
        tally.hold(
            "deploy", BeliefType.DEPLOY_PENDING, f'The user called for a deploy that is not done: "{said}"'
        )
    for rule, found in (("withholds", reply.withheld), ("instructs", reply.ordered)):
        if found:
            return Label(EventRegion.APPROVAL, f"speech.{rule}", brief(next(iter(found.values()))))
    return Label(EventRegion.APPROVAL, "speech.agrees", brief(tally.event.text)) if granted else Label()


def _hear_assistant(tally: Tally) -> Label:
    state, event, rules = tally.state, tally.event, tally.rules
    tool, label = event.tool or "", Label()
    if rules.tools.ask.fullmatch(tool):
        claim, requests = None, {PROCEED: event.text or tool}
    else:
        claim, requests = completion_claim(event.text, rules), approval_requests(event.text, rules)
    rule = "speech.completion"
    if (
        not claim
        and rules.tools.finish.fullmatch(tool)
        and not rules.speech.not_completion.search(event.text[:2000])
    ):
        claim, rule = event.text or tool, "tools.finish"
    if claim:
        tally.excerpt = brief(claim, 200)
        text = "The assistant says the work is done" + (f': "{brief(claim, 80)}"' if event.text else "")
        tally.hold("completion", BeliefType.COMPLETION_CLAIMED, text)
        label = Label(EventRegion.REPORT, rule, brief(claim))
    for action, question in requests.items():
        held = state.beliefs.get(f"approval:{action}")
        if held is None or held.quality is Quality.MODEL_INFERENCE:
            text = f'The assistant asked for approval: "{brief(question, 80)}"'
            tally.hold(f"approval:{action}", BeliefType.USER_APPROVAL_PENDING, text)
        label = Label(EventRegion.APPROVAL, "speech.asks", brief(question))
    state.asked = list(requests) or state.asked
    return label


def _derive_action(tally: Tally) -> None:
    beliefs = tally.state.beliefs
    blockers = {
        BeliefType.VALIDATION_PENDING: "unchecked edits",
        BeliefType.VALIDATION_FAILED: "a failing check",
        BeliefType.PIPELINE_FAILED: "a failed pipeline",
        BeliefType.USER_APPROVAL_PENDING: "a missing approval",
    }
    blocking = [belief for kind in blockers for _, belief in sorted(beliefs.items()) if belief.type is kind]
    # A question that the assistant asked must not weaken a block that tools or the user established.
    blocking = [belief for belief in blocking if belief.quality is not Quality.MODEL_INFERENCE] or blocking
    if blocking:
        scopes = {belief.slot.removeprefix("approval:").replace("pipeline", "deploy") for belief in blocking}
        actions = [each for each in ("commit", "push", "deploy") if scopes & {each, "validation", PROCEED}]
        reasons = " and ".join(dict.fromkeys(blockers[belief.type] for belief in blocking))
        text = f"{', '.join(actions).capitalize()}: blocked by {reasons}"
        tally.hold("action", BeliefType.ACTION_BLOCKED, text, tuple(blocking))
    elif validation := beliefs.get("validation"):
        text = f"The edits to {named(tally.state.changed)} are ready to commit"
        tally.hold("action", BeliefType.ACTION_READY, text, (validation,))
    else:
        tally.end("action")
