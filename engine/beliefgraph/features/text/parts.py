"""Cuts a sentence where each part states something of its own, so that one can be replaced alone."""

import re
from collections.abc import Iterator

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import clause, is_adverb, is_auxiliary, is_past
from beliefgraph.base.english.persons import is_first_person
from beliefgraph.base.english.words import Kind
from beliefgraph.features.text.passages import Passage

_JOINT = re.compile(r"(?i)(?:[,;]| [-\u2013\u2014])? (?:and also|and|but|also|plus) |[,;] | [-\u2013\u2014] ")
_REQUEST = re.compile(
    r"(?i)(?:[,;]| so| and| but| -)+ (?=(?:can|could|would|will|do|did|should|are) (?:you|i|we)\b|any \w+"
    r"|(?:what|which|where|when|how|who|why)"
    r"(?:'s| is| are| do| does| should| can| would| much| many| about)\b)"
)
# What follows one of these is not asserted outright, or can't stand without what it follows.
_GOVERNING = re.compile(
    r"(?i)\b(?:if|unless|whether|because|since|suppose|imagine|pretend|wish|hope|maybe|either|that|who|which"
    r"|once|when|said|says|told|heard|think|thought|claims?)\b|[\"\u201c(]"
)
_CONTRACTED = re.compile(r"(?i)\b(i|we|he|she|it|they|that|there)(?:['\u2019](?:m|re|s|ll|d|ve)|(?<=i)m)\b")
# No possessive comes before these words.
_IS_AT = re.compile(r"(?<=\w)(?<![Ll]et)['\u2019]s(?= (?:at|in|on|an?|the|not|been|now|due|called) )")
# Such as "Quick intro: ".
_LEAD = re.compile(r"^[^:.]{2,30}: (?=(?:I|[Ww]e|[Mm]y|[Oo]ur)\b)")
POINTING = lexicon.vocabulary("he she it they him her them his its their that those this")


def is_personal(text: str) -> bool:
    """Whether the same words from someone else would be about something else."""
    subject = clause(with_verbs(text)).subject
    return is_first_person(text) or not subject or subject[0].lower in POINTING


def with_verbs(text: str) -> str:
    """With a verb in place of each "'m" or "'re", so that the clause's subject can be found."""
    return _IS_AT.sub(" is", _CONTRACTED.sub(r"\1 is", text))


def is_asserted(before: str) -> bool:
    """Whether a clause that follows these words in a sentence is stated outright."""
    return not _GOVERNING.search(before)


def parts(passage: Passage, artifact: str) -> Iterator[Passage]:
    text, at = passage.text, 0
    request = _REQUEST.search(text)
    end = request.start() if request and _states(text[: request.start()]) else len(text)
    joints = [joint for joint in _JOINT.finditer(text, 0, end) if is_asserted(text[: joint.start()])]
    subject = ""
    for number, joint in enumerate(joints):
        left, right = f"{subject}{text[at : joint.start()]}", text[joint.end() : end]
        nearest = text[joint.end() : joints[number + 1].start() if number + 1 < len(joints) else end]
        shared = _shared_subject(left, nearest) if "and" in joint[0] else ""
        if _states(left) and (shared or _stands_alone(nearest, right)):
            yield _part(passage, artifact, at, joint.start(), subject)
            at, subject = joint.end(), shared
    yield _part(passage, artifact, at, end, subject) if at or end < len(text) else passage
    if request and end < len(text):
        yield _part(passage, artifact, request.end(), len(text))


def _part(passage: Passage, artifact: str, start: int, end: int, subject: str = "") -> Passage:
    """Where markup stood inside it, it keeps the place of the whole sentence."""
    words = passage.text[start:end]
    at = artifact.find(words, passage.start, passage.end)
    place = (at, at + len(words)) if at >= 0 else (passage.start, passage.end)
    return passage._replace(text=subject + words, start=place[0], end=place[1])


def _states(text: str) -> bool:
    statement = clause(with_verbs(_LEAD.sub("", text)))
    return statement.verb is not None and any(word.is_content for word in statement.predicate[1:])


def _stands_alone(nearest: str, whole: str) -> bool:
    subject = clause(with_verbs(nearest)).subject
    if not 0 < len(subject) <= 5 or not _states(nearest):
        return False
    opens = subject[0].lower in ("i", "we", "my", "our", "the") or subject[0].kind is Kind.NAME
    # "The cats and the dog are fed" has one subject, and "the kids love it" needs what came before.
    points_back = POINTING & {word.lower for word in clause(whole).words}
    return opens and (not points_back or subject[0].lower in ("i", "we"))


def _shared_subject(left: str, right: str) -> str:
    """Of "I live in Leeds and work at Monzo", the "I". Events that are told together stay together."""
    first = clause(with_verbs(_LEAD.sub("", left)))
    if not 0 < len(first.subject) <= 4 or first.negated or is_past(first.predicate[0]):
        return ""
    if first.predicate[0].lower in lexicon.MODALS or any(word.lower == "to" for word in first.predicate):
        return ""
    subject = " ".join(word.text for word in first.subject if not is_adverb(word)).replace(" 's", "'s")
    both = clause(f"{subject} {right}")
    if not both.predicate or len(both.subject) != len(clause(subject).words) or len(both.predicate) < 3:
        return ""
    verb = both.predicate[0]
    agrees = verb.lower.endswith("s") != (subject.lower() in ("i", "we"))
    is_verb = is_auxiliary(verb) or verb.lower.removesuffix("s") in lexicon.VERBS
    points_back = POINTING & {word.lower for word in both.words}
    return f"{subject} " if agrees and is_verb and not points_back else ""
