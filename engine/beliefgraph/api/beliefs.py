"""Beliefs, their evidence and warrants, and conflicts in the schema."""

from collections.abc import Callable, Collection
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.disputes import Dispute, Ruling, Side, open_under, rulings_on, sides_of
from beliefgraph.api.fields import Row, about, described, resolver
from beliefgraph.api.nodes import Node
from beliefgraph.api.paging import After, Children, First, Page, Window, nested
from beliefgraph.api.revisions import Revision
from beliefgraph.base.vocabulary import (
    ConflictKind,
    Edge,
    Freshness,
    Lifecycle,
    Quality,
    RecordClass,
    Retrieval,
    Security,
    Stance,
    Truth,
)
from beliefgraph.kernel import links, warrant_document
from beliefgraph.truth import records, votes
from beliefgraph.truth.standing import least_entrenched
from beliefgraph.truth.values import are_rivals
from beliefgraph.views import copies
from beliefgraph.views.disputes import doubted_from_below
from beliefgraph.views.grounds import Validity, members_of
from beliefgraph.views.moments import ValidAt
from beliefgraph.views.reader import Reader

if TYPE_CHECKING:
    from beliefgraph.api.observations import Link, Observation

LaterLink = Annotated["Link", strawberry.lazy("beliefgraph.api.observations")]
LaterObservation = Annotated["Observation", strawberry.lazy("beliefgraph.api.observations")]
Finder = Callable[[Reader, Collection[str]], Children]


def pointing(kind: type[records.Record], *edges: Edge, in_force: bool = False) -> Finder:
    """Finds the records of a kind that have one of `edges` to each parent."""

    def find(reader: Reader, ids: Collection[str]) -> Children:
        attached = kind in (records.Evidence, records.Warrant)
        found = reader.catalogue.neighbours(ids, edges, kind, in_force=in_force, by_id=attached)
        children = {id: [(entry.position, entry.id) for entry in entries] for id, entries in found.items()}
        if isinstance(reader.snapshot, ValidAt):
            observed = reader.get((child for group in children.values() for _, child in group), kind)
            return {id: [c for c in group if c[1] in observed] for id, group in children.items()}
        return children

    return find


def _dependants(reader: Reader, ids: Collection[str]) -> Children:
    edges = (Edge.REQUIRES, Edge.UNLESS)
    found = reader.catalogue.neighbours(ids, edges, records.Warrant, in_force=True, by_id=False)
    first = {
        id: {entry.claim or "": entry.position for entry in reversed(entries)}
        for id, entries in found.items()
    }
    return {
        id: sorted((position, claim) for claim, position in claims.items()) for id, claims in first.items()
    }


def _named_by_warrants(part: str) -> Finder:
    def find(reader: Reader, ids: Collection[str]) -> Children:
        named = {
            id: [
                n
                for w in found
                if isinstance(w, records.Warrant) and not w.withdrawn
                for n in getattr(w, part)
            ]
            for id, found in reader.snapshot.grounds(ids).items()
        }
        return _in_order(reader, named)

    return find


def _rivals(reader: Reader, ids: Collection[str]) -> Children:
    slots = {
        id: [
            c
            for c in found
            if isinstance(c, records.Conflict) and c.kind is ConflictKind.RIVAL_VALUES and not c.withdrawn
        ]
        for id, found in reader.snapshot.pointing_at(ids, (Edge.INVOLVES,)).items()
    }
    members = members_of(
        reader.snapshot, {slot.id: slot for found in slots.values() for slot in found}.values()
    )
    claims = reader.snapshot.get((m for found in members.values() for m in found), records.Claim)
    rivals = {
        id: [
            m
            for slot in found
            for m in members[slot.id]
            if m in claims and are_rivals(slot, claims[m], claims[id])
        ]
        for id, found in slots.items()
    }
    return _in_order(reader, rivals)


def _in_order(reader: Reader, ids_by_parent: dict[str, list[str]]) -> Children:
    claims = reader.get((id for ids in ids_by_parent.values() for id in ids), records.Claim)
    return {
        parent: sorted((claims[id].position, id) for id in set(ids) if id in claims)
        for parent, ids in ids_by_parent.items()
    }


