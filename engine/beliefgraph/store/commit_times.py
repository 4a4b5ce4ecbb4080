"""When commits were made, and their hashes."""

from collections.abc import Collection
from datetime import datetime

from beliefgraph.store import codec
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement


def commit_times(snapshot: Snapshot, seqs: Collection[int]) -> dict[int, datetime]:
    """The time of each of these commits that the snapshot includes, oldest first."""
    rows = snapshot.run(statement("read/commit_times"), seqs=list(set(seqs)))
    return {row["seq"]: codec.moment(row["recordedAt"]) for row in rows}


def commit_hash(snapshot: Snapshot) -> str:
    """The head of the chain as of the snapshot, which must have a commit."""
    return str(snapshot.run(statement("read/commit_hash"))[0]["hash"])
