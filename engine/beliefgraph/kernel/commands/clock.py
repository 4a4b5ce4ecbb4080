"""The clock's commit: evidence ages, and deadlines pass."""

from beliefgraph.base.vocabulary import ActionStatus, Role
from beliefgraph.kernel import rulings
from beliefgraph.kernel.commands.actions import advance
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Action


class Clock(Command):
    ROLE = Role.OWNER
    DEED = "advance the clock"
    ANY_SIZE = True

    def apply(self, draft: Draft) -> Result:
        if draft.head.unjudged:
            rulings.adopt(draft)
        for record in draft.take(draft.stored.due(draft.now)):
            if not isinstance(record, Action):
                draft.stir([record.id], record.id)
            elif record.deadline is not None and record.deadline <= draft.now:
                why = Why("its deadline passed")
                advance(draft, record, ActionStatus.REJECTED, why, approved_until=None, reviewed_by=None)
            else:
                why = Why("its approval ran out")
                advance(draft, record, ActionStatus.PROPOSED, why, approved_until=None, reviewed_by=None)
        return Result()
