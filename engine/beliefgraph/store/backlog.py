"""What is left to do for text: observations to extract, and embeddings that another model made."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from beliefgraph.store import codec
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Observation

# Before the first retry. It doubles with each.
PAUSE_SECONDS = 20.0
_LONGEST_PAUSE_SECONDS = 86_400
EMBEDDER_SECONDS = 60
_AT_ONCE = 16


class Left(NamedTuple):
    namespace: str
    pending: int
    failed: int
    stale: int


class Backlog:
    """Of the namespaces that are named, or of all."""

    def __init__(self, database: Database, model: str, names: Collection[str] | None = None) -> None:
        self._database, self._model = database, model
        self._given = {"names": None if names is None else list(names), "pause": PAUSE_SECONDS * 1_000}

    def left(self) -> list[Left]:
        """Only the namespaces that have some. An extraction that is under way doesn't count as pending."""
        rows = self._database.run(statement("backlog/count"), model=self._model, **self._given)
        return [Left(*row) for row in rows]

    def take_due(self) -> Iterator[tuple[str, Observation]]:
        """Each with its namespace. No server is given the same one until its back-off has passed."""
        database, longest = self._database, _LONGEST_PAUSE_SECONDS * 1_000
        taken: set[tuple[str, str]] = set()
        while rows := database.run(statement("backlog/due"), limit=_AT_ONCE, **self._given):
            for properties, namespace in rows:
                observation = codec.decode(properties)
                assert isinstance(observation, Observation)
                if (namespace, observation.id) in taken:
                    return
                taken.add((namespace, observation.id))
                name = {"namespace": namespace, "id": observation.id}
                if database.execute(statement("backlog/book"), longest=longest, **name, **self._given):
                    yield namespace, observation

    def stale(self, limit: int) -> dict[str, list[str]]:
        """Some of the claims that another model embedded, by namespace."""
        rows = self._database.run(statement("backlog/stale"), model=self._model, limit=limit, **self._given)
        return dict(map(tuple, rows))

    def tidy(self) -> None:
        self._database.execute(statement("backlog/tidy"))

    def rival_models(self) -> list[str]:
        """Also makes this one known to the servers that use them."""
        given = {"model": self._model, "seconds": EMBEDDER_SECONDS}
        return [row[0] for row in self._database.execute(statement("backlog/embedders"), **given)]
