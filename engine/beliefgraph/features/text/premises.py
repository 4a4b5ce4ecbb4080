"""What a sentence of a reply rests on: what it cites, or else what it seems to have drawn on."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations
from math import isclose

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.words import Kind
from beliefgraph.base.handles import HANDLES
from beliefgraph.features.text.extraction import ClaimType
from beliefgraph.features.text.judges import Judge
from beliefgraph.features.text.memory import Near
from beliefgraph.features.text.tasks import Task
from beliefgraph.kernel.reading import Premises

_JUDGED = 16
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
# Between seconds, minutes, hours, days, weeks, months and years, per cent, and thousands.
_FACTORS = (1, 60, 3600, 24, 7, 12, 100, 1000)
_MOST_OPERANDS = 14
_SMALL = 12
# Where shared values show a premise, the judge's word alone doesn't add one that is farther than this.
_LEAST_COSINE = 0.15
# A name or a figure in common is worth this much less certainty from the judge.
_CORROBORATED = 0.12


def cited(artifact: str, handles: Sequence[str]) -> tuple[str, list[tuple[int, str]]]:
    """The text with its handles blanked, so that offsets hold, and the place and claim of each handle."""
    places = [
        (found.start(), handles[int(number) - 1])
        for found in HANDLES.finditer(artifact)
        for number in re.findall(r"\d+", found[0])
        if 0 < int(number) <= len(handles)
    ]
    return HANDLES.sub(lambda found: "\x1f" * len(found[0]), artifact), places


def specifics(text: str) -> frozenset[str]:
    """Its names and figures, less the small numbers that turn up everywhere."""
    words = [word for word in clause(text).words if word.is_specific and any(c.isalnum() for c in word.text)]
    keys = {
        word.key for word in words if word.lower not in ("i", "one", "1") and not word.lower.startswith("i'")
    }
    return frozenset(keys | {f"{figure:g}" for figure in figures_in(text) if figure > _SMALL})


def figures_in(text: str) -> list[float]:
    quantities = (word for word in clause(text).words if word.kind is Kind.QUANTITY)
    counted = (word for word in quantities if word.measure not in ("date", "time", "weekday"))
    # "Three months" has its figure in its key, and "a month" has none.
    found = (
        _NUMBER.search(w.text) or (not w.lower.startswith("a") and _NUMBER.match(w.key)) for w in counted
    )
    return [float(number[0].replace(",", "")) for number in found if number]


def _results(a: float, b: float) -> tuple[float, ...]:
    return (a * b, a + b, a - b, *([a / b] if b else []))


def _operands(sentence: str, candidates: Sequence[Near]) -> tuple[set[int], bool]:
    """The candidates whose figures work out to one that the sentence gives and none of them has, and whether
    that accounts for all such figures.
    """
    given = [(figure, at) for at, near in enumerate(candidates) for figure in figures_in(near.text)][
        :_MOST_OPERANDS
    ]
    new = set(figures_in(sentence)) - {figure for figure, _ in given}
    # A count that the sentence brings itself, as in "three nights", is no candidate's.
    given += [(figure, len(candidates)) for figure in new if 1 < figure <= _SMALL]
    used: list[set[int]] = []
    for result in (figure for figure in new if figure > _SMALL):
        wanted = [result * factor**power for factor in _FACTORS for power in (1, -1)]
        pairs = [
            {i, j}
            for (a, i), (b, j) in permutations(given, 2)
            if any(isclose(value, target, rel_tol=1e-4) for value in _results(a, b) for target in wanted)
        ]
        triples = (
            {i, j, k}
            for (a, i), (b, j), (c, k) in combinations(given, 3)
            if any(
                isclose(value, result, rel_tol=1e-6)
                for value in (a * b * c, a + b + c, a * b + c, a * c + b, b * c + a)
            )
        )
        used.append(min(pairs or triples, key=sum, default=set()))
    return set().union(*used), all(used)


def inferred(sentence: str, asked: str, candidates: Sequence[Near], judge: Judge | None) -> Premises | None:
    """`candidates` were in the model's view, nearest first. `asked` is the message that it answered."""
    candidates = [near for near in candidates if near.claim.type not in (ClaimType.GOAL, ClaimType.GAP)][
        :_JUDGED
    ]
    own = specifics(sentence) - specifics(asked)
    shared = [own & specifics(near.text) for near in candidates]
    operands, is_explained = _operands(sentence, candidates)
    signs = [
        "arithmetic" if at in operands else "shared values" if common else None
        for at, common in enumerate(shared)
    ]
    sure: dict[str | int, str] = {}
    unsure, mentioned = [], {*figures_in(sentence), *figures_in(asked)}
    for near, sign, common, (chance, is_sure, is_likely) in zip(
        candidates, signs, shared, _judged(sentence, asked, candidates, judge), strict=True
    ):
        has_figure = sign == "arithmetic" or any(key[0].isdigit() for key in common)
        # Of two prices in view, a sum that is accounted for didn't use the other.
        is_unused = is_explained and any(signs) and not has_figure and _has_other_figures(near, mentioned)
        is_far = any(signs) and not sign and near.cosine < _LEAST_COSINE
        if is_far or (is_unused and (operands or not is_sure)):
            continue
        if has_figure and chance >= _CORROBORATED / 3:
            sure[near.ref] = sign or ""
        elif is_sure or (sign and is_likely):
            sure[near.ref] = sign or "closeness"
        elif is_likely or has_figure or (sign and chance >= 2 * _CORROBORATED):
            unsure.append(near.ref)
    if not sure and not unsure:
        return None
    return Premises(
        f"inferred: {', '.join(sorted(set(sure.values()))) or 'closeness'}", tuple(sure), tuple(unsure)
    )


def _has_other_figures(near: Near, mentioned: set[float]) -> bool:
    figures = figures_in(near.text)
    return bool(figures) and mentioned.isdisjoint(figures)


def _judged(
    sentence: str, asked: str, candidates: Sequence[Near], judge: Judge | None
) -> Iterator[tuple[float, bool, bool]]:
    """With no judge, nothing speaks against a shared figure, and nothing for anything else."""
    if judge is None:
        return iter([(2 * _CORROBORATED, False, False)] * len(candidates))
    bars = judge.bars(Task.RESTS_ON)
    chances = judge.chances(
        Task.RESTS_ON, [(near.text, f"{asked} {sentence}".strip()) for near in candidates]
    )
    return ((chance, chance >= bars.sure, chance >= bars.likely) for chance in chances)


def confirms(sentence: str, conclusion: str, premises: Sequence[str]) -> bool:
    """Whether it gives every value that the conclusion added to its premises."""
    added = specifics(conclusion).difference(*map(specifics, premises))
    figures = {key for key in added if key[0].isdigit()}
    said = specifics(sentence)
    return bool(added) and (
        added <= said or (bool(figures & said) and added - figures <= said and len(figures) <= 2)
    )
