"""Stores a backup in an empty namespace.

All of the file is checked before anything is stored. Then the namespace is closed to reads and writes, filled
in steps, and opened by the last one. Whoever restores it next first clears what an interrupted run left.
"""

import marshal
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, Any

import orjson
from neo4j.exceptions import ClientError

from beliefgraph.base.errors import BadInput, BeliefGraphError, Conflict
from beliefgraph.store import typed
from beliefgraph.store.backup import file
from beliefgraph.store.backup.nodes import Checker, Line, Node, Unfit
from beliefgraph.store.backup.spool import spool
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement

_TABLES = """
CREATE TABLE lines (label, key, PRIMARY KEY (label, key)) WITHOUT ROWID;
CREATE TABLE nodes (is_record, node);
CREATE TABLE links (start, type, end, mirror);
CREATE TABLE records (id PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE named (id PRIMARY KEY) WITHOUT ROWID;
"""
_LINKS = """
SELECT start, type, end FROM links WHERE NOT mirror
UNION ALL SELECT DISTINCT start, type, end FROM links WHERE mirror
"""
STEP_ROWS = 5_000
_STEP_BYTES = 2**23
ABANDONED_SECONDS = 600


def restore(database: Database, namespace: str, header: file.Header, source: IO[bytes]) -> None:
    """`header` is what verifying `source` gave."""
    # Claiming decides. This only spares the wait for the same answer.
    for (stored,) in database.run(statement("backup/head"), namespace=namespace):
        if stored.get("seq"):
            raise _occupied(namespace, stored.get("hash") == header.hash)
    with spool(_TABLES) as checked:
        head = _check(Checker(header, namespace), source, checked)
        run = _Run(database, namespace, secrets.token_hex(12))
        (row,) = database.execute(statement("backup/claim"), namespace=namespace, restore=run.id)
        if not row["empty"]:
            raise _occupied(namespace, row["hash"] == header.hash)
        try:
            run.clear()
            run.fill(checked)
            run.publish(head.properties, head.times)
        except Exception as error:
            # If the database is down, the next restore clears up, or else `clear_abandoned` does.
            with suppress(BeliefGraphError):
                run.give_up()
            if isinstance(error, ClientError):
                raise _refused(f"Neo4j rejects one of its nodes ({error.code})") from None
            raise


def clear_abandoned(database: Database) -> None:
    """A chore. It empties and opens a namespace whose restore has long stood still."""
    id = secrets.token_hex(12)
    for (name,) in database.execute(statement("backup/abandoned"), restore=id, seconds=ABANDONED_SECONDS):
        _Run(database, name, id).give_up()


def _occupied(namespace: str, is_restored: bool) -> Conflict:
    if is_restored:
        return Conflict(
            f"The namespace {namespace!r} is already at this backup's commit. Nothing was changed."
        )
    return Conflict(
        f"The namespace {namespace!r} has data, and a restore replaces none. "
        "Restore under another name, or into another database."
    )


def _refused(reason: str) -> BadInput:
    return BadInput(f"The backup is refused: {reason}. Nothing was stored. Use another backup.")


def _check(checker: Checker, source: IO[bytes], checked: sqlite3.Connection) -> Node:
    number = 1
    try:
        head = checker.head()
        for number, text in file.lines(source):  # noqa: B007  (the handlers name the line)
            _keep(checker.line(orjson.loads(text)), checked)
    except Unfit as reason:
        raise _refused(f"in line {number:,}, {reason}") from None
    except sqlite3.IntegrityError:
        raise _refused(f"line {number:,} repeats an earlier node") from None
    except (*typed.UNREADABLE, OverflowError):
        raise _refused(f"line {number:,} lacks a property, or has one that can't be read") from None
    for (id,) in checked.execute("SELECT id FROM named WHERE id NOT IN records LIMIT 1"):
        raise _refused(f"it has an edge to {id[:80]!r}, which is not one of its records")
    (commits,) = checked.execute("SELECT count(*) FROM lines WHERE label = 'Commit'").fetchone()
    if commits != head.properties["seq"]:
        raise _refused(f"it holds {commits:,} of its {head.properties['seq']:,} commits")
    return head


def _keep(line: Line, checked: sqlite3.Connection) -> None:
    checked.execute("INSERT INTO lines VALUES (?, ?)", (line.label, line.key))
    named: set[str] = set()
    for node in line.nodes:
        checked.execute(
            "INSERT INTO nodes VALUES (?, ?)", ("Record" in node.labels, marshal.dumps(tuple(node)))
        )
        named.update(id for _, id in node.edges)
    if line.label == "Record":
        checked.execute("INSERT INTO records VALUES (?)", [line.nodes[0].properties["id"]])
    for mirror, links in enumerate((line.links, line.mirrors)):
        for start, edge, end in links:
            checked.execute("INSERT INTO links VALUES (?, ?, ?, ?)", (start, str(edge), end, mirror))
            named.update((start, end))
    checked.executemany("INSERT OR IGNORE INTO named VALUES (?)", ((id,) for id in named))


def _node_steps(packed: Iterable[tuple[bytes]]) -> Iterator[list[Any]]:
    rows, size = [], 0
    for (node,) in packed:
        rows.append(marshal.loads(node))
        size += len(node)
        if len(rows) >= STEP_ROWS or size >= _STEP_BYTES:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


class _Run:
    """One restore's turn at a namespace."""

    def __init__(self, database: Database, namespace: str, id: str) -> None:
        self.id = id
        self._database = database
        self._namespace = namespace
        self._steps = 0

    def clear(self) -> None:
        # Twice in a row, since a step whose reply was lost also counts nothing.
        while any(self._step("clear", limit=STEP_ROWS) for _ in range(2)):
            pass

    def fill(self, checked: sqlite3.Connection) -> None:
        for is_record in (True, False):
            for rows in _node_steps(
                checked.execute("SELECT node FROM nodes WHERE is_record = ?", [is_record])
            ):
                self._step("put_nodes", rows=rows)
        links = checked.execute(_LINKS)
        while rows := links.fetchmany(STEP_ROWS):
            self._step("put_edges", rows=rows)

    def publish(self, head: dict[str, Any], times: list[str]) -> None:
        self._step("publish", head=head, times=times)

    def give_up(self) -> None:
        self.clear()
        self.publish({}, [])

    def _step(self, name: str, /, **parameters: Any) -> int:
        self._steps += 1
        cypher = statement("backup/step", work=statement(f"backup/{name}"))
        rows = self._database.execute(
            cypher, namespace=self._namespace, restore=self.id, step=self._steps, **parameters
        )
        if not rows:
            raise Conflict(
                f"Another restore has taken over the namespace {self._namespace!r}. Let it finish."
            )
        return int(rows[0]["done"])
