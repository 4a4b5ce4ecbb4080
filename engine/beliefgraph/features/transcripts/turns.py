"""A transcript's turns as moments to read at.

One commit may hold many turns. A turn is that commit without the records that were created after the turn's
last event, and with the standing of the transcript's open beliefs computed again at the turn's time.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Retrieval, Tier
from beliefgraph.features.transcripts.records import Transcript
from beliefgraph.features.transcripts.store import Turn, latest_transcripts, read_turns
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import Catalogue, Neighbour, Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.records import Claim, Conflict, R, Record, Revision, Warrant, defaults, last_position
from beliefgraph.views.grounds import upstream
from beliefgraph.views.moments import Derived, recomputed
from beliefgraph.views.reader import Reader


def current_transcript(reader: Reader, layer: Layer) -> Transcript | None:
    """The layer's own transcript or, lacking one, that of the nearest wider layer."""
    found = reader.shown(latest_transcripts(reader.snapshot, layer.with_wider()).values())
    usable = [transcript for transcript in found if not transcript.erased]
    return next((own for own in usable if all(own.layer.sees(other.layer) for other in usable)), None)


def at_turn(reader: Reader, layer: Layer, number: int) -> Reader:
    if number < 1:
        raise BadInput("Turns are counted from 1.")
    transcript = current_transcript(reader, layer)
    if transcript is None:
        raise NotFound(f"There is no transcript in {layer}, and so no turn. Check the scope, or import one.")
    if number > transcript.turns:
        raise NotFound(f"There is no turn {number}: the transcript has {transcript.turns}.")
    (turn,) = read_turns(reader.snapshot, transcript, number, number)
    snapshot = AtTurn(reader.at(turn.seq).snapshot, transcript.id, turn)
    then = reader.over(snapshot)
    then.catalogue = _TurnCatalogue(snapshot, reader.sight)
    return then


class AtTurn(Derived):
    def __init__(self, base: Snapshot, transcript: str, turn: Turn) -> None:
        super().__init__(base, base.seq, turn.time)
        self.base, self.transcript, self.turn = base, transcript, turn
        self.ends_commit = turn.end > last_position(turn.seq)

    @cached_property
    def revised(self) -> dict[str, Record]:
        """The records that stood otherwise at the turn than the commit says."""
        turn = self.turn
        records = [r for r in upstream(self.base, turn.holding).values() if r.position < turn.end]
        found = recomputed(records, turn.time)
        for record in sorted(records, key=lambda each: each.position):
            if isinstance(record, Warrant) and isinstance(claim := found.get(record.claim), Claim):
                claim.recency = record.position
                # Today's restrictions reach back, as they do for any past commit.
                claim.tier = claim.tier if claim.access is Retrieval.NORMAL else None
        return {id: r for id, r in found.items() if id in turn.holding or isinstance(r, Conflict)}

    def keep(self, record: Record) -> Record:
        return self.revised.get(record.id) or self.base.keep(record)

    def find(self, kind: type[R], field: str, values: Collection[str]) -> list[R]:
        found: list[Any] = self._convert(self.base.find(kind, field, values))
        return found

    def history(self, ids: Collection[str], latest: int = UNLIMITED) -> dict[str, list[Revision]]:
        """A commit's revisions tell how it ended, which a turn inside it doesn't know yet."""
        last = self.seq if self.ends_commit else self.seq - 1
        return self.base.at(last).history(ids, latest)

    def _convert(self, records: Collection[Record]) -> list[Record]:
        return [self.revised.get(r.id, r) for r in records if r.position < self.turn.end]


