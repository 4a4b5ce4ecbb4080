"""Guards on suspected clashes: sentences in other words that may still speak of one subject and attribute."""

from collections.abc import Sequence
from itertools import pairwise

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause
from beliefgraph.base.english.words import Kind, Word
from beliefgraph.features.text import relations
from beliefgraph.features.text.restatements import has_alternatives, keys, roles_differ

_SETTINGS = lexicon.vocabulary("in on for at during under with")
_UNIVERSAL = lexicon.vocabulary("all every each no")


def swaps_roles(a: Clause, b: Clause) -> bool:
    """The same words with their parts exchanged, in a relation that doesn't run both ways."""
    both_ways = {w.key for w in a.predicate} & relations.SYMMETRIC
    return keys(a.words) == keys(b.words) and a.negated == b.negated and not both_ways and roles_differ(a, b)


def changes_holder(a: Clause, b: Clause) -> bool:
    """Two subjects in a place that has room for one: "Ann is the owner" and "Bo is the owner"."""
    said = [w.key for w in a.predicate if w.lower not in lexicon.PRESENT_MARKERS]
    if len(said) < 2 or said != [w.key for w in b.predicate if w.lower not in lexicon.PRESENT_MARKERS]:
        return False
    exclusive = said[0] in relations.EXCLUSIVE or said[:2] == ["is", "the"]
    return exclusive and not a.negated and not keys(a.subject) & keys(b.subject)


def rewording(old: Clause, new: Clause) -> str | None:
    """Why two differently worded sentences may clash, or None if nothing suggests it."""
    in_old, in_new = keys(old.words), keys(new.words)
    if (in_old | in_new) & relations.ADDITIVE or (old.negated and new.negated):
        return None
    if not _same_subject(old, new) or _settings_differ(old, new):
        return None
    if old.negated != new.negated:
        shared = relations.with_synonyms(in_old - keys(old.subject)) & in_new
        replaced = _value(old, new) and _value(new, old)
        return "polarity" if shared and not replaced else None
    if _announces_change(new) or _announces_change(old):
        return "change"
    if _accumulates(old) and _accumulates(new) and not _is_universal(old, new):
        return None
    old_value, new_value = _value(old, new), _value(new, old)
    if old_value and new_value:
        return "value" if _same_attribute(old, new, old_value, new_value) else None
    return "sense" if not (old_value or new_value) and _may_oppose(old, new) else None


def _same_subject(a: Clause, b: Clause) -> bool:
    """One sentence mentions all of the other's subject, and neither is about a name that the other lacks."""
    in_a, in_b = keys(a.words), keys(b.words)
    of_a, of_b = _subject(a), _subject(b)
    role = keys(a.predicate)
    if _announces_change(b) and ((of_a and of_a <= in_b) or (len(role) > 1 and role <= in_b)):
        return True
    named = keys(w for w in (*a.subject, *b.subject) if w.is_specific)
    if not (of_a and of_b and named <= in_a & in_b):
        return False
    if of_a == of_b or _is_universal(a, b):
        return of_a <= in_b or of_b <= in_a
    # "The capital of France" isn't "France", unless the other sentence speaks of a capital too.
    wide_a, wide_b = relations.with_synonyms(in_a), relations.with_synonyms(in_b)
    spare = 1 if len(of_a & of_b) > 1 or not (of_a & of_b) else 0
    missing = sorted([len(of_a - wide_b), len(of_b - wide_a)])
    return missing[0] == 0 and missing[1] <= spare


def _subject(clause: Clause) -> frozenset[str]:
    about = keys(w for w in clause.subject if w.lower not in lexicon.QUANTIFIERS)
    return about - relations.LIGHT or about


def _settings_differ(a: Clause, b: Clause) -> bool:
    """Whether each holds in its own place, time or case: "5 in staging" and "9 in production"."""
    places = [keys(clause.words) & relations.ENVIRONMENTS for clause in (a, b)]
    if all(places) and places[0] != places[1]:
        return True
    in_a, in_b = _settings(a), _settings(b)
    return any(in_a[word] - in_b[word] and in_b[word] - in_a[word] for word in in_a.keys() & in_b.keys())


def _settings(clause: Clause) -> dict[str, frozenset[str]]:
    """The phrases that follow the value, by their preposition."""
    settings: dict[str, frozenset[str]] = {}
    past_value, preposition, content = False, "", 0
    for word in clause.predicate[1:]:
        if word.lower in lexicon.PREPOSITIONS:
            preposition = word.lower if word.lower in _SETTINGS and (past_value or content > 1) else ""
        elif word.is_content:
            past_value, content = past_value or word.is_specific, content + 1
            if preposition:
                settings[preposition] = settings.get(preposition, frozenset()) | {word.key}
    return settings


def _announces_change(clause: Clause) -> bool:
    words = [w for w in clause.words if not w.is_specific]
    took_over = any(a.key == "take" and b.lower == "over" for a, b in pairwise(words))
    verbs = [w.key for w in clause.predicate[:4] if w.kind is Kind.COMMON]
    return took_over or any(w.lower in ("now", "instead") for w in words) or bool(relations.CHANGE & {*verbs})


def _verb(clause: Clause) -> str:
    return next((w.key for w in clause.predicate[:3] if w.kind is Kind.COMMON and keys([w])), "")


def _accumulates(clause: Clause) -> bool:
    counts = any(w.kind is Kind.QUANTITY and w.measure != "number" for w in clause.predicate)
    passive = clause.predicate[0].lower in lexicon.COPULAS and _verb(clause) in relations.SINGLE_AGENT
    return _verb(clause) in relations.MANY_VALUED and not counts and not passive


def _value(clause: Clause, other: Clause) -> list[Word]:
    """The names and quantities that only this sentence has."""
    elsewhere = keys(other.words)
    return [w for w in clause.words if w.is_specific and w.key not in elsewhere]


def _same_attribute(a: Clause, b: Clause, value_a: Sequence[Word], value_b: Sequence[Word]) -> bool:
    measures = {w.measure for w in value_a} & {w.measure for w in value_b}
    if not measures or has_alternatives(a, b):
        return False
    topic_a, topic_b = (
        keys(w for w in clause.words if w.kind is Kind.COMMON) - relations.LIGHT for clause in (a, b)
    )
    if topic_a <= relations.with_synonyms(topic_b) or topic_b <= relations.with_synonyms(topic_a):
        return True
    if _verb(a) and _verb(b) in relations.with_synonyms(frozenset([_verb(a)])):
        return _verb(a) != _verb(b) or measures != {""}
    # One subject seldom has two durations, sizes or prices that sound alike. It has many names and numbers.
    return bool(measures - {"", "number"})


def _is_universal(a: Clause, b: Clause) -> bool:
    return a.words[0].lower in _UNIVERSAL or b.words[0].lower in _UNIVERSAL


def _may_oppose(a: Clause, b: Clause) -> bool:
    """With no value to compare: opposite words, a rule and its exception, or two brief descriptions."""
    said = (*a.predicate, *b.predicate)
    brief = len(keys(said)) <= 6 and not any(w.is_specific for w in said)
    return has_alternatives(a, b) or _is_universal(a, b) or (brief and _subject(a) == _subject(b))
