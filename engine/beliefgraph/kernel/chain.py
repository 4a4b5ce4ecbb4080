"""The hash chain.

Content is hashed with a salt into a digest. A record's fixed fields and its digest make its seal, and a
revision is sealed likewise. A commit's hash covers its seals and the hash before it. Erasure removes content
and salt and keeps the digest, so the chain holds and the digest can't be tested against guesses.
Fields at their default are left out everywhere, so that a release can add fields.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import blake2b, sha256
from typing import Any

from beliefgraph.truth.records import Claim, Part, Record, Revision, defaults

SEAL_LENGTH = 32
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), default=datetime.isoformat).encode


@dataclass(frozen=True)
class CommitHeader:
    seq: int
    recorded_at: datetime
    actor: str
    operation: str
    # The ids of the records that it created, then one seal for each of those and for each revision.
    created: tuple[str, ...]
    seals: str

    def hash_after(self, previous: str) -> str:
        covered = (previous, self.seq, self.recorded_at, self.actor, self.operation, self.created, self.seals)
        return sha256(_canonical(covered).encode()).hexdigest()


def genesis(namespace: str) -> str:
    return sha256(_canonical(["beliefgraph", namespace]).encode()).hexdigest()


def digest(salt: str | None, value: Any) -> str:
    return blake2b(_canonical((salt, value)).encode(), digest_size=SEAL_LENGTH // 2).hexdigest()


def _set(values: Mapping[str, Any], kind: type[Record], part: Part) -> dict[str, Any]:
    return {
        name: values[name]
        for name, default in defaults(kind, part).items()
        if name in values and values[name] != default
    }


def content_of(record: Record) -> dict[str, Any]:
    return _set(record.__dict__, type(record), "content")


def seal(record: Record) -> str:
    first = record.first_digest if isinstance(record, Claim) else None
    return digest(
        first or record.digest, (type(record).__name__, _set(record.__dict__, type(record), "plain"))
    )


def matches(record: Record, sealed: str) -> bool:
    """Whether the record is as its commit sealed it, or as the erasure of a name left it."""
    return record.resealed == (sealed, seal(record)) if record.resealed else seal(record) == sealed


def revision_seal(revision: Revision) -> str:
    covered = (
        revision.seq,
        revision.position,
        revision.recorded_at,
        revision.actor,
        revision.target,
        revision.target_type.__name__,
        revision.event,
        revision.before,
        revision.after,
        revision.cause,
        revision.root,
        revision.reworded,
        _set(revision.state, revision.target_type, "state"),
    )
    return digest(revision.digest, covered)
