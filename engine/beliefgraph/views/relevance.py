"""Which claims bear on a query: by words and by meaning together, then by the entities that those mention.

The caller supplies the searches, already filtered by namespace and standing. Only the texts and cosines that
they return count here, never their order or an index's own scores, so equal candidates give an equal ranking.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause, clause, is_past, noun_phrases
from beliefgraph.base.english.words import Kind, Word, inner_words, pairs_of_letters, plain, stem

_BY_WORDS, _BY_MEANING, _BY_ENTITIES = 40, 30, 40
_LONGEST_CLAIM = 1000
LEAST_COSINE = 0.3
_LEAST_SHARE = 0.15
"""Of the best score. Anything below it is noise."""
_MOST_HOPS = 3
_FOLLOWED = 4
"""How many claims of one hop lead to the next."""
_FOLLOWED_SHARE = 0.6
_ENTITIES_A_CLAIM = 3
_HOP = 0.9
_MERE_MENTION = 0.35
"""A claim about an entity continues a chain. One that only mentions it seldom does."""


@dataclass(frozen=True, slots=True)
class Search:
    """One full-text query, best `limit` first. Every string is literal text, for the store to escape.

    With `phrases`, a claim must contain one of them and `words` only raise its rank: `+("a b" "c") d e` in
    Lucene. Without, it must contain one of `words`.
    """

    words: tuple[str, ...]
    phrases: tuple[str, ...]
    limit: int


@dataclass(frozen=True, slots=True)
class Hit:
    id: str
    text: str
    cosine: float | None = None


@dataclass(frozen=True, slots=True)
class Relevant:
    id: str
    text: str
    score: float
    """Above 0 and at most 1. Equal scores are for the caller's other criteria to order."""


ByWords = Callable[[Search], Iterable[Hit]]
ByMeaning = Callable[[str, int], Iterable[Hit]]
"""The nearest claims to a text, with their cosines, given how many."""


def rank(
    query: str,
    by_words: ByWords,
    by_meaning: ByMeaning | None = None,
    *,
    limit: int = _BY_WORDS,
    crowded: bool = False,
) -> list[Relevant]:
    """The claims that bear on `query`, best first, or none if it is out of coverage.

    `limit` is how many direct matches to fetch by words. Calls `by_meaning` once, and `by_words` once and
    then once a hop. Among `crowded` claims a common word matches thousands, which is slow and tells little,
    so words first look for the query's names, and go without only if nothing has them. Nor does a lone
    common noun lead further there.
    """
    query = query.strip()
    terms = terms_of(query)
    if not terms:
        return _literal(query, by_words, limit)
    words = tuple(dict.fromkeys(form for term in terms.values() for form in _forms(term)))
    names = tuple(term.text for term in terms.values() if crowded and term.kind is Kind.NAME)
    # Asked for first and read last, so that it can work while the words are looked up.
    nearest = by_meaning(query, _BY_MEANING) if by_meaning else ()
    hits = {hit.id: hit for hit in by_words(Search(words, names, limit))}
    if names and not hits:
        hits = {hit.id: hit for hit in by_words(Search(words, (), limit))}
    hits |= {hit.id: hit for hit in nearest}
    found = _direct(terms, hits, with_meaning=by_meaning is not None)

    frontier = _leaders(found.values())
    followed: set[tuple[str, ...]] = set()
    unexplained = set(terms)
    for hop in range(1, _MOST_HOPS + 1):
        if not frontier:
            break
        unexplained -= keys_of(frontier[0].text)
        if hop > 1 and not unexplained:
            break  # Neighbours are worth one hop. Only an unanswered query is worth more.
        entities = _entities(frontier, terms.keys(), followed, crowded=crowded)
        if not entities:
            break
        followed |= entities.keys()
        phrases = tuple(entity.text for entity in entities.values())
        reached = [
            claim
            for hit in by_words(Search(words, phrases, _BY_ENTITIES))
            if (claim := _reached(hit, entities, unexplained))
            and (claim.id not in found or claim.score > found[claim.id].score)
        ]
        found |= {claim.id: claim for claim in reached}
        frontier = _leaders(reached)
    ranked = _in_order(found.values())
    return [claim for claim in ranked if claim.score >= _LEAST_SHARE * ranked[0].score]


