"""What happened to some claims after a commit, each with its cause in words."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from beliefgraph.base.phrases import counted
from beliefgraph.base.vocabulary import Freshness, Retrieval, Security, Stance
from beliefgraph.truth.records import Claim, Conflict, Evidence, Record, Revision, Source, Warrant
from beliefgraph.views.reader import Reader

MOST_CHANGES = 200


@dataclass(frozen=True)
class Shift:
    revision: Revision
    claim: Claim
    # Its standing in words. None before it existed.
    before: str | None
    after: str
    why: str


def standing(state: Mapping[str, Any]) -> str:
    """A claim's truth, and whatever else would trouble someone who relied on it."""
    marks = {
        state["freshness"].lower(): state["freshness"] is not Freshness.FRESH,
        "disputed": state["disputed"],
        "may be outdated": state["outdated"],
        state["security"].lower(): state["security"] is not Security.CLEAN,
    }
    return ", ".join([state["truth"], *(mark for mark, applies in marks.items() if applies)])


def shifts(reader: Reader, ids: Collection[str], since: int) -> tuple[list[Shift], bool]:
    """The first changes of standing or of independent evidence, and whether there are more."""
    moves = sorted(
        (move for history in reader.snapshot.history(ids).values() for move in _transitions(history, since)),
        key=lambda move: move[0].position,
    )
    more, moves = len(moves) > MOST_CHANGES, moves[:MOST_CHANGES]
    named = reader.get((id for r, *_ in moves for id in (r.target, r.cause, r.root) if id), Record)
    causes = {id for revision, *_ in moves for id in (revision.cause, revision.root) if id and id in named}
    revisions = {
        (r.target, r.seq): r for history in reader.snapshot.history(causes).values() for r in history
    }
    found = []
    for revision, before, after in moves:
        if isinstance(claim := named.get(revision.target), Claim):
            why = _noted(revision.event, revision, claim)
            origins = (
                named[id] for id in dict.fromkeys((revision.cause, revision.root)) if id and id in named
            )
            for origin in origins:
                if origin is not claim:
                    said = _origin(origin, revisions.get((origin.id, revision.seq)), revision.seq)
                    # Its own evidence or source says all that the event does.
                    is_own = origin.id == revision.cause and isinstance(origin, Evidence | Source)
                    why = said if is_own and not revision.note else f"{why}; {said}"
            found.append(Shift(revision, claim, before, after, why))
    return found, more


def _transitions(history: list[Revision], since: int) -> Iterator[tuple[Revision, str | None, str]]:
    if history and history[0].seq > since:
        yield history[0], None, standing(history[0].state)
    for was, revision in pairwise(history):
        before, after = standing(was.state), standing(revision.state)
        if was.state["evidence_count"] != revision.state["evidence_count"] and before == after:
            before, after = (
                f"{after}, {counted(r.state['evidence_count'], 'voice')}" for r in (was, revision)
            )
        if revision.seq > since and before != after:
            yield revision, before, after


def _noted(text: str, revision: Revision | None, target: Record) -> str:
    readable = revision is not None and revision.note and target.access is not Retrieval.BLOCKED
    return f'{text} ("{revision.note}")' if revision and readable else text


def _origin(record: Record, revision: Revision | None, seq: int) -> str:
    event = revision.event if revision else "added" if record.seq == seq else "changed"
    match record:
        case Evidence():
            side = "for" if record.stance is Stance.SUPPORTS else "against"
            name = f"evidence {side} it from {record.source} ({record.quality})"
        case Source():
            name = f"the source {record.name}"
        case Warrant():
            name = f"a warrant ({record.quality})"
        case Conflict():
            name = f"the conflict {record.id}"
        case _:
            name = record.id
    return _noted(f"{name}: {event}", revision, record)
