"""Copies a namespace at one commit while writers go on.

Neo4j has no snapshots, and some fields have no history. So everything is copied as it is found, and then
again whatever changed meanwhile, each node replacing its earlier copy. The last of these rounds is short and
holds the lock. The file shows the commit at that moment, so what was erased during the copy isn't in it.
"""

import base64
import sqlite3
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO, Any

import orjson

from beliefgraph.base.errors import NotFound
from beliefgraph.kernel import chain
from beliefgraph.store import codec
from beliefgraph.store.backup import file
from beliefgraph.store.backup.nodes import IDENTIFIED_BY, NOT_IN_HEAD
from beliefgraph.store.backup.spool import spool
from beliefgraph.store.database import Transaction
from beliefgraph.store.locked import Locked
from beliefgraph.store.migrations import format_version
from beliefgraph.store.snapshot import read_head
from beliefgraph.store.stages import finish_staged
from beliefgraph.store.statements import statement
from beliefgraph.store.writer import Writer
from beliefgraph.truth.records import last_position

_TABLES = "CREATE TABLE nodes (label, key, line, UNIQUE (label, key))"
# After a round of no more nodes than this, the next is short enough to make writers wait for it.
_FEW = 1_000
# Writers that are quicker than the copy would otherwise keep it from ever ending.
_MOST_ROUNDS = 8


def back_up(writer: Writer, namespace: str, target: IO[bytes]) -> file.Header:
    with spool(_TABLES) as nodes:
        header = _Copy(writer, namespace, nodes).run()
        query = "SELECT line FROM nodes NOT INDEXED WHERE label = ?"
        file.write(
            target, header, (row[0] for label in IDENTIFIED_BY for row in nodes.execute(query, [label]))
        )
    return header


class _Copy:
    def __init__(self, writer: Writer, namespace: str, nodes: sqlite3.Connection) -> None:
        self._writer = writer
        self._database = writer.database
        self._namespace = namespace
        self._nodes = nodes
        # All that changed up to this commit has been copied.
        self._since = 0

    def run(self) -> file.Header:
        for _ in range(_MOST_ROUNDS):
            if self._database.retrying(self._open_round) <= _FEW:
                break
        while (header := self._database.retrying(self._locked_round)) is None:
            finish_staged(self._writer.database, self._namespace)
            self._database.retrying(self._open_round)
        return header

    def _open_round(self) -> int:
        seq = read_head(self._database, self._namespace).seq
        if not seq:
            raise NotFound(f"The namespace {self._namespace!r} has nothing to back up. Check its name.")
        with self._database.transaction() as transaction:
            return self._round(transaction, seq)

    def _locked_round(self) -> file.Header | None:
        with self._database.transaction(self._namespace) as transaction:
            locked = Locked(transaction, self._namespace)
            if locked.head.staging:
                return None
            self._round(transaction, locked.head.seq)
            stored = _portable(locked.run(statement("backup/head"))[0][0])
        head = {name: value for name, value in stored.items() if name not in NOT_IN_HEAD}
        head.setdefault("genesis", chain.genesis(self._namespace))
        return file.Header(format_version(), self._namespace, locked.head.seq, locked.head.hash, head)

    def _round(self, transaction: Transaction, seq: int) -> int:
        """Copies what changed since the round before, and gives the number of nodes."""
        since, before = self._since, self._nodes.total_changes
        bounds = {"since": since, "seq": seq, "low": last_position(since), "high": last_position(seq)}
        read = partial(transaction.stream, namespace=self._namespace, **bounds)
        for label, cypher in _statements(everything=not since):
            rows = (_row(label, *found) for found in read(cypher))
            self._nodes.executemany("INSERT OR REPLACE INTO nodes VALUES (?, ?, ?)", rows)
        self._since = seq
        return self._nodes.total_changes - before


def _statements(*, everything: bool) -> Iterator[tuple[str, str]]:
    start = statement("backup/all" if everything else "backup/changed")
    yield "Record", statement("backup/records", start=start)
    if not everything:
        yield "Revision", statement("backup/earlier_revisions", start=start)
    yield "Revision", statement("backup/revisions")
    yield "Commit", statement("backup/commits")
    yield "Receipt", statement("backup/receipts")
    yield "Layer", statement("backup/layers")
    yield "Census", statement("backup/census")


def _row(label: str, node: dict[str, Any], embedding: dict[str, Any] | None = None) -> tuple[str, str, bytes]:
    line: dict[str, Any] = {"label": label, "properties": _portable(node)}
    if embedding:
        line["embedding"] = _portable(embedding)
    return label, repr([node.get(name) for name in IDENTIFIED_BY[label]]), orjson.dumps(line)


def _portable(properties: Mapping[str, Any]) -> dict[str, Any]:
    portable = {}
    for name, value in properties.items():
        if value is None or name == "namespace":
            continue
        if name == "recordedAt" or hasattr(value, "to_native"):
            value = {"time": codec.moment(value).isoformat()}
        elif isinstance(value, bytes):
            value = {"bytes": base64.b64encode(value).decode()}
        portable[name] = value
    return portable
