"""Words that lean on the turn before, and what they are about."""

from collections.abc import Sequence

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.words import Kind, Word
from beliefgraph.features.text import restatements
from beliefgraph.features.text.parts import POINTING, with_verbs


def leans_back(text: str) -> bool:
    """Whether it makes sense only after what was just said: "they moved it to Friday", "sorry, 41"."""
    said = clause(with_verbs(text))
    lowers = {word.lower for word in said.words}
    nouns = [word for word in said.words if word.kind is Kind.COMMON and word.lower not in lexicon.ADVERBS]
    is_fragment = said.verb is None and len(nouns) <= 1
    return len(nouns) <= 4 and (
        is_fragment or bool(lowers & POINTING) or "mean" in {word.key for word in nouns}
    )


def topic(text: str) -> str:
    """What a statement is about, without its value: "My flight is on"."""
    said = clause(text)
    words: Sequence[Word] = said.words
    if said.verb is None:
        words = [word for word in words if not word.is_specific and word.is_content][:1]
    elif any(word.is_specific for word in said.subject) and not any(
        w.kind is Kind.COMMON for w in said.subject
    ):
        words = said.predicate
    else:
        after = next(
            (at for at, word in enumerate(said.predicate[1:], 1) if word.is_content), len(said.predicate)
        )
        words = (*said.subject, *said.predicate[:after])
    return " ".join("…" if word.is_specific else word.text for word in words).replace(" 's", "'s")


def nouns_in(text: str) -> frozenset[str]:
    return restatements.keys(word for word in clause(text).words if word.kind is not Kind.QUANTITY)


def is_elliptical(later: str, earlier: str) -> bool:
    """Whether a reader of the later words alone couldn't tell what they correct."""
    return leans_back(later) and not nouns_in(earlier) & nouns_in(later)
