"""The parts of a message that are searched for. In a long one, the request often follows a pasted text."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from sentencex import segment

from beliefgraph.views.relevance import keys_of, terms_of

_PART = 240
_MOST_PARTS = 600
_QUESTIONS, _BY_WORDS = 3, 4
_SECOND_QUESTION = re.compile(
    r"(?i)(?<=\w{2}),? and (?=(?:what|who|where|when|which|how|am i|do i|is)\b.*\?)"
)
_LINE_OF_WORDS = re.compile(rf"\S.{{0,{2 * _PART}}}(?!\S)|\S+")


def parts_of(message: str, texts_like: Callable[[Sequence[str]], list[str]]) -> list[tuple[str, float]]:
    """Each with its weight: the two ends, the last questions, and whatever else has the most in common with
    the claims that `texts_like` finds by words.
    """
    if len(message) <= _PART:
        return [(question, 1.0) for question in _SECOND_QUESTION.split(message, _QUESTIONS)]
    lines = (line for line in message.splitlines() if line.strip())
    sentences = [
        piece for line in lines for whole in segment("en", line) for piece in _LINE_OF_WORDS.findall(whole)
    ]
    sentences = list(dict.fromkeys(sentence.strip() for sentence in sentences))
    asked = [sentence for sentence in sentences if sentence.endswith(("?", "\uff1f"))][-_QUESTIONS:]
    chosen = dict.fromkeys(sentences[:1], 0.8) | dict.fromkeys([*sentences[-1:], *asked], 1.0)
    rest = [sentence for sentence in sentences if sentence not in chosen]
    if len(rest) > _BY_WORDS:
        # However long it is, all of it is looked up.
        size = -(-len(rest) // _MOST_PARTS)
        found = texts_like([" ".join(rest[at : at + size]) for at in range(0, len(rest), size)])
        spread = Counter(key for sentence in rest for key in terms_of(sentence))
        known = {key for text in found for key in keys_of(text)}
        # What a text says once tells more than what it keeps repeating.
        rest.sort(
            key=lambda sentence: -sum(1 / spread[key] for key in known.intersection(terms_of(sentence)))
        )
        rest = rest[:_BY_WORDS]
    return list((dict.fromkeys(rest, 0.7) | chosen).items())
