"""What stands differently at two commits. A change that was undone in between is no difference."""

from dataclasses import dataclass

from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record, Source, last_position
from beliefgraph.views.reader import Reader

MOST_REVISIONS = 50_000
# The kinds that are compared, in the order of the answer, and on which fields.
_COMPARED: dict[type[Record], tuple[str, ...]] = {
    Action: ("status", "verdict", "result"),
    Decision: ("undermined", "acknowledged"),
    Conflict: ("open", "withdrawn"),
    Source: ("quarantined",),
    Claim: ("truth", "freshness", "security", "retrieval", "disputed", "closed"),
}


@dataclass(frozen=True)
class Difference:
    before: Record | None
    after: Record
    fields: list[str]


def differences(reader: Reader, since: int) -> list[Difference]:
    """From the commit `since` to the reader's: what changed, and then what is new."""
    if not 0 <= since <= reader.snapshot.seq:
        raise BadInput(f"fromSeq must lie between 0 and the later commit, which is {reader.snapshot.seq}.")
    revisions = reader.catalogue.revisions(None, last_position(since), MOST_REVISIONS + 1)
    if len(revisions) > MOST_REVISIONS:
        raise LimitExceeded(f"Over {MOST_REVISIONS:,} revisions lie between the two. Choose closer commits.")
    ids = list(dict.fromkeys(revision.target for revision in revisions))
    earlier, later = reader.at(since).get(ids, Record), reader.get(ids, Record)
    found = []
    for kind, compared in _COMPARED.items():
        for after in later.values():
            if isinstance(after, kind):
                before = earlier.get(after.id)
                fields = [
                    name for name in compared if before and getattr(before, name) != getattr(after, name)
                ]
                if before is None or fields:
                    found.append(Difference(before, after, fields))
    return sorted(found, key=lambda difference: difference.before is None)
