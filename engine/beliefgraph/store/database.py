"""The connection to Neo4j: bookmarks, retries, and its failures in the caller's terms."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from beliefgraph.base import calls, private
from beliefgraph.base.errors import BadInput, LimitExceeded, Unavailable
from beliefgraph.store.connection import Connection
from beliefgraph.store.heads import Heads
from beliefgraph.store.holders import Holders
from beliefgraph.store.pulse import Pulse

T = TypeVar("T")
Rows = list[Any]
# A Query also carries a time-out.
Statement = str | neo4j.Query

# Short, so that a call fails quickly while the database is down. The driver's own first wait is a second.
_RETRY_WAITS = (0.01, 0.05, 0.2, 0.5)
# A cluster that answers but has no leader. By default it takes up to 23 s to notice that, and 6 s a vote.
_ELECTION_SECONDS = 40
_CONNECT_SECONDS = 3
_POOL_SECONDS = 10
_TRANSACTION_SECONDS = 3_600
_CONNECTIONS = 200
# One has the lock and one is ready for it. The rest wait here, where they take no connection and can leave.
_WRITES_A_NAMESPACE = 2
_WRITES = 96
LONG_WRITE = "A long write has the namespace's lock"
# Only a routing driver raises these. Once no member answers, it raises ServiceUnavailable instead.
_NO_LEADER = (exceptions.SessionExpired, exceptions.NotALeader, exceptions.ForbiddenOnReadOnlyDatabase)
_PASSING = (*_NO_LEADER, exceptions.ServiceUnavailable, exceptions.TransientError)
# What a transaction gets when Neo4j shuts down under it, or wants the sign-in repeated.
# A read takes no locks, so a node may also be deleted under it.
_INTERRUPTED = (".Terminated", ".LockClientStopped", ".AuthorizationExpired", ".EntityNotFound")
_REFUSED_SIGN_IN = (".Unauthorized", ".AuthenticationRateLimit", ".CredentialsExpired")


def _name(error: Exception) -> str:
    """The code and not the message, which may quote stored text."""
    return getattr(error, "code", None) or type(error).__name__


class Transaction:
    """Rolls back unless `commit` is called."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        return list(self._transaction.run(cypher, parameters))

    def stream(self, cypher: str, /, **parameters: Any) -> Iterator[Any]:
        """Rows as they arrive, for a result that may not fit in memory."""
        return iter(self._transaction.run(cypher, parameters))

    def commit(self) -> None:
        self._transaction.commit()


class Database:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.pulse = Pulse(connection)
        try:
            self._driver = connection.driver(
                max_connection_pool_size=_CONNECTIONS,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_POOL_SECONDS,
                connection_write_timeout=_POOL_SECONDS,
            )
        except (exceptions.ConfigurationError, ValueError) as error:
            raise BadInput(
                f"NEO4J_URI is not usable: {error}. An example is bolt://localhost:7687."
            ) from None
        # Shared by all sessions: a commit's number shows before its data, and only a bookmark waits for both.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
        self.heads = Heads()
        self._holders = Holders(connection)
        self._namespaces = calls.Lines(_WRITES_A_NAMESPACE, LONG_WRITE)
        self._writes = calls.Lines(_WRITES, "Neo4j is finishing no writes")

    def close(self) -> None:
        self.pulse.stop()
        self._driver.close()

    def run(self, cypher: Statement, /, **parameters: Any) -> Rows:
        """One reading statement in a transaction of its own."""
        return self.retrying(lambda: self._run(neo4j.READ_ACCESS, cypher, parameters))

    def execute(self, cypher: str, /, **parameters: Any) -> Rows:
        """One writing statement in a transaction of its own. It must be safe to repeat."""

        def write() -> Rows:
            with calls.aside(), self._holders.writing() as metadata:
                return self._run(neo4j.WRITE_ACCESS, neo4j.Query(cypher, metadata), parameters)

        return self.retrying(write)

    @contextmanager
    def transaction(self, locking: str | None = None) -> Iterator[Transaction]:
        """Use it inside `retrying`. Name the namespace whose lock it will take."""
        with (
            calls.aside(),
            self._namespaces.turn(locking) if locking else nullcontext(),
            self._writes.turn(),
            self._holders.writing() as metadata,
            self._session(neo4j.WRITE_ACCESS) as session,
        ):
            transaction = session.begin_transaction(metadata, _TRANSACTION_SECONDS)
            try:
                yield Transaction(transaction)
            finally:
                committed = transaction.closed()
                transaction.close()
        if not committed:
            # Only a commit gives a bookmark, and the caller may go on to read what it saw under the lock.
            self.catch_up()

    def catch_up(self) -> bool:
        """In a cluster, makes later reads wait for all that the leader has now. Says whether it is one."""
        if not isinstance(self._driver, neo4j.Neo4jDriver):
            return False

        def take_bookmark() -> None:
            with self._session(neo4j.WRITE_ACCESS) as session:
                session.begin_transaction().commit()

        self.retrying(take_bookmark)
        return True

    def retrying(self, work: Callable[[], T]) -> T:
        """Also repeats work whose commit had an unknown outcome, so `work` must notice its own first run."""
        waits, began = iter(_RETRY_WAITS), None
        while not self.pulse.silent:
            calls.current().check()
            try:
                return work()
            except (exceptions.Neo4jError, exceptions.DriverError) as error:
                self._require_passing(error)
                began = began or time.monotonic()
                waited = time.monotonic() - began
                if isinstance(error, _NO_LEADER) and waited < _ELECTION_SECONDS:
                    time.sleep(min(_RETRY_WAITS[0] + waited, 1))
                elif wait := next(waits, None):
                    time.sleep(wait)
                else:
                    raise self._unavailable(_name(error)) from error
        raise self._unavailable("it hangs")

    def _require_passing(self, error: Exception) -> None:
        name = _name(error)
        if name.endswith(_REFUSED_SIGN_IN):
            raise Unavailable("Neo4j refused the sign-in. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from None
        if name.endswith(".DatabaseNotFound"):
            database = self._connection.database
            lacks = f"no database {database!r}" if database else "no home database for this user"
            raise Unavailable(f"Neo4j has {lacks}. Check NEO4J_DATABASE.") from None
        if isinstance(error, exceptions.TransientError) and "OutOfMemory" in name:
            raise LimitExceeded(
                "The request needs more memory than Neo4j has. Split it, or raise Neo4j's heap."
            ) from None
        if isinstance(error, exceptions.DatabaseError | exceptions.ConnectionAcquisitionTimeoutError):
            raise self._unavailable(name) from error
        if not (isinstance(error, _PASSING) or name.endswith(_INTERRUPTED)):
            raise error

    def _unavailable(self, cause: str) -> Unavailable:
        problem = f"Neo4j is not answering ({cause}). Check that it runs and has disk space, then try again."
        if (folder := self._connection.folder) and private.short_of_space(folder):
            problem = str(private.disk_full(folder))
        return Unavailable(f"{problem} A write is safe to repeat under the same idempotencyKey.")

    def _run(self, access: str, cypher: Statement, parameters: dict[str, Any]) -> Rows:
        with self._session(access) as session:
            return list(session.run(cypher, parameters))

    def _session(self, access: str) -> neo4j.Session:
        return self._driver.session(
            database=self._connection.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            fetch_size=-1,
        )
