"""Checks a whole namespace: the chain, the content, the edges, and that stored truth is the computed one."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from beliefgraph.base.identity import slot_key
from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel import chain, sightings
from beliefgraph.kernel.commands.claims import identity_of
from beliefgraph.kernel.consequences import failing
from beliefgraph.kernel.draft import Head
from beliefgraph.truth import axes
from beliefgraph.truth.network import Network
from beliefgraph.truth.records import (
    EPOCH,
    Arrow,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Record,
    Revision,
    Slot,
    Warrant,
    defaults,
    position,
    revision_id,
)
from beliefgraph.truth.standing import evaluate, stored_standing


class Problem(NamedTuple):
    message: str
    # The record that the message names, which the reader may not be allowed to see.
    about: str | None = None


@dataclass
class Whole:
    """Everything stored for one namespace, as it was found."""

    namespace: str
    head: Head
    commits: list[tuple[chain.CommitHeader, str]] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)
    revisions: dict[int, Revision] = field(default_factory=dict)
    edges: set[tuple[str, str, str]] = field(default_factory=set)
    # What was already plain in reading.
    faults: list[Problem] = field(default_factory=list)


def audit(whole: Whole, expected_head: str | None) -> list[Problem]:
    problems = [*whole.faults, *_check_chain(whole, expected_head)]
    history: defaultdict[str, list[Revision]] = defaultdict(list)
    for _, revision in sorted(whole.revisions.items()):
        history[revision.target].append(revision)
        problems += _check_note(revision, whole.records.get(revision.target))
    for record in whole.records.values():
        problems += _check_content(record, history[record.id])
        problems += _check_state(record, history[record.id])
        problems += _check_bookkeeping(record, whole)
    problems += _check_edges(whole)
    problems += _check_truth(whole)
    return list(dict.fromkeys(problems))


def _name(record: Record) -> str:
    return f"{record.NODE.capitalize()} {record.id!r}"


def _check_chain(whole: Whole, expected_head: str | None) -> Iterator[Problem]:
    previous, seq = whole.head.genesis or chain.genesis(whole.namespace), 0
    hashes = {previous}
    records, revisions = dict(whole.records), dict(whole.revisions)
    for header, stored in whole.commits:
        if header.seq != seq + 1:
            yield Problem(f"Commit {seq + 1} is missing.")
        elif header.hash_after(previous) != stored:
            yield Problem(f"Commit {header.seq} doesn't match its hash.")
        previous, seq = stored, header.seq
        hashes.add(stored)
        size = chain.SEAL_LENGTH
        seals = [header.seals[at : at + size] for at in range(0, len(header.seals), size)]
        for id, seal in zip(header.created, seals, strict=False):
            if (record := records.pop(id, None)) is None:
                yield Problem(f"{id!r}, created in commit {seq}, is missing.", id)
            elif not chain.matches(record, seal):
                yield Problem(f"{_name(record)} was altered after commit {seq}.", id)
        for place, seal in enumerate(seals[len(header.created) :]):
            if (revision := revisions.pop(position(seq, place), None)) is None:
                yield Problem(f"Revision {revision_id(position(seq, place))} of commit {seq} is missing.")
            elif chain.revision_seal(revision) != seal:
                yield Problem(f"Revision {revision.id} of {revision.target!r} was altered.", revision.target)

    for record in records.values():
        yield Problem(f"{_name(record)} is in no commit.", record.id)
    for revision in revisions.values():
        yield Problem(f"Revision {revision.id} of {revision.target!r} is in no commit.", revision.target)
    if (seq, previous) != (whole.head.seq, whole.head.hash):
        yield Problem(f"The namespace's head, commit {whole.head.seq}, is not the end of its chain.")
    if expected_head is not None and expected_head.strip().lower() not in hashes:
        yield Problem("The given head hash is not in the chain: history was rewritten or rolled back.")


def _check_note(revision: Revision, target: Record | None) -> Iterator[Problem]:
    if revision.note is not None:
        intact = chain.digest(revision.salt, revision.note) == revision.digest
    else:
        intact = revision.digest is None or target is None or target.erased
    if not intact:
        yield Problem(
            f"The reason of revision {revision.id} of {revision.target!r} was altered.", revision.target
        )


def _check_content(record: Record, history: list[Revision]) -> Iterator[Problem]:
    content = chain.content_of(record)
    if record.erased:
        intact = not content
    else:
        intact = record.digest == (chain.digest(record.salt, content) if content else None)
    if isinstance(record, Claim):
        rewordings = [(revision.seq, revision.reworded) for revision in history if revision.reworded]
        was_reworded = record.first_digest is not None or record.reworded_seq
        intact = intact and rewordings == ([(record.reworded_seq, record.digest)] if was_reworded else [])
    if not intact:
        yield Problem(f"The content of {_name(record)} was altered.", record.id)


def _check_state(record: Record, history: list[Revision]) -> Iterator[Problem]:
    latest = history[-1] if history else None
    if record.revised_seq != (latest.seq if latest else 0):
        yield Problem(f"{_name(record)} lacks its revision of commit {record.revised_seq}.", record.id)
        return
    recorded = latest.state if latest else defaults(type(record), "state")
    differing = [name for name, value in record.state().items() if value != recorded[name]]
    if differing:
        yield Problem(
            f"{_name(record)} differs from its latest revision in {', '.join(differing)}.", record.id
        )


def _check_bookkeeping(record: Record, whole: Whole) -> Iterator[Problem]:
    """Fields outside the chain that decide who sees a record, and what it is merged with or a rival of."""
    expected: dict[str, object] = {}
    if isinstance(record, Claim):
        triple = record.subject, record.predicate, record.value
        identity = identity_of(record, record.layer) if record.identity else None
        expected = {
            "access": record.retrieval,
            "identity": identity,
            "slot_key": slot_key(record.layer, *triple),
        }
    elif isinstance(record, Evidence | Warrant) and (claim := whole.records.get(record.claim)):
        expected = {"access": claim.access}
    if wrong := [name for name, value in expected.items() if getattr(record, name) != value]:
        yield Problem(f"{_name(record)} has the wrong {', '.join(wrong)}.", record.id)


def _check_edges(whole: Whole) -> Iterator[Problem]:
    expected: set[Arrow] = {(r.id, Edge.REVISES, r.target) for r in whole.revisions.values()}
    for record in whole.records.values():
        expected.update(record.edges())
        if isinstance(record, Warrant):
            expected.update(record.mirrors())
    # Analysts may add edges of their own types.
    found = {edge for edge in whole.edges if edge[1] in Edge.__members__}
    for fault, edges in (("is missing", expected - found), ("belongs to no record", found - expected)):
        for start, edge, end in sorted(edges, key=str):
            yield Problem(f"The edge {edge} from {start!r} to {end!r} {fault}.", "")


def _check_truth(whole: Whole) -> Iterator[Problem]:
    for claim in sightings.wrongly_listed(whole.records.values()):
        yield Problem(f"{_name(claim)} has the wrong bearing.", claim.id)
    network = Network(whole.records.values(), whole.head.recorded_at or EPOCH)
    # Without all of its members, a conflict would stop the program instead of being reported.
    if any(id not in network.claims for conflict in network.conflicts.values() for id in conflict.members):
        return
    evaluation = evaluate(network, network.claims, whole.head.recorded_at or EPOCH)
    for claim in network.claims.values():
        computed, slot = evaluation.standings[claim.id], whole.records.get(claim.slot or "")
        if isinstance(slot, Slot) and slot.retired and computed.superseded_by and claim.superseded_by:
            # A retired value keeps the one that replaced it, though that may have been seen again since.
            computed = computed._replace(superseded_by=claim.superseded_by)
        if computed.truth is not claim.truth:
            yield Problem(
                f"{_name(claim)} is stored as {claim.truth} and computes as {computed.truth}.", claim.id
            )
        elif computed != stored_standing(claim) or claim.tier is not axes.tier(claim):
            yield Problem(f"The standing of {_name(claim)} is not the computed one.", claim.id)
    for record in whole.records.values():
        if isinstance(record, Conflict) and evaluation.differs(record):
            yield Problem(f"Whether {_name(record)} is open is not as computed.", record.id)
        if (
            isinstance(record, Decision)
            and all(belief in network.claims for belief in record.relies_on)
            and failing(record, network.claims) != record.undermined_by
        ):
            yield Problem(f"Whether {_name(record)} is undermined is not as computed.", record.id)