def _read(text: str) -> Clause:
    return clause(text[:_LONGEST_CLAIM])


def keys_of(text: str) -> set[str]:
    """A claim's words, with the parts of each compound: "eu-west-1" is found by "west" too."""
    keys: set[str] = set()
    for word in _read(text).words:
        if word.is_content:
            keys.add(word.key)
            if not word.lower.isalnum() and "+" not in word.lower and "#" not in word.lower:
                parts = "".join(c if c.isalnum() else " " for c in word.lower)
                keys.update(part.key for part in _read(parts).words)
                keys.update(re.split(r"[/:@]+", word.lower), re.split(r"[./:@]+", word.lower))
    if inner := inner_words(text[:_LONGEST_CLAIM]):
        keys.update(map(stem, inner.split()), pairs_of_letters(text[:_LONGEST_CLAIM]))
    return keys


def terms_of(query: str) -> dict[str, Word]:
    words = [w for w in clause(query).words if w.is_content and any(c.isalnum() for c in w.text)]
    terms = {w.key: w for w in words if w.is_specific or w.lower not in lexicon.ADVERBS}
    if pairs := pairs_of_letters(query):
        spaced = " ".join(re.findall(r"[A-Za-z0-9][!-~]*", query))
        return terms_of(spaced) | {pair: Word(pair, pair, pair, Kind.COMMON) for pair in pairs}
    # "I'm" is no name.
    return {key: word for key, word in terms.items() if word.lower.partition("'")[0] not in lexicon.PRONOUNS}


def _forms(term: Word) -> list[str]:
    """The index stems by itself, but knows no irregular verbs, short forms or parts of names."""
    if pairs_of_letters(term.lower):
        return [term.lower, inner_words(term.lower) or ""]
    if not term.lower.isalpha() or term.kind is Kind.QUANTITY:
        return [term.lower, *(inner_words(term.lower) or "").split()]
    return [term.lower, term.key]


def _literal(query: str, by_words: ByWords, limit: int) -> list[Relevant]:
    """A query of small words or signs alone matches only where it stands as written."""
    wanted = plain(query)
    if not wanted:
        return []
    hits = by_words(Search((), (query,), limit))
    return _in_order(Relevant(hit.id, hit.text, 1.0) for hit in hits if wanted in plain(hit.text))


def matching(terms: dict[str, Word], text: str) -> set[str]:
    """The terms that the text has. A path or a single character of an unspaced script matches anywhere."""
    inside = (key for key in terms if key >= "\u0e00" or (len(key) > 5 and not key.isalnum()))
    return (terms.keys() & keys_of(text)) | {key for key in inside if key in text.casefold()}


def _direct(terms: dict[str, Word], hits: dict[str, Hit], *, with_meaning: bool) -> dict[str, Relevant]:
    matched = {hit.id: matching(terms, hit.text) for hit in hits.values()}
    frequency = Counter(key for keys in matched.values() for key in keys)
    names = {key for key, term in terms.items() if term.kind is Kind.NAME}
    asked_by_name = bool(names)
    names |= {w.key for hit in hits.values() for w in _read(hit.text).words if w.kind is Kind.NAME} & {*terms}

    def weight(keys: Iterable[str]) -> float:
        return math.fsum(math.log(2 + len(hits) / frequency[key]) for key in keys)

    most_words = max(map(weight, matched.values()), default=0) or 1
    most_names = max((weight(keys & names) for keys in matched.values()), default=0)
    found = {}
    for hit in hits.values():
        keys, cosine = matched[hit.id], hit.cosine or 0.0
        about = {w.key for w in _read(hit.text).subject if w.kind is Kind.NAME}
        if asked_by_name and about and not keys & names:
            continue  # The same attribute of someone else is no answer.
        by_chance = with_meaning and len(keys) == 1 and len(terms) > 2 and not keys & names
        if cosine < LEAST_COSINE and (not keys or (by_chance and hit.cosine is not None)):
            continue
        score = weight(keys) / most_words
        if with_meaning:
            score = 0.6 * score + 0.4 * min(max(cosine, 0.0), 1.0)
        if most_names:
            score *= 0.3 + 0.7 * weight(keys & names) / most_names
        if about:
            score *= 0.6 + 0.4 * len(about & keys) / len(about)
        found[hit.id] = Relevant(hit.id, hit.text, round(score, 4))
    return found


