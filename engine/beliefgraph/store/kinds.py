"""Refuses a database with records that no feature answers for: an erasure would pass over them."""

from collections.abc import Collection

from beliefgraph.base.errors import Unavailable
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Record


def require_registered(database: Database, kinds: Collection[type[Record]]) -> None:
    known = {base.__name__ for kind in kinds for base in kind.__mro__}
    labels = [row[0] for row in database.run(statement("migrate/labels")) if row[0].isidentifier()]
    unknown = {
        row[0]
        for label in labels
        if label not in known
        for row in database.run(statement("migrate/kind").replace("LABEL", label))
    }
    if names := ", ".join(sorted(unknown - known)):
        raise Unavailable(
            f"The database has records of kinds that no feature registers: {names}. "
            "Start with the features that wrote them."
        )