def _links(row: Row, window: Window) -> Page[Any]:
    from beliefgraph.api.observations import Link

    return nested(row, "links", pointing(links.Link, Edge.LINKS), Link, links.Link, window)


def _judge(row: Row) -> Validity:
    rows = row.rows
    return rows.once(
        "judge", lambda: Validity.of(rows.reader.snapshot, {record.claim for record in rows.records})
    )


@strawberry.type(description="A claim, with its warrants and its standing.")
class Belief(Node):
    record: strawberry.Private[records.Claim]

    name: str | None = described("What a registry calls it. After an edit, the replacement has the name.")
    closed: bool = described("For a goal or a gap: it was reached or filled, and is out of slices.")
    text: str = described("What is claimed.")
    type: str = described("What kind of claim it is.")
    subject: str | None = described("Who or what it is about.")
    predicate: str | None = described("Which attribute of the subject it gives.")
    value: str | None = described("The attribute's value.")
    speaker: str | None = described("Of words that were observed, who said them.")
    said_at: datetime | None = described("When that speaker last said them.")
    days: str | None = described("The days that their relative dates mean.")
    regarding: str | None = described("What they can't be understood without, such as the question before.")
    outdated: bool = described("A later word probably replaces it, or something that it rests on.")
    holds: bool = described("True exactly when truth is SUPPORTED or UNVERIFIED.")
    truth: Truth = described("Whether it holds and, if not, in what way.")
    freshness: Freshness = described("As fresh as the weakest link of its best support.")
    security: Security = described("Whether it is safe to use.")
    retrieval: Retrieval = described("Where it may be shown.")
    lifecycle: Lifecycle = described("A summary of its standing and its latest change.")
    confidence: float = described("From 0 to 1, by its independent evidence. It never changes truth.")
    evidence_count: int = described("How many independent groups have evidence for it that counts.")
    calibrated: bool = described("Whether the confidence rests on trust that was measured against outcomes.")

    @resolver("It holds, and is flagged, is a side of an open dispute, or has no support that avoids one.")
    def disputed(self) -> bool:
        rows = self.rows
        return self.record.disputed or self.record.id in rows.once(
            "doubted", lambda: doubted_from_below(rows.reader, rows.records, rows.reader.sight.layers or ())
        )

    @resolver("The open disputes that it is a side of, or that its support passes through.")
    def disputes(self) -> list[Dispute]:
        return open_under(self)

    @resolver("All evidence on both sides, oldest first, whether or not it still counts.")
    def evidence(self, first: First = 100, after: After = None) -> Page["Evidence"]:
        find = pointing(records.Evidence, Edge.SUPPORTS, Edge.CONTRADICTS)
        return nested(self, "evidence", find, Evidence, records.Evidence, Window.of(first, after))

    @resolver("All warrants, valid or not: derivations, and one for each supporting sighting.")
    def warrants(self, first: First = 100, after: After = None) -> Page["Warrant"]:
        find = pointing(records.Warrant, Edge.WARRANTS)
        return nested(self, "warrants", find, Warrant, records.Warrant, Window.of(first, after))

    @resolver("The conflicts in force that it is a member of.")
    def conflicts(self, first: First = 100, after: After = None) -> Page["Conflict"]:
        find = pointing(records.Conflict, Edge.INVOLVES, in_force=True)
        return nested(self, "conflicts", find, Conflict, records.Conflict, Window.of(first, after))

    @resolver("The other values of its single-valued subject and predicate.")
    def rivals(self, first: First = 100, after: After = None) -> Page["Belief"]:
        return nested(self, "rivals", _rivals, Belief, records.Claim, Window.of(first, after))

    @resolver("The claims that its warrants require.")
    def premises(self, first: First = 100, after: After = None) -> Page["Belief"]:
        return nested(
            self, "premises", _named_by_warrants("requires"), Belief, records.Claim, Window.of(first, after)
        )

    @resolver("The claims that its warrants name in `unless`.")
    def exceptions(self, first: First = 100, after: After = None) -> Page["Belief"]:
        return nested(
            self, "exceptions", _named_by_warrants("unless"), Belief, records.Claim, Window.of(first, after)
        )

    @resolver("The claims with a warrant that names it, as a premise or an exception.")
    def dependants(self, first: First = 100, after: After = None) -> Page["Belief"]:
        return nested(self, "dependants", _dependants, Belief, records.Claim, Window.of(first, after))

    @resolver("The beliefs that its author had in view. They change no standing.")
    def influences(self) -> list["Belief"]:
        return self.related("influences", Belief, records.Claim, lambda claim: claim.influences)

    @resolver("The links that sentences have made to it or from it, withdrawn ones too.")
    def links(self, first: First = 100, after: After = None) -> Page[LaterLink]:
        return _links(self, Window.of(first, after))

    @resolver("The next later value of a SUPERSEDED claim, or the replacement of an edited one.")
    def superseded_by(self) -> "Belief | None":
        return next(
            iter(
                self.related("successor", Belief, records.Claim, lambda c: [c.replaced_by or c.superseded_by])
            ),
            None,
        )

    @resolver("Its latest revisions, oldest first. The `revisions` query has them all.")
    def history(self, last: Annotated[int, about("How many, up to 1,000.")] = 20) -> list[Revision]:
        rows, count = self.rows, Window.of(last, None).first

        def load() -> dict[str, list[Revision]]:
            found = (
                rows.reader.snapshot.history([record.id for record in rows.records], count) if count else {}
            )
            by_target: dict[str, list[Revision]] = {}
            for revision in Revision.wrap(rows.reader, (r for group in found.values() for r in group)):
                by_target.setdefault(revision.record.target, []).append(revision)
            return by_target

        return rows.once(("history", count), load).get(self.record.id, [])


