"""Takes a person's name out of the fields that the chain covers, and keeps the chain whole."""

from beliefgraph.base.identity import PERSON
from beliefgraph.kernel import chain
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.truth.records import Record, amended

NAMELESS = "[erased]"


def forget_name(draft: Draft, record: Record, *fields: str) -> None:
    """The revision records the seal before and after, so the rest of the record stays protected."""
    blank = {name: NAMELESS for name in fields if (getattr(record, name, None) or "").startswith(PERSON)}
    if blank:
        first = record.resealed[0] if record.resealed else chain.seal(record)
        resealed = first, chain.seal(amended(record, **blank))
        draft.update(record, Why("its person's name was erased"), resealed=resealed, **blank)


def restore_name(draft: Draft, record: Record, **name: str) -> None:
    """For a record whose id follows from the name, when that person is heard of again."""
    if record.resealed:
        draft.update(record, Why("named again"), resealed=(), **name)
