"""A namespace under its write lock: what a draft reads through."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from pydantic.alias_generators import to_camel

from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Tier
from beliefgraph.kernel.commands.base import Wanted
from beliefgraph.kernel.commit import Commit
from beliefgraph.kernel.draft import Head
from beliefgraph.store import batches, codec
from beliefgraph.store.database import Rows, Transaction
from beliefgraph.store.migrations import require_known
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Action, Claim, Conflict, Observation, Predicate, R, Record, Revision

UNLIMITED = 2**31 - 1
_FEW_SEEDS = 3
_SEEDS_AT_ONCE = 10_000


class Locked:
    """What is stored here waits in memory until something is read, so many commits take one statement."""

    def __init__(
        self,
        transaction: Transaction,
        namespace: str,
        key_ids: Collection[str] = (),
        wanted: Sequence[Wanted] = (),
        requests: Collection[str] = (),
    ) -> None:
        """In one round trip it checks the keys, reads what is wanted, and finds the requests' receipts."""
        self.transaction = transaction
        self.namespace = namespace
        self.has_stored = self.has_erased = False
        # A statement has failed, or a commit is half stored, so the transaction must not be committed.
        self.is_torn = False
        self._unsent: list[batches.Batch] = []
        # The ids, identities and layers whose reading those commits have outdated.
        self._outdated: set[object] = set()
        wishes = {
            "ids": list({id for one in wanted for id in one.ids}),
            "identities": list({identity for one in wanted for identity in one.identities}),
            "crossed": self._keys({layer for one in wanted for layer in one.layers}),
        }
        (row,) = self.run(statement("write/lock"), keys=list(key_ids), requests=list(requests), **wishes)
        # A newer release may have migrated the database since this server started.
        require_known(row["format"] or 0)
        self.revoked: list[str] = row["revoked"]
        self.head = codec.decode_head(namespace, row["head"])
        self.receipts: dict[str, dict[str, Any]] = {found["request"]: found for found in row["receipts"]}
        self._read: list[dict[str, Any]] = row["records"]

    def prefetched(self, wanted: Wanted) -> tuple[list[Record], Wanted]:
        """Those of the wishes whose reading still stands, and fresh copies of their records."""
        ids, identities, layers = ({*part} - self._outdated for part in wanted)
        keys = self._keys(layers)
        records = [
            codec.decode(found)
            for found in self._read
            if found["id"] in ids
            or found.get("identity") in identities
            or (found.get("tier") == Tier.CROSSING and found["layer"] in keys)
            if found["id"] not in self._outdated
        ]
        return records, Wanted(ids, identities, layers)

    def store(self, batch: batches.Batch) -> None:
        self.is_torn = True
        self._unsent.append(batch)
        if batch.unlinked or batch.erased or batch.find_next_due:
            self.flush()

    def note(self, commit: Commit, head: Head) -> None:
        """All of the commit has been stored."""
        self.has_stored, self.has_erased = True, bool(commit.erased)
        self.head, self.is_torn = head, False
        for record in (*commit.records, *(before for before, _ in commit.updated)):
            self._outdated.add(record.id)
            if isinstance(record, Claim):
                self._outdated.add(record.identity)
            elif isinstance(record, Conflict):
                self._outdated.add(record.layer)

    def flush(self) -> None:
        if unsent := self._unsent:
            self._unsent = []
            with self._risking():
                batches.apply(unsent, self.run)

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        self.flush()
        with self._risking():
            return self.transaction.run(cypher, namespace=self.namespace, **parameters)

    @contextmanager
    def _risking(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.is_torn = True
            raise

    def _records(self, cypher: str, /, **parameters: Any) -> list[Any]:
        records = (codec.decode(row[0]) for row in self.run(cypher, **parameters))
        # In a fixed order, so that a dry run and the real write number their revisions alike.
        return sorted(records, key=lambda record: record.position)

    def get(self, ids: Collection[str]) -> list[Record]:
        return self._records(statement("write/get"), values=list(ids))

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        cypher = statement("write/find", label=kind.__name__, field=to_camel(field))
        return self._records(cypher, values=list(values))

    def pointing_at(self, ids: Collection[str], edges: Sequence[Edge]) -> list[Record]:
        return self._records(statement("write/pointing_at", edges="|".join(edges)), ids=list(ids))

    def _keys(self, layers: Collection[Layer]) -> list[str]:
        return [codec.layer_key(self.namespace, layer) for layer in layers]

    def premises(self, ids: Collection[str]) -> list[str]:
        return sorted(self.run(statement("write/premises"), ids=list(ids))[0]["ids"])

    def resting_within(self, ids: Collection[str], layer: Layer) -> list[str]:
        (row,) = self.run(statement("write/resting_within"), ids=list(ids), layer=layer._asdict())
        return sorted(row["ids"])

    def crossings(self, layers: Collection[Layer]) -> list[Any]:
        (row,) = self.run(statement("write/crossings"), crossed=self._keys(layers))
        return [codec.decode(properties) for properties in row["found"]]

    def rivals(self, slot_keys: Collection[str]) -> list[Record]:
        return self._records(statement("write/rivals"), keys=list(slot_keys))

    def held_elsewhere(self, claims: Collection[Claim]) -> list[Claim]:
        rows = []
        for subject, predicate, layer in {(c.subject, c.predicate, c.layer) for c in claims}:
            *wider, own = self._keys(layer.with_wider())
            rows.append(
                {"subject": subject, "predicate": predicate, "own": own, "wider": wider, **layer._asdict()}
            )
        return self._records(statement("write/held_elsewhere"), rows=rows)

    def unjudged(self) -> list[Record]:
        types = [name for kind in (Claim, Conflict, Action, Predicate) for name in codec.type_names(kind)]
        return self._records(statement("write/unjudged"), layers=self._keys(self.layers()), types=types)

    def due(self, now: datetime) -> list[Record]:
        return self._records(statement("write/due"), now=now)

    def layers(self) -> list[Layer]:
        return [Layer(*row) for row in self.run(statement("read/layers"), seq=self.head.seq)]

    def within(self, layers: Collection[Layer]) -> list[Record]:
        return self._records(
            statement("write/within"), layers=self._keys(layers), types=codec.type_names(Record)
        )

    def answering(self, layers: Collection[Layer], after: int) -> list[Claim]:
        keys = [codec.layer_key(self.namespace, layer) for layer in layers]
        return self._records(statement("write/answering"), layers=keys, types=["Claim"], after=after)

    def mentioning(self, word: str) -> list[Record]:
        keys = [codec.layer_key(self.namespace, layer) for layer in self.layers()]
        types = [*codec.type_names(Claim), *codec.type_names(Observation)]
        return self._records(statement("write/mentioning"), layers=keys, types=types, word=word.lower())

    def annotated(self, ids: Collection[str]) -> list[str]:
        return [row["id"] for row in self.run(statement("write/annotated"), ids=list(ids))] if ids else []

    def retractions(self, ids: Collection[str]) -> list[Revision]:
        return [
            codec.decode_revision(row[0]) for row in self.run(statement("write/retractions"), ids=list(ids))
        ]

    def still_speaking(self, sources: Collection[str], gone: Collection[str]) -> list[str]:
        rows = self.run(statement("write/still_speaking"), ids=list(sources), gone=list(gone))
        return [row["id"] for row in rows]

    def cone(self, ids: Collection[str], limit: int | None) -> list[Record]:
        reached: set[str] = set()
        records = []
        rows = self._cone_rows(list(ids), reached, UNLIMITED if limit is None else limit + 2)
        for record, *support in (found for row in rows for found in row[0]):
            if record["id"] not in reached:
                reached.add(record["id"])
                records.append(codec.decode(record))
                records += map(codec.decode, support)
            if limit is not None and len(reached) > limit:
                raise LimitExceeded(
                    f"The write reaches more than {limit:,} claims, conflicts and decisions. Split it up, or"
                    " use retraction, quarantine or erasure, which work at any size."
                )
        return sorted(records, key=lambda record: record.position)

    def _cone_rows(self, seeds: list[str], reached: set[str], limit: int) -> Iterator[Any]:
        for at in range(0, len(seeds), _SEEDS_AT_ONCE):
            ids = [id for id in seeds[at : at + _SEEDS_AT_ONCE] if id not in reached]
            if len(ids) > _FEW_SEEDS:
                start = self.run(statement("write/gather_seeds"), values=ids)[0]["start"]
                rows = self.run(statement("write/cone_of_seeds"), start=start, limit=limit)
                # First, since the caller may refuse its write, and the transaction still be committed.
                self.run(statement("write/drop_seeds"), start=start)
                yield from rows
            elif ids:
                yield from self.run(statement("write/cone"), ids=ids, limit=limit)
