"""What texts have in common, and where they say opposite things, judged by their words alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from beliefgraph.base.english.lexicon import NEGATORS, OPPOSITES
from beliefgraph.base.english.words import spelled_out, stem

_COMMON = frozenset(
    re.split(
        " ",
        "the are was were for and but not from with its this that has have had been does did can could will "
        "would should may might shall",
    )
)
_TIMING = frozenset({"yet", "now", "still"})
_NEGATION_REACH = 3
# How far some work has come. A claim and a later note on it share few other words.
PROGRESS = ("deriv", "resolv", "test", "complet", "determin", "confirm")
_PAIRS = [
    (stem(left), stem(right), f"{left} / {right}", stem(right) in PROGRESS) for left, right in OPPOSITES
]
_LEAST_SHARED = 2
# Of the longer text's keywords: a long text often denies something that is beside its point.
_LEAST_FOR_NEGATION = 0.7


def keywords(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]{3,}", text.casefold()) if word not in _COMMON]


class Wording(NamedTuple):
    # Stems of keywords.
    topic: frozenset[str]
    affirmed: frozenset[str]
    denied: frozenset[str]
    numbers: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> "Wording":
        spelled = spelled_out(text.casefold())
        spelled = re.sub(r"\bnot (yet )?(been )?tested\b", "untested", spelled)
        affirmed: set[str] = set()
        denied: set[str] = set()
        topic, numbers, reach = set(), [], 0
        for word in re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+|[.,;:()\u2014]", spelled):
            if word in NEGATORS or word == "without":
                reach = _NEGATION_REACH
                affirmed.update([word] * (word == "never"))
            elif word[0].isdigit():
                numbers.append(word)
            elif not word[0].isalpha() or word == "but":
                reach = 0
            elif keywords(word) and word not in _TIMING:
                topic.add(key := stem(word))
                (denied if reach else affirmed).add(key)
                reach = max(reach - 1, 0)
        return cls(frozenset(topic), frozenset(affirmed), frozenset(denied), tuple(numbers))

    def overlap(self, other: "Wording", apart: Sequence[str] = ()) -> float:
        """The share of the shorter one's keywords that the other has, leaving out those `apart`."""
        ours, theirs = self.topic.difference(apart), other.topic.difference(apart)
        shared = len(ours & theirs)
        return shared / min(len(ours), len(theirs)) if shared >= _LEAST_SHARED else 0.0


class Opposition(NamedTuple):
    reason: str
    overlap: float
    is_progress: bool = False


def opposition(a: Wording, b: Wording) -> Opposition | None:
    """The strongest sign that two texts say opposite things. A text that uses both sides takes neither."""
    found = []
    is_close = len(a.topic & b.topic) >= _LEAST_FOR_NEGATION * max(len(a.topic), len(b.topic))
    for one, other in ((a, b), (b, a)):
        for left, right, pair, is_progress in _PAIRS:
            if left in one.affirmed - other.affirmed and right in other.affirmed - one.affirmed:
                found.append(Opposition(pair, a.overlap(b, (left, right)), is_progress))
        denied = (one.denied - one.affirmed) & (other.affirmed - other.denied)
        if progress := denied.intersection(PROGRESS):
            found.append(Opposition("one denies what the other reports", a.overlap(b, [*progress]), True))
        if denied and not other.denied and is_close:
            found.append(Opposition("one denies what the other says", a.overlap(b)))
    if (
        a.numbers
        and b.numbers
        and a.numbers != b.numbers
        and (a.affirmed, a.denied) == (b.affirmed, b.denied)
    ):
        found.append(Opposition("the same words with other numbers", a.overlap(b)))
    return max((each for each in found if each.overlap), key=lambda each: each.overlap, default=None)


class Index:
    """Finds the texts that share keywords with one, without comparing it with all."""

    def __init__(self, topics: Sequence[frozenset[str]]) -> None:
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        for at, topic in enumerate(topics):
            for key in topic:
                self._places[key].append(at)

    def near(self, topic: frozenset[str], least: int = _LEAST_SHARED) -> Iterator[int]:
        shared = Counter(at for key in topic for at in self._places.get(key, ()))
        return iter(sorted(at for at, count in shared.items() if count >= least))
