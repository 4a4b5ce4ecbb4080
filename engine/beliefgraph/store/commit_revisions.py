"""The revisions of several commits at once, as one key sees them."""

from collections import defaultdict
from collections.abc import Collection

from beliefgraph.kernel.authority import Sight
from beliefgraph.store import codec
from beliefgraph.store.catalogue import sight_parameters
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Revision, last_position, position


def _spans(seqs: Collection[int], after: int | None = None) -> list[tuple[int, int, int]]:
    return [(seq, max(last_position(seq - 1), after or 0), last_position(seq)) for seq in seqs]


def revisions_in(
    snapshot: Snapshot, sight: Sight, seqs: Collection[int], limit: int, after: int | None
) -> list[Revision]:
    """Up to `limit` of each commit, beyond the position `after`, in order."""
    cypher = statement("read/commit_revisions")
    rows = snapshot.run(cypher, spans=_spans(seqs, after), limit=limit, **sight_parameters(sight))
    return sorted((codec.decode_revision(row[0]) for row in rows), key=lambda revision: revision.position)


def count_revisions_in(snapshot: Snapshot, sight: Sight, seqs: Collection[int]) -> dict[int, int]:
    cypher = statement("read/count_commit_revisions")
    rows = snapshot.run(cypher, spans=_spans(seqs), **sight_parameters(sight))
    return dict.fromkeys(seqs, 0) | {row["seq"]: row["count"] for row in rows}


def truth_changes(snapshot: Snapshot, seqs: Collection[int]) -> dict[int, list[Revision]]:
    """For each of these commits that changed some claim's truth, those revisions in order."""
    ranges = [[position(seq), last_position(seq)] for seq in set(seqs) if seq <= snapshot.seq]
    rows = snapshot.run(statement("read/truth_changes"), ranges=ranges) if ranges else []
    found: defaultdict[int, list[Revision]] = defaultdict(list)
    for revision in sorted((codec.decode_revision(row[0]) for row in rows), key=lambda r: r.position):
        found[revision.seq].append(revision)
    return dict(found)
