"""Reading the inbox."""

import strawberry

from beliefgraph.api.acts import Action, Decision
from beliefgraph.api.beliefs import Conflict
from beliefgraph.api.fields import Info, Row, RowT, described, resolver
from beliefgraph.api.inputs import Layers, When, Where, read
from beliefgraph.api.observations import Observation
from beliefgraph.api.paging import After, First, Page, Window, page, page_of
from beliefgraph.features.guidance import inbox
from beliefgraph.features.guidance.schema import Stake
from beliefgraph.truth import records


@strawberry.type(description="One thing that waits for a person. Exactly one of its four records is set.")
class InboxItem(Row):
    record: strawberry.Private[inbox.Item]

    actions_taken: int = described("Of a decision, how many of its actions have started.")

    def _subject(self, row_type: type[RowT], kind: type[records.Record]) -> RowT | None:
        found = self.parts(kind.__name__, row_type, lambda i: [i.subject] * isinstance(i.subject, kind))
        return next(iter(found), None)

    @resolver("What rests on it.")
    def stake(self) -> Stake:
        return self.parts("stake", Stake, lambda item: [item.stake])[0]

    @resolver("An action that the gate holds.")
    def action(self) -> Action | None:
        return self._subject(Action, records.Action)

    @resolver("An open dispute.")
    def conflict(self) -> Conflict | None:
        return self._subject(Conflict, records.Conflict)

    @resolver("An undermined decision that nobody has acknowledged.")
    def decision(self) -> Decision | None:
        return self._subject(Decision, records.Decision)

    @resolver("An observation whose extraction failed.")
    def observation(self) -> Observation | None:
        return self._subject(Observation, records.Observation)


@strawberry.type
class InboxQueries:
    @resolver("What waits for a person: whatever holds an action first, and then by stake.")
    def inbox(
        self,
        info: Info,
        scope: Where,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Page[InboxItem]:
        window = Window.of(first, after)
        reader = window.pin(read(info, scope, as_of, layers))
        if not first and after is None:
            # A count needs no ranking.
            total = inbox.count(reader)
            return page([], total > 0, None, lambda: total)
        items = inbox.ranked(reader)
        return page_of(items, window, reader.snapshot.seq, lambda chosen: InboxItem.wrap(reader, chosen))
