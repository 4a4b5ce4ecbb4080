"""Ranks what people said. A sentence is read with its turn, the turns before, its speaker and its date."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from datetime import timedelta

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.persons import is_first_person, names
from beliefgraph.base.english.quantities import MONTHS
from beliefgraph.base.english.words import Kind, said_in
from beliefgraph.truth.records import Claim
from beliefgraph.views.relevance import LEAST_COSINE, matching, terms_of

# What each sign of bearing on the question is worth. They were fitted on three long conversations.
_OWN_WORDS, _WORDS_AROUND, _WORDS_ASKED = 0.6, 3.9, 3.7
_COSINE, _COSINE_OF_TURN, _COSINE_BEFORE = 4.6, 1.9, 1.8
_SPEAKER, _MONTH, _DAY, _DATED, _SPECIFIC, _LENGTH = 2.2, 2.9, 1.9, 2.3, 1.0, 0.7
# A line needs this share of the best one's bearing.
_LEAST_SHARE = 0.3
LEAST_OWN_COSINE = 0.2
# Among so few beliefs, little is near by chance, and a line too many costs less than one too few.
FEW, _OWN_AMONG_FEW = 20, 0.245
_DAYS_APART = 3
_MONTH_NAME = re.compile(rf"\b(?:{'|'.join(month.title() for month in MONTHS)})\b")
_QUESTION = re.compile(r"[^.!?]*\?")
# Each turn is two commits.
_TURN = 2


def months_in(text: str) -> tuple[str, ...]:
    """The words under which what was said in the text's months is indexed."""
    return tuple(said_in(MONTHS.index(month.lower()) + 1) for month in _MONTH_NAME.findall(text))


class Question:
    def __init__(self, text: str, speaker: str | None, speakers: Collection[str]) -> None:
        self.named = {name for name in speakers if names(text, name)}
        self.asker = speaker if is_first_person(text) else None
        self.months = [month[:3] for month in _MONTH_NAME.findall(text)]
        self.years = re.findall(r"\b(?:19|20)\d\d\b", text)
        self.days = (
            [int(day) for day in re.findall(r"\b(\d\d?)(?:st|nd|rd|th)?\b", text)] if self.months else []
        )
        self.asks_when = text.lower().startswith("when")
        self.terms = {
            key: word
            for key, word in terms_of(text).items()
            if not any(names(name, word.text) for name in self.named)
            if not (self.months and (word.measure == "date" or word.text in self.years))
        }

    def is_of_another(self, claim: Claim) -> bool:
        """One person's "I" is no answer about somebody else."""
        text, about = claim.text or "", self.named | ({self.asker} if self.asker else set())
        if claim.type == "quote" and self.asker and text[:2] in ("I ", "I'", "My"):
            return True
        is_anothers = bool(about) and claim.speaker not in about and is_first_person(text)
        return (
            is_anothers
            and not any(names(text, name) for name in about)
            and not re.search(r"(?i)\b(?:you|we)", text)
        )

    def timeliness(self, claim: Claim) -> float:
        if not self.months or claim.said_at is None:
            return 0.0
        said = claim.said_at + timedelta(minutes=claim.utc_offset)
        dates = f"{said:%b %Y} {claim.days or ''}"
        if not any(month in dates for month in self.months) or (self.years and self.years[0] not in dates):
            return 0.0
        return _MONTH + _DAY * any(abs(said.day - day) <= _DAYS_APART for day in self.days)


