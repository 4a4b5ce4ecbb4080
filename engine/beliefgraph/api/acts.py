"""Decisions, actions, outcomes and tools in the schema."""

import json
from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.beliefs import Belief, pointing
from beliefgraph.api.disputes import Dispute, open_under
from beliefgraph.api.explanations import Explanation
from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.api.nodes import Node
from beliefgraph.api.paging import After, First, Page, Window, nested, page_of
from beliefgraph.api.slices import Slice
from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    Edge,
    OutcomeResult,
    Reversibility,
    Truth,
    Verdict,
)
from beliefgraph.kernel.authority import CLOCK
from beliefgraph.truth import records
from beliefgraph.views import effects, verdicts
from beliefgraph.views.explain import Explainer
from beliefgraph.views.slice import seen_by


@strawberry.type(description="A choice, and the beliefs that it relied on.")
class Decision(Node):
    record: strawberry.Private[records.Decision]

    question: str = described("What had to be decided.")
    choice: str = described("What was chosen.")
    rationale: str | None = described("Why.")
    options: list[str] = described("The options that were considered.")
    trace_id: str | None = described("The OpenTelemetry trace in which it was made.")
    undermined: bool = described("A belief that it relied on doesn't hold, or has lost its SUPPORTED.")
    moved_on: bool = described("It is undermined only because values were superseded or evidence expired.")
    acknowledged: bool = described(
        "Someone has taken note that it is undermined, so slices don't warn of it."
    )

    @resolver("The beliefs that it relied on. For their standing then, read asOf its seq.")
    def relies_on(self) -> list[Belief]:
        return self.related("beliefs", Belief, records.Claim, lambda decision: decision.relies_on)

    @resolver("Each belief that undermines it, explained down to the root cause.")
    def undermined_by(self) -> list[Explanation]:
        rows = self.rows

        def load() -> dict[str, Explanation]:
            claims = rows.reader.get((id for d in rows.records for id in d.undermined_by), records.Claim)
            explainer = Explainer(rows.reader, claims)
            explained = Explanation.wrap(rows.reader, map(explainer.explain, claims.values()))
            return dict(zip(claims, explained, strict=True))

        found = rows.once("explanations", load)
        return [found[id] for id in self.record.undermined_by if id in found]

    @resolver("Whether the decider named its slice. Null for the first release, which didn't note that.")
    def slice_recorded(self) -> bool | None:
        return self.record.slice_given or (None if self.record.slice_seq else False)

    @resolver(
        "The slice that the decider saw. If none was recorded, a line says so, above the beliefs relied on."
    )
    def slice(self) -> Slice:
        rows = self.rows

        def load() -> dict[str, Slice]:
            slices = seen_by(rows.reader, rows.records)
            return dict(zip(slices, Slice.wrap(rows.reader, slices.values()), strict=True))

        return rows.once("slices", load)[self.record.id]

    @resolver("The open disputes that its beliefs are in, or rest on.")
    def disputes(self) -> list[Dispute]:
        return open_under(self)

    @resolver("The actions that carry it out.")
    def actions(self, first: First = 100, after: After = None) -> Page["Action"]:
        find = pointing(records.Action, Edge.EXECUTES)
        return nested(self, "actions", find, Action, records.Action, Window.of(first, after))


