"""The links that a sentence states itself: a reason, or a rule."""

import re
from typing import NamedTuple

from beliefgraph.base.english.clauses import clause, is_past
from beliefgraph.features.text.parts import with_verbs

_BECAUSE = re.compile(
    r"(?i)(?P<main>.{6,}?)(?:,? (?:(?:only|purely|just|mainly|but only|that's|which is) )?"
    r"(?:because(?: of)?|cos|coz|'?cause|thanks to|due to|courtesy of|on account of|given that|as long as)"
    r"|,? since(?= (?:i|we|my|our|the|it|that|he|she|they)\b)|, as(?= (?:i|we|my|our|the|it|that)\b)"
    r"|(?:[,;]| [-\u2013\u2014]| and) (?:that|which|it|this)(?:'s| is| comes| came| goes)? (?:all |only )?"
    r"(?:through|via|with|from|part of|tied to|based on|bundled with|included (?:in|with)|depends on)"
    r"|[,;] (?:i|we) (?:get|got|have) (?:it|that|them) (?:through|via|from|with)"
    r"| (?:is|comes|are|come) (?:through|via|tied to|bundled with)| (?:through|via)(?= (?:my|our) )"
    r"| depends on) (?P<reason>.{3,})"
)
_SINCE = re.compile(r"(?i)(?:because|since|as|given(?: that)?) (?P<reason>[^,]{6,}), (?P<main>.{6,})")
_SO = re.compile(
    r"(?i)(?P<reason>.{6,}?),? (?:so|which is why|that's why|which means) (?P<main>(?:i|we|my|our)\b.{4,})"
)
_OPENS = r"(?P<word>if|once|when|as soon as|unless|should|provided(?: that)?|after|the moment)"
_RULES = (
    re.compile(
        rf"(?i)(?:\w{{1,10}}, )?{_OPENS} (?P<condition>.{{4,}}?)(?:, then|,| then) (?P<result>.{{6,}})"
    ),
    re.compile(
        rf"(?i){_OPENS} (?P<condition>\S+ .{{3,}}?) "
        r"(?P<result>(?:i|we|my|our|the|his|her|their)\b[^,]*?(?:'ll| will) .+)"
    ),
    re.compile(rf"(?i)(?P<result>.{{6,}}?),? {_OPENS} (?P<condition>\S+ .{{3,}})"),
)
_FUTURE = re.compile(r"(?i)(?:['\u2019]ll| will| won't| going to| gonna)\b")
_CHANGES = re.compile(r"(?i) (?:becomes?|go(?:es)? (?:up |down |back )?to|\w+s (?:up |down |back )?to)\b")
_WISH = re.compile(r"(?i)\b(?:might|maybe|would|could|perhaps|probably|you)\b|['\u2019]d\b|\?")


class Because(NamedTuple):
    main: str
    reason: str


class Rule(NamedTuple):
    condition: str
    result: str
    # It takes effect when the condition fails.
    unless: bool

    @property
    def present(self) -> str:
        """The result as a statement about now, for judging what it replaces."""
        said = re.sub(r"(?i)(?:['\u2019]ll| will) be\b", " is now", self.result)
        said = re.sub(r"(?i)\b(we) is\b", r"\1 are", re.sub(r"\b[Ii] is\b", "I am", said))
        return _FUTURE.sub(lambda found: " no longer" if "won't" in found[0] else " now", said)


def because(sentence: str) -> Because | None:
    """What happened stays so whatever becomes of its reason, so only a present state has one."""
    for pattern in (_SINCE, _BECAUSE, _SO):
        if found := pattern.fullmatch(sentence):
            main = clause(with_verbs(found["main"]))
            return (
                None
                if tells_of_past(found["main"]) or not main.words
                else Because(found["main"], found["reason"])
            )
    return None


def rule(sentence: str) -> Rule | None:
    for pattern in _RULES:
        if found := pattern.fullmatch(sentence.rstrip(".! ")):
            result, word = found["result"], found["word"].lower()
            is_definite = bool(_FUTURE.search(result) or _CHANGES.search(result))
            is_definite = is_definite or (word in ("if", "once") and pattern is _RULES[0])
            if is_definite and not _WISH.search(result) and not tells_of_past(result):
                return Rule(found["condition"], result, word == "unless")
    return None


def tells_of_past(text: str) -> bool:
    said = clause(with_verbs(text))
    return said.verb is not None and (
        is_past(said.predicate[0]) or said.predicate[0].lower in ("was", "were", "had", "did")
    )
