"""Whether a sentence says the same as a claim, or more or less than it.

Cosine only finds candidates. A guard on the wording proposes a link, and the NLI model must then agree. The
guards know no meanings, and the model overlooks a changed number, name or role.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause, clause
from beliefgraph.base.english.words import Kind, plain
from beliefgraph.features.text import restatements
from beliefgraph.features.text.memory import Near
from beliefgraph.kernel.reading import Finding, Relation, Statement
from beliefgraph.views.models import Entailment

_MOST_JUDGED = 3
_LEAST_COSINE = 0.6
_LONGEST_SENTENCE = 60
_ACRONYM = re.compile(r"\b[A-Z]{2,6}\b")
# The entailment that each guard needs. Where one word stands for another, only the model can tell.
_LEAST = {"rephrasing": 0.9, "paraphrase": 0.95, "more-specific": 0.9, "less-specific": 0.9}

Entailing = Callable[[Sequence[tuple[str, str]]], Sequence[Entailment]]


class _Proposal(NamedTuple):
    relation: Relation
    guard: str


def sameness(statement: Statement, candidates: Sequence[Near], entail: Entailing | None) -> list[Finding]:
    """At most one link to each candidate, and at most one restatement, first: that of the first candidate.

    Without `entail`, only the same words link.
    """
    found, proposed = [], []
    for near in candidates:
        claim = near.claim
        if near.cosine < _LEAST_COSINE or (claim.days, claim.regarding) != (
            statement.days,
            statement.regarding,
        ):
            continue
        old, new = (
            clause(_abbreviate(near.text, statement.text)),
            clause(_abbreviate(statement.text, near.text)),
        )
        if plain(near.text) == plain(statement.text):
            found.append(Finding(near.ref, Relation.RESTATES, "exact", {"cosine": near.cosine}))
        elif not (old.words and new.words) or max(len(old.words), len(new.words)) > _LONGEST_SENTENCE:
            continue
        elif restatements.same_words(old, new):
            found.append(Finding(near.ref, Relation.RESTATES, "spelling", {"cosine": near.cosine}))
        elif entail and (proposals := list(_propose(old, new, statement.subject))):
            proposed.append((near, proposals))
    proposed = sorted(proposed, key=lambda item: item[1][0].relation.rank)[:_MOST_JUDGED]
    compared = [(_respell(statement.text, near.text), near.text) for near, _ in proposed]
    judged = entail([pair for new, old in compared for pair in ((new, old), (old, new))]) if entail else []
    for (near, proposals), forth, back in zip(proposed, judged[::2], judged[1::2], strict=True):
        if accepted := next((proposal for proposal in proposals if _agrees(proposal, forth, back)), None):
            scores = {"cosine": near.cosine, **forth._asdict()}
            scores |= {f"{name}_back": score for name, score in back._asdict().items()}
            rounded = {name: round(score, 4) for name, score in scores.items()}
            found.append(Finding(near.ref, accepted.relation, f"{accepted.guard}+nli", rounded))
    found.sort(key=lambda finding: finding.relation.rank)
    return [each for at, each in enumerate(found) if at == 0 or each.relation is not Relation.RESTATES]


def _propose(old: Clause, new: Clause, subject: str | None) -> Iterator[_Proposal]:
    """What the wording allows, strongest first."""
    if any(_is_vague(a, subject) and not _is_dummy(a, b) for a, b in ((old, new), (new, old))):
        return
    if restatements.may_restate(old, new):
        yield _Proposal(
            Relation.RESTATES, "paraphrase" if restatements.substitutes(old, new) else "rephrasing"
        )
    if restatements.may_entail(new, old):
        yield _Proposal(Relation.ENTAILS, "more-specific")
    if restatements.may_entail(old, new):
        yield _Proposal(Relation.ENTAILED_BY, "less-specific")


def _agrees(proposal: _Proposal, forth: Entailment, back: Entailment) -> bool:
    needed = {Relation.RESTATES: (forth, back), Relation.ENTAILS: (forth,), Relation.ENTAILED_BY: (back,)}
    return all(way.entailment >= _LEAST[proposal.guard] for way in needed[proposal.relation])


def _is_vague(statement: Clause, subject: str | None) -> bool:
    """Whether two texts could mean different things by its subject, as by "it"."""
    if statement.verb is None or statement.words[1].kind is Kind.NAME:
        return False  # A title may open with a pronoun.
    opening = statement.words[0].lower
    if opening in ("he", "she", "it", "they", "his", "her", "its", "their"):
        return True
    about = restatements.keys(statement.subject)
    if not about:
        return opening not in ("we", "there") and not (opening == "i" and subject)
    personal = opening == "my" or opening in lexicon.PRONOUNS
    return subject is None and personal


def _is_dummy(statement: Clause, other: Clause) -> bool:
    """Whether an opening "it" stands for nothing, as in "It takes a day to get a refund"."""
    about = restatements.keys(other.subject)
    return statement.words[0].lower == "it" and bool(about) and about <= restatements.keys(statement.words)


def _respell(text: str, other: str) -> str:
    """The text with each quantity spelled as in `other`: the judge can't tell that 3 pm is 15:00."""
    spellings = {word.key: word.text for word in clause(other).words if word.kind is Kind.QUANTITY}
    for word in clause(text).words:
        if word.kind is Kind.QUANTITY and word.key in spellings and text.count(word.text) == 1:
            text = text.replace(word.text, spellings[word.key])
    return text


def _abbreviate(text: str, other: str) -> str:
    """The text with each capitalised phrase shortened to the acronym that `other` uses for it."""
    for acronym in sorted(set(_ACRONYM.findall(other[:1000]))):
        if acronym not in text:
            text = re.sub(r"\b" + " ".join(f"{letter}[a-z]+" for letter in acronym) + r"\b", acronym, text)
    return text
