"""Guards on merging. An entailment model overlooks changed numbers, names and roles, so these come first."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations, pairwise

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause, is_past
from beliefgraph.base.english.words import Kind, Word, stems

_DIRECTIONS = lexicon.vocabulary("from to into before after above below over under since until without")
_LOGIC = lexicon.vocabulary("if unless or only some most few may might could should must without")
_MOST_REORDERED = 6
_HEDGES = stems(
    """allegedly almost apparently approximately assume believe formerly hope likely maybe often
    originally perhaps possibly presumably previously probably rarely reportedly seem sometimes suppose
    think usually"""
)
_ENVIRONMENTS = stems("canary dev development local production qa sandbox staging")
_ALTERNATIVES = """
    public private internal, open closed, up down, on off, true false, enabled disabled, online offline,
    active inactive suspended, healthy unhealthy degraded, pass fail, succeed fail, running stopped
    paused, approved rejected pending, allowed forbidden denied blocked, required optional, mandatory
    optional, increase decrease reduce, rise fall, raise lower, full empty, fast slow, high medium low,
    hot cold, light dark, red green blue yellow amber black white orange purple, mutable immutable, valid
    invalid expired, synchronous asynchronous, stateful stateless, free paid, present absent missing,
    accept reject refuse, like dislike hate, love hate, single married divorced, alive dead, read-only
    writable, manual automatic, hourly daily nightly weekly monthly quarterly yearly, shared dedicated,
    stable unstable flaky, ok failed, before after, above below, with without, start end finish stop,
    minimum maximum, morning afternoon evening"""
_ALTERNATIVE_GROUPS = [stems(group) for group in _ALTERNATIVES.split(",")]


def keys(words: Iterable[Word]) -> frozenset[str]:
    """What the words are about."""
    return frozenset(w.key for w in words if w.is_content and not is_filler(w))


def is_filler(word: Word) -> bool:
    return word.kind is Kind.COMMON and word.lower in lexicon.PRESENT_MARKERS


def same_words(a: Clause, b: Clause) -> bool:
    """The same but for the spelling of numbers, dates, units, contractions and short forms."""

    def spelling(clause: Clause) -> list[str]:
        return [
            w.key if w.kind is Kind.QUANTITY else lexicon.ALIASES.get(w.lower, w.lower)
            for w in clause.words
            if not is_filler(w) and w.lower != ","
        ]

    return spelling(a) == spelling(b)


def may_restate(a: Clause, b: Clause) -> bool:
    opposed = has_alternatives(a, b)
    return (
        keeps_specifics(a, b)
        and keeps_specifics(b, a)
        and _quantities(a) == _quantities(b)
        and (a.negated != b.negated) == opposed
        and caveats(a) == caveats(b)
        and not differ_in_tense(a, b)
        and not roles_differ(a, b)
        and not _is_shuffled(a, b)
    )


def substitutes(a: Clause, b: Clause) -> bool:
    """Whether each sentence has a word that the other lacks."""
    in_a, in_b = (Counter(w.key for w in clause.words if keys([w])) for clause in (a, b))
    return bool(in_a - in_b and in_b - in_a)


def may_entail(premise: Clause, conclusion: Clause) -> bool:
    said, concluded = keys(premise.words), keys(conclusion.words)
    return (
        2 * len(said & concluded) > len(concluded)
        and keys(conclusion.subject) <= said
        and keeps_specifics(premise, conclusion)
        and premise.negated == conclusion.negated
        and caveats(premise) <= caveats(conclusion)
        and not has_alternatives(premise, conclusion)
        and not roles_differ(premise, conclusion)
    )


def keeps_specifics(a: Clause, b: Clause) -> bool:
    """Whether every name, quantity and environment of `b` occurs in `a`."""
    # Names compare unstemmed: Andrews isn't Andrew.
    spelled = {lexicon.ALIASES.get(w.lower, w.lower) for w in a.words}
    loose = {w.key for w in a.words if w.kind is not Kind.NAME}
    return all(
        w.key in loose or lexicon.ALIASES.get(w.lower, w.lower) in spelled
        for w in b.words
        if (w.is_specific and w.lower != "one") or w.key in _ENVIRONMENTS
    )


def has_alternatives(a: Clause, b: Clause) -> bool:
    """Whether one sentence has a word whose opposite stands in the other."""
    in_a, in_b = {w.key for w in a.words}, {w.key for w in b.words}
    return any(_are_alternatives(x, y) for x in in_a - in_b for y in in_b - in_a)


def _are_alternatives(a: str, b: str) -> bool:
    negated = any(prefix + a == b or prefix + b == a for prefix in ("un", "non", "non-", "dis", "in"))
    return negated or (a != b and any(a in group and b in group for group in _ALTERNATIVE_GROUPS))


def caveats(clause: Clause) -> frozenset[str]:
    """Words that make a statement less than a plain assertion."""
    return frozenset(
        "hedge" if w.key in _HEDGES else w.lower
        for w in clause.words
        if not w.is_specific and (w.lower in _LOGIC or w.key in _HEDGES)
    )


def tense(clause: Clause) -> str:
    verb = clause.predicate[0]
    if verb.lower in ("was", "were", "had", "did") or is_past(verb):
        return "past"
    if verb.lower in ("has", "have") and any(is_past(w) or w.lower == "been" for w in clause.predicate[1:3]):
        return "perfect"
    return "future" if verb.lower == "will" else "present"


def differ_in_tense(a: Clause, b: Clause) -> bool:
    """The same verb at another time: "was down" and "is down"."""
    if a.verb is None or b.verb is None:
        return False
    tenses = {tense(a), tense(b)}
    return len(tenses) == 2 and "perfect" not in tenses and keys(a.words) == keys(b.words)


def roles_differ(a: Clause, b: Clause) -> bool:
    """Whether the words that both sentences use play other parts in them."""
    before_a, before_b = _directions(a), _directions(b)
    if any(before_b.get(key, direction) != direction for key, direction in before_a.items()):
        return True
    at_a, at_b = _positions(a), _positions(b)
    shared = [key for key in at_a if key in at_b]
    agent_a, agent_b = _passive_verb(a), _passive_verb(b)
    turned = agent_a or agent_b
    if turned in shared and not (agent_a and agent_b):
        # From active to passive, what stood before the verb must move behind it.
        return any(at_a[key] < at_a[turned] and at_b[key] < at_b[turned] for key in shared[:1])
    if _is_turned_around(a, b):
        return False
    if _modifier_moved(a, b):
        return True
    if _passive_verb(a, "for") != _passive_verb(b, "for") and keys(a.words) == keys(b.words):
        return False  # "A is needed for B" and "B needs A".
    return any(at_b[x] > at_b[y] > at_b[z] for x, y, z in combinations(shared, 3)) or any(
        _trade_places(a, b, (at_a[x], at_a[y]), (at_b[y], at_b[x]))
        for x, y in combinations(shared, 2)
        if at_b[x] > at_b[y]
    )


def _is_shuffled(a: Clause, b: Clause) -> bool:
    """In a long sentence the judge loses track of who does what, so only a phrase at one end may move."""
    at_a, at_b = _positions(a), _positions(b)
    in_a, in_b = [key for key in at_a if key in at_b], [key for key in at_b if key in at_a]
    if len(in_a) <= _MOST_REORDERED or in_a == in_b:
        return False
    moved = [at for at, (x, y) in enumerate(zip(in_a, in_b, strict=True)) if x != y]
    start, end = moved[0], moved[-1] + 1
    turn = in_a.index(in_b[start])
    return in_a[turn:end] + in_a[start:turn] != in_b[start:end] or (start > 0 and end < len(in_a))


def _modifier_moved(a: Clause, b: Clause) -> bool:
    """Whether a word describes one noun here and another there: "the old server" and "the old cache"."""
    shared = keys(a.words) & keys(b.words)

    def described(clause: Clause) -> dict[str, str]:
        return {
            word.key: noun.key
            for at, (word, noun) in enumerate(pairwise(clause.words))
            if word.kind is noun.kind is Kind.COMMON
            and clause.verb not in (at, at + 1)
            and noun.key in shared
        }

    in_a, in_b = described(a), described(b)
    return any(in_b.get(key, noun) != noun for key, noun in in_a.items())


def _trade_places(a: Clause, b: Clause, in_a: tuple[int, int], in_b: tuple[int, int]) -> bool:
    """Whether two words changed sides of the same small words, as in "faster than" or "is behind"."""
    between = [w.key for w in a.words[in_a[0] + 1 : in_a[1]]]
    if between != [w.key for w in b.words[in_b[0] + 1 : in_b[1]]]:
        return False
    if not between:
        return a.words[in_a[0]].kind is a.words[in_a[1]].kind
    return not set(between) <= {"and", "or", ",", "the"}


def _is_turned_around(a: Clause, b: Clause) -> bool:
    """ "X is Y" and "Y is X" say the same."""
    for clause in (a, b):
        rest = clause.predicate
        if len(rest) < 2 or rest[0].lower not in lexicon.COPULAS or rest[1].lower in lexicon.PREPOSITIONS:
            return False
    return keys(a.subject) == keys(b.predicate) and keys(b.subject) == keys(a.predicate)


def _positions(clause: Clause) -> dict[str, int]:
    """Where each content word first stands, in that order."""
    positions: dict[str, int] = {}
    for at, word in enumerate(clause.words):
        if word.is_content:
            positions.setdefault(word.key, at)
    return positions


def _directions(clause: Clause) -> dict[str, str]:
    words = [w for w in clause.words if w.lower not in lexicon.ARTICLES]
    return {b.key: a.lower.replace("into", "to") for a, b in pairwise(words) if a.lower in _DIRECTIONS}


def _passive_verb(clause: Clause, preposition: str = "by") -> str:
    return next((a.key for a, b in pairwise(clause.words) if is_past(a) and b.lower == preposition), "")


def _quantities(clause: Clause) -> Counter[str]:
    # "One" is as often a pronoun as a number.
    return Counter(w.key for w in clause.words if w.kind is Kind.QUANTITY and w.lower != "one")
