"""Embeddings in Neo4j: bytes on a node beside each record. They follow from its words and have no history."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import last_position

_PAGE = 2_000


class Embedded(NamedTuple):
    """A record as the search by meaning needs it."""

    id: str
    place: int
    layer: str
    sensitivity: str
    subject: str | None
    structured: bool
    provisional: bool
    erased: bool
    # The model of its stored embedding, and the vector if that is the model in use.
    model: str | None
    vector: bytes | None
    # Only where it was asked for, and there is no vector.
    text: str | None
    # If it is a replaced value that no slice shows, a commit since which it has been.
    bygone_seq: int = 0
    # A long structured text, such as many records of a tool's result: slow to embed, and found well by words.
    bulky: bool = False


class Embeddings:
    def __init__(self, database: Database, namespace: str, model: str) -> None:
        self._database = database
        self._given = {"namespace": namespace, "model": model}

    def worded(self, after_seq: int, seq: int) -> Iterator[list[Embedded]]:
        """Pages of the claims created, reworded, erased or replaced after one commit and up to another."""
        low, high = last_position(after_seq), last_position(seq)
        while True:
            rows = self._database.run(
                statement("embeddings/worded"), low=low, high=high, limit=_PAGE, texts=False, **self._given
            )
            yield [Embedded(*row) for row in rows]
            if len(rows) < _PAGE:
                return
            low = rows[-1]["place"]

    def get(self, ids: Collection[str]) -> list[Embedded]:
        rows = self._database.run(
            statement("embeddings/embedded"), values=list(ids), texts=True, **self._given
        )
        return [Embedded(*row) for row in rows]

    def put(self, entries: Iterable[tuple[str, str, bytes]]) -> None:
        """Takes each record's id, the text that was embedded, and the vector."""
        if rows := [{"id": id, "text": text, "vector": vector} for id, text, vector in entries]:
            self._database.execute(statement("embeddings/embed"), rows=rows, **self._given)
