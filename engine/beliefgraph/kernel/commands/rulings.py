"""Ruling on conflicts, and on whose word outranks whose. The engine never picks the loser itself."""

from beliefgraph.base.errors import BadInput, Forbidden
from beliefgraph.base.identity import EVERY_SOURCE, source_id
from beliefgraph.base.inputs import Name, Note, Sought
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ConflictKind, RecordClass, Role, Stance, Truth
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.conflicts import end_suspicion
from beliefgraph.kernel.commands.retraction import dismiss
from beliefgraph.kernel.commands.sources import SourceCommand, stir_claims_of
from beliefgraph.kernel.commands.support import source_named
from beliefgraph.kernel.commands.testimony import LOST
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.disputes import settles, voice
from beliefgraph.truth.records import Claim, Conflict, Evidence, R, Source

DISMISSED, RESOLVED = "dismissed", "resolved"


def _at_or_inside(draft: Draft, id: str, kind: type[R]) -> R:
    """A ruling on what is wider than the scope binds others too, so it has to name that layer."""
    record = draft.reachable(id, kind)
    return record if record.layer.sees(draft.layer) else draft.own(id, kind)


def _support(draft: Draft, claims: list[Claim]) -> list[Evidence]:
    return [r for r in draft.support_of(claims) if isinstance(r, Evidence) and r.stance is Stance.SUPPORTS]


class DismissConflict(Command):
    """Keeps today's standing, and sets the losing words aside."""

    ROLE = Role.APPROVER
    DEED = "rule on a dispute"
    ANY_SIZE = True

    id: Name
    reason: Note | None = None

    def authorise(self, key: Key) -> None:
        # An AGENT may take back a suspicion that its own observation raised.
        if not key.has(Role.AGENT):
            super().authorise(key)

    def apply(self, draft: Draft) -> Result:
        conflict = _at_or_inside(draft, self.id, Conflict)
        if conflict.kind in (ConflictKind.SUSPECTED, ConflictKind.OUTDATED):
            dismiss(draft, conflict)
            end_suspicion(draft, conflict, self.reason)
            return Result(conflict.members, conflict.id)
        draft.key.require(self.ROLE, self.DEED)
        if not conflict.open:
            if conflict.ruled_by:
                return Result(conflict.at_issue, conflict.id)
            raise BadInput(f"The conflict {self.id!r} is not open, so there is nothing to dismiss.")
        sides = draft.all(conflict.at_issue, Claim)
        if conflict.kind is ConflictKind.RIVAL_VALUES and not self._is_weak_challenge(draft, sides):
            raise BadInput(
                f"The conflict {self.id!r} is between rival values, and the latest may be the wrong one. "
                "Name the loser with resolveConflict."
            )
        ruled = tuple(sorted({*conflict.ruled, *conflict.challenges}))
        draft.update(conflict, Why(DISMISSED, self.reason), ruled=ruled, ruled_by=draft.key.id)
        draft.stir([conflict.id])
        return Result(tuple(side.id for side in sides), conflict.id)

    @staticmethod
    def _is_weak_challenge(draft: Draft, sides: list[Claim]) -> bool:
        """Whether the standing comes from authority, and not from who spoke last."""
        losers = [side for side in sides if side.truth is not Truth.SUPPORTED]
        return (
            0 < len(losers) < len(sides)
            and not any(loser.holds for loser in losers)
            and not any(settles(word) and not word.withdrawn for word in _support(draft, losers))
        )


class ResolveConflict(Command):
    ROLE = Role.APPROVER
    DEED = "resolve a conflict"
    ANY_SIZE = True

    id: Name
    loser: Name
    reason: Note | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted([self.id, self.loser])

    def apply(self, draft: Draft) -> Result:
        conflict = draft.reachable(self.id, Conflict)
        if conflict.withdrawn:
            raise BadInput(f"The conflict {self.id!r} is no longer in force. To drop a claim, use retract.")
        named = draft.get(self.loser, Claim)
        if self.loser not in conflict.members and (named is None or named.slot != conflict.id):
            raise BadInput(f"{self.loser!r} is not a member of the conflict {self.id!r}. Name one that is.")
        loser = _at_or_inside(draft, self.loser, Claim)
        # The empty voice stands for its warrants, and shows that there was a ruling.
        overruled = tuple(sorted({"", *loser.overruled, *map(voice, _support(draft, [loser]))}))
        if (loser.retraction, loser.overruled) == (RecordClass.SETTLING, overruled):
            return Result((self.loser,), conflict.id)
        if not draft.key.has(Role.OWNER) and not (conflict.open and loser.id in conflict.at_issue):
            raise Forbidden(
                f"{self.loser!r} is not a side of an open dispute. To retract it, use an OWNER key."
            )
        why = Why(LOST, self.reason, conflict.id)
        draft.update(loser, why, retraction=RecordClass.SETTLING, overruled=overruled)
        # The reason is kept once, with the loser, whose erasure then takes it.
        draft.update(conflict, Why(RESOLVED, cause=loser.id), ruled_by=draft.key.id)
        draft.stir([loser.id])
        return Result((self.loser,), conflict.id)


class DeclareRank(SourceCommand):
    """It changes what is disputed, and no truth. Either source may be named before it has spoken."""

    ROLE = Role.OWNER
    DEED = "declare that a source outranks another"

    over: Sought
    outranks: bool = True

    def apply(self, draft: Draft) -> Result:
        source = source_named(draft, self.name(draft))
        other = EVERY_SOURCE if self.over == EVERY_SOURCE else source_named(draft, self.over).id
        if other == source.id:
            raise BadInput("A source can't outrank itself. Name another, or `*` for all others.")
        rival = draft.get(source_id(self.over), Source)
        if self.outranks and rival is not None and source.id in rival.outranks:
            raise BadInput(f"{self.over!r} already outranks {self.source!r}. Take that back first.")
        ranks = {*source.outranks, other} if self.outranks else set(source.outranks) - {other}
        if ranks != set(source.outranks):
            draft.update(source, Why("declared"), outranks=tuple(sorted(ranks)))
            stir_claims_of(draft, source)
        return Result(record=source.id)
