"""Single-use tickets that hand an API key to a browser.

They are kept in the database, so any server can redeem one. The key is stored under a one-time pad that is
drawn from the ticket, and the ticket only as a hash, so the database alone reveals neither.
"""

import hashlib
import secrets
from datetime import datetime, timedelta

from beliefgraph.base.errors import Unauthenticated
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement

LIFETIME = timedelta(minutes=2)


def _hash(ticket: str) -> str:
    return hashlib.sha256(f"name:{ticket}".encode(errors="replace")).hexdigest()


def _padded(ticket: str, message: bytes) -> bytes:
    pad = hashlib.shake_256(f"pad:{ticket}".encode()).digest(len(message))
    return bytes(a ^ b for a, b in zip(message, pad, strict=True))


def issue(database: Database, secret: str, now: datetime) -> str:
    ticket = secrets.token_urlsafe(32)
    database.execute(
        statement("tickets/issue"),
        hash=_hash(ticket),
        sealed=_padded(ticket, secret.encode()).hex(),
        expiresAt=now + LIFETIME,
        now=now,
    )
    return ticket


def redeem(database: Database, ticket: str, now: datetime) -> str:
    rows = database.execute(statement("tickets/redeem"), hash=_hash(ticket), now=now)
    if not rows or rows[0]["sealed"] is None:
        raise Unauthenticated(
            "This sign-in link was used already, or has expired. Run `beliefgraph open` again."
        )
    return _padded(ticket, bytes.fromhex(rows[0]["sealed"])).decode()
