"""Who may create, list and revoke keys."""

from beliefgraph.base.errors import BadInput, Forbidden, NotFound
from beliefgraph.base.vocabulary import Role
from beliefgraph.engine.session import Session
from beliefgraph.kernel.authority import Key
from beliefgraph.store.keys import StoredKey


def create_key(session: Session, key: Key) -> tuple[StoredKey, str]:
    _require_owner(session)
    if key.shares and (key.role is not Role.AGENT or key.agent is None or key.user is not None):
        raise BadInput("`shares` is for an AGENT key that is pinned to an agent, and to no user.")
    if not session.key.covers(key):
        raise Forbidden("A key can't hand out more than it has: namespaces, agent, user or clearance.")
    return session.engine.keys.create(key)


def list_keys(session: Session, id: str | None = None) -> list[StoredKey]:
    _require_owner(session)
    return [stored for stored in session.engine.keys.list(id) if session.key.covers(stored.key)]


def revoke_key(session: Session, id: str) -> StoredKey:
    if not list_keys(session, id):
        raise NotFound(
            f"There is no key {id!r}. The server's first key isn't stored: "
            "to replace it, set another BELIEFGRAPH_OWNER_KEY and restart."
        )
    return session.engine.keys.revoke(id)


def _require_owner(session: Session) -> None:
    session.verify()
    session.key.require(Role.OWNER, "manage keys")
