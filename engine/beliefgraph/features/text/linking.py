"""How a new sentence relates to stored claims: a decision that reads and writes nothing.

Cosine only finds candidates. A guard on the wording proposes a link, and the judge must then agree. Neither
decides alone: the guards know no meanings, and the judge sees a contradiction in any two different facts.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from beliefgraph.base.english import lexicon
from beliefgraph.base.english.clauses import Clause, clause
from beliefgraph.base.english.words import Kind, plain
from beliefgraph.features.text import clashes, relations, restatements, updates
from beliefgraph.kernel.reading import Relation
from beliefgraph.views.models import Entailment

CANDIDATES = 10
"""How many of the nearest claims to pass to `link`."""

_MOST_JUDGED = 5
LEAST_COSINE = 0.35
_LEAST_COSINE_REWORDED = 0.5
_LONGEST_SENTENCE = 60
_LONGEST_REWORDED = 28
_CERTAIN = 0.95
_SURE = 0.9
_LIKELY = 0.5
_ACRONYM = re.compile(r"\b[A-Z]{2,6}\b")

Judging = Callable[[Sequence[tuple[str, str]]], Sequence[Entailment]]


@dataclass(frozen=True, slots=True)
class Candidate:
    id: str
    text: str
    subject: str | None = None
    """The subject that the claim's observation gave."""
    cosine: float = 0.0
    superseded: bool = False
    joinable: bool = True
    """Whether the sentence could become evidence for it."""


@dataclass(frozen=True, slots=True)
class Link:
    claim: str
    """The candidate's id."""
    relation: Relation
    method: str
    scores: dict[str, float] = field(default_factory=dict)
    """`cosine`; if judged, `entailment` and `contradiction` from sentence to claim, and both `_back`."""


@dataclass(frozen=True, slots=True)
class _Proposal:
    relation: Relation
    guard: str


def link(
    sentence: str,
    candidates: Sequence[Candidate],
    *,
    subject: str | None = None,
    judge: Judging | None = None,
) -> list[Link]:
    """The links from `sentence` to `candidates`: at most one to each, and at most one restatement, first.

    After a restatement the sentence is that claim, and the other links are that claim's. Pass superseded
    claims too, so that a return to an old value restates it. `judge` is `Judge.judge`, called at most once;
    without it only an exact repeat links.
    """
    peers = [c for c in candidates if c.subject == subject]
    peers.sort(key=lambda c: (not c.joinable, c.superseded, -c.cosine, c.id))
    said = plain(sentence)
    repeats = [c for c in peers if plain(c.text) == said]
    links = [Link(c.id, Relation.RESTATES, "exact", {"cosine": round(c.cosine, 4)}) for c in repeats[:1]]
    if judge is None:
        return links

    proposed = [
        (candidate, proposals)
        for candidate in peers
        if candidate not in repeats and (proposals := _worth_judging(sentence, candidate))
    ]
    proposed = sorted(proposed, key=lambda item: item[1][0].relation.rank)[:_MOST_JUDGED]
    compared = [(_respell(sentence, candidate.text), candidate.text) for candidate, _ in proposed]
    pairs = [pair for new, old in compared for pair in ((new, old), (old, new))]
    verdicts = judge(pairs) if pairs else []
    for (candidate, proposals), forth, back in zip(proposed, verdicts[::2], verdicts[1::2], strict=True):
        if accepted := next((p for p in proposals if _agrees(p, forth, back)), None):
            links.append(_record(candidate, accepted, forth, back))
    links.sort(key=lambda found: found.relation.rank)
    return [found for at, found in enumerate(links) if at == 0 or found.relation is not Relation.RESTATES]


def _worth_judging(sentence: str, candidate: Candidate) -> list[_Proposal]:
    """Nobody need be asked about a clash with a value that is already superseded."""
    proposals = _propose(sentence, candidate)
    return [p for p in proposals if not (candidate.superseded and p.relation is Relation.SUSPECTED)]