@strawberry.type(description="One sighting for or against a claim.")
class Evidence(Node):
    record: strawberry.Private[records.Evidence]

    source: str = described("Who or what said it.")
    quality: Quality = described("What kind of sighting it is.")
    stance: Stance = described("Which side it is on.")
    excerpt: str | None = described("The words or output that show it.")
    start: int | None = described("Where the excerpt starts in the observation, in Unicode code points.")
    end: int | None = described("Where it ends, exclusive.")
    author: str | None = described("The agent that answers for it.")
    replaces: list[strawberry.ID] = described("The claims that it announces a change from.")
    observed_at: datetime = described("When it was so in the world.")
    half_life_seconds: float | None = described("It is STALE after one half-life and EXPIRED after two.")
    valid_from: datetime | None = described("Before then it is left out, and afterwards that is its time.")
    valid_until: datetime | None = described("It expires then.")
    withdrawn: bool = described("Whether it was taken back.")

    @resolver("Sources in one group count once. A copy is in its original's, if the key sees that source.")
    def group(self) -> str:
        rows = self.rows
        groups = rows.once("groups", lambda: copies.groups(rows.reader, rows.records))
        return groups[self.record.id]

    @resolver("It is its group's latest word, and not expired, withdrawn or quarantined.")
    def counts(self) -> bool:
        return self.record.id in _judge(self).counting

    @resolver("How far it has decayed.")
    def freshness(self) -> Freshness:
        return votes.decay(self.record, self.rows.reader.snapshot.time)[0]

    @resolver("The observation that it was extracted from.")
    def observation(self) -> LaterObservation | None:
        from beliefgraph.api.observations import Observation

        found = self.related("observation", Observation, records.Observation, lambda e: [e.observation])
        return next(iter(found), None)

    @resolver("The claim that it speaks on.")
    def belief(self) -> Belief:
        return self.related("belief", Belief, records.Claim, lambda evidence: [evidence.claim])[0]


