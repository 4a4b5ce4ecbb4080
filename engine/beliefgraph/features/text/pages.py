"""A new version of a page ends what the earlier one said and it doesn't."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from beliefgraph.base import limits
from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.words import plain
from beliefgraph.base.vocabulary import SETTLING, Edge, Stance
from beliefgraph.features.text import restatements
from beliefgraph.kernel.reading import Finding, Relation, Statement
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import Claim, Evidence, Observation
from beliefgraph.views.reader import Reader

_EARLIER = 12
# Of the earlier text's statements, and of the new one's, at least this share must be the same or reworded.
_KEPT, _KNOWN = 0.5, 0.3
_ALIKE = 0.5
_METHOD = "page"


class Version(NamedTuple):
    statements: list[Statement]
    # What the page no longer says, and others still do.
    unsaid: tuple[str, ...] = ()


def as_new_version(reader: Reader, observation: Observation, statements: list[Statement]) -> Version:
    """An error page, a login wall or another chunk is like no earlier visit, and ends nothing."""
    visits = reader.catalogue.page(
        Selection(Observation, source=observation.source), _EARLIER, newest_first=True
    )
    for visit in (visit for visit in visits if _is_comparable(visit, observation)):
        said = [
            claim for claim in reader.get(visit.yielded, Claim).values() if not (claim.closed or claim.erased)
        ]
        successors = _successors(said, statements)
        if (
            said
            and len(successors) >= _KEPT * len(said)
            and len({*successors.values()}) >= _KNOWN * len(statements)
        ):
            return _ending(reader, observation, said, statements, successors)
    return Version(statements)


def _is_comparable(visit: Observation, observation: Observation) -> bool:
    if visit.id == observation.id or visit.withdrawn or visit.observed_at > observation.observed_at:
        return False
    is_own = not observation.by_agent or visit.actor == observation.actor
    return (
        is_own
        and visit.layer == observation.layer
        and (visit.quality in SETTLING) == (observation.quality in SETTLING)
    )


def _successors(said: Sequence[Claim], statements: Sequence[Statement]) -> dict[str, int]:
    """For each earlier claim that is still there, the statement with its words, or most of them."""
    same = {plain(statement.text): at for at, statement in enumerate(statements)}
    found = {claim.id: same[words] for claim in said if (words := plain(claim.text or "")) in same}
    taken = set(found.values())
    by_subject: defaultdict[frozenset[str], list[int]] = defaultdict(list)
    for at, statement in enumerate(statements):
        if at not in taken:
            by_subject[_about(statement.text)].append(at)
    for claim in (claim for claim in said if claim.id not in found):
        rivals = by_subject[_about(claim.text or "")][:50]
        likeness = {at: _likeness(claim.text or "", statements[at].text) for at in rivals}
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= _ALIKE:
            found[claim.id] = best
    return found


def _about(text: str) -> frozenset[str]:
    return restatements.keys(clause(text).subject or clause(text.partition(":")[0]).words[:3])


def _likeness(a: str, b: str) -> float:
    first, second = ({word.key for word in clause(text).words} for text in (a, b))
    return len(first & second) / max(len(first), len(second), 1)


def _ending(
    reader: Reader,
    observation: Observation,
    said: list[Claim],
    statements: list[Statement],
    successors: dict[str, int],
) -> Version:
    statements, gone = list(statements), []
    for claim in said:
        at = successors.get(claim.id)
        if at is None:
            gone.append(claim.id)
        elif plain(statements[at].text) != plain(claim.text or ""):
            findings = statements[at].findings
            if not any(f.target == claim.id and f.relation is Relation.RESTATES for f in findings):
                others = (finding for finding in findings if finding.target != claim.id)
                statements[at] = replace(
                    statements[at], findings=(*others, Finding(claim.id, Relation.UPDATES, _METHOD))
                )
    restated = {
        f.target for statement in statements for f in statement.findings if f.relation is Relation.RESTATES
    }
    gone = [id for id in gone if id not in restated][: limits.BATCH_CLAIMS]
    shared = {
        piece.claim
        for pieces in reader.snapshot.pointing_at(gone, (Edge.SUPPORTS,)).values()
        for piece in pieces
        if isinstance(piece, Evidence)
        and piece.stance is Stance.SUPPORTS
        and piece.source != observation.source
    }
    if ended := tuple(Finding(id, Relation.UPDATES, _METHOD) for id in gone if id not in shared):
        text = f"The page as of {observation.observed_at.isoformat()} no longer says this."
        speaker = statements[0].speaker
        statements.append(
            Statement(
                text, "claim", 0, 0, findings=ended, subject=observation.subject, speaker=speaker, closed=True
            )
        )
    return Version(statements, tuple(sorted(shared)))
