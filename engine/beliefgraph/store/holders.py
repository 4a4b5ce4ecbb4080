"""Takes locks away from a server that has frozen, and ends the waits of requests that are over.

A time-out can't do it, since a large write rightly holds its lock for minutes. So a process with a slow write
keeps opening a transaction that does nothing but show that it lives. Whoever has waited for a while ends the
old writes of any process that shows no such sign. An ended write rolls back, and its server repeats it.
"""

import itertools
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from neo4j.exceptions import DriverError, Neo4jError

from beliefgraph.base import calls
from beliefgraph.store.connection import Connection
from beliefgraph.store.statements import statement

SILENT_SECONDS = 12
_ROUND_SECONDS = 1
_log = logging.getLogger(__name__)


class Holders:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._process = secrets.token_hex(8)
        self._numbers = itertools.count(1)
        self._lock = threading.Lock()
        # When each open write began, and for whom.
        self._open: dict[int, tuple[float, calls.Call]] = {}
        self._watching = False
        self._suspects: set[str] = set()

    @contextmanager
    def writing(self) -> Iterator[dict[str, Any]]:
        """Yields the metadata to begin the transaction with."""
        with self._lock:
            number = next(self._numbers)
            self._open[number] = time.monotonic(), calls.current()
            if not self._watching:
                threading.Thread(target=self._watch, name="holders", daemon=True).start()
                self._watching = True
        try:
            yield {"beliefgraph": self._process, "write": number}
        finally:
            with self._lock:
                del self._open[number]

    def _watch(self) -> None:
        while True:
            time.sleep(_ROUND_SECONDS)
            with self._lock:
                if not self._open:
                    self._watching = False
                    return
            try:
                if self._is_slow():
                    self._stand_watch()
            except (DriverError, Neo4jError) as error:
                _log.debug("Couldn't look at Neo4j's transactions (%s).", type(error).__name__)

    def _is_slow(self) -> bool:
        with self._lock:
            return any(time.monotonic() - began > _ROUND_SECONDS for began, _ in self._open.values())

    def _stand_watch(self) -> None:
        """With a driver of its own, since waiting writes may have taken the whole pool."""
        with (
            self._connection.driver(connection_acquisition_timeout=SILENT_SECONDS) as driver,
            ExitStack() as last,
        ):
            while self._is_slow():
                with ExitStack() as sign:
                    # A writing session, so that in a cluster it is on the member that has the locks.
                    session = sign.enter_context(driver.session(database=self._connection.database))
                    transaction = session.begin_transaction({"beliefgraph": self._process}, SILENT_SECONDS)
                    if ids := self._to_end(list(transaction.run(statement("holders/list")))):
                        transaction.run(statement("holders/end"), ids=ids).consume()
                    # Only now, so that there is no moment without a sign.
                    last.close()
                    last.enter_context(sign.pop_all())
                time.sleep(_ROUND_SECONDS)

    def _to_end(self, rows: list[Any]) -> list[str]:
        rows = [row for row in rows if not row["status"].startswith("Terminated")]
        alive = {row["process"] for row in rows if not row["write"] and row["seconds"] < SILENT_SECONDS}
        silent = (row for row in rows if row["write"] and row["process"] not in {*alive, self._process})
        # Twice in a row, since a listing is no snapshot, and may miss a sign that is being replaced.
        suspects = {row["id"] for row in silent if row["seconds"] >= SILENT_SECONDS}
        frozen, self._suspects = list(suspects & self._suspects), suspects
        if frozen:
            _log.warning("Another server froze in the middle of a write. Its locks were taken away.")
        with self._lock:
            over = {number for number, (_, call) in self._open.items() if call.over}
        own = (row for row in rows if row["process"] == self._process and row["write"] in over)
        return frozen + [row["id"] for row in own if row["status"].startswith("Blocked")]
