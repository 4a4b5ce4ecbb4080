"""A statement split at its main verb. The split is a guess from word lists and endings, not a parse."""

from collections.abc import Sequence
from dataclasses import dataclass

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.words import Kind, Word, split, stem
from beliefgraph.base.word_caches import word_cache

_VERB_KEYS = frozenset(map(stem, lexicon.VERBS))
_CACHED_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Clause:
    words: tuple[Word, ...]
    verb: int | None
    """The position of the main verb, or of its first auxiliary."""

    @property
    def subject(self) -> tuple[Word, ...]:
        return self.words[: self.verb or 0]

    @property
    def predicate(self) -> tuple[Word, ...]:
        return self.words[self.verb or 0 :]

    @property
    def negated(self) -> bool:
        return sum(w.kind is Kind.FUNCTION and w.lower in lexicon.NEGATORS for w in self.words) % 2 == 1


def clause(sentence: str) -> Clause:
    return _cached(sentence) if len(sentence) <= _CACHED_LENGTH else _read(sentence)


def is_past(word: Word) -> bool:
    """Whether the word looks like a past tense or a past participle."""
    if word.kind is not Kind.COMMON:
        return False
    return word.lower in lexicon.IRREGULAR_PAST or (
        word.lower.endswith("ed") and len(word.lower) > 3 and word.key != word.lower
    )


def is_auxiliary(word: Word) -> bool:
    return word.kind is Kind.FUNCTION and word.lower in lexicon.AUXILIARIES


def is_adverb(word: Word) -> bool:
    return not word.is_specific and (
        word.lower in lexicon.ADVERBS or (word.lower.endswith("ly") and word.key not in _VERB_KEYS)
    )


def noun_phrases(words: Sequence[Word]) -> list[tuple[Word, ...]]:
    """Runs of content words, where a name may hold small words, as "Bank of England" does."""
    phrases: list[tuple[Word, ...]] = []
    start = None
    for at, word in enumerate(words):
        if word.is_content or (start is not None and joins_name(words, at)):
            start = at if start is None else start
        elif start is not None:
            phrases.append(tuple(words[start:at]))
            start = None
    return phrases if start is None else [*phrases, tuple(words[start:])]


def joins_name(words: Sequence[Word], at: int) -> bool:
    """Whether the word at `at` is a small word between two parts of a name."""
    if words[at].lower not in lexicon.NAME_JOINERS:
        return False
    sides = words[max(at - 2, 0) : at][::-1], words[at + 1 : at + 3]
    nearest = [next((w for w in side if w.lower not in lexicon.NAME_JOINERS), None) for side in sides]
    return all(word and word.kind is Kind.NAME for word in nearest)


def _read(sentence: str) -> Clause:
    words = split(sentence)
    verb = _main_verb(words)
    if verb and _opens_with_name(words, verb):
        words[0] = words[0]._replace(kind=Kind.NAME)
    return Clause(tuple(words), verb)


_cached = word_cache(4096)(_read)


def _opens_with_name(words: Sequence[Word], verb: int) -> bool:
    first, second = words[:2]
    if first.kind is not Kind.COMMON or not first.text[0].isupper() or first.lower in lexicon.QUANTIFIERS:
        return False
    alone = verb == 1 or second.lower == "'s" or is_adverb(second)
    return second.kind is Kind.NAME or (alone and not first.lower.endswith(("s", "ing")))


def _main_verb(words: Sequence[Word]) -> int | None:
    """The first auxiliary, unless a sure verb comes well before it; else the likeliest verb."""
    best, best_odds = None, 0
    in_relative = False
    for at in range(1, len(words)):
        word = words[at]
        if word.kind is Kind.MARK or (word.kind is Kind.FUNCTION and word.lower in _NEW_CLAUSE):
            if best_odds >= _LIKELY:
                break
            in_relative = in_relative or word.lower in lexicon.RELATIVES
        elif odds := _verb_odds(words, at):
            if in_relative:
                in_relative, odds = False, 1
            if odds > best_odds:
                best, best_odds = at, odds
            if odds == _CERTAIN:
                break
    return best


_NEW_CLAUSE = lexicon.RELATIVES | lexicon.CONJUNCTIONS
_LIKELY, _CERTAIN = 3, 5


def _verb_odds(words: Sequence[Word], at: int) -> int:
    word, before = words[at], words[at - 1]
    if is_auxiliary(word):
        return 0 if before.text == "to" or word.lower in ("be", "been", "being") else _CERTAIN
    if word.kind is not Kind.COMMON or word.lower.endswith("ing"):
        return 0
    if before.kind is Kind.FUNCTION and before.lower in _BEFORE_NOUN:
        return 0
    after = words[at + 1] if at + 1 < len(words) else None
    before_noun = after is not None and after.kind is Kind.COMMON and not is_adverb(after)
    known = word.key in _VERB_KEYS
    if after is not None and after.lower == "of" and not word.lower.startswith(("consist", "die")):
        return 0
    if is_past(word):
        return _LIKELY if before_noun else 4
    if word.lower.endswith("s") and not word.lower.endswith(("ss", "us", "is")):
        if known and word.lower.removesuffix("s").removesuffix("e")[:-1] in word.key:
            return _LIKELY if before_noun else 4
        return 1 if before_noun or after is None else 2
    if word.lower not in lexicon.VERBS:
        return 0
    if before.lower.endswith("s") or before.lower in lexicon.PRONOUNS or is_adverb(before):
        return 4
    return 2 if any(w.lower.endswith("s") for w in words[:2]) else 0  # "Users of the app pay."


_BEFORE_NOUN = (lexicon.DETERMINERS | lexicon.PREPOSITIONS) - {"that", "this"}
