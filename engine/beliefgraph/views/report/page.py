"""A report's words. The first moment is given in full, and each later one by what differs."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from beliefgraph.base.phrases import counted, some_of
from beliefgraph.base.vocabulary import ActionStatus, ConflictKind, Quality, Stance, Truth
from beliefgraph.truth.records import Action, Claim, Conflict, Evidence, Record, Revision
from beliefgraph.views import copies
from beliefgraph.views.disputes import Side
from beliefgraph.views.lines import one_line
from beliefgraph.views.reader import Reader
from beliefgraph.views.report.changes import standing
from beliefgraph.views.report.document import Block, Bullets, Heading, Table
from beliefgraph.views.report.gathering import Checkpoint, Dispute, Ground, Occasion, Report

_EXCERPT = 400
_TITLES = {
    Occasion.DECISION: "At the decision",
    Occasion.APPROVAL: "At the approval",
    Occasion.REJECTION: "At the rejection",
    Occasion.START: "At the start",
    Occasion.NOW: "How it stands now",
}
_DISPUTES = {
    ConflictKind.RECORDED: "These can't all hold",
    ConflictKind.RIVAL_VALUES: "Rival values",
    ConflictKind.SPLIT_VOTE: "Evidence on both sides",
    ConflictKind.SUSPECTED: "A suspected contradiction",
}
_KINDS = {
    Quality.DIRECT_OBSERVATION: "observed",
    Quality.TOOL_RESULT: "tool",
    Quality.HUMAN_ASSERTION: "person",
    Quality.MODEL_INFERENCE: "model",
    Quality.EXTERNAL_DOCUMENT: "document",
    Quality.SYNTHETIC: "synthetic",
}
_TERMS = (
    "SUPPORTED means that a tool, a person or a direct observation vouches for a belief. UNVERIFIED means "
    "that only documents or a model do. A belief with any other standing doesn't hold. Copies of one source "
    "are one voice. Times are in UTC."
)


def title(report: Report) -> str:
    return f"Report on the {report.subject.NODE.lower()} {report.subject.id}"


def blocks(report: Report) -> Iterator[Block]:
    yield Heading(1, title(report))
    yield Bullets(list(_findings(report)))
    yield from _choice(report)
    yield Heading(2, "What happened")
    yield Table(("Time", "Commit", "By", "Event"), [_event(report, revision) for revision in report.events])
    told: dict[str, Ground] = {}
    *earlier, now = report.checkpoints
    for checkpoint in earlier:
        yield from _checkpoint(report, checkpoint, told)
    yield Heading(2, "How it ended")
    yield Bullets([_ending(report, action) for action in report.actions] or ["No action was proposed."])
    yield from _changes(report)
    yield from _checkpoint(report, now, told)
    yield from _record(report)


def _time(moment: datetime) -> str:
    return moment.isoformat(" ", "seconds")[:19]


def _stamp(revision: Revision) -> str:
    return f"{_time(revision.recorded_at)} (commit {revision.seq})"


def _facts(**facts: object) -> Table:
    given = {name: _time(value) if isinstance(value, datetime) else value for name, value in facts.items()}
    return Table((), [(name.replace("_", " "), str(value)) for name, value in given.items() if value])


def _findings(report: Report) -> Iterator[str]:
    """What an auditor looks for first."""
    decision, now = report.decision, report.checkpoints[-1]
    for action in report.actions:
        own = [c for c in report.checkpoints if c.revision and c.revision.target == action.id]
        state = {
            ActionStatus.FINISHED: f"ended in {action.result}",
            ActionStatus.STARTED: "has started, and no outcome is recorded",
            ActionStatus.REJECTED: "was rejected, and never started",
        }.get(action.status, f"has not started, and the gate says {action.verdict}")
        yield f'The action "{one_line(action.intent or "", 200)}" {state}.'
        for start in (c for c in own if c.occasion is Occasion.START):
            approved = start.action and start.action.reviewed_by
            leave = (
                f"with the approval of {approved}" if approved else "with no approval, as the gate allowed"
            )
            weak = sum(ground.claim.truth is Truth.UNVERIFIED for ground in start.grounds if ground.beneath)
            yield (
                f"It started {leave}. Beneath it then were {counted(weak, 'unverified belief')} and "
                f"{counted(len(start.disputes), 'open dispute')}."
            )
    if decision and (open_then := report.checkpoints[0].disputes):
        yield f"The decision was made over {counted(len(open_then), 'open dispute')}."
    if decision is None:
        yield "Its decision lies in a layer that was not read."
    elif decision.undermined:
        fallen = [
            f"{g.claim.id} is {g.claim.truth}" for g in now.grounds if g.claim.id in decision.undermined_by
        ]
        yield f"The decision is now undermined: {', '.join(fallen) or 'a hidden belief fell'}."
    else:
        yield "Everything that the decision relied on still holds."
    yield f"It now has {counted(len(now.disputes), 'open dispute')} beneath it."
    if report.truncated:
        yield "This report is cut short: it has up to 20 actions, 200 beliefs at each moment and 200 changes."


def _choice(report: Report) -> Iterator[Block]:
    yield Heading(2, "What was chosen")
    if decision := report.decision:
        yield _facts(
            Decision=decision.id,
            Question=decision.question,
            Choice=decision.choice,
            Instead_of="; ".join(option for option in decision.options if option != decision.choice),
            Rationale=decision.rationale,
            Relied_on=", ".join(report.reader.get(decision.relies_on, Claim))
            or "no belief that is shown here",
            Decided_by=f"{_who(decision)}, in {decision.layer}",
        )
    for action in report.actions:
        yield Heading(3, f"The action {action.id}")
        yield _facts(
            Intent=action.intent,
            Tool=action.tool,
            Arguments=action.arguments or "none were recorded",
            Reversibility=action.reversibility,
            Blast_radius=action.blast_radius,
            Preconditions=", ".join(report.reader.get(action.preconditions, Claim)),
            Deadline=action.deadline,
            Proposed_by=_who(action),
        )


def _who(record: Record) -> str:
    return f"the key {record.actor}"


def _event(report: Report, revision: Revision) -> tuple[str, ...]:
    state = revision.state
    if revision.target_type is Action:
        event = f"Action {revision.target}: {'proposed' if revision.event == 'created' else revision.event}"
        if state["status"] in (ActionStatus.PROPOSED, ActionStatus.APPROVED):
            event += f", verdict {state['verdict']}"
        elif state["result"]:
            event += f", {state['result']}"
    elif issubclass(revision.target_type, Conflict):
        (conflict,) = report.reader.get([revision.target], Conflict).values()
        members = report.reader.get(state["sides"] or conflict.members, Claim)
        how = {"created": "opened", "decided": "closed"}.get(revision.event, revision.event)
        event = f"Dispute on {some_of(list(members))}: {how}"
    else:
        event = f"Decision {revision.target}: {'made' if revision.event == 'created' else revision.event}"
    event += f' ("{revision.note}")' if revision.note else ""
    return _time(revision.recorded_at), str(revision.seq), revision.actor, event


def _checkpoint(report: Report, checkpoint: Checkpoint, told: dict[str, Ground]) -> Iterator[Block]:
    """`told` has each belief as the page last gave it."""
    action, revision, occasion = checkpoint.action, checkpoint.revision, checkpoint.occasion
    several = action is not None and len(report.actions) > 1
    yield Heading(2, _TITLES[occasion] + (f" of {action.id}" if action and several else ""))
    if revision:
        said = f' The reason given: "{revision.note}"' if revision.note else ""
        yield f"On {_stamp(revision)}, by {revision.actor}.{said}"
    if action and (occasion is not Occasion.NOW or action.started_at is None):
        verb = {Occasion.START: "said", Occasion.NOW: "says"}.get(occasion, "had said")
        yield f"The gate {verb} {action.verdict}{':' if checkpoint.reasons else ', with no objection.'}"
        if checkpoint.reasons:
            yield Bullets(checkpoint.reasons)
    if checkpoint.disputes:
        yield "Open disputes:"
        yield Bullets([_dispute(dispute) for dispute in checkpoint.disputes])
    else:
        yield f"No dispute {'is' if occasion is Occasion.NOW else 'was'} open."
    differing = [
        g for g in checkpoint.grounds if g.claim.id not in told or _gist(told[g.claim.id]) != _gist(g)
    ]
    if told and len(differing) < len(checkpoint.grounds):
        end = ", but for these:" if differing else "."
        yield f"The beliefs and their evidence are as last given above{end}"
    for ground in differing:
        told[ground.claim.id] = ground
        yield from _ground(checkpoint.reader, ground)
    if occasion is Occasion.DECISION:
        yield Heading(3, "What the decider saw")
        if report.slice is None:
            yield "No slice was recorded. The above is what the graph held, not what the decider read."
        else:
            yield f"The decider said that it worked from this slice of commit {report.slice.seq}:"
            yield Bullets([f"“{line}”" for line in report.slice.text.splitlines()] or ["It was empty."])


def _gist(ground: Ground) -> object:
    claim, evidence = ground.claim, [piece.id for piece in ground.evidence]
    return standing(claim.state()), claim.evidence_count, ground.because, evidence, ground.counting


def _dispute(dispute: Dispute) -> str:
    def side(found: Side) -> str:
        claim, voices = found.claim, f", per {some_of(found.sources)}" if found.sources else ""
        if found.stance is Stance.CONTRADICTS:
            return f"its denial{voices}"
        return f'{claim.id} ("{one_line(claim.text or "", 200)}"){voices}'

    conflict = dispute.conflict
    kind = "At most one of these can hold" if conflict.at_most_one else _DISPUTES[conflict.kind]
    said = f' It was recorded as: "{conflict.description}"' if conflict.description else ""
    return f"{kind}: {'; against '.join(map(side, dispute.sides))}.{said}"


def _ground(reader: Reader, ground: Ground) -> Iterator[Block]:
    claim = ground.claim
    yield Heading(3, f"{claim.id}: {one_line(claim.text or '', _EXCERPT)}")
    voices = f", {counted(claim.evidence_count, 'independent voice')} for it" if ground.evidence else ""
    role = "" if ground.beneath else " It is the other side of a dispute, and was not relied on."
    yield f"{standing(claim.state())}{voices}. {ground.because[:1].upper()}{ground.because[1:]}.{role}"
    if ground.evidence:
        groups = copies.groups(reader, ground.evidence)
        heard = {groups[piece.id]: piece.stance for piece in ground.evidence if piece.id in ground.counting}
        rows = [
            _evidence(piece, groups[piece.id], _fate(piece, ground, heard.get(groups[piece.id])))
            for piece in ground.evidence
        ]
        yield Table(("Side", "Source", "Kind", "Seen", "Notes"), rows)
    if ground.more_evidence:
        yield f"And {counted(ground.more_evidence, 'more sighting')}."


def _fate(piece: Evidence, ground: Ground, heard: Stance | None) -> str | None:
    """`heard` is the side that its voice counts on."""
    if piece.id in ground.counting:
        return None
    if piece.withdrawn or heard is None:
        return "Withdrawn." if piece.withdrawn else "Not counted."
    return "Not counted again." if heard is piece.stance else "Not counted: its voice said otherwise."


def _evidence(piece: Evidence, group: str, fate: str | None) -> tuple[str, ...]:
    notes: Iterable[object] = (
        piece.excerpt and f"“{one_line(piece.excerpt, _EXCERPT)}”",
        group != piece.source and f"One voice with {group}.",
        piece.valid_from and f"Valid from {_time(piece.valid_from)}.",
        piece.valid_until and f"Valid until {_time(piece.valid_until)}.",
        fate,
        piece.relayed and f"Reported by {piece.author}.",
    )
    side = "For" if piece.stance is Stance.SUPPORTS else "Against"
    kind = _KINDS[piece.quality]
    return side, piece.source, kind, _time(piece.observed_at), " ".join(map(str, filter(None, notes)))


def _ending(report: Report, action: Action) -> str:
    outcomes = [
        f"{outcome.result}, recorded on {_time(outcome.recorded_at)} by {outcome.actor}"
        + (f' ("{outcome.detail}")' if outcome.detail else "")
        for outcome in report.outcomes
        if outcome.action == action.id
    ]
    if outcomes:
        return f"The action {action.id}: {'; then '.join(outcomes)}."
    if action.started_at:
        return f"The action {action.id} started on {_time(action.started_at)}, and no outcome is recorded."
    is_over = action.status is ActionStatus.REJECTED
    return f"The action {action.id} {'never started' if is_over else 'has not started'}."


def _changes(report: Report) -> Iterator[Block]:
    yield Heading(2, "What has changed beneath it since the decision")
    rows = [
        (
            _time(shift.revision.recorded_at),
            str(shift.revision.seq),
            f"{shift.claim.id}: {shift.before or 'new'} → {shift.after}",
            f"By {shift.revision.actor}: {shift.why}",
        )
        for shift in report.changes
    ]
    yield Table(("Time", "Commit", "Change", "Why"), rows) if rows else "Nothing."


def _record(report: Report) -> Iterator[Block]:
    snapshot, key = report.reader.snapshot, report.reader.sight.key
    yield Heading(2, "The record")
    yield _facts(
        Namespace=snapshot.namespace,
        As_of=f"{_time(report.made_at)} (commit {snapshot.seq})",
        Head_of_the_chain=report.head,
        Read_by=f"the key {key.id}, cleared for {key.clearance}. What it may not see is left out.",
    )
    yield "To check that no history up to this commit was rewritten, run: beliefgraph audit --head HEAD"
    yield _TERMS
