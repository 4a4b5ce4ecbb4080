"""Where a model may cut a sentence. A cut that could change what is said is not made."""

import re

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.words import plain
from beliefgraph.features.text.parts import is_asserted, with_verbs

_JOINT = re.compile(
    r"(?i)(?:(?:[,;]| [-\u2013\u2014])? (?:and also|and|but|also|plus|so) |[,;] |[\uff0c\uff1b] ?"
    r"| [-\u2013\u2014] |\u2014)\Z"
)
_LONGEST_JOINT = 12
_QUALIFYING = re.compile(r"(?i)\b(?:only|except|not|provided|assuming|according|as long as|until|or)\b")
_OWN_SUBJECT = re.compile(r"(?i)(?:i|im|we|my|our)\b")
_DICTATED_WORDS = 10


def find(span: str, text: str, start: int = 0) -> re.Match[str] | None:
    """The span's words, whatever their case and the marks between them. It looks from `start` first."""
    words = re.findall(r"\w+", span)
    if not words:
        return None
    pattern = re.compile(r"(?<![a-z0-9])" + r"\W+".join(words) + r"(?![a-z0-9])", re.IGNORECASE)
    return pattern.search(text, start) or pattern.search(text)


def cut_before(sentence: str, at: int) -> int | None:
    """Where the words before `at` end, if both they and those from `at` on are stated outright."""
    before, after = sentence[:at], sentence[at:]
    if not is_asserted(before):
        return None
    # "…, if it rains" and "…, she said" take back what came before them.
    opening = " ".join(after.split()[:3])
    if not is_asserted(opening) or _QUALIFYING.match(opening):
        return None
    if joint := _JOINT.search(before, max(at - _LONGEST_JOINT, 0)):
        left = before[: joint.start()]
        return joint.start() if len(left.split()) > 1 or not left.isascii() else None
    is_dictated = len(sentence.split()) >= _DICTATED_WORDS and not re.search(r"[,;:.!?](?: |$)", sentence)
    if not (is_dictated and _OWN_SUBJECT.match(after)):
        return None
    said = clause(with_verbs(before))
    return len(before.rstrip()) if len(said.predicate) > 2 and not said.negated else None


def shared_opening(completed: str, span: str, previous: str) -> str | None:
    """The "I " that turns "work at Monzo" into `completed`, if that is how the clause before it opens."""
    own = find(span, completed)
    opening = completed[: own.start()] if own and not plain(completed[own.end() :]) else ""
    if not (opening.endswith(" ") and previous.casefold().startswith(opening.casefold())):
        return None
    said = clause(with_verbs(previous))
    has_subject = 0 < len(said.subject) <= len(clause(with_verbs(opening)).words)
    return previous[: len(opening)] if has_subject and not said.negated else None
