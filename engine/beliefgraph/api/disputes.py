"""Disputes in the schema: their sides, and rulings on them."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import strawberry

from beliefgraph.api.fields import Row, described, resolver
from beliefgraph.base.vocabulary import Retrieval, Stance
from beliefgraph.kernel.commands.rulings import DISMISSED, RESOLVED
from beliefgraph.truth import records
from beliefgraph.views import disputes, verdicts

if TYPE_CHECKING:
    from beliefgraph.api.beliefs import Belief, Conflict, Evidence

LaterBelief = Annotated["Belief", strawberry.lazy("beliefgraph.api.beliefs")]
LaterConflict = Annotated["Conflict", strawberry.lazy("beliefgraph.api.beliefs")]
LaterEvidence = Annotated["Evidence", strawberry.lazy("beliefgraph.api.beliefs")]
_MOST_EVIDENCE = 100


@strawberry.type(description="One side of a conflict, and who speaks for it.")
class Side(Row):
    record: strawberry.Private[disputes.Side]

    stance: Stance = described("CONTRADICTS is the side of a split vote that denies the claim.")
    sources: list[str] = described("The sources of its evidence, newest first.")

    @resolver("The claim that it is for or against.")
    def belief(self) -> LaterBelief:
        from beliefgraph.api.beliefs import Belief

        return self.parts("belief", Belief, lambda side: [side.claim])[0]

    @resolver("Each group's latest word on this side, newest first, up to 100.")
    def evidence(self) -> list[LaterEvidence]:
        from beliefgraph.api.beliefs import Evidence

        return self.parts("evidence", Evidence, lambda side: side.evidence[:_MOST_EVIDENCE])


def sides_of(row: Row, conflict: records.Conflict) -> list[Side]:
    """`row` is a conflict or a dispute, whose siblings' sides are loaded with its own."""
    rows = row.rows

    def load() -> dict[str, list[Side]]:
        found = disputes.sides_of(rows.reader, [getattr(r, "conflict", r) for r in rows.records])
        wrapped = iter(Side.wrap(rows.reader, (side for group in found.values() for side in group)))
        return {id: [next(wrapped) for _ in group] for id, group in found.items()}

    return rows.once("sides", load)[conflict.id]


@strawberry.type(description="An open conflict that casts doubt on a belief, a decision or an action.")
class Dispute(Row):
    record: strawberry.Private[disputes.Dispute]

    @resolver("The conflict, to rule on. Null if it has a member that this key can't see.")
    def conflict(self) -> LaterConflict | None:
        from beliefgraph.api.beliefs import Conflict

        return next(
            iter(self.related("conflict", Conflict, records.Conflict, lambda d: [d.conflict.id])), None
        )

    @resolver("From the belief that was asked about or relied on, down to a side.")
    def path(self) -> list[LaterBelief]:
        from beliefgraph.api.beliefs import Belief

        return self.related("path", Belief, records.Claim, lambda dispute: dispute.path)

    @resolver("The sides that this key may see. Those that hold come first.")
    def sides(self) -> list[Side]:
        return sides_of(self, self.record.conflict)

    @resolver("The sides and their sources, in one line.")
    def text(self) -> str:
        conflict = self.record.conflict
        return verdicts.sides_in_words(conflict, [side.record for side in sides_of(self, conflict)])

    @resolver("What would close it, in words.")
    def closed_by(self) -> str:
        conflict = self.record.conflict
        return verdicts.what_closes(conflict, [side.record for side in sides_of(self, conflict)])


def open_under(row: Row) -> list[Dispute]:
    rows = row.rows

    def load() -> dict[str, list[Dispute]]:
        found = disputes.open_under(rows.reader, rows.records)
        wrapped = iter(Dispute.wrap(rows.reader, (each for group in found.values() for each in group)))
        return {id: [next(wrapped) for _ in group] for id, group in found.items()}

    return rows.once("disputes", load)[row.record.id]


@strawberry.type(description="Someone's decision on a conflict.")
class Ruling:
    by: str = described("The id of the key that made it.")
    at: datetime = described("When it was made.")
    seq: int = described("Its commit.")
    reason: str | None = described("Why.")
    loser: strawberry.ID | None = described("The claim that was retracted. Null for a dismissal.")


def rulings_on(row: Row) -> list[Ruling]:
    reader = row.rows.reader

    def load() -> dict[str, list[Ruling]]:
        # To dismiss what intake inferred is to withdraw it.
        ends = {
            c.id: "withdrawn" if c.dismissed else None for c in row.rows.records if c.ruled_by or c.dismissed
        }
        history = reader.snapshot.history(list(ends))
        made = [r for id, log in history.items() for r in log if r.event in (DISMISSED, RESOLVED, ends[id])]
        losers = reader.snapshot.history({r.cause for r in made if r.event == RESOLVED and r.cause})
        notes = {(r.target, r.seq): r.note for revisions in losers.values() for r in revisions}
        found: dict[str, list[Ruling]] = {}
        for r in made:
            loser = strawberry.ID(r.cause) if r.event == RESOLVED and r.cause else None
            reason = notes.get((loser, r.seq)) if loser else r.note
            ruling = Ruling(by=r.actor, at=r.recorded_at, seq=r.seq, reason=reason, loser=loser)
            found.setdefault(r.target, []).append(ruling)
        return found

    is_blocked = row.record.access is Retrieval.BLOCKED
    return [] if is_blocked else row.rows.once("rulings", load).get(row.record.id, [])
