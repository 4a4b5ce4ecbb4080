"""The part of a scope that goals, clarity and moves are computed on. Its size doesn't grow with the scope."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from beliefgraph.base.vocabulary import Freshness, Security, Truth, Verdict
from beliefgraph.features.guidance.agenda import Agenda
from beliefgraph.features.guidance.records import GAP, GOAL
from beliefgraph.kernel.gate import Objection
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, R, Record
from beliefgraph.views.reader import Reader

DECISIONS = 100
# Of each other start: every tier of the slice, held actions, open conflicts, retractions, goals and gaps.
STARTS = 25
# Records read on the way to premises, and as many on the way to dependants.
WALK = 500
CONFLICT_MEMBERS = 10
# Below this a SUPPORTED claim is still worth a check, as its source has proved unreliable.
SURE = 0.7

CONCLUSION_WEIGHT = 1
DECISION_WEIGHT = 10
HELD_ACTION_WEIGHT = 20


@dataclass(frozen=True)
class Stake:
    """What rests on something."""

    conclusions: int = 0
    decisions: int = 0
    held_actions: int = 0

    @property
    def weight(self) -> int:
        """The thing itself counts for one."""
        return (
            1
            + CONCLUSION_WEIGHT * self.conclusions
            + DECISION_WEIGHT * self.decisions
            + HELD_ACTION_WEIGHT * self.held_actions
        )


def is_held(action: Action) -> bool:
    return action.verdict is Verdict.HOLD


def disputes_of(action: Action) -> list[str]:
    return [id for ground in action.grounds if (id := Objection.parse(ground).conflict)]


def in_doubt(claim: Claim) -> bool:
    return (
        claim.truth is not Truth.SUPPORTED
        or claim.freshness is not Freshness.FRESH
        or claim.security is not Security.CLEAN
        or claim.disputed
        or claim.confidence < SURE
    )


class Survey:
    def __init__(self, reader: Reader, also: Iterable[Record] = ()) -> None:
        self.reader = reader
        self.agenda = Agenda(reader.snapshot, reader.sight)
        starts = [*self.agenda.starts(STARTS, DECISIONS), *also]
        # However many newer conflicts there are, those that hold an action are among them.
        holding = (id for action in starts if isinstance(action, Action) for id in disputes_of(action))
        self._starts = self._usable([*starts, *reader.snapshot.get(holding, Conflict).values()])

    def _usable(self, records: Iterable[Record]) -> dict[str, Record]:
        shown = sorted(self.reader.shown(records), key=lambda record: -record.position)
        return {record.id: record for record in shown if not record.erased}

    @property
    def goals(self) -> list[Claim]:
        return self._open(GOAL)

    @property
    def gaps(self) -> list[Claim]:
        return self._open(GAP)

    @property
    def filled_gaps(self) -> list[Claim]:
        return [claim for claim in _of(self._starts, Claim) if claim.type == GAP and claim.closed][:STARTS]

    @property
    def conflicts(self) -> list[Conflict]:
        return [c for c in _of(self._starts, Conflict) if c.open and not c.withdrawn]

    def _open(self, type: str) -> list[Claim]:
        return [c for c in _of(self._starts, Claim) if c.type == type and c.holds and c.tier][:STARTS]

    @cached_property
    def _walked(self) -> tuple[dict[str, Record], dict[str, list[str]]]:
        starts = self._starts
        ids = [member for conflict in self.conflicts for member in conflict.at_issue[-CONFLICT_MEMBERS:]]
        ids += (id for id, record in starts.items() if not isinstance(record, Conflict))
        found = self.agenda.walk(dict.fromkeys(ids), (), len(ids) + WALK, to_premises=True)
        above = self._usable(record for record, _ in found)
        doubtful = [claim.id for claim in _of(above, Claim) if in_doubt(claim)]
        found += self.agenda.walk(doubtful, above, WALK, to_premises=False)
        records = self._usable([*starts.values(), *(record for record, _ in found)])
        return records, {record.id: premises for record, premises in found}

    @property
    def records(self) -> dict[str, Record]:
        """Newest first."""
        return self._walked[0]

    def all(self, kind: type[R]) -> list[R]:
        return _of(self.records, kind)

    def claims(self, ids: Iterable[str]) -> list[Claim]:
        return [claim for id in ids if isinstance(claim := self.records.get(id), Claim)]

    def premise_ids(self, claim: Claim) -> list[str]:
        return self._walked[1].get(claim.id, [])

    @cached_property
    def _dependants(self) -> dict[str, list[Record]]:
        dependants: defaultdict[str, list[Record]] = defaultdict(list)
        for claim in self.all(Claim):
            for premise in self.claims(self.premise_ids(claim)):
                if _leans_on(claim, premise):
                    dependants[premise.id].append(claim)
        for decision in self.all(Decision):
            # One that has fallen already is at stake only in what felled it, and not once that is accepted.
            beliefs = decision.undermined_by if decision.undermined else decision.relies_on
            for id in beliefs if decision.tier or not decision.undermined else ():
                dependants[id].append(decision)
        for action in filter(is_held, self.all(Action)):
            for id in (action.decision, *action.preconditions, *disputes_of(action)):
                dependants[id].append(action)
        return dependants

    def stake(self, ids: Iterable[str]) -> Stake:
        """What rests on any of `ids`, at any depth, each counted once."""
        reached = list(ids)
        seen, counts = set(reached), dict.fromkeys((Claim, Decision, Action), 0)
        for id in reached:
            for record in self._dependants.get(id, ()):
                if record.id not in seen:
                    seen.add(record.id)
                    reached.append(record.id)
                    counts[next(kind for kind in counts if isinstance(record, kind))] += 1
        return Stake(*counts.values())


def _leans_on(conclusion: Claim, premise: Claim) -> bool:
    """A warrant gives no more than its premises have, so a conclusion that has more has other support."""
    if conclusion.retraction is not None and not conclusion.holds:
        return False
    if not premise.holds:
        return not conclusion.holds
    return (
        conclusion.holds
        and conclusion.confidence <= premise.confidence
        and conclusion.truth.rank >= premise.truth.rank
    )


def _of(records: dict[str, Record], kind: type[R]) -> list[R]:
    return [record for record in records.values() if isinstance(record, kind)]
