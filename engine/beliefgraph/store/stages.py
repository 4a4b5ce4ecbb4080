"""Finishes the commits that were too large for one transaction."""

from functools import partial

from beliefgraph.store.batches import Batch
from beliefgraph.store.database import Database
from beliefgraph.store.locked import Locked
from beliefgraph.store.statements import statement


def finish_staged(database: Database, namespace: str | None = None) -> None:
    """Completes commits that were begun in stages, by any process. Several may help at once."""
    names = [namespace] if namespace else [row[0] for row in database.run(statement("write/staged"))]
    for name in names:
        while database.retrying(partial(_next_stage, database, name)):
            pass


def _next_stage(database: Database, namespace: str) -> bool:
    with database.transaction(namespace) as transaction:
        locked = Locked(transaction, namespace)
        stages = locked.run(statement("write/take_stage"))
        for stage in stages:
            locked.store(Batch.unpacked(stage["batch"]))
            locked.flush()
            transaction.commit()
        return bool(stages)
