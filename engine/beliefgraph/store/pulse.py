"""Notices a Neo4j that hangs. One that is down refuses at once, but a silent one holds every caller."""

import logging
import threading
import time

from neo4j.exceptions import DriverError, Neo4jError

from beliefgraph.store.connection import Connection

_PAUSE_SECONDS = 1
_PATIENCE_SECONDS = 2
# One miss may be a pause of the JVM, or of this process.
_MISSES = 2
_log = logging.getLogger(__name__)


class Pulse:
    """Greets Neo4j every second, on a connection of its own, and logs when it goes and comes back."""

    def __init__(self, connection: Connection) -> None:
        self.silent = False
        """Whether greetings go unanswered, so that a call would only wait."""
        self._connection = connection
        self._stopping = threading.Event()

    def start(self) -> None:
        threading.Thread(target=self._watch, name="pulse", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _watch(self) -> None:
        failures = timeouts = 0
        with self._connection.driver(
            # The driver puts no time limit on a statement, but does on a check of a pooled connection.
            liveness_check_timeout=0,
            connection_timeout=_PATIENCE_SECONDS,
            connection_acquisition_timeout=_PATIENCE_SECONDS,
        ) as driver:
            while not self._stopping.wait(0 if timeouts else _PAUSE_SECONDS):
                began = time.monotonic()
                try:
                    driver.verify_connectivity()
                except (DriverError, Neo4jError) as error:
                    failures += 1
                    timeouts = timeouts + 1 if time.monotonic() - began > 0.9 * _PATIENCE_SECONDS else 0
                    if failures == _MISSES:
                        _log.warning("Neo4j stopped answering (%s).", type(error).__name__)
                else:
                    if failures >= _MISSES:
                        _log.info("Neo4j answers again.")
                    failures = timeouts = 0
                self.silent = timeouts >= _MISSES
