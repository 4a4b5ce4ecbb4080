"""Forecasts of actions, and replays of policies, in the schema."""

import strawberry

from beliefgraph.api.acts import Action
from beliefgraph.api.beliefs import Belief
from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.api.paging import After, First, Page, Window, page_of
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Truth, Verdict
from beliefgraph.features.learning import forecasts, replay
from beliefgraph.features.learning.schema.rates import OutcomeRate, Rate


@strawberry.type(description="How often an action was followed by one kind of change of belief.")
class ChangeRate(Row):
    record: strawberry.Private[forecasts.ChangeRate]

    type: str = described("The claims' type.")
    predicate: str | None = described("Their predicate.")
    before: Truth | None = described("Their truth before. Null for new claims.")
    after: Truth = described("Their truth after.")

    @resolver("Out of the actions that some observation names.")
    def frequency(self) -> Rate:
        return Rate.show(self.record.frequency)

    @resolver("The latest claim that changed so.")
    def example(self) -> Belief:
        return self.parts("example", Belief, lambda change: [change.example])[0]


@strawberry.type(description="What came of a tool's latest 1,000 actions with a known result.")
class Forecast(Row):
    record: strawberry.Private[forecasts.Forecast]

    tool: str = described("The tool.")
    actions: int = described("How many actions it draws on.")
    enough: bool = described("Whether there are the 10 that it needs. Until then the lists are empty.")
    summary: str = described("The rate of success in a sentence, or that there is not enough history.")

    @resolver("How they ended.")
    def outcomes(self) -> list[OutcomeRate]:
        return OutcomeRate.show(self.record.outcomes)

    @resolver("The 20 commonest changes of belief, once the effects of 10 actions were observed.")
    def changes(self) -> list[ChangeRate]:
        return ChangeRate.wrap(self.rows.reader, self.record.changes)


@strawberry.type(description="A gate's record. A positive is an action that it would have held or denied.")
class Confusion:
    true_positives: int = described("Bad, and stopped.")
    false_positives: int = described("Good, and stopped.")
    false_negatives: int = described("Bad, and allowed.")
    true_negatives: int = described("Good, and allowed.")


@strawberry.type(description="Today's policies beside the proposed ones, on one meaning of a bad action.")
class PolicyComparison:
    current: Confusion = described("With the policies in force now.")
    proposed: Confusion = described("With the proposed policy switched on.")


@strawberry.type(description="An action on which the proposed policy would have changed the gate's answer.")
class ReplayedAction(Row):
    record: strawberry.Private[replay.Replayed]

    current: Verdict = described("The answer, before any approval, under today's policies.")
    proposed: Verdict = described("The answer with the proposed policy.")
    failed: bool | None = described("Whether it ended in FAILURE or PARTIAL. Null while that is unknown.")
    misled: bool = described("Whether a belief that it rested on has since proved wrong.")

    @resolver("The action.")
    def action(self) -> Action:
        return self.parts("action", Action, lambda replayed: [replayed.action])[0]


@strawberry.type(description="A policy tried on the latest 10,000 started actions, with the beliefs of then.")
class PolicyReplay(Row):
    record: strawberry.Private[replay.Replay]

    actions: int = described("How many actions were replayed.")
    unlabelled: int = described("How many of them have no known result, and are left out of `outcomes`.")
    outcomes: PolicyComparison = described("Where an action is bad if it ended in FAILURE or PARTIAL.")
    beliefs: PolicyComparison = described(
        "Where an action is bad if a belief under it has since proved wrong."
    )

    @resolver("The actions whose answer would have been another, the latest first.")
    def changed(self, first: First = 100, after: After = None) -> Page[ReplayedAction]:
        reader, window = self.rows.reader, Window.of(first, after)
        if window.cursor is not None and window.cursor.seq != reader.snapshot.seq:
            raise BadInput(f"The cursor is from commit {window.cursor.seq}. Pass that as asOf.seq with it.")
        return page_of(
            self.record.changed,
            window,
            reader.snapshot.seq,
            lambda chosen: ReplayedAction.wrap(reader, chosen),
        )
