"""How much two sentences have to disagree about. Small talk has little, and the pair judge misreads it."""

import math
from collections.abc import Collection
from typing import NamedTuple

from beliefgraph.base.english.clauses import clause

# Log-odds, fitted on the cases' updates against the false alarms of one long conversation.
_PLAIN, _EARLIER_CHATTY, _LATER_CHATTY = 1.5, -1.4, -0.6
_HAS_VALUE, _HAS_NEW_VALUE, _IS_EVENT = 1.7, 1.0, -3.0
_NOT_CHATTY = 0.003
_FEW_WORDS = 4
_MOST_UNSHARED, _WORDY = 7, 0.03
_WORTH_JUDGING, _BEYOND_DOUBT, _WEIGHT = -1.5, 1.0, 1.3


class Sentence(NamedTuple):
    text: str
    # The chance that it is mere small talk.
    chatty: float

    @property
    def seems_english(self) -> bool:
        """Of other languages, the judge takes too much for small talk."""
        words = clause(self.text).words
        return len(words) < _FEW_WORDS or _FEW_WORDS * sum(not word.is_content for word in words) > len(words)

    def values(self, speakers: Collection[str]) -> set[str]:
        """Its names and figures. Whoever is addressed, even by a short form, is no value."""
        words = (word for word in clause(self.text).words if word.is_specific and word.text[0].isalnum())
        named = {
            word.key
            for word in words
            if word.lower.partition("'")[0] != "i"
            and not any(name.startswith(word.lower) for name in speakers)
        }
        return named | {word for word in self.text.split() if any(map(str.isdigit, word))}


def weight(earlier: Sentence, later: Sentence, speakers: Collection[str], *, is_event: bool) -> float:
    """What the judge's odds are multiplied by: 1 for plain facts, and 0 where it needn't be asked."""
    old, new = earlier.values(speakers), later.values(speakers)
    odds = _PLAIN + _HAS_VALUE * bool(old) + _HAS_NEW_VALUE * bool(new - old) + _IS_EVENT * is_event
    for factor, sentence in ((_EARLIER_CHATTY, earlier), (_LATER_CHATTY, later)):
        odds += factor * math.log(max(sentence.chatty / _NOT_CHATTY, 1)) * sentence.seems_english
    return 0.0 if odds < _WORTH_JUDGING else math.exp(_WEIGHT * min(odds - _BEYOND_DOUBT, 0))


def written_weight(earlier: frozenset[str], later: frozenset[str]) -> float:
    """The same for a tool's or a page's words, by their keys. A rewritten value leaves most of them."""
    return _WORDY if max(len(earlier - later), len(later - earlier)) > _MOST_UNSHARED else 1.0


def weighted(chance: float, weight: float) -> float:
    return chance if weight == 1 else round(chance * weight / (chance * weight + 1 - chance), 4)
