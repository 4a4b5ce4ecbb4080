"""Reads the facts of a Graphiti graph from its own Neo4j. It writes nothing there."""

from typing import Any

import neo4j
from neo4j import exceptions

from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.statements import statement

_CONNECT_SECONDS = 10
_EXCERPT_CHARACTERS = 1_000


def facts(connection: Connection, group: str | None) -> list[dict[str, Any]]:
    try:
        with (
            connection.driver(connection_timeout=_CONNECT_SECONDS) as driver,
            driver.session(database=connection.database, default_access_mode=neo4j.READ_ACCESS) as session,
        ):
            return session.run(statement("graphiti/facts"), group=group, excerpt=_EXCERPT_CHARACTERS).data()
    except exceptions.AuthError:
        raise BadInput(
            f"{connection.uri} refused the sign-in. Set GRAPHITI_NEO4J_PASSWORD and, unless the user is "
            "neo4j, GRAPHITI_NEO4J_USERNAME."
        ) from None
    except exceptions.Neo4jError as error:
        raise BadInput(f"{connection.uri} refused to be read: {error.message}") from None
    except (exceptions.DriverError, ValueError):
        raise Unavailable(f"Can't reach {connection.uri}. Check the address, and that Neo4j runs.") from None
