"""Goals, gaps, clarity and moves in the schema."""

from datetime import datetime
from functools import cached_property
from typing import Annotated

import strawberry

from beliefgraph.api.acts import Decision
from beliefgraph.api.beliefs import Belief, Conflict
from beliefgraph.api.fields import Row, about, described, resolver
from beliefgraph.api.nodes import Node
from beliefgraph.api.paging import First, Window
from beliefgraph.features.guidance import advice
from beliefgraph.features.guidance import moves as view
from beliefgraph.features.guidance.agenda import Agenda
from beliefgraph.features.guidance.clarity import measure_clarity
from beliefgraph.features.guidance.records import MoveKind, MoveStatus
from beliefgraph.features.guidance.survey import Survey
from beliefgraph.truth import records


@strawberry.type(description="How ready a scope is to be acted on. Every figure is from 0 to 1.")
class Clarity(Row):
    score: float = described("The geometric mean of the four parts.")
    decisions_resolved: float = described("Falls with each decision that is warned of or has a held action.")
    certainty: float = described("The mean confidence of the beliefs in view, or 0 if there are none.")
    coherence: float = described("Falls with each belief that is contested, disputed or in an open conflict.")
    coverage: float = described("Falls with each open gap, and rises as gaps are filled.")


@strawberry.type(description="What rests on a move's target, at any depth, as far as guidance looked.")
class Stake(Row):
    conclusions: int = described("Claims derived from it that have no better support.")
    decisions: int = described("Decisions that rely on it or on those conclusions.")
    held_actions: int = described("Actions that rest on any of these and wait for approval.")
    weight: int = described("1, plus 1 a conclusion, 10 a decision and 20 a held action.")


@strawberry.type(description="Something worth finding out next.")
class Move(Row):
    record: strawberry.Private[view.Move]

    id: strawberry.ID = described("The kind and the target's id. It stays the same from read to read.")
    kind: MoveKind = described("What it asks for.")
    value: float = described("What the answer is worth: the uncertainty times the stake's weight.")
    uncertainty: float = described("How open the question is, from 0 to 1.")
    status: MoveStatus = described("How it was answered.")
    until: datetime | None = described("When an acceptance or a snooze ends.")

    @resolver("The id of the claim, conflict or decision that it is about.")
    def target_id(self) -> strawberry.ID:
        return strawberry.ID(self.record.target.id)

    @resolver("What to do, on one line.")
    def text(self) -> str:
        return advice.ask(self.record)

    @resolver("What is in doubt, and what rests on it.")
    def why(self) -> str:
        return advice.why(self.record)

    @resolver("Which evidence would settle it.")
    def settled_by(self) -> str:
        rows = self.rows
        agenda = Agenda(rows.reader.snapshot, rows.reader.sight)
        sources = rows.once("sources", lambda: agenda.sources([move.target.id for move in rows.records]))
        return advice.settled_by(self.record, sources.get(self.record.target.id, ()))

    @resolver("What rests on it.")
    def stake(self) -> Stake:
        return Stake.wrap(self.rows.reader, [self.record.stake])[0]

    @resolver("The claims to look at: the target, a conflict's members, or what undermined a decision.")
    def beliefs(self) -> list[Belief]:
        return self.parts("beliefs", Belief, lambda move: move.beliefs)

    @resolver("The target, if it is a conflict.")
    def conflict(self) -> Conflict | None:
        return next(iter(self.related("conflict", Conflict, records.Conflict, _target)), None)

    @resolver("The target, if it is a decision.")
    def decision(self) -> Decision | None:
        return next(iter(self.related("decision", Decision, records.Decision, _target)), None)


def _target(move: view.Move) -> list[str]:
    return [move.target.id]


@strawberry.type(description="A stored answer to a move. It lapses when the target's standing changes.")
class MoveAnswer(Node):
    move: strawberry.ID = described("The move's id.")
    status: MoveStatus = described("The answer.")
    until: datetime | None = described("When the move comes back by itself.")


@strawberry.type(
    description="What is open in a scope and what to do next. It is computed on a bounded survey: the latest "
    "decisions and beliefs, whatever is unsettled, and the records around those."
)
class Guidance:
    survey: strawberry.Private[Survey]

    @cached_property
    def _moves(self) -> list[view.Move]:
        return view.moves(self.survey)

    @resolver("The commit that it shows.")
    def seq(self) -> int:
        return self.survey.reader.snapshot.seq

    @resolver("The latest 25 open goals, newest first. `beliefs` lists them all.")
    def goals(self) -> list[Belief]:
        return Belief.wrap(self.survey.reader, self.survey.goals)

    @resolver("The latest 25 open gaps, newest first.")
    def gaps(self) -> list[Belief]:
        return Belief.wrap(self.survey.reader, self.survey.gaps)

    @resolver("The latest 25 open conflicts, newest first.")
    def conflicts(self) -> list[Conflict]:
        return Conflict.wrap(self.survey.reader, self.survey.conflicts)

    @resolver("How ready the scope is to be acted on.")
    def clarity(self) -> Clarity:
        return Clarity.wrap(self.survey.reader, [measure_clarity(self.survey)])[0]

    @resolver("What to find out next, the most valuable first.")
    def moves(
        self,
        first: First = 10,
        kinds: Annotated[list[MoveKind] | None, about("Only moves of these kinds.")] = None,
        status: Annotated[
            list[MoveStatus] | None, about("Moves with these answers, and not OPEN ones.")
        ] = None,
    ) -> list[Move]:
        statuses = [MoveStatus.OPEN] if status is None else status
        chosen = [m for m in self._moves if m.status in statuses and (kinds is None or m.kind in kinds)]
        return Move.wrap(self.survey.reader, chosen[: Window.of(first, None).first])

    @resolver("Lines to put after a slice in a prompt: up to five goals and five gaps, then the top moves.")
    def text(self, moves: Annotated[int, about("How many open moves to name.")] = 3) -> str:
        # A gap has its own line already.
        chosen = [m for m in self._moves if m.status is MoveStatus.OPEN and m.kind is not MoveKind.FILL_GAP]
        survey = self.survey
        return "\n".join(
            advice.prompt_lines(survey.goals, survey.gaps, chosen[: Window.of(moves, None).first])
        )
