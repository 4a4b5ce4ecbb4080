"""Guards on the links that act: two sentences in the same words, but for one value or a negation."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause, is_adverb, is_auxiliary, is_past, joins_name
from beliefgraph.base.english.words import Kind, Word
from beliefgraph.features.text import relations
from beliefgraph.features.text.restatements import caveats, is_filler, keys, tense

_LONGEST_VALUE = 12
_TIMES = ("date", "time", "weekday")
_DO = lexicon.vocabulary("do does did")
_BOUNDS = lexicon.vocabulary("than least most over under above below before after since")


class Values(Enum):
    """How many values a relation holds at a time."""

    ONE = auto()
    MANY = auto()
    UNKNOWN = auto()


@dataclass(frozen=True, slots=True)
class Change:
    """Two sentences that read `subject relation VALUE rest`, and differ in the value alone."""

    subject: Sequence[Word]
    relation: Sequence[Word]
    old: Sequence[Word]
    new: Sequence[Word]
    rest: Sequence[Word]


def negates(a: Clause, b: Clause) -> bool:
    def affirmed(clause: Clause) -> list[str]:
        dropped = lexicon.NEGATORS | _DO | {"a", "an", "any", "always", "yet"}
        words = [
            w for w in clause.words if not is_filler(w) and (w.kind is Kind.NAME or w.lower not in dropped)
        ]
        return ["have" if w.lower in ("has", "had") else w.key for w in words]

    if a.negated == b.negated or affirmed(a) != affirmed(b) or caveats(a):
        return False
    return a.verb is None or b.verb is None or tense(a) == tense(b)


def change(old: Clause, new: Clause) -> Change | None:
    """The one run of words in which the predicates differ, if the sentences are otherwise the same."""
    a, b = ([w for w in clause.words if not is_filler(w)] for clause in (old, new))
    verb = sum(not is_filler(w) for w in old.subject)
    start = _shared(a, b)
    end = _shared(a[start:][::-1], b[start:][::-1])
    if not verb or start < verb or new.verb is None or start + end in (len(a), len(b)):
        return None
    # A value is a whole name, though two names may begin or end alike.
    while start > verb + 1 and (_inside_name(a, start) or _inside_name(b, start)):
        start -= 1
    while end and (_inside_name(a, len(a) - end) or _inside_name(b, len(b) - end)):
        end -= 1
    found = Change(
        a[:verb], a[verb:start], a[start : len(a) - end], b[start : len(b) - end], a[len(a) - end :]
    )
    if _are_alternatives(found):
        return found
    return found if found.relation and _is_value(found.old) and _is_value(found.new) else None


def values(found: Change) -> Values:
    """Whether the new value takes the place of the old one."""
    words = [*found.subject, *found.relation, *found.rest]
    small = {w.lower for w in words if not w.is_specific}
    if {w.key for w in words if w.kind is Kind.COMMON} & relations.ADDITIVE or "some" in small:
        return Values.MANY
    if (
        found.subject[0].lower in ("a", "an", "one")
        and found.subject[1:2]
        and not found.subject[1].is_specific
    ):
        return Values.MANY  # "A disk is full" names no disk.
    if _are_alternatives(found):
        is_state = found.relation and found.relation[-1].lower in lexicon.COPULAS
        if is_state or not (found.relation or found.rest):
            return Values.ONE
        if not found.relation:
            return Values.UNKNOWN
    if small & lexicon.NEGATORS or _is_setting(found):
        return Values.MANY
    result = _by_relation(found)
    several_clauses = any(is_auxiliary(w) for w in found.rest) or small & {"if", "unless", "when", "or"}
    unsure = several_clauses or small & {"may", "might", "could"} or found.relation[-1].lower in _BOUNDS
    return Values.UNKNOWN if result is Values.ONE and (unsure or not _comparable(found)) else result


def _by_relation(found: Change) -> Values:
    relation = [w for w in found.relation if not is_adverb(w)] or list(found.relation)
    content = [w for w in relation if w.is_content]
    small = [w.lower for w in relation if not w.is_content]
    is_amount = all(w.kind is Kind.QUANTITY for w in (*found.old, *found.new))
    is_copula = any(word in lexicon.COPULAS for word in small)
    is_event = is_past(relation[0]) or relation[0].lower in ("did", "had")
    verb = content[0].key if content and content[0].kind is Kind.COMMON else ""
    preposition = next((word for word in small if word in lexicon.PREPOSITIONS), "")

    if is_copula and not verb:
        return Values.ONE if is_amount or _names_attribute(found, small) else Values.UNKNOWN
    if preposition == "by" and is_copula and small[-1] in ("by", "the"):
        return Values.ONE if verb in relations.SINGLE_AGENT else Values.MANY
    one_place = preposition and verb in relations.SINGLE_VALUED and "can" not in small
    if one_place and (is_copula or verb not in relations.MANY_VALUED):
        # One works at one place, but may work or run on many things.
        open_ended = verb in ("run", "work") and preposition in ("on", "with") and not is_amount
        return Values.UNKNOWN if open_ended else Values.ONE
    if _is_definite(relation) and (is_copula or verb not in relations.MANY_VALUED):
        return Values.ONE
    if is_amount and not is_event and _is_measure(found, content):
        return Values.ONE
    if is_amount and not is_event and found.old[0].measure in _TIMES:
        return Values.UNKNOWN  # A habit may have moved, or gained a second time.
    if is_amount and verb in relations.NEEDS and relation[-1].kind is Kind.NAME:
        return Values.UNKNOWN
    if verb in relations.MANY_VALUED or "can" in small:
        return Values.MANY
    if verb in relations.SINGLE_OBJECT and (is_amount or found.rest or _are_alternatives(found)):
        return Values.ONE
    if is_amount and found.old[0].measure not in _TIMES:
        # A new version of the same thing: "uses Python 3.12".
        return Values.ONE if relation[-1].kind is Kind.NAME and not is_event else Values.UNKNOWN
    has = relation[0].lower in ("has", "have")
    return Values.MANY if is_event or has else Values.UNKNOWN


def _is_definite(relation: Sequence[Word]) -> bool:
    """ "The N of" promises that there is only one, as in "holds the rank of"."""
    return len(relation) > 3 and relation[-3].lower == "the" and relation[-1].lower == "of"


def _is_measure(found: Change, relation: Sequence[Word]) -> bool:
    """A count or an amount, as opposed to a label such as "port 80" or "Python 3.12"."""
    measure = found.old[0].measure
    if measure in _TIMES:
        return False
    counted = bool(found.rest) and found.rest[0].kind is Kind.COMMON
    return measure != "number" or (counted and not (relation and relation[-1].kind is Kind.NAME))


def _names_attribute(found: Change, small: Sequence[str]) -> bool:
    """Whether "SUBJECT is VALUE" fills in an attribute, and doesn't merely describe the subject."""
    if small[-1] in ("a", "an"):
        return False
    subject = found.subject
    if any(w.key in relations.ATTRIBUTES for w in subject if w.kind is Kind.COMMON):
        return True
    definite = subject[0].lower == "the" or any(w.lower == "'s" for w in subject)
    named = any(w.is_specific for w in found.old) and any(w.is_specific for w in found.new)
    return named and (definite or small[-1] in ("in", "at"))