def reranked(
    question: Question,
    said: Mapping[str, tuple[Claim, str]],
    cosines: Mapping[str, float] | None,
    endings: Mapping[int, str],
    crowd: int,
) -> list[tuple[Claim, float]]:
    """Those that bear on the question, best first, with scores up to 1.

    `said` has each claim with the words that it is found by, `endings` how the turn before each turn ended,
    and `crowd` is how many beliefs there are.
    """
    matched = {id: matching(question.terms, words) for id, (_, words) in said.items()}
    frequency = Counter(key for keys in matched.values() for key in keys)
    rarity = {key: math.log(1 + max(crowd, len(said)) / (count + 0.5)) for key, count in frequency.items()}
    nearness = defaultdict(float, cosines or {})
    if not any(
        _is_in_coverage(question, matched[id], nearness[id] if cosines else None, crowd) for id in said
    ):
        return []

    def share(keys: Collection[str]) -> float:
        return math.fsum(rarity.get(key, 0.0) for key in keys) / (math.fsum(rarity.values()) or 1)

    in_order = sorted((claim for claim, _ in said.values()), key=lambda claim: claim.position)
    words_of: defaultdict[int, set[str]] = defaultdict(set)
    cosine_of: defaultdict[int, float] = defaultdict(float)
    for claim in in_order:
        words_of[claim.seq] |= matched[claim.id]
        cosine_of[claim.seq] = max(cosine_of[claim.seq], nearness[claim.id])
    bearings, scores = {}, {}
    for before, claim in zip([None, *in_order], in_order, strict=False):
        own, cosine = matched[claim.id], nearness[claim.id]
        around = set().union(*(words_of.get(claim.seq - back, ()) for back in range(2 * _TURN + 1)))
        asked = matching(question.terms, " ".join(_QUESTION.findall(endings.get(claim.seq, ""))[-1:]))
        follows = nearness[before.id] if before and claim.seq - before.seq <= _TURN else 0.0
        bearing = _OWN_WORDS * share(own) + _COSINE * cosine + _WORDS_ASKED * share(asked)
        bearing += (
            _WORDS_AROUND * share(around) + _COSINE_OF_TURN * cosine_of[claim.seq] + _COSINE_BEFORE * follows
        )
        timeliness = question.timeliness(claim)
        is_touched = own or asked or timeliness or cosine >= LEAST_OWN_COSINE or _goes_on(claim, before)
        # A bare name or figure says what it is about only through the rest of its turn.
        is_touched = is_touched or (
            cosine_of[claim.seq] >= LEAST_COSINE and (claim.text or "").count(" ") < 2
        )
        if is_touched and not question.is_of_another(claim):
            bearings[claim.id] = bearing + timeliness
            scores[claim.id] = bearings[claim.id] + _prior(question, claim)
    best, top = max(bearings.values(), default=0.0), max(scores.values(), default=1.0)
    kept = [
        (said[id][0], score / top)
        for id, score in scores.items()
        if bearings[id] >= _LEAST_SHARE * best
        or (question.asker and crowd <= FEW and nearness[id] >= _OWN_AMONG_FEW)
    ]
    return sorted(kept, key=lambda pair: (-pair[1], -pair[0].position))


def _is_in_coverage(question: Question, matched: set[str], cosine: float | None, crowd: int) -> bool:
    """Among many sentences, one is always somewhat near by chance."""
    if not question.terms:
        return bool(question.named or question.asker or question.months)
    if cosine is None:
        return bool(matched)
    by_chance = LEAST_COSINE + 0.06 * math.log10(min(max(crowd, 10), 10_000) / 10)
    by_chance = _OWN_AMONG_FEW if question.asker and crowd <= FEW else by_chance
    is_named = any(question.terms[key].is_specific for key in matched)
    return (
        is_named
        or cosine + 0.2 * len(matched) / len(question.terms) >= by_chance
        or len(matched) == len(question.terms)
    )


def _goes_on(claim: Claim, before: Claim | None) -> bool:
    """Whether it is part of one turn with the sentence before, or leans on the turn before."""
    if before is None or claim.seq - before.seq > _TURN:
        return False
    return before.seq == claim.seq or bool(
        re.match(r"(?i)(?:he|she|it|they|his|her|its|their)\b", claim.text or "")
    )


def _prior(question: Question, claim: Claim) -> float:
    """Answers tend to come from the person asked about, and to be long and specific."""
    words = [word for word in clause(claim.text or "").words if word.is_content]
    is_specific = any(
        (word.kind is Kind.NAME and word.lower[:2] not in ("i", "i'") and word.text not in question.named)
        or (word.kind is Kind.QUANTITY and not word.text.isalpha())
        for word in words
    )
    is_theirs = claim.speaker == question.asker or (question.named == {claim.speaker})
    is_dated = question.asks_when and bool(claim.days)
    return (
        _SPEAKER * is_theirs
        + _SPECIFIC * is_specific
        + _DATED * is_dated
        + _LENGTH * math.log(1 + len(words))
    )
