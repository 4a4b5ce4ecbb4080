"""Reading at the head that this process saw last, which saves the round trip that would ask for it.

That commit is known to be whole, so a read of it is right. Whether it is still the latest, and the key still
valid, is checked in a round trip that the read makes anyway.
"""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from beliefgraph.kernel.draft import Head
from beliefgraph.store.database import Database
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement


class Overtaken(Exception):
    """The assumption was wrong, and nothing that was read under it may be used."""

    def __init__(self, head: Head) -> None:
        self.head = head


class Assumed(Snapshot):
    def __init__(self, database: Database, namespace: str, head: Head, key_id: str | None, now: datetime):
        super().__init__(database, namespace, head.seq, time=head.time(now), live=True)
        self.key_id = key_id
        self._unconfirmed: Head | None = head

    def confirm(self, row: Any = None) -> None:
        """Raises Overtaken or Unauthenticated. Once it has passed, this is a snapshot like any other."""
        if self._unconfirmed and (head := self._head(row)) != self._unconfirmed:
            raise Overtaken(head)
        self._unconfirmed = self.key_id = None

    def is_latest(self, row: Any = None) -> bool:
        if not self._unconfirmed:
            return super().is_latest(row)
        self.confirm(row)
        return True

    def _load(self, ids: Collection[str]) -> Iterable[Any]:
        if not self._unconfirmed:
            return super()._load(ids)
        (row,) = self.run(statement("read/get_with_head"), values=list(ids), key=self.key_id)
        self.confirm(row)
        found: list[Any] = row["found"]
        return found