@strawberry.type(description="A reason to believe a claim: a piece of evidence, or other claims.")
class Warrant(Node):
    record: strawberry.Private[records.Warrant]

    quality: Quality = described("Who made the inference, or the quality of the evidence cited.")
    author: str | None = described("The agent that answers for it.")
    label: str | None = described("The rule or argument, in words.")
    method: str | None = described("How intake found its premises: given, cited, stated or inferred.")
    last_resort: bool = described("It leaves out unsure premises. What it alone holds up may be outdated.")
    withdrawn: bool = described("Whether it was taken back.")

    def _cited(self) -> Evidence | None:
        return next(iter(self.related("evidence", Evidence, records.Evidence, lambda w: [w.evidence])), None)

    def _claims(self, part: str) -> list[Belief]:
        return self.related(part, Belief, records.Claim, lambda warrant: getattr(warrant, part))

    @resolver("Definitely valid: false also while undecided.")
    def valid(self) -> bool:
        return _judge(self).valid(self.record)

    @resolver("The premises.")
    def requires(self) -> list[Belief]:
        return self._claims("requires")

    @resolver("The exceptions.")
    def unless(self) -> list[Belief]:
        return self._claims("unless")

    @resolver("The evidence that it cites. Null for a derivation.")
    def evidence(self) -> Evidence | None:
        return self._cited()

    @resolver("The claim that it warrants.")
    def belief(self) -> Belief:
        return self.related("belief", Belief, records.Claim, lambda warrant: [warrant.claim])[0]

    @resolver("The warrant as `warrant-v0.1` JSON.")
    def document(self) -> JSON:
        cited, valid = self._cited(), _judge(self).valid(self.record)
        premises = [belief.record.id for belief in self._claims("requires")]
        return JSON(warrant_document.document(self.record, cited.record if cited else None, premises, valid))


@strawberry.type(
    description="Claims that can't all hold, rival values, or one claim with evidence on both sides."
)
class Conflict(Node):
    record: strawberry.Private[records.Conflict]

    kind: ConflictKind = described("Why the claims are in dispute.")
    open: bool = described("It is a dispute: one side has a word that nothing has answered.")
    author: str | None = described("The agent that recorded it, if an AGENT key did.")
    withdrawn: bool = described("Whether it is no longer in force.")
    at_most_one: bool = described("No two of its members can hold together.")
    description: str | None = described("What its author said of it. Null for one that the engine found.")

    def _members(self) -> list[Belief]:
        members = self.rows.once("all", lambda: members_of(self.rows.reader.snapshot, self.rows.records))
        found = self.related("members", Belief, records.Claim, lambda conflict: members[conflict.id])
        is_slot = isinstance(self.record, records.Slot)
        return sorted(found, key=lambda belief: belief.record.position) if is_slot else found

    @resolver(
        "While it is open, the members at issue, with the evidence for each. Those that hold come first."
    )
    def sides(self) -> list[Side]:
        return sides_of(self, self.record)

    @resolver("With `conflicts(about:)`, the beliefs that lead from what was asked about down to it.")
    def path(self) -> list[Belief]:
        paths: dict[str, tuple[str, ...]] = self.rows.once("paths", dict)
        return self.related("path", Belief, records.Claim, lambda conflict: paths.get(conflict.id, ()))

    @resolver("Who has ruled on it and why, oldest first.")
    def rulings(self) -> list[Ruling]:
        return rulings_on(self)

    @resolver("Its members.")
    def beliefs(self) -> list[Belief]:
        return self._members()

    @resolver("The judgements that it rests on, if it was inferred from text.")
    def links(self, first: First = 100, after: After = None) -> Page[LaterLink]:
        return _links(self, Window.of(first, after))

    @resolver("Found by a model and not confirmed. It changes no standing.")
    def suspected(self) -> bool:
        return self.record.kind is ConflictKind.SUSPECTED

    @resolver("A weak conflict, such as an AGENT's, can't take SUPPORTED from a member.")
    def weak(self) -> bool:
        return self.record.record_class is RecordClass.WEAK

    @resolver("The least entrenched member, by truth, confidence, evidence and then age.")
    def suggested_loser(self) -> Belief | None:
        sides = self.related("at issue", Belief, records.Claim, lambda conflict: conflict.at_issue)
        members = {belief.record.id: belief for belief in sides if belief.record.id in self.record.bound}
        loser = least_entrenched([belief.record for belief in members.values()])
        return members[loser.id] if loser else None
