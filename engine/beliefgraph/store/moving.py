"""What a move into a new database needs besides each namespace's backup."""

from typing import Any

from neo4j.time import DateTime

from beliefgraph.base.scope import SPACE
from beliefgraph.kernel.authority import CLOCK
from beliefgraph.store import codec
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement


def is_erased(database: Database, namespace: str) -> bool:
    """Whether it was erased as a whole, and not written to since."""
    space = codec.layer_key(namespace, SPACE)
    return bool(database.run(statement("purge/erased"), namespace=namespace, space=space, server=CLOCK.id))


def sizes(database: Database) -> dict[str | None, tuple[int, int]]:
    """The nodes and edges of each namespace, and under None those of none."""
    return {name: (nodes, edges) for name, nodes, edges in database.run(statement("purge/count"))}


def shared_nodes(database: Database) -> list[Any]:
    rows = database.run(statement("purge/shared"))
    return [[labels, {name: _storable(value) for name, value in found.items()}] for labels, found in rows]


def _storable(value: Any) -> Any:
    """The driver would store its own time back with a zone's name, where it had an offset."""
    return codec.moment(value) if isinstance(value, DateTime) else value


def put_shared_nodes(database: Database, rows: list[Any]) -> None:
    database.execute(statement("purge/put_shared"), rows=rows)
