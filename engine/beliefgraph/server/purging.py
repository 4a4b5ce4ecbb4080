"""`purge`: copies what the managed Neo4j holds now into a new store, which has never seen what was erased."""

import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from beliefgraph.base import discovery, private
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BadInput, BeliefGraphError, NotFound, Unavailable
from beliefgraph.engine import Engine, Session, backups
from beliefgraph.engine.auditing import audit_namespace
from beliefgraph.kernel.authority import OWNER
from beliefgraph.server.features import FEATURES
from beliefgraph.server.serving import claim
from beliefgraph.store import moving
from beliefgraph.store.keys import StoredKey
from beliefgraph.store.kinds import require_registered
from beliefgraph.store.local import LocalNeo4j, Settings, replacing
from beliefgraph.store.local.attach import running_in
from beliefgraph.store.migrations import migrate
from beliefgraph.store.snapshot import list_namespaces
from beliefgraph.store.stages import finish_staged

Note = Callable[[str], None]
_OWN = "To clear a Neo4j of your own, see Purging in docs/operations.md."


@dataclass
class Purged:
    stopped: bool = False
    kept: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


@dataclass
class _Contents:
    shared: list[Any]
    keys: set[StoredKey]
    sizes: dict[str | None, tuple[int, int]]
    # Each namespace's backup and the hash of its last commit.
    backups: dict[str, tuple[Path, str]] = field(default_factory=dict)


def require_managed(folder: DataDir) -> None:
    if os.environ.get("NEO4J_URI"):
        raise BadInput(f"purge clears the managed Neo4j, and NEO4J_URI names another. {_OWN}")
    if any("server.directories." in line for line in Settings.from_environment(os.environ).configuration):
        raise BadInput(f"BELIEFGRAPH_NEO4J_CONFIG moves Neo4j's files out of the data directory. {_OWN}")
    if not (folder.path / "neo4j" / "password").exists():
        raise NotFound(f"There is no managed Neo4j in {folder.path}. Check --data-dir. {_OWN}")
    server = folder.server()
    if server and discovery.is_listening(server.url) and not running_in(folder.path):
        raise BadInput(f"The server at {server.url} doesn't use the managed Neo4j. {_OWN}")


def purge(folder: DataDir, note: Note) -> Purged:
    require_managed(folder)
    home, purged = folder.path / "neo4j", Purged()
    # A client that would start a server meanwhile waits for this lock.
    with folder.lock("start", wait=True):
        purged.stopped = discovery.stop(folder.path) is not None
        with claim(folder):
            try:
                note("Reading the database.")
                with _opened(LocalNeo4j(folder.path)) as session:
                    scratch = replacing.begin(home)
                    contents = _read(session, scratch, purged)
                note("Filling a new one, and auditing it.")
                with _opened(LocalNeo4j(scratch)) as session:
                    _fill(session, contents)
            except BeliefGraphError as error:
                replacing.abandon(home)
                raise type(error)(f"{error} Nothing was purged, and the database is as it was.") from error
            replacing.accept(home)
    return purged


@contextmanager
def _opened(neo4j: LocalNeo4j) -> Iterator[Session]:
    """With no background work, so that nothing changes between the copy and the exchange."""
    with neo4j as connection, closing(Engine(connection, features=FEATURES)) as engine:
        migrate(engine.database)
        require_registered(engine.database, engine.kinds)
        finish_staged(engine.database)
        yield Session(engine, OWNER)


def _read(session: Session, scratch: Path, purged: Purged) -> _Contents:
    database = session.engine.database
    contents = _Contents(
        moving.shared_nodes(database), set(session.engine.keys.list()), moving.sizes(database)
    )
    for number, (name, _) in enumerate(list_namespaces(database, None)):
        if moving.is_erased(database, name):
            purged.dropped.append(name)
            continue
        path = scratch / f"{number}.backup"
        with private.writing_to(scratch), path.open("wb") as file:
            contents.backups[name] = path, backups.back_up(session, name, file).hash
        purged.kept.append(name)
    return contents


def _fill(session: Session, contents: _Contents) -> None:
    database = session.engine.database
    moving.put_shared_nodes(database, contents.shared)
    for name, (path, _) in contents.backups.items():
        with path.open("rb") as file:
            backups.restore(session, name, file)
        path.unlink()
    # Before the audits, which may move the clock.
    sizes = moving.sizes(database)
    for name, (_, head) in contents.backups.items():
        if problems := audit_namespace(session, name, head).problems:
            raise Unavailable(f"The copy of the namespace {name!r} fails its audit: {problems[0]}")
    if not contents.keys <= set(session.engine.keys.list()):
        raise Unavailable("The copy's keys differ from the database's.")
    for part in (None, *contents.backups):
        if sizes.get(part) != contents.sizes.get(part):
            where = "no namespace" if part is None else f"the namespace {part!r}"
            raise Unavailable(
                f"The database has nodes or edges that beliefgraph didn't write, in {where}. "
                "A copy would lose them, so delete them first."
            )
