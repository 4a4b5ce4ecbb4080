"""Taking things back: retracting and reinstating claims, and withdrawing the records around them."""

from collections.abc import Collection

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.inputs import Name, Note
from beliefgraph.base.vocabulary import ConflictKind, Edge, RecordClass, Role
from beliefgraph.kernel.commands.base import Command, Result
from beliefgraph.kernel.commands.unmerging import made_with, split_off
from beliefgraph.kernel.draft import SUPPORT, Draft, Why
from beliefgraph.kernel.links import Link
from beliefgraph.truth.records import Claim, Conflict, Evidence, Observation, Record, Slot, Warrant

Withdrawable = Observation | Evidence | Warrant | Conflict | Link


class Retract(Command):
    ROLE = Role.AGENT
    DEED = "retract a claim"
    ANY_SIZE = True

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        claim = draft.own(self.id, Claim)
        if not draft.key.has(Role.OWNER):
            support = draft.pointing_at([claim.id], SUPPORT, Record)
            in_force = [r for r in support if isinstance(r, Evidence | Warrant) and not r.withdrawn]
            require_own(draft, [claim, *in_force], "retract a claim that others wrote or have spoken on")
        retract(draft, claim, Why("retracted", self.reason))
        return Result((claim.id,))


def retract(draft: Draft, claim: Claim, why: Why) -> None:
    if claim.retraction not in (RecordClass.SETTLING, draft.key.record_class):
        draft.update(claim, why, retraction=draft.key.record_class)
        draft.stir([claim.id])


class RecallAgent(Command):
    """Withdraws what an agent's keys wrote, in every layer."""

    ROLE = Role.OWNER
    DEED = "recall what an agent wrote"
    ANY_SIZE = True

    agent: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        written: list[Withdrawable] = [
            *draft.find(Evidence, "author", [self.agent]),
            *draft.find(Warrant, "author", [self.agent]),
            *draft.find(Conflict, "author", [self.agent]),
        ]
        if not (written := list(filter(draft.sees, written))):
            raise NotFound(f"The agent {self.agent!r} has written nothing here. Check its exact name.")
        return Result(withdraw(draft, written, self.reason))


class Reinstate(Command):
    ROLE = Role.OWNER
    DEED = "reinstate a claim"
    ANY_SIZE = True

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        claim = draft.own(self.id, Claim)
        reinstate(draft, claim, Why("reinstated", self.reason))
        return Result((claim.id,))


def reinstate(draft: Draft, claim: Claim, why: Why) -> None:
    if claim.retraction is not None:
        draft.update(claim, why, retraction=None, overruled=())
        draft.stir([claim.id])


class Withdraw(Command):
    ROLE = Role.AGENT
    DEED = "withdraw a record"
    ANY_SIZE = True

    id: Name
    reason: Note | None = None

    def apply(self, draft: Draft) -> Result:
        record = draft.own(self.id, Record)
        if not isinstance(record, Withdrawable):
            raise BadInput(
                f"{self.id!r} is not an observation, a piece of evidence, a warrant, a conflict or a link, "
                "so it can't be withdrawn. To take back a claim, use retract."
            )
        if isinstance(record, Slot) or (
            isinstance(record, Conflict) and record.kind is ConflictKind.SPLIT_VOTE
        ):
            raise BadInput(
                f"The conflict {self.id!r} only shows what the evidence says. "
                "Withdraw a piece of that evidence, or retract a member."
            )
        require_own(draft, [record], "withdraw what another key wrote")
        if isinstance(record, Link) and record.is_merge and not record.withdrawn:
            own = split_off(draft, record)
            claims = withdraw(draft, made_with(draft, record), self.reason)
            return Result((*claims, own.id) if own else claims, record.id)
        if isinstance(record, Conflict | Link):
            dismiss(draft, record)
        return Result(withdraw(draft, [record], self.reason), record.id)


def dismiss(draft: Draft, record: Conflict | Link) -> None:
    """Marks what intake inferred as mistaken, before it is withdrawn."""
    ids = [record.id] if isinstance(record, Conflict) else [record.conflict] if record.conflict else []
    for conflict in draft.all(ids, Conflict):
        if conflict.observation and not conflict.withdrawn:
            draft.update(conflict, dismissed=True)


def withdraw(draft: Draft, records: Collection[Withdrawable], reason: str | None) -> tuple[str, ...]:
    """Withdraws the records and what can't stand without them. Gives the claims that they were about."""
    observations = [record.id for record in records if isinstance(record, Observation)]
    cited = [record.evidence for record in records if isinstance(record, Warrant) and record.evidence]
    gone: list[Record] = [*records, *draft.all(cited, Evidence)]
    gone += draft.pointing_at(observations, [Edge.EXTRACTED_FROM], Record)
    gone = _with_links(draft, gone, {record.id for record in records})
    gone += draft.pointing_at([r.id for r in gone if isinstance(r, Evidence)], [Edge.CITES], Warrant)

    claim_ids: list[str] = []
    for record in gone:
        if not isinstance(record, Withdrawable):
            continue
        about = record.members if isinstance(record, Conflict) else ()
        about = (record.claim,) if isinstance(record, Evidence | Warrant) else about
        claim_ids += (record.target, record.origin) if isinstance(record, Link) else about
        if not record.withdrawn:
            draft.update(record, Why("withdrawn", reason), withdrawn=True)
            draft.stir(record.bound if isinstance(record, Conflict) else about, record.id)
    return tuple(dict.fromkeys(claim_ids))


def _with_links(draft: Draft, gone: list[Record], named: Collection[str]) -> list[Record]:
    """A link goes with its evidence or conflict, and they with it. A conflict stays for its other links."""
    inferred = [r for r in gone if isinstance(r, Evidence | Conflict) and r.observation]
    links = {r.id: r for r in gone if isinstance(r, Link)}
    pieces = [r.id for r in inferred if isinstance(r, Evidence)]
    links |= {link.id: link for link in draft.pointing_at(pieces, [Edge.LINKS], Link)}
    ids = [r.id for r in inferred if isinstance(r, Conflict)]
    conflicts = draft.all([*ids, *(link.conflict for link in links.values() if link.conflict)], Conflict)
    draft.pointing_at([conflict.id for conflict in conflicts], [Edge.LINKS], Link)
    kept = set()
    for conflict in conflicts:
        holding = [k for k in draft.pointing_at([conflict.id], [Edge.LINKS], Link) if not k.withdrawn]
        if conflict.id in named or conflict.dismissed:
            links |= {link.id: link for link in holding}
        elif any(link.id not in links for link in holding):
            kept.add(conflict.id)
    evidence = draft.all([link.evidence for link in links.values() if link.evidence], Evidence)
    every = {record.id: record for record in (*gone, *links.values(), *conflicts, *evidence)}
    return [record for id, record in every.items() if id not in kept]


def require_own(draft: Draft, records: Collection[Record], deed: str) -> None:
    if any(record.actor != draft.key.id for record in records):
        draft.key.require(Role.OWNER, deed)
