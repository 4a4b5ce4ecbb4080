"""What a draft reads through when it will never be stored. Neither kind takes a lock or writes anything."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

from beliefgraph.base.errors import LimitExceeded
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.draft import SUPPORT
from beliefgraph.store.database import Rows
from beliefgraph.store.locked import Locked
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement
from beliefgraph.truth.records import Claim, Conflict, Decision, R, Record, Revision, Warrant, amended

_FEW_SEEDS = 8
_SINGLE_STEPS = 3


class Latest(Locked):
    """The nodes' own state. It is the snapshot's only if that is still the latest commit afterwards."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.namespace = snapshot.namespace

    def run(self, cypher: str, /, **parameters: Any) -> Rows:
        return self._snapshot.database.run(cypher, namespace=self.namespace, **parameters)

    def layers(self) -> list[Layer]:
        return self._snapshot.layers()

    def _cone_rows(self, seeds: list[str], reached: set[str], limit: int) -> Iterator[Any]:
        """Each seed gets a search of its own. Many tend to meet within a few steps, so those come first."""
        passed: set[str] = set()
        for _ in range(_SINGLE_STEPS):
            if len(seeds) <= _FEW_SEEDS or len(passed) > limit:
                break
            passed.update(seeds)
            (row,) = self.run(statement("read/dependants"), values=seeds)
            seeds = [id for id in row["ids"] if id not in passed]
        if passed:
            yield from self.run(statement("read/with_support"), values=list(passed))
        if seeds:
            yield from self.run(statement("write/cone"), ids=seeds, limit=limit)


class Past:
    """Any snapshot. It hands out copies, since a draft changes its records in place."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        # Erased since, and so without content, though they still counted then.
        self.erased_later: set[str] = set()

    def _copies(self, records: Iterable[R]) -> list[R]:
        copies = sorted({r.id: amended(r) for r in records}.values(), key=lambda record: record.position)
        history = self._snapshot.history([record.id for record in copies if record.erased], 1)
        for record in copies:
            if isinstance(record, Claim):
                # A draft of the past reads every sighting.
                record.bearing = ()
            if isinstance(record, Conflict):
                record.heard = None
            if record.erased and not any(revision.state["erased"] for revision in history[record.id]):
                record.erased = False
                self.erased_later.add(record.id)
        return copies

    def get(self, ids: Collection[str]) -> list[Record]:
        return self._copies(self._snapshot.get(ids, Record).values())

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        return self._copies(self._snapshot.find(kind, field, values))

    def pointing_at(self, ids: Collection[str], edges: Sequence[Edge]) -> list[Record]:
        found = self._snapshot.pointing_at(ids, tuple(edges))
        return self._copies(record for group in found.values() for record in group)

    def cone(self, ids: Collection[str], limit: int | None) -> list[Record]:
        """By the warrants themselves, since the mirror edges of those withdrawn since are gone."""
        snapshot = self._snapshot
        reached = snapshot.get(ids, Record)
        frontier = list(reached)
        while frontier:
            further: list[str] = []
            for user in (record for found in snapshot.uses(frontier).values() for record in found):
                if isinstance(user, Warrant):
                    further += () if user.withdrawn else (user.claim,)
                elif user.id not in reached:
                    reached[user.id] = user
                    further += user.bound if isinstance(user, Conflict) and not user.withdrawn else ()
            claims = snapshot.get((id for id in further if id not in reached), Claim)
            reached |= claims
            frontier = list(claims)
            if limit is not None and len(reached) > limit:
                raise LimitExceeded(f"It reaches more than {limit:,} records.")
        decisions = [id for id, record in reached.items() if isinstance(record, Decision)]
        claim_ids = [id for id, record in reached.items() if isinstance(record, Claim)]
        attached = snapshot.pointing_at(decisions, (Edge.EXECUTES,)) | snapshot.pointing_at(
            claim_ids, SUPPORT
        )
        return self._copies([*reached.values(), *(record for found in attached.values() for record in found)])

    def layers(self) -> list[Layer]:
        return self._snapshot.layers()

    def premises(self, ids: Collection[str]) -> list[str]:
        # The caller goes on by the warrants, and the snapshot reads ahead of it.
        self._snapshot.grounds(ids)
        return []

    def resting_within(self, ids: Collection[str], layer: Layer) -> list[str]:
        return [r.id for r in self.cone(ids, None) if r.layer.sees(layer) and not hasattr(r, "claim")]

    def crossings(self, layers: Collection[Layer]) -> list[Conflict]:
        return self._copies(self._snapshot.crossings(layers))

    def held_elsewhere(self, claims: Collection[Claim]) -> list[Claim]:
        wanted = {(claim.subject, claim.predicate) for claim in claims}
        found = self._snapshot.find(Claim, "subject", {claim.subject or "" for claim in claims})
        return self._copies(c for c in found if c.holds and c.slot_key and (c.subject, c.predicate) in wanted)

    def rivals(self, slot_keys: Collection[str]) -> list[Record]:
        raise TypeError("No value is added in the past.")

    def unjudged(self) -> list[Record]:
        raise TypeError("The clock doesn't run in the past.")

    def due(self, now: datetime) -> list[Record]:
        raise TypeError("The clock doesn't run in the past.")

    def within(self, layers: Collection[Layer]) -> list[Record]:
        raise TypeError("Nothing is erased in the past.")

    def answering(self, layers: Collection[Layer], after: int) -> list[Claim]:
        raise TypeError("Nothing is erased in the past.")

    def mentioning(self, word: str) -> list[Record]:
        raise TypeError("Nothing is erased in the past.")

    def annotated(self, ids: Collection[str]) -> list[str]:
        raise TypeError("Nothing is erased in the past.")

    def still_speaking(self, sources: Collection[str], gone: Collection[str]) -> list[str]:
        raise TypeError("Nothing is erased in the past.")

    def retractions(self, ids: Collection[str]) -> list[Revision]:
        raise TypeError("Nobody testifies in the past.")
