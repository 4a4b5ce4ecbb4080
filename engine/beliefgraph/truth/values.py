"""When two members of a slot give different values. Being within a tolerance is not transitive."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from math import isclose

from beliefgraph.base.numbers import number_in, twin_of
from beliefgraph.truth.logic import Term, each_without
from beliefgraph.truth.records import Claim, Conflict, Slot

Value = str | float | None


def value_of(claim: Claim, tolerance: float | None) -> Value:
    """With a tolerance, even of 0, the predicate is declared a number."""
    if tolerance is not None and (number := number_in(claim.value)) is not None:
        return number
    return twin_of(claim.value) if claim.twinned else claim.value


def tolerance_of(conflict: Conflict) -> float | None:
    return conflict.tolerance if isinstance(conflict, Slot) else None


def value_in(slot: Conflict, claim: Claim) -> Value:
    """In an inferred slot, each claim is a value of its own."""
    return value_of(claim, slot.tolerance) if isinstance(slot, Slot) else claim.id


def differ(one: Value, other: Value, tolerance: float | None) -> bool:
    if tolerance and isinstance(one, float) and isinstance(other, float):
        return not isclose(one, other, rel_tol=tolerance)
    return one != other


def are_rivals(slot: Conflict, one: Claim, other: Claim) -> bool:
    return differ(value_in(slot, one), value_in(slot, other), tolerance_of(slot))


def extremes(values: Iterable[Value]) -> list[Value]:
    """A few of the values, among which two differ if any two of them all do."""
    distinct = set(values)
    numbers = [value for value in distinct if isinstance(value, float)]
    return [*([min(numbers), max(numbers)] if numbers else ()), *list(distinct.difference(numbers))[:2]]


def any_differ(values: Iterable[Value], tolerance: float | None) -> bool:
    few = extremes(values)
    return any(differ(few[0], other, tolerance) for other in few[1:])


def each_apart(
    values: Sequence[Value],
    terms: Sequence[Term],
    tolerance: float | None,
    fold: Callable[[Sequence[Term]], Term],
) -> list[Term]:
    """For each distinct value, the fold of the terms of those that differ from it, in linear size."""
    others = each_without(terms, fold)
    if not tolerance:
        return others
    numbered = sorted((value, at) for at, value in enumerate(values) if isinstance(value, float))
    numbers, in_order = [number for number, _ in numbered], [terms[at] for _, at in numbered]
    words = fold([term for value, term in zip(values, terms, strict=True) if not isinstance(value, float)])
    below = list(accumulate(in_order, lambda a, b: fold([a, b]), initial=words))
    above = list(accumulate(reversed(in_order), lambda a, b: fold([a, b]), initial=fold([])))[::-1]
    for place, (number, at) in enumerate(numbered):
        low = bisect_left(numbers, True, hi=place, key=lambda other: not differ(number, other, tolerance))
        high = bisect_left(numbers, True, lo=place, key=lambda other: differ(number, other, tolerance))
        others[at] = fold([below[low], above[high]])
    return others