class _TurnCatalogue(Catalogue):
    """The commit's lists, corrected for the few records that the turn sees otherwise."""

    def __init__(self, snapshot: AtTurn, sight: Sight) -> None:
        super().__init__(snapshot.base, sight)
        self._then = snapshot
        self._end = snapshot.turn.end

    def _as_stored(self, records: Iterable[R]) -> list[R]:
        return [r for r in records if r.position < self._end and r.id not in self._then.revised]

    def _candidates(self, selection: Selection[R]) -> Selection[R]:
        """The revised records that the selection allows, whatever their state."""
        state = defaults(selection.kind, "state")
        fixed = {name: values for name, values in selection.conditions.items() if name not in state}
        ids = [id for id in self._then.revised if selection.ids is None or id in selection.ids]
        return replace(selection, where=fixed, ids=ids)

    def _matching(self, selection: Selection[R], candidates: Iterable[R]) -> list[R]:
        conditions = selection.conditions.items()
        by_id = selection.ids is not None
        revised: Iterable[Any] = (self._then.revised[record.id] for record in candidates)
        return [
            record
            for record in revised
            if self._sight.sees(record, by_id=by_id)
            and all(getattr(record, name) in values for name, values in conditions)
        ]

    def _revised(self, selection: Selection[R]) -> list[R]:
        return self._matching(selection, super().page(self._candidates(selection), UNLIMITED))

    def page(
        self, selection: Selection[R], limit: int, after: int | None = None, *, newest_first: bool = False
    ) -> list[R]:
        if newest_first:
            after = self._end if after is None else min(after, self._end)
        room = min(limit + len(self._then.revised), UNLIMITED)
        found = self._as_stored(super().page(selection, room, after, newest_first=newest_first))
        sign = -1 if newest_first else 1
        found += (r for r in self._revised(selection) if after is None or sign * (r.position - after) > 0)
        return sorted(found, key=lambda record: sign * record.position)[:limit]

    def count(self, selection: Selection[R]) -> int:
        later = super().page(selection, UNLIMITED, self._end - 1)
        stored = super().page(replace(selection, ids=self._candidates(selection).ids), UNLIMITED)
        stored = [record for record in stored if self._sight.sees(record, by_id=selection.ids is not None)]
        return super().count(selection) - len(later) - len(stored) + len(self._revised(selection))

    def search(
        self, selection: Selection[Claim], texts: Sequence[str], limit: int, phrases: Sequence[str] = ()
    ) -> list[Claim]:
        candidates = super().search(self._candidates(selection), texts, limit, phrases)
        stored = self._as_stored(super().search(selection, texts, limit, phrases))
        return [*stored, *self._matching(selection, candidates)]

    @cached_property
    def _shelved_otherwise(self) -> tuple[list[Claim], list[Claim]]:
        """The claims whose tier the commit has wrong: as it has them, and as they were at the turn."""
        base, then = self._then.base, self._then
        at_commit = base.get([then.transcript], Transcript)[then.transcript].holding
        stored = [
            c for c in base.get({*at_commit, *then.turn.holding}, Claim).values() if self._sight.sees(c)
        ]
        return stored, list(then.get((claim.id for claim in stored), Claim).values())

    def shelved(self, limits: Mapping[Tier, int], limit: int) -> list[Record]:
        stored, revised = self._shelved_otherwise
        spare, ids = len(stored), {claim.id for claim in stored}
        found: list[Any] = super().shelved(
            {tier: most + spare for tier, most in limits.items()}, limit + spare
        )
        found = [*(r for r in found if r.position < self._end and r.id not in ids), *revised]
        found.sort(key=lambda record: (-record.recency, -record.position))
        shelves = (
            [record for record in found if record.tier is tier][:most] for tier, most in limits.items()
        )
        return [record for shelf in shelves for record in shelf][:limit]

    def census(self, tiers: Collection[Tier]) -> int:
        stored, revised = (sum(claim.tier in tiers for claim in claims) for claims in self._shelved_otherwise)
        return super().census(tiers) - stored + revised

    def neighbours(
        self, ids: Collection[str], edges: Sequence[Edge], kind: type[Record], *, in_force: bool, by_id: bool
    ) -> dict[str, list[Neighbour]]:
        found = super().neighbours(ids, edges, kind, in_force=in_force, by_id=by_id)
        return {id: [n for n in entries if n.position < self._end] for id, entries in found.items()}

    def _revisions_of(self, target: str | None) -> tuple[str, dict[str, Any]]:
        raise BadInput("Revisions belong to commits, not turns. Use seq or recordedAt, or read the timeline.")
