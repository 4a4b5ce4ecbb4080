"""Writing claims and conflicts."""

from typing import Annotated

import strawberry
from strawberry.types import get_object_definition

from beliefgraph.api.deltas import ConflictDelta, Delta
from beliefgraph.api.fields import Id, Info, about, resolver
from beliefgraph.api.inputs import ClaimInput, How, Namespace, SourceName, Where, Why, write
from beliefgraph.base.vocabulary import Retrieval, Security, ValueType
from beliefgraph.kernel.commands.axes import SetRetrieval, SetSecurity
from beliefgraph.kernel.commands.claims import AssertClaims
from beliefgraph.kernel.commands.conflicts import RecordConflict
from beliefgraph.kernel.commands.retraction import Reinstate, Retract, Withdraw
from beliefgraph.kernel.commands.rulings import DeclareRank, DismissConflict, ResolveConflict
from beliefgraph.kernel.commands.slots import DeclarePredicate

# pydantic reads the raw values. Building Strawberry's objects first would add a third to a bulk load.
get_object_definition(ClaimInput, strict=True).from_input = lambda _, value, __: value


@strawberry.type
class BeliefMutations:
    @resolver("Stores claims with their evidence and warrants, all or none. AGENT.")
    def assert_claims(
        self,
        info: Info,
        scope: Where,
        claims: Annotated[list[ClaimInput], about("Up to 10,000.")],
        options: How = None,
    ) -> Delta:
        return Delta.of(info, write(info, scope, AssertClaims.parse(claims=claims), options))

    @resolver("Withdraws a claim as wrong. OWNER, or the key whose claim it entirely is.")
    def retract(self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None) -> Delta:
        return Delta.of(info, write(info, scope, Retract.parse(id=id, reason=reason), options))

    @resolver("Undoes a retraction, and restores what fell with it. OWNER.")
    def reinstate(self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None) -> Delta:
        return Delta.of(info, write(info, scope, Reinstate.parse(id=id, reason=reason), options))

    @resolver(
        "Takes back one observation, piece of evidence, warrant, conflict or link. "
        "It stays in history. OWNER, or the key that wrote it."
    )
    def withdraw(self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None) -> Delta:
        return Delta.of(info, write(info, scope, Withdraw.parse(id=id, reason=reason), options))

    @resolver("Records that claims cannot all hold. AGENT, whose conflicts are weak.")
    def record_conflict(
        self,
        info: Info,
        scope: Where,
        claims: Annotated[list[strawberry.ID], about("Two or more distinct claims.")],
        description: Annotated[str | None, about("Why they cannot all hold.")] = None,
        options: How = None,
        at_most_one: Annotated[bool, about("No two of them can hold, as with rival hypotheses.")] = False,
    ) -> ConflictDelta:
        command = RecordConflict.parse(claims=claims, description=description, at_most_one=at_most_one)
        return ConflictDelta.of(info, write(info, scope, command, options))

    @resolver(
        "Rules that a dispute changes nothing: today's standing stays, and the losing words are set aside. "
        "Rival values of one class need resolveConflict. APPROVER or, for its own suspicion, any writing key."
    )
    def dismiss_conflict(
        self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None
    ) -> ConflictDelta:
        command = DismissConflict.parse(id=id, reason=reason)
        return ConflictDelta.of(info, write(info, scope, command, options))

    @resolver("Rules against one side, and retracts it. Its groups can't bring it back. APPROVER.")
    def resolve_conflict(
        self,
        info: Info,
        scope: Where,
        id: Id,
        loser: Annotated[
            strawberry.ID, about("The member to retract, in the scope's layer or one inside it.")
        ],
        options: How = None,
        reason: Why = None,
    ) -> ConflictDelta:
        command = ResolveConflict.parse(id=id, loser=loser, reason=reason)
        return ConflictDelta.of(info, write(info, scope, command, options))

    @resolver("Says whether a predicate's values are rivals, for old claims too. HARNESS.")
    def declare_predicate(
        self,
        info: Info,
        namespace: Namespace,
        predicate: Annotated[str, about("The name that claims give.")],
        single_valued: Annotated[bool, about("Whether a subject has one value at a time.")],
        options: How = None,
        latest_wins: Annotated[
            bool, about("Any source's later value replaces without a dispute, as in a feed.")
        ] = False,
        value_type: Annotated[ValueType, about("With NUMBER, any other value is refused.")] = ValueType.TEXT,
        tolerance: Annotated[
            float | None, about("Numbers that differ by at most this share of the larger are no rivals.")
        ] = None,
    ) -> Delta:
        command = DeclarePredicate.parse(
            predicate=predicate,
            single_valued=single_valued,
            latest_wins=latest_wins,
            value_type=value_type,
            tolerance=tolerance,
        )
        return Delta.of(info, write(info, namespace, command, options))

    @resolver(
        "Says that a source's word stands against another's without a dispute. It changes no truth. OWNER."
    )
    def declare_rank(
        self,
        info: Info,
        namespace: Namespace,
        source: SourceName,
        over: Annotated[str, about("The source that gives way, or `*` for all others.")],
        outranks: Annotated[bool, about("False takes the declaration back.")] = True,
        options: How = None,
    ) -> Delta:
        command = DeclareRank.parse(source=source, over=over, outranks=outranks)
        return Delta.of(info, write(info, namespace, command, options))

    @resolver("Flags, quarantines or clears a claim. Each move has its own least role.")
    def set_security(
        self,
        info: Info,
        scope: Where,
        id: Id,
        security: Annotated[Security, about("Where to move it.")],
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        return Delta.of(
            info, write(info, scope, SetSecurity.parse(id=id, security=security, reason=reason), options)
        )

    @resolver("Changes where a claim may be shown. Each move has its own least role.")
    def set_retrieval(
        self,
        info: Info,
        scope: Where,
        id: Id,
        retrieval: Annotated[Retrieval, about("Where to move it.")],
        reason: Why = None,
        options: How = None,
    ) -> Delta:
        command = SetRetrieval.parse(id=id, retrieval=retrieval, reason=reason)
        return Delta.of(info, write(info, scope, command, options))
