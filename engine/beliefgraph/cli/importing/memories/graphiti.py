"""A Graphiti graph, named by the address of its Neo4j. Its groups are users."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from urllib.parse import unquote, urlsplit

from beliefgraph.base.dates import Dates
from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.scope import Layer
from beliefgraph.cli.importing.memories.memory import Memory
from beliefgraph.store.connection import Connection
from beliefgraph.store.graphiti import facts


def connection_to(address: str) -> Connection:
    """Our own database's password is used only where the address is our own database's."""
    try:
        parts = urlsplit(address)
    except ValueError:
        raise BadInput("That is no address of a Neo4j. Write it like bolt://localhost:7687.") from None
    uri, own = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", Connection.from_environment(os.environ)
    known = own if own and own.uri == uri else Connection(uri)
    return replace(
        known,
        username=unquote(parts.username or "") or os.environ.get("GRAPHITI_NEO4J_USERNAME") or known.username,
        password=unquote(parts.password or "") or os.environ.get("GRAPHITI_NEO4J_PASSWORD") or known.password,
        database=unquote(parts.path.strip("/")) or None,
    )


def read_graphiti(connection: Connection, group: str | None) -> Iterator[Memory]:
    """With `group`, that one alone, and as nobody's."""
    rows = facts(connection, group)
    if not rows:
        whose = "" if group is None else f" in the group {group!r}"
        raise NotFound(
            f"{connection.uri} has no facts of Graphiti's{whose}. To read another database, add /NAME to it."
        )
    for row in rows:
        yield Memory(
            row["fact"].strip(),
            f"the fact {row['uuid']}",
            Layer(user=(row["group"] or None) if group is None else None),
            _moment(row["since"]),
            _moment(row["until"]),
            # No whole triple: two facts with the same ends and relation would become one claim.
            subject=row["subject"] or None,
            excerpt=row["excerpt"] or None,
        )


def _moment(written: str | None) -> datetime | None:
    # Cypher adds the zone's name to its offset.
    return Dates().read(re.sub(r"\[.*", "", written)) if written else None