@strawberry.type(description="A change of truth that an observation of an action caused, cascades included.")
class Effect(Row):
    record: strawberry.Private[effects.Effect]

    observation_id: strawberry.ID = described("The observation that named the action.")
    seq: int = described("The commit of the change.")
    before: Truth | None = described("The claim's truth before. Null for a new claim.")
    after: Truth = described("Its truth after.")

    @resolver("The claim, as it stands at the moment being read.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda effect: [effect.claim])[0]


@strawberry.type(description="Why an action will never start.")
class Rejection:
    missed_deadline: bool = described("Its deadline passed, and nobody rejected it.")
    by: str | None = described("The id of the key that rejected it.")
    at: datetime = described("When.")
    reason: str | None = described("The reason that was given.")


@strawberry.type(description="Something that an agent means to do, or did, because of a decision.")
class Action(Node):
    record: strawberry.Private[records.Action]

    intent: str = described("What it will do.")
    tool: str | None = described("The tool that does it.")
    status: ActionStatus = described("How far it has come.")
    verdict: Verdict = described("The gate's answer. It follows the beliefs until the action starts.")
    reversibility: Reversibility = described(
        "The stricter of what the caller said and the tool's declaration."
    )
    stated_reversibility: Reversibility = described("What the caller said.")
    blast_radius: BlastRadius | None = described("How far its effects reach.")
    deadline: datetime | None = described("It is rejected if it hasn't started by then.")
    trace_id: str | None = described("The OpenTelemetry trace in which it was proposed.")
    reviewed_by: str | None = described("The id of the key that approved or rejected it.")
    approved_until: datetime | None = described("When its approval runs out.")
    started_at: datetime | None = described("When it started.")
    result: OutcomeResult | None = described("How it ended.")

    @resolver("What the tool is to be called with. Null if none were given, or they were erased.")
    def arguments(self) -> JSON | None:
        return None if self.record.arguments is None else JSON(json.loads(self.record.arguments))

    @resolver("The open disputes that it rests on now. They hold it, unless it is REVERSIBLE or approved.")
    def disputes(self) -> list[Dispute]:
        return open_under(self)

    @resolver("If it is REJECTED: by whom and why, or that its deadline passed.")
    def rejection(self) -> Rejection | None:
        rows = self.rows
        found = rows.once("rejections", lambda: verdicts.rejections(rows.reader, rows.records))
        if (revision := found.get(self.record.id)) is None:
            return None
        by = None if revision.actor == CLOCK.id else revision.actor
        return Rejection(by=by, at=revision.recorded_at, reason=revision.note, missed_deadline=by is None)

    @resolver("The commit at which this was read. Pass it to approveAction as seenSeq.")
    def seen_seq(self) -> int:
        return self.rows.reader.snapshot.number

    @resolver("Every ground, with those that decide the verdict first. They name beliefs, sides and causes.")
    def reasons(self) -> list[str]:
        rows = self.rows
        return rows.once("reasons", lambda: verdicts.reasons(rows.reader, rows.records))[self.record.id]

    @resolver("The decision that it carries out. Null if that layer isn't being read.")
    def decision(self) -> Decision | None:
        return next(iter(self.related("decision", Decision, records.Decision, lambda a: [a.decision])), None)

    @resolver("Claims that must hold when it starts.")
    def preconditions(self) -> list[Belief]:
        return self.related("preconditions", Belief, records.Claim, lambda action: action.preconditions)

    @resolver("Its outcomes: one, or an UNKNOWN and then the real one.")
    def outcomes(self) -> list["Outcome"]:
        find = pointing(records.Outcome, Edge.RESULT_OF)
        return nested(self, "outcomes", find, Outcome, records.Outcome, Window.of(100, None)).nodes

    @resolver("The changes of belief that came from the observations that name it, oldest first.")
    def effects(self, first: First = 100, after: After = None) -> Page[Effect]:
        rows, window = self.rows, Window.of(first, after)
        reader = window.pin(rows.reader)

        def load() -> dict[str, list[Effect]]:
            found = effects.effects(reader, [action.id for action in rows.records])
            wrapped = iter(Effect.wrap(reader, (effect for group in found.values() for effect in group)))
            return {id: [next(wrapped) for _ in group] for id, group in found.items()}

        own = rows.once(("effects", reader.snapshot.seq), load).get(self.record.id, [])
        return page_of(own, window, reader.snapshot.number, list)


@strawberry.type(description="How an action ended.")
class Outcome(Node):
    record: strawberry.Private[records.Outcome]

    result: OutcomeResult = described("The result.")
    detail: str | None = described("What the harness said of it.")


@strawberry.type(description="What the gate knows of a tool. The tool `*` stands for all of them.")
class Tool(Row):
    record: strawberry.Private[records.Tool]

    id: strawberry.ID = described("Its id.")
    name: str = described("The name that actions give.")
    reversibility: Reversibility | None = described(
        "The least that its actions count as; for `*`, undeclared tools'."
    )
    least_verdict: Verdict = described("Its actions never get a milder verdict, approval aside.")
    supported_only: bool = described("Even its reversible actions are held on unverified or stale beliefs.")
    min_confidence: float | None = described("Its actions are held on a belief with less confidence.")
    max_blast_radius: BlastRadius | None = described(
        "Its actions are held if they reach further, or don't say."
    )