def _propose(sentence: str, candidate: Candidate) -> Iterator[_Proposal]:
    """What the wording allows, strongest first."""
    if candidate.cosine < LEAST_COSINE:
        return
    old, new = clause(_abbreviate(candidate.text, sentence)), clause(_abbreviate(sentence, candidate.text))
    length = max(len(old.words), len(new.words))
    if length > _LONGEST_SENTENCE or not (old.words and new.words):
        return
    if restatements.same_words(old, new):
        yield _Proposal(Relation.RESTATES, "spelling")
        return
    if any(_is_vague(a, candidate.subject) and not _is_dummy(a, b) for a, b in ((old, new), (new, old))):
        return
    if updates.negates(old, new):
        yield _Proposal(Relation.NEGATES, "negation")
        return
    near = candidate.cosine >= _LEAST_COSINE_REWORDED
    if near and restatements.may_restate(old, new):
        yield _Proposal(
            Relation.RESTATES, "paraphrase" if restatements.substitutes(old, new) else "rephrasing"
        )
    if change := updates.change(old, new):
        values = updates.values(change)
        if values is updates.Values.ONE:
            yield _Proposal(Relation.UPDATES, "one-value")
        if values is not updates.Values.MANY:
            yield _Proposal(
                Relation.SUSPECTED, "one-value" if values is updates.Values.ONE else "other-value"
            )
    elif length <= _LONGEST_REWORDED and old.verb and new.verb:
        if clashes.swaps_roles(old, new):
            yield _Proposal(Relation.SUSPECTED, "swapped-roles")
        elif clashes.changes_holder(old, new):
            yield _Proposal(Relation.SUSPECTED, "other-holder")
        elif reason := clashes.rewording(old, new):
            yield _Proposal(Relation.SUSPECTED, f"reworded-{reason}")
    if near and restatements.may_entail(new, old):
        yield _Proposal(Relation.ENTAILS, "more-specific")
    if near and restatements.may_entail(old, new):
        yield _Proposal(Relation.ENTAILED_BY, "less-specific")


def _agrees(proposal: _Proposal, forth: Entailment, back: Entailment) -> bool:
    weaker, stronger = sorted((forth.contradiction, back.contradiction))
    match proposal.relation:
        case Relation.RESTATES:
            # Where one word stands for another, only the judge can tell that they mean the same.
            least = {"spelling": 0.0, "rephrasing": _SURE, "paraphrase": _CERTAIN}[proposal.guard]
            return min(forth.entailment, back.entailment) >= least
        case Relation.UPDATES | Relation.NEGATES:
            return stronger >= _SURE and weaker >= _LIKELY
        case Relation.SUSPECTED if proposal.guard in ("one-value", "swapped-roles", "reworded-change"):
            # The wording already speaks for a clash, so it is enough that the judge doesn't speak against it.
            return stronger >= _LIKELY or (
                proposal.guard != "reworded-change" and max(forth.entailment, back.entailment) < _LIKELY
            )
        case Relation.SUSPECTED:
            return (weaker if proposal.guard == "reworded-sense" else stronger) >= _SURE
        case Relation.ENTAILS:
            return forth.entailment >= _SURE
        case Relation.ENTAILED_BY:
            return back.entailment >= _SURE


def _record(candidate: Candidate, proposal: _Proposal, forth: Entailment, back: Entailment) -> Link:
    scores = {"cosine": candidate.cosine, **forth._asdict()}
    scores |= {f"{name}_back": score for name, score in back._asdict().items()}
    method = proposal.guard if proposal.guard == "spelling" else f"{proposal.guard}+nli"
    return Link(candidate.id, proposal.relation, method, {k: round(v, 4) for k, v in scores.items()})


def _is_vague(statement: Clause, subject: str | None) -> bool:
    """Whether two texts could mean different things by its subject: "it", or a bare "the status"."""
    if statement.verb is None or statement.words[1].kind is Kind.NAME:
        return False  # A title may open with a pronoun.
    opening = statement.words[0].lower
    if opening in ("he", "she", "it", "they", "his", "her", "its", "their"):
        return True
    if any(word.lower == "unnamed" for word in statement.subject):
        return True
    about = restatements.keys(statement.subject)
    if not about:
        return opening not in ("we", "there") and not (opening == "i" and subject)
    personal = opening == "my" or opening in lexicon.PRONOUNS
    return subject is None and (personal or (len(about) == 1 and about <= relations.ATTRIBUTES))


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