def _is_setting(found: Change) -> bool:
    """Whether the words that differ say where or when the statement holds: "is 5 in staging"."""
    if keys([*found.old, *found.new]) <= relations.ENVIRONMENTS and found.relation[-1].lower in ("in", "on"):
        return True
    last = max((at for at, w in enumerate(found.relation) if w.lower in lexicon.PREPOSITIONS), default=0)
    return any(w.is_specific for w in found.relation[:last])


def _comparable(found: Change) -> bool:
    """Values of one sort. A date doesn't replace a place, nor "Rust" a "hurry"."""

    def sort(value: Sequence[Word]) -> str:
        return value[0].measure if all(w.kind is Kind.QUANTITY for w in value) else ""

    if any(w.lower == "and" for w in (*found.old, *found.new)) and keys(found.old) & keys(found.new):
        return False
    named = {any(w.is_specific for w in value) for value in (found.old, found.new)}
    return sort(found.old) == sort(found.new) and (len(named) == 1 or _is_definite(found.relation))


def _are_alternatives(found: Change) -> bool:
    one_word = len(found.old) == len(found.new) == 1
    return one_word and relations.are_alternatives(found.old[0].key, found.new[0].key)


def _is_value(words: Sequence[Word]) -> bool:
    """One name, quantity or noun phrase."""
    if len(words) > _LONGEST_VALUE or not words[-1].is_content:
        return False
    body = words[1:] if words[0].lower in lexicon.ARTICLES else words
    if body and body[0].is_specific and body[-1].is_specific:
        # Titles hold small words, but "5 in Paris" is a value and its setting.
        setting = any(w.lower in ("in", "on", "at", "for") for w in body)
        return not (setting and (body[0].kind is Kind.QUANTITY or body[0].text.isupper()))
    return all(w.is_content or joins_name(body, at) for at, w in enumerate(body))


def _shared(a: Sequence[Word], b: Sequence[Word]) -> int:
    """How many words the two begin with in common."""
    for at, (x, y) in enumerate(zip(a, b, strict=False)):
        # Stems would make "hosts" and "hosted" one word, and the names Andrew and Andrews too.
        same = x.key == y.key if x.kind is Kind.QUANTITY else _spelling(x) == _spelling(y)
        if not same:
            return at
    return min(len(a), len(b))


def _spelling(word: Word) -> str:
    return "a" if word.lower == "an" else lexicon.ALIASES.get(word.lower, word.lower)


def _inside_name(words: Sequence[Word], gap: int) -> bool:
    """Whether a name runs across the gap before the word at `gap`."""
    return all(words[at].kind is Kind.NAME or joins_name(words, at) for at in (gap - 1, gap))