def _in_order(claims: Iterable[Relevant]) -> list[Relevant]:
    return sorted(claims, key=lambda claim: (-claim.score, claim.id))


def _leaders(claims: Iterable[Relevant]) -> list[Relevant]:
    best = _in_order(claims)[:_FOLLOWED]
    return [claim for claim in best if claim.score >= _FOLLOWED_SHARE * best[0].score]


@dataclass(frozen=True, slots=True)
class _Entity:
    text: str
    score: float
    source: str


def _entities(
    claims: Sequence[Relevant], asked: Iterable[str], followed: set[tuple[str, ...]], *, crowded: bool
) -> dict[tuple[str, ...], _Entity]:
    """What the claims mention beyond the query and the entities already followed."""
    known = {*asked, *(key for keys in followed for key in keys)}
    entities: dict[tuple[str, ...], _Entity] = {}
    for claim in claims:
        statement = _read(claim.text)
        said = noun_phrases(statement.predicate[1:])
        # Of common nouns only the last is a value. The others name the relation.
        phrases = [p for p in said if p is said[-1] or any(w.kind is Kind.NAME for w in p)]
        phrases += [p for p in noun_phrases(statement.subject) if len(p) > 1 or p[0].kind is Kind.NAME]
        new = [p for p in map(_trimmed, phrases) if p and not {w.key for w in p if w.is_content} <= known]
        if crowded:
            new = [p for p in new if sum(w.is_content for w in p) > 1 or any(w.kind is Kind.NAME for w in p)]
        for phrase in new[:_ENTITIES_A_CLAIM]:
            text = " ".join(w.text for w in phrase).replace(" 's", "'s")
            entities.setdefault(tuple(w.key for w in phrase), _Entity(text, claim.score, claim.id))
    return entities


def _trimmed(phrase: Sequence[Word]) -> Sequence[Word]:
    """From its first name to its last, if it has any. Numbers and participles join nothing."""
    named = [at for at, w in enumerate(phrase) if w.kind is Kind.NAME and w.lower not in lexicon.ARTICLES]
    if named:
        return phrase[named[0] : named[-1] + 1]
    return () if is_past(phrase[-1]) or any(w.kind is Kind.QUANTITY for w in phrase) else phrase


def _reached(hit: Hit, entities: dict[tuple[str, ...], _Entity], unexplained: set[str]) -> Relevant | None:
    statement = _read(hit.text)
    keys = tuple(w.key for w in statement.words)
    names = {w.key for w in statement.subject if w.kind is Kind.NAME}
    best = 0.0
    for phrase, entity in entities.items():
        at = next((n for n in range(len(keys)) if keys[n : n + len(phrase)] == phrase), None)
        if at is not None and entity.source != hit.id:
            is_about = at < len(statement.subject) and 2 * len(names - {*phrase}) <= len(names)
            best = max(best, entity.score * (1 if is_about else _MERE_MENTION))
    answers = 1 if unexplained.intersection(keys) else 0.85
    return Relevant(hit.id, hit.text, round(best * _HOP * answers, 4)) if best else None
