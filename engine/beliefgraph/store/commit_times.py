"""When commits were made."""

from collections.abc import Collection
from datetime import datetime

from beliefgraph.store import codec
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement


def commit_times(snapshot: Snapshot, seqs: Collection[int]) -> dict[int, datetime]:
    """The time of each of these commits that the snapshot includes, oldest first."""
    rows = snapshot.run(statement("read/commit_times"), seqs=list(set(seqs)))
    return {row["seq"]: codec.moment(row["recordedAt"]) for row in rows}
