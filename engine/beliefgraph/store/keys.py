"""API keys. Only a hash of each secret is stored."""

import hashlib
import hmac
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from beliefgraph.base.errors import Unauthenticated
from beliefgraph.base.vocabulary import Role, Sensitivity
from beliefgraph.kernel.authority import CLOCK, OWNER, Key
from beliefgraph.store import codec
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement

_REMEMBERED = 10_000


@dataclass(frozen=True)
class StoredKey:
    key: Key
    created_at: datetime
    revoked_at: datetime | None


def stored_id(key: Key) -> str | None:
    """The server's own keys are not in the database, and can't be revoked there."""
    return None if key.id in (OWNER.id, CLOCK.id) else key.id


def require_valid(valid: bool) -> None:
    if not valid:
        raise Unauthenticated("The key is unknown or was revoked. Ask an owner for a new one.")


def _hash(secret: str) -> str:
    # Secrets are long and random, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _decode(properties: Mapping[str, Any]) -> StoredKey:
    key = Key(
        id=properties["id"],
        name=properties["name"],
        role=Role(properties["role"]),
        namespaces=tuple(properties["namespaces"]),
        agent=properties.get("agent"),
        user=properties.get("user"),
        clearance=Sensitivity(properties["clearance"]),
        shares=properties.get("shares", False),
    )
    revoked_at = properties.get("revokedAt")
    return StoredKey(
        key, codec.moment(properties["recordedAt"]), codec.moment(revoked_at) if revoked_at else None
    )


class Keys:
    def __init__(self, database: Database, owner_secret: str | None) -> None:
        self._database = database
        self._owner_hash = _hash(owner_secret) if owner_secret else ""
        self._known: dict[str, Key] = {}

    def remembered(self, secret: str) -> Key | None:
        """A key seen before. It may have been revoked since, which the next read or write finds out."""
        digest = _hash(secret)
        return OWNER if hmac.compare_digest(digest, self._owner_hash) else self._known.get(digest)

    def verified(self, secret: str) -> Key:
        if self.remembered(secret) is OWNER:
            return OWNER
        digest = _hash(secret)
        rows = self._database.run(statement("keys/by_hash"), hash=digest)
        if not rows:
            self._known.pop(digest, None)
        require_valid(bool(rows))
        if len(self._known) >= _REMEMBERED:
            self._known.clear()
        key = self._known[digest] = _decode(rows[0]["key"]).key
        return key

    @staticmethod
    def new_id(name: str) -> str:
        """Revisions name their actor by this id, so it starts with something that a person recognises."""
        return f"{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-')[:40] or 'key'}-{secrets.token_hex(5)}"

    def create(self, key: Key) -> tuple[StoredKey, str]:
        secret = f"bg_{secrets.token_urlsafe(32)}"
        (row,) = self._database.execute(statement("keys/create"), key=vars(key) | {"hash": _hash(secret)})
        return _decode(row["key"]), secret

    def list(self, id: str | None = None) -> list[StoredKey]:
        return [_decode(row["key"]) for row in self._database.run(statement("keys/list"), id=id)]

    def revoke(self, id: str) -> StoredKey:
        return _decode(self._database.execute(statement("keys/revoke"), id=id)[0]["key"])
