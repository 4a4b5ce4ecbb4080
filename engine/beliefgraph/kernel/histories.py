"""Keeps the cost of a write to rival values flat, however many there have been.

A conflict stores the backing that its words came to, and goes on from there while only later words are added.
A slot retires the values that can then matter no more. Anything else has the whole history read again.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime

from beliefgraph.base.vocabulary import ConflictKind, Stance
from beliefgraph.kernel.draft import SUPPORT, Draft
from beliefgraph.truth.disputes import Backing
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Slot, Source, Warrant
from beliefgraph.truth.standing import Evaluation
from beliefgraph.truth.values import Value, any_differ, extremes, value_in
from beliefgraph.truth.votes import LEVELS, OLDEST, Level, value_time

# Values retire this many at once, since taking their edges away costs a round trip.
LEAST_RETIRED = 12
_PLACE = ("retraction", "left_out", "slot", "value")


def _rivalries(records: Iterable[Record]) -> list[Conflict]:
    return [
        record
        for record in records
        if isinstance(record, Conflict) and record.kind is ConflictKind.RIVAL_VALUES and not record.withdrawn
    ]


def resumable(draft: Draft, records: Collection[Record]) -> set[str]:
    """The conflicts among `records` to whose members nothing has happened but later words and age."""
    conflicts = [conflict for conflict in _rivalries(records) if conflict.heard is not None]
    if not conflicts or any(isinstance(was, Source) for was in draft.originals.values()):
        return set()
    earliest = _earliest_changes(draft, records)
    retired: defaultdict[str | None, list[str]] = defaultdict(list)
    for record in records:
        if isinstance(record, Claim) and record.retired:
            retired[record.slot].append(record.id)
    return {
        conflict.id
        for conflict in conflicts
        if all(
            id not in earliest or earliest[id] > (conflict.heard or OLDEST)
            for id in (*conflict.members, *retired[conflict.id])
        )
    }


def _earliest_changes(draft: Draft, records: Collection[Record]) -> dict[str, datetime]:
    """For each claim, how far back the draft reaches into what was said of it."""
    earliest: dict[str, datetime] = {}
    for record in records:
        if isinstance(record, Warrant) and record.evidence is None:
            # Its premises may have changed.
            earliest[record.claim] = OLDEST
        elif isinstance(record, Evidence):
            if record.stance is Stance.CONTRADICTS and record.claim in draft.stirred:
                earliest[record.claim] = OLDEST
            elif record.id in draft.created or (record.valid_from and record.claim in draft.stirred):
                time = record.valid_from or value_time(record)
                earliest[record.claim] = min(time, earliest.get(record.claim, time))
    for id, was in draft.originals.items():
        if isinstance(was, Evidence | Warrant):
            earliest[was.claim] = OLDEST
        elif isinstance(was, Claim) and any(getattr(was, n) != getattr(draft.records[id], n) for n in _PLACE):
            earliest[id] = OLDEST
    return earliest


def retired_values(draft: Draft, records: Collection[Record], resumed: Collection[str]) -> list[Record]:
    """Of the slots that can't be resumed, the retired values and all that depends on them."""
    slots = [c.id for c in _rivalries(records) if isinstance(c, Slot) and c.retired and c.id not in resumed]
    if not slots:
        return []
    loaded = {record.id for record in records}
    return draft.cone(
        [claim.id for claim in draft.find(Claim, "slot", slots) if claim.id not in loaded], None
    )


def overtaken_words(draft: Draft, records: Collection[Record], resumed: Collection[str]) -> list[Record]:
    """Every sighting of the values that are heard again, since an overtaken one may have ended another's."""
    again = [conflict for conflict in _rivalries(records) if conflict.id not in resumed]
    ids = {id for conflict in again for id in conflict.members}
    slots = {conflict.id for conflict in again}
    listing = [
        r.id for r in records if isinstance(r, Claim) and r.bearing and (r.id in ids or r.slot in slots)
    ]
    return list(draft.pointing_at(listing, SUPPORT, Evidence))


def remember(draft: Draft, evaluation: Evaluation, resumed: Collection[str]) -> None:
    """Stores where each conflict's hearing got to, and which values it showed to be wrong."""
    network = evaluation.program.network
    refuted: dict[str, str | None] = {}
    for heard in _rivalries(network.conflicts.values()):
        (conflict,) = draft.all([heard.id], Conflict)
        backing, members = evaluation.rule.backing(heard), network.members(heard)
        for member in members:
            if member.id in evaluation.standings and member.layer == conflict.layer:
                before = member.refuted_by if conflict.id in resumed else None
                refuted[member.id] = backing.refuted.get(member.id) or refuted.get(member.id) or before
        if isinstance(conflict, Slot):
            _retire(draft, evaluation.program, conflict, members, backing)
        # While all of its words are read anyway, there is nothing to go on from.
        if (isinstance(conflict, Slot) and conflict.retired) or any(member.bearing for member in members):
            _change(draft, conflict, heard=backing.heard, backers=tuple(sorted(word.id for word in backing)))
        else:
            _change(draft, conflict, heard=None, backers=())
    for claim in draft.all(refuted, Claim):
        _change(draft, claim, refuted_by=None if evaluation.standings[claim.id].holds else refuted[claim.id])


def _change(draft: Draft, record: Record, **changes: object) -> None:
    if any(getattr(record, name) != value for name, value in changes.items()):
        draft.update(record, **changes)


def _retire(draft: Draft, program: Program, slot: Slot, members: list[Claim], backing: Backing) -> None:
    idle: set[str] = set()
    if not any(member.id in program.network.warrants for member in members):
        horizons = [_horizon(program, slot, members, level) for level in LEVELS]
        idle = {
            member.id
            for member in members
            if member.id not in backing.words
            and not member.overruled
            and member.id not in program.network.pending
            and all(
                vote.time == OLDEST or vote.time < horizon
                for vote, horizon in zip(program.tally(member.id).votes, horizons, strict=True)
            )
        }
    leaving = [member for member in members if member.id in idle and not member.retired]
    moving = leaving if len(leaving) >= LEAST_RETIRED else []
    moving += (member for member in members if member.retired and member.id not in idle)
    if moving:
        count = slot.retired + sum(-1 if member.retired else 1 for member in moving)
        for member in moving:
            draft.update(member, retired=not member.retired)
        live = tuple(member.id for member in members if not member.retired)
        draft.update(slot, members=live, bound=live, retired=count)


def _horizon(program: Program, slot: Slot, members: list[Claim], level: Level) -> datetime:
    """Whatever is older than two values that stand, and that no one value agrees with, is superseded."""
    standing = [member for member in members if not member.left_out and program.stands(member, level)]
    times = {member.id: program.tally(member.id).votes[level].time for member in standing}
    later: list[Value] = []
    for member in sorted(standing, key=lambda member: times[member.id], reverse=True):
        later = extremes([*later, value_in(slot, member)])
        if any_differ(later, slot.tolerance and 2 * slot.tolerance):
            return times[member.id]
    return OLDEST
