"""Starts the managed Neo4j, keeps it running, and says why when it can't."""

import logging
import os
import re
import socket
import threading
from pathlib import Path

from filelock import FileLock, Timeout
from neo4j.exceptions import AuthError, DatabaseError, DatabaseUnavailable, DriverError, Neo4jError

from beliefgraph.base import private
from beliefgraph.base.errors import BeliefGraphError, Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.local import download, home, jars, replacing
from beliefgraph.store.local.java import Java
from beliefgraph.store.local.settings import Settings
from beliefgraph.store.statements import statement

_log = logging.getLogger(__name__)

_START_SECONDS = 600
_LONGEST_PAUSE_SECONDS = 30
_CHECK_SECONDS = 5
_CAUSE = re.compile(r"^(?:Caused by: |\S+ \S+ ERROR |Error: )(.+)", re.MULTILINE)


class LocalNeo4j:
    """A Neo4j of our own in `data_dir/neo4j`, on a free loopback port.

    It ends when this process does, however that happens. If Java dies first, or the database fails, it is
    started again on the same port, so the connection stays good.
    """

    def __init__(self, data_dir: str | os.PathLike[str], settings: Settings | None = None) -> None:
        self._data_dir = Path(data_dir).expanduser().resolve()
        self._home = self._data_dir / "neo4j"
        self._settings = settings or Settings.from_environment(os.environ)
        self._folder_lock = FileLock(self._home / "starter.lock", thread_local=False)
        self._connection: Connection | None = None
        self._java: Java | None = None
        self._supervisor: threading.Thread | None = None
        self._stopping = threading.Event()
        # Held to launch Java and to stop it, so that a restart can't slip in after `stop`.
        self._turn = threading.Lock()

    def __enter__(self) -> Connection:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> Connection:
        """Returns once the database takes transactions. The first start on a machine downloads Neo4j."""
        if self._connection:
            return self._connection
        self._claim_folder()
        self._stopping.clear()
        try:
            replacing.settle(self._home)
            port = _free_port()
            password = home.password(self._home)
            uri = f"bolt://127.0.0.1:{port}"
            connection = Connection(uri, home.USERNAME, password, "neo4j", self._data_dir)
            home.configure(self._home, port, self._settings.page_cache, self._settings.configuration)
            java = self._launch(connection)
        except BaseException:
            self.stop()
            raise
        self._supervisor = threading.Thread(
            target=self._supervise, args=(java, connection), name="neo4j-supervisor", daemon=True
        )
        self._supervisor.start()
        self._connection = connection
        return connection

    def stop(self) -> None:
        """Shuts the database down cleanly. Does nothing if it isn't running."""
        with self._turn:
            self._stopping.set()
            if self._java:
                self._java.stop()
        if self._supervisor:
            self._supervisor.join()
        self._java = self._supervisor = self._connection = None
        self._folder_lock.release()

    def _claim_folder(self) -> None:
        private.make_folder(self._data_dir)
        private.make_folder(self._home)
        with private.writing_to(self._home):
            try:
                self._folder_lock.acquire(blocking=False)
            except Timeout:
                raise self._in_use() from None

    def _launch(self, connection: Connection) -> Java:
        if private.short_of_space(self._data_dir):
            raise private.disk_full(self._data_dir)
        classpath = download.obtain(jars.locked(), self._settings)
        with self._turn:
            if self._stopping.is_set():
                raise Unavailable("The local Neo4j was stopped while it was starting.")
            java = self._java = Java(self._home, classpath, self._settings.heap, self._settings.java_options)
        try:
            if not java.wait_until_started(_START_SECONDS):
                raise self._failure(java.output)
            self._check(connection)
        except BaseException:
            java.stop()
            raise
        return java

    def _check(self, connection: Connection) -> None:
        """Neo4j announces itself as started even when it couldn't open the database."""
        try:
            _try_a_read(connection)
        except AuthError as error:
            raise home.lost_password(self._home) from error
        except (DriverError, Neo4jError) as error:
            raise self._failure("Error: it couldn't open the database") from error

    def _supervise(self, java: Java, connection: Connection) -> None:
        while True:
            while not (java.wait_until_ended(_CHECK_SECONDS) or _has_given_up(connection)):
                pass
            java.stop()
            pause = 0.0
            while True:
                if self._stopping.wait(pause):
                    return
                _log.warning("The local Neo4j is down. Starting it again.")
                try:
                    java = self._launch(connection)
                    break
                except (BeliefGraphError, OSError) as error:
                    if not self._stopping.is_set():
                        _log.error("%s", error)
                    pause = min(2 * pause + 1, _LONGEST_PAUSE_SECONDS)

    def _failure(self, output: str) -> Unavailable:
        if "No space left on device" in output or private.short_of_space(self._data_dir):
            return private.disk_full(self._data_dir)
        if "FileLockException" in output:
            return self._in_use()
        causes = _CAUSE.findall(output) or output.strip().splitlines() or ["it gave no reason"]
        return Unavailable(
            f"The local Neo4j didn't start: {causes[-1].strip().rstrip('.')}. "
            f"Its logs are in {self._home / 'logs'}."
        )

    def _in_use(self) -> Unavailable:
        return Unavailable(
            f"The data directory {self._data_dir} is in use by another process. "
            "Stop it (`beliefgraph stop`), or choose another directory."
        )


def _try_a_read(connection: Connection) -> None:
    with connection.driver() as driver, driver.session(database=connection.database) as session:
        # A transaction with no statement would begin even on a database that has failed.
        session.run(statement("migrate/version")).consume()


def _has_given_up(connection: Connection) -> bool:
    """After a write to its disk has failed, Neo4j stays up but refuses all work until it is restarted."""
    try:
        _try_a_read(connection)
    except (DriverError, Neo4jError) as error:
        return isinstance(error, DatabaseError | DatabaseUnavailable)
    return False


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])
