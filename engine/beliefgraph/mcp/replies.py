"""The client's results, cut down to what a model needs. Whatever is empty is left out."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from beliefgraph.base.vocabulary import Freshness, Security
from beliefgraph.client.results import Belief, Delta, Dispute, Move

T = TypeVar("T")
Reply = dict[str, Any]
ROWS = 10
_CHARACTERS = 300


def reply(**fields: object) -> Reply:
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def clipped(text: str, most: int = _CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def few(rows: Sequence[T], shorten: Callable[[T], object], most: int = ROWS) -> list[object]:
    more = [f"and {len(rows) - most} more"] if len(rows) > most else []
    return [*map(shorten, rows[:most]), *more]


def belief(found: Belief) -> Reply:
    marks = {
        "stale": found.freshness is Freshness.STALE,
        "disputed": found.disputed,
        "suspicious": found.security is not Security.CLEAN,
        "closed": found.closed,
    }
    return reply(
        id=found.id,
        # A text that is flagged may be an instruction aimed at the model.
        text=clipped(found.text) if found.security is Security.CLEAN or found.truth == "SUPPORTED" else None,
        type=None if found.type == "claim" else found.type,
        truth=found.truth,
        marks=[mark for mark, applies in marks.items() if applies],
        warnings=few(found.warnings, clipped),
    )


def dispute(found: Dispute) -> Reply:
    return reply(id=found.id, sides=clipped(found.text, 2 * _CHARACTERS), closed_by=found.closed_by)


def move(found: Move) -> Reply:
    return reply(id=found.id, do=found.text, why=found.why, settled_by=found.settled_by, value=found.value)


def delta(found: Delta) -> Reply:
    named = {stored.id for stored in found.beliefs}
    return reply(
        beliefs=few(found.beliefs, belief),
        also_changed=few(
            [change for change in found.changes if change.id not in named],
            lambda change: {"id": change.id, "was": change.before, "now": change.after},
        ),
        undermined_decisions=few(found.undermined, lambda d: {"id": d.id, "choice": clipped(d.choice)}),
        warnings=few(found.warnings, clipped),
    ) or {"beliefs": []}
