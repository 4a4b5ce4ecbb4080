"""How far extractions have come."""

from collections.abc import Collection

from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement


def set_progress(database: Database, namespace: str, id: str, progress: float) -> None:
    database.execute(statement("text/progress"), namespace=namespace, id=id, progress=progress)


def read_progress(database: Database, namespace: str, ids: Collection[str]) -> dict[str, float]:
    rows = database.run(statement("text/progress_of"), namespace=namespace, values=list(ids)) if ids else []
    return {row["id"]: row["progress"] for row in rows}
