"""Three-valued logic under the well-founded semantics.

A term is one of the three constants or a gate of a `Circuit`. Constants fold at once, so rules written
against a circuit cost no gates where their inputs are already known, which is nearly everywhere.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from beliefgraph.truth.components import components

Term = int
FALSE, UNDEFINED, TRUE = 0, 1, 2

_ANY, _ALL, _NOT = "any", "all", "not"


class Circuit:
    def __init__(self) -> None:
        self._gates: dict[Term, tuple[str, list[Term]]] = {}

    def atom(self) -> Term:
        """A term to `define` later, so that rules can refer to each other."""
        return self._gate(_ANY, [])

    def define(self, atom: Term, term: Term) -> None:
        self._gates[atom][1].append(term)

    def any(self, terms: Sequence[Term]) -> Term:
        if TRUE in terms:
            return TRUE
        top = max(terms, default=FALSE)
        return top if top < TRUE else self._gate(_ANY, list(terms))

    def all(self, terms: Sequence[Term]) -> Term:
        if FALSE in terms:
            return FALSE
        return min(terms, default=TRUE) if max(terms, default=TRUE) <= TRUE else self._gate(_ALL, list(terms))

    def no(self, term: Term) -> Term:
        return TRUE - term if term <= TRUE else self._gate(_NOT, [term])

    def _gate(self, kind: str, inputs: list[Term]) -> Term:
        gate = TRUE + 1 + len(self._gates)
        self._gates[gate] = kind, inputs
        return gate

    def solve(self) -> dict[Term, Term]:
        """The well-founded value of every term."""
        values = {FALSE: FALSE, UNDEFINED: UNDEFINED, TRUE: TRUE}
        pending = self._split(self._gates)
        while pending:
            gates, cyclic = pending.pop()
            if not cyclic:
                kind, inputs = self._gates[gates[0]]
                known = [values[term] for term in inputs]
                fold = self.all if kind == _ALL else self.any
                values[gates[0]] = self.no(known[0]) if kind == _NOT else fold(known)
                continue
            certain = self._derivable(gates, values, TRUE)
            possible = self._derivable(gates, values, UNDEFINED)
            undecided = possible - certain
            if len(undecided) == len(gates):
                values.update(dict.fromkeys(gates, UNDEFINED))
                continue
            values.update(
                (gate, TRUE if gate in certain else FALSE) for gate in gates if gate not in undecided
            )
            # What is left usually falls apart, which keeps a long chain of negations linear.
            pending.extend(self._split(undecided))
        return values

    def _split(self, gates: Iterable[Term]) -> list[tuple[list[Term], bool]]:
        return list(components({gate: self._gates[gate][1] for gate in gates}))[::-1]

    def _derivable(self, gates: list[Term], values: dict[Term, Term], least: Term) -> set[Term]:
        """The gates of a cycle that reach `least`, with each negation inside it taken as undefined."""
        missing: dict[Term, int] = {}
        users: defaultdict[Term, list[Term]] = defaultdict(list)
        for gate in gates:
            kind, inputs = self._gates[gate]
            if kind == _NOT:
                missing[gate] = int(least > UNDEFINED)
                continue
            missing[gate] = len(inputs) if kind == _ALL else 1
            for term in inputs:
                if term not in values:
                    users[term].append(gate)
                elif values[term] >= least:
                    missing[gate] -= 1
        reached = [gate for gate in gates if missing[gate] <= 0]
        for gate in reached:
            for user in users[gate]:
                missing[user] -= 1
                if missing[user] == 0:
                    reached.append(user)
        return set(reached)


def each_without(terms: Sequence[Term], fold: Callable[[Sequence[Term]], Term]) -> list[Term]:
    """For each term, the fold of all the others, in linear size."""
    before, after = [fold([])], [fold([])]
    for index in range(len(terms) - 1):
        before.append(fold([before[-1], terms[index]]))
        after.append(fold([after[-1], terms[-1 - index]]))
    return [fold(pair) for pair in zip(before, reversed(after), strict=True)]
