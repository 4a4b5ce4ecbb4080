"""What English relations are like: which hold one value at a time, which accumulate, and which words oppose.

Every set holds word keys, so one entry covers a word's inflections.
"""

from beliefgraph.base.english.words import stem, stems

MANY_VALUED = stems(
    """accept access affect allow attend available block buy call can cause collaborate compatible connect
    consume contain contribute cover create depend dislike drink eat emit enjoy export expose feature fix
    friend grant handle hate help implement import include install integrate interested invite invoke know
    lack learn like link log love maintain manage meet member mention monitor need notify offer order own
    part participate provide publish read receive reject rely replicate require review see sell send serve
    subscribe support talk teach test track trigger trust visit vulnerable want watch write allergic
    fluent familiar enabled disabled"""
)

# Verbs, participles and nouns that take one value after a preposition: "lives in", "is written in".
SINGLE_VALUED = stems(
    """assign base begin belong born build cap citizen close configure default die due employ end expire
    finish founded freeze headquarter host implement keep license limit listen live locate marry move name
    native open pin place plan point price relocate report reside resident resolve retain run schedule set
    start store version work write"""
)

# Verbs whose direct object is one value: "costs 5 euros".
SINGLE_OBJECT = stems("cost equal prefer run weigh")

# Passives whose agent is one value: "is owned by".
SINGLE_AGENT = stems(
    """acquire author build chair coach compose create design develop direct discover employ founded head
    hold host invent lead maintain make manage manufacture operate own perform produce publish run write"""
)

# Verbs of which an object has one subject at a time: whoever "leads the team".
EXCLUSIVE = stems("chair head lead maintain manage own")

# One may need many things, but seldom two versions of one.
NEEDS = stems("depend need rely require")

SYMMETRIC = stems("border collaborate equal friend marry match meet partner sibling with")

CHANGE = stems(
    """become bump change cut decrease downgrade drop extend hand increase instead lower migrate move
    postpone promote push quit raise reassign reduce relocate rename replace reschedule resign shorten
    switch transfer upgrade leave join"""
)
ADDITIVE = stems("also too additionally another")
HEDGES = stems(
    """allegedly almost apparently approximately assume believe formerly hope likely maybe often
    originally perhaps possibly presumably previously probably rarely reportedly seem sometimes suppose
    think usually"""
)

# Nouns that name an attribute, so that "the X is ..." gives its one value.
ATTRIBUTES = stems(
    """address branch category code color colour count currency default favorite favourite format genre id
    kind language level message mode name number occupation owner phase plan preferred primary priority
    profession region result role severity size stage state status strategy theme tier title total type
    value version"""
)

# Words that add nothing to which attribute is meant, as in "the value of the limit is set to".
LIGHT = stems("hold identity locate location name position post role set title value")

ENVIRONMENTS = stems("canary dev development local production qa sandbox staging")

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
_SYNONYMS = """
    live reside base home, work employ job, run host deploy, cost price charge, keep retain retention
    store, own owner, lead head manage, start begin kick, end finish, expire valid, write implement build,
    headquarters office base, plan schedule due, listen port, prefer favourite favorite"""


def _groups(text: str) -> list[frozenset[str]]:
    return [frozenset(map(stem, group.split())) for group in text.split(",")]


_ALTERNATIVE_GROUPS, _SYNONYM_GROUPS = _groups(_ALTERNATIVES), _groups(_SYNONYMS)


def are_alternatives(a: str, b: str) -> bool:
    """Whether two keys name states that exclude each other."""
    negated = any(prefix + a == b or prefix + b == a for prefix in ("un", "non", "non-", "dis", "in"))
    return negated or (a != b and any(a in group and b in group for group in _ALTERNATIVE_GROUPS))


def with_synonyms(keys: frozenset[str]) -> frozenset[str]:
    return keys.union(*(group for group in _SYNONYM_GROUPS if group & keys))
