"""An operator's own read query, run with the database's credentials.

Neo4j's READ mode refuses writes, but lets a query fetch files and URLs, end other transactions and call
administrative procedures. So the query is planned first, and refused if its plan does any of those.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import neo4j
from neo4j import exceptions

from beliefgraph.base.errors import BadInput, Forbidden, LimitExceeded, Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.tables import Table, raise_if_timed_out

_CONNECT_SECONDS = 10
_REFUSED = {"LoadCSV": "reads a file or a URL", "TerminateTransactions": "ends transactions"}
_HARMLESS_PROCEDURE = re.compile(
    r"(db\.(labels|relationshipTypes|propertyKeys|info|schema\.\w+|index\.(fulltext|vector)\.query\w+)"
    r"|dbms\.components)\("
)
_ADVICE = "This command only reads the graph. `beliefgraph cypher --connection` shows how to attach a tool."


def read(
    connection: Connection, cypher: str, parameters: Mapping[str, Any], limit: int, seconds: float
) -> Table:
    try:
        with (
            connection.driver(connection_timeout=_CONNECT_SECONDS) as driver,
            driver.session(
                database=connection.database, default_access_mode=neo4j.READ_ACCESS, fetch_size=limit + 1
            ) as session,
        ):
            planning = neo4j.Query(f"EXPLAIN\n{cypher}", timeout=seconds)
            _require_reading(session.run(planning, dict(parameters)).consume())
            with session.begin_transaction(timeout=seconds) as transaction:
                result = transaction.run(cypher, dict(parameters))
                table = Table.of(result.keys(), result.fetch(limit + 1), limit)
                transaction.rollback()
                return table
    except exceptions.AuthError:
        raise Unavailable("Neo4j refused the sign-in. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from None
    except exceptions.Neo4jError as error:
        raise_if_timed_out(error, seconds)
        raise _refusal(error) from None
    except OverflowError:
        raise BadInput("A parameter holds a whole number that doesn't fit in 64 bits.") from None
    except (exceptions.DriverError, ValueError) as error:
        raise Unavailable(f"Can't reach Neo4j ({error}). Check NEO4J_URI, and that it is running.") from None


def _require_reading(summary: neo4j.ResultSummary) -> None:
    for name, details in _operators(summary.plan or {}):
        if name in _REFUSED:
            raise Forbidden(f"The query {_REFUSED[name]}. {_ADVICE}")
        if name == "ProcedureCall" and not _HARMLESS_PROCEDURE.match(details):
            raise Forbidden(
                f"The query calls {details.partition('(')[0]}, which isn't known to be harmless. {_ADVICE}"
            )
    if summary.query_type != "r":
        raise Forbidden(f"The query writes, or administers the database. {_ADVICE}")


def _operators(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    pending = [plan]
    while pending:
        step = pending.pop()
        yield step.get("operatorType", "").partition("@")[0], str(step.get("args", {}).get("Details", ""))
        pending += step.get("children", ())


def _refusal(error: exceptions.Neo4jError) -> Exception:
    code = error.code or ""
    if "OutOfMemory" in code:
        return LimitExceeded("The query needs more memory than Neo4j has. Narrow it.")
    if "AccessMode" in code:
        return Forbidden(f"The query writes. {_ADVICE}")
    # Neo4j counts the line that planning put first, and then draws the place, which needs more than one line.
    message = re.sub(
        r"\(line (\d+), column (\d+) \(offset: \d+\)\).*",
        lambda place: f"(line {int(place[1]) - 1}, column {place[2]})",
        error.message or code,
        flags=re.DOTALL,
    )
    kind = BadInput if isinstance(error, exceptions.ClientError) else Unavailable
    return kind(f"Neo4j refused the query: {message}")
