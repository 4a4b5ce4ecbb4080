"""Seals a draft into a commit: revisions, edges, digests and the next hash of the chain."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Sensitivity, Tier
from beliefgraph.kernel import chain
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Arrow, Claim, Record, Revision, Warrant, position

Salts = Callable[[], str]


class Shelf(NamedTuple):
    """What beliefs are counted by, so that a slice knows how many it left out without a scan."""

    layer: Layer
    tier: Tier
    sensitivity: Sensitivity


@dataclass
class Commit:
    """With no header, the write changed nothing that has a history, and the commit number stays."""

    header: chain.CommitHeader | None = None
    hash: str = ""
    created: list[Record] = field(default_factory=list)
    updated: list[tuple[Record, Record]] = field(default_factory=list)
    revisions: list[Revision] = field(default_factory=list)
    linked: list[Arrow] = field(default_factory=list)
    unlinked: list[Arrow] = field(default_factory=list)
    shelved: Counter[Shelf] = field(default_factory=Counter)
    erased: list[str] = field(default_factory=list)

    @property
    def records(self) -> list[Record]:
        return [*self.created, *(after for _, after in self.updated)]

    @property
    def due_at(self) -> datetime | None:
        return min((record.due_at for record in self.records if record.due_at), default=None)


def seal(draft: Draft, operation: str, salts: Salts) -> Commit:
    commit = Commit(created=list(draft.created.values()), erased=draft.erased)
    commit.updated = [(before, draft.records[id]) for id, before in draft.originals.items()]
    for record in commit.created:
        if content := chain.content_of(record):
            record.salt = salts()
            record.digest = chain.digest(record.salt, content)
        commit.linked += record.edges()
        _shelve(commit, record, +1)
    for before, after in commit.updated:
        was, now = set(before.edges()), set(after.edges())
        commit.linked += now - was
        commit.unlinked += was - now
        _shelve(commit, before, -1)
        _shelve(commit, after, +1)
        if after.id not in draft.whys and before.state() != after.state():
            draft.whys[after.id] = Why("changed")
    # A value that retires keeps its edge from the slot, though another record now accounts for it.
    if kept := set(commit.unlinked).intersection(commit.linked):
        commit.linked = [arrow for arrow in commit.linked if arrow not in kept]
        commit.unlinked = [arrow for arrow in commit.unlinked if arrow not in kept]
    _mirror(draft, commit)

    for id, why in draft.whys.items():
        commit.revisions.append(_revise(draft, draft.records[id], why, len(commit.revisions), salts))
    if commit.created or commit.revisions:
        seals = "".join([*map(chain.seal, commit.created), *map(chain.revision_seal, commit.revisions)])
        commit.header = chain.CommitHeader(
            draft.seq, draft.now, draft.key.id, operation, tuple(draft.created), seals
        )
        commit.hash = commit.header.hash_after(draft.head.hash)
    return commit


def _shelve(commit: Commit, record: Record, change: int) -> None:
    if isinstance(record, Claim) and record.tier is not None:
        commit.shelved[Shelf(record.layer, record.tier, record.sensitivity)] += change


def _mirror(draft: Draft, commit: Commit) -> None:
    """Keeps one mirror edge for each pair of claims that some warrant in force joins."""
    claim_ids = {
        record.claim for record in commit.records if isinstance(record, Warrant) and not record.evidence
    }
    was: set[Arrow] = set()
    now: set[Arrow] = set()
    for warrant in draft.pointing_at(claim_ids, [Edge.WARRANTS], Warrant):
        now.update(warrant.mirrors())
        if original := draft.original(warrant):
            was.update(original.mirrors())
    commit.linked += now - was
    commit.unlinked += was - now


def _revise(draft: Draft, record: Record, why: Why, place: int, salts: Salts) -> Revision:
    revision = Revision(
        seq=draft.seq,
        position=position(draft.seq, place),
        recorded_at=draft.now,
        actor=draft.key.id,
        target=record.id,
        target_type=type(record),
        event=why.event,
        state=record.state(),
        cause=why.cause,
        root=why.root,
    )
    if why.note:
        revision.note, revision.salt = why.note, salts()
        revision.digest = chain.digest(revision.salt, why.note)
    if isinstance(record, Claim):
        before = draft.original(record)
        if before is None or before.truth is not record.truth:
            revision.before, revision.after = before.truth if before else None, record.truth
        if record.reworded_seq == draft.seq:
            record.first_digest = record.digest
            revision.reworded = record.digest = chain.digest(record.salt, chain.content_of(record))
    record.revised_seq = draft.seq
    return revision
