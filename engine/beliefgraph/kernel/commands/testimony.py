"""Whether the words of a retracted claim, said again, are new testimony and so a new claim."""

from collections.abc import Iterable
from datetime import datetime

from beliefgraph.base.vocabulary import SETTLING, Quality, RecordClass, Stance
from beliefgraph.kernel.draft import SUPPORT, Draft
from beliefgraph.truth.records import Claim, Evidence, Revision

# The event of a retraction that is a ruling.
LOST = "lost a conflict"


class Testimony:
    def __init__(self, draft: Draft, claims: Iterable[Claim] = ()) -> None:
        """`claims` are those that it will be asked about, so that they cost one round trip together."""
        self._draft = draft
        self._retractions: dict[str, Revision] = {}
        self._read(claims)

    def _read(self, claims: Iterable[Claim]) -> None:
        if ids := {c.id for c in claims if c.retraction is RecordClass.SETTLING} - self._retractions.keys():
            self._retractions |= {found.target: found for found in self._draft.stored.retractions(ids)}

    def is_new(self, claim: Claim, quality: Quality, observed_at: datetime | None, group: str) -> bool:
        """An AGENT's retraction needs none of this, since settling support outranks it."""
        if claim.retraction is not RecordClass.SETTLING or quality not in SETTLING:
            return False
        self._read([claim])
        retraction = self._retractions.get(claim.id)
        if retraction is None or (observed_at or self._draft.now) <= retraction.recorded_at:
            return False
        return retraction.event != LOST or not any(
            piece.group == group and piece.stance is Stance.SUPPORTS and piece.seq < retraction.seq
            for piece in self._draft.pointing_at([claim.id], SUPPORT, Evidence)
        )


def current_last(claims: Iterable[Claim]) -> list[Claim]:
    """Of claims with the same words, the last in this order is the one that further words join."""
    return sorted(claims, key=lambda claim: (claim.retraction is None, claim.position))
