"""Reads all of a namespace as it is stored, trusting none of it, for the audit."""

from collections.abc import Callable

from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.audit import Problem, Whole
from beliefgraph.kernel.draft import Head
from beliefgraph.store import codec, typed
from beliefgraph.store.database import Rows
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import last_position


def read_whole(run: Callable[..., Rows], namespace: str, head: Head) -> Whole:
    """`run` executes a statement for the namespace."""
    whole = Whole(namespace, head)
    # Those past the head too, or a head that was set back would hide them.
    for (commit,) in run(statement("audit/commits"), upTo=UNLIMITED):
        try:
            whole.commits.append((typed.header(commit), str(commit["hash"])))
        except typed.UNREADABLE:
            whole.faults.append(Problem(f"Commit {commit['seq']} has a property that can't be read."))
    for properties, edges in run(statement("audit/records"), upTo=head.seq):
        id = str(properties["id"])
        whole.edges.update((id, edge, str(end)) for edge, end in edges)
        try:
            record = whole.records[id] = typed.record(properties)
        except typed.UNREADABLE:
            whole.faults.append(Problem(f"{id!r} has a property that can't be read.", id))
            continue
        if properties.get("layer") != codec.encode(namespace, record).get("layer"):
            whole.faults.append(Problem(f"{id!r} is filed under another layer than its own.", id))
    for properties, targets in run(statement("audit/revisions"), upTo=head.seq, last=last_position(head.seq)):
        target = str(properties.get("target"))
        name = f"Revision {properties.get('id')} of {target!r}"
        try:
            revision = typed.revision(properties)
        except typed.UNREADABLE:
            whole.faults.append(Problem(f"{name} has a property that can't be read.", target))
            continue
        if whole.revisions.setdefault(revision.position, revision) is not revision:
            whole.faults.append(Problem(f"{name} has the place of another.", target))
        whole.edges.update((revision.id, Edge.REVISES, str(end)) for end in targets)
    return whole
