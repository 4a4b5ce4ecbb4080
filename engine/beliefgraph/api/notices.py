"""What a reply says about any write, so that nothing happens to a caller's words in silence."""

from collections.abc import Iterator, Sequence

from beliefgraph.base.masking import MASK
from beliefgraph.base.vocabulary import Truth
from beliefgraph.kernel.chain import content_of
from beliefgraph.store.writes import Receipt
from beliefgraph.truth.records import Claim, Record, Revision
from beliefgraph.views.reader import Reader

_NAMED = 5


def about_masks(reader: Reader, receipt: Receipt) -> Iterator[str]:
    commit, result = receipt.snapshot.commit, receipt.result
    named = reader.get(filter(None, (*result.beliefs, result.record)), Record).values()
    texts = [revision.note for revision in commit.revisions]
    for record in (*commit.created, *named):
        texts += (getattr(record, "source", None), *content_of(record).values())
    if any(MASK in str(text) for text in texts):
        yield f"A password, key or other secret was masked: it is stored as {MASK}."


def retracted(reader: Reader, receipt: Receipt) -> list[Claim]:
    claims = reader.get(receipt.result.beliefs, Claim).values()
    return [claim for claim in claims if claim.truth is Truth.RETRACTED and not claim.erased]


def about_retracted(claims: Sequence[Claim], revisions: Sequence[Revision]) -> Iterator[str]:
    """Speaks of those that were retracted before the write too."""
    fell = {revision.target for revision in revisions if revision.after is not None}
    if ids := [claim.id for claim in claims if claim.id not in fell]:
        names = ", ".join(ids[:_NAMED]) + (f" and {len(ids) - _NAMED:,} more" if len(ids) > _NAMED else "")
        yield (
            f"This changed nothing about what is believed of {names}: a retracted claim stays so until an "
            "OWNER reinstates it. A later word from a person or a tool makes a new claim."
        )
