"""The report on a decision or an action."""

from datetime import datetime

import strawberry

from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.beliefs import Belief, Conflict
from beliefgraph.api.fields import Id, Info, Row, described, resolver
from beliefgraph.api.inputs import Layers, When, Where, read
from beliefgraph.api.revisions import Revision
from beliefgraph.api.slices import Slice
from beliefgraph.base.errors import BadInput
from beliefgraph.views.report import changes, document, gathering, page


@strawberry.type(description="The grounds at one moment. Whatever is reached from here is as it stood then.")
class Checkpoint(Row):
    record: strawberry.Private[gathering.Checkpoint]

    occasion: gathering.Occasion = described("Which moment it is.")

    @resolver("The commit that it shows. For an approval or a rejection, the last one before it.")
    def seq(self) -> int:
        return self.record.reader.snapshot.seq

    @resolver("Who did it, when, and for what reason. Null for NOW.")
    def revision(self) -> Revision | None:
        return Revision.optional(self.rows.reader, self.record.revision)

    @resolver("The action, with the gate's verdict and reasons then.")
    def action(self) -> Action | None:
        return Action.optional(self.record.reader, self.record.action)

    @resolver("What was relied on, and then what that rests on, up to 200. Each has its `evidence`.")
    def beliefs(self) -> list[Belief]:
        return Belief.wrap(self.record.reader, (g.claim for g in self.record.grounds if g.beneath))

    @resolver("The disputes that were open beneath it.")
    def disputes(self) -> list[Conflict]:
        return Conflict.wrap(self.record.reader, (dispute.conflict for dispute in self.record.disputes))


@strawberry.type(description="A change to a belief beneath a decision, after it was made.")
class ReportedChange(Row):
    record: strawberry.Private[changes.Shift]

    before: str | None = described("Its standing before, in words. Null for a new claim.")
    after: str = described("Its standing after.")
    why: str = described("The cause, with any reason that was given.")

    @resolver("The belief, as it stands now.")
    def belief(self) -> Belief:
        return self.parts("belief", Belief, lambda shift: [shift.claim])[0]

    @resolver("The revision, which says when and by whom.")
    def revision(self) -> Revision:
        return self.parts("revision", Revision, lambda shift: [shift.revision])[0]


@strawberry.type(description="The page that an auditor files on a decision or an action.")
class Report(Row):
    record: strawberry.Private[gathering.Report]

    made_at: datetime = described("The moment that it describes.")
    head: str = described("The hash of the chain at `seq`. `audit` checks that it is still in the chain.")
    truncated: bool = described("There were over 20 actions, 200 beliefs at one moment, or 200 changes.")

    @resolver("The commit that it was made at.")
    def seq(self) -> int:
        return self.rows.reader.snapshot.seq

    @resolver("The report as Markdown.")
    def text(self) -> str:
        return document.markdown(page.blocks(self.record))

    @resolver("The report as one HTML page, which runs no script and fetches nothing.")
    def html(self) -> str:
        return document.html(page.title(self.record), page.blocks(self.record))

    @resolver("What was chosen. Null if its layer isn't being read.")
    def decision(self) -> Decision | None:
        return Decision.optional(self.rows.reader, self.record.decision)

    @resolver("The action, or the decision's actions. Their `outcomes` say how they ended.")
    def actions(self) -> list[Action]:
        return Action.wrap(self.rows.reader, self.record.actions)

    @resolver("The grounds at the decision, at each approval, rejection and start, and now.")
    def checkpoints(self) -> list[Checkpoint]:
        return Checkpoint.wrap(self.rows.reader, self.record.checkpoints)

    @resolver("What has changed beneath it since the decision, oldest first.")
    def changes(self) -> list[ReportedChange]:
        return ReportedChange.wrap(self.rows.reader, self.record.changes)

    @resolver("The slice that the decider said it worked from. Null if it named none.")
    def slice(self) -> Slice | None:
        return Slice.optional(self.rows.reader, self.record.slice)


@strawberry.type
class ReportQueries:
    @resolver("What was chosen and on what grounds, how it ended, and what has changed since.")
    def report(self, info: Info, scope: Where, id: Id, as_of: When = None, layers: Layers = None) -> Report:
        if as_of is not None and (as_of.valid_at is not None or as_of.turn is not None):
            raise BadInput("A report tells what was believed when. Use seq or recordedAt.")
        reader = read(info, scope, as_of, layers)
        return Report.wrap(reader, [gathering.gather(reader, id)])[0]
