"""Why a belief is not in a slice."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import auto

from beliefgraph.base import limits
from beliefgraph.base.vocabulary import Retrieval, Truth, Word
from beliefgraph.truth.records import Claim
from beliefgraph.views.reader import Reader
from beliefgraph.views.slice import SliceRequest, cut, fill, saying

_NO_BUDGET = 10**9


class LeftOut(Word):
    """Why a belief is not in a slice: the first of these that applies. More may be added."""

    NOT_HELD = auto()
    CLOSED = auto()
    RESTRICTED = auto()
    NOT_CLEAN = auto()
    UNVERIFIED = auto()
    OTHER_SUBJECT = auto()
    DUPLICATE = auto()
    SHADOWED = auto()
    IRRELEVANT = auto()
    BUDGET = auto()


WORDING = {
    LeftOut.NOT_HELD: "It doesn't hold.",
    LeftOut.CLOSED: "It is closed: a goal that was reached, or a gap that was filled.",
    LeftOut.RESTRICTED: "Its retrieval level keeps it out of slices.",
    LeftOut.NOT_CLEAN: "It is flagged as suspicious.",
    LeftOut.UNVERIFIED: "It is unverified, and the slice takes supported beliefs only.",
    LeftOut.OTHER_SUBJECT: "It is about none of the slice's subjects.",
    LeftOut.DUPLICATE: "Another belief says the same.",
    LeftOut.SHADOWED: "A narrower layer has another value for it.",
    LeftOut.IRRELEVANT: "It doesn't bear on the query.",
    LeftOut.BUDGET: "It didn't fit in what higher-ranked lines left of the budget.",
}


@dataclass(frozen=True)
class Omission:
    claim: Claim
    reason: LeftOut


def _filtered(claim: Claim, request: SliceRequest) -> LeftOut | None:
    rules = {
        LeftOut.NOT_HELD: not claim.holds,
        LeftOut.CLOSED: claim.closed,
        LeftOut.RESTRICTED: claim.retrieval is not Retrieval.NORMAL,
        LeftOut.NOT_CLEAN: claim.tier is None,
        LeftOut.UNVERIFIED: request.supported_only and claim.truth is not Truth.SUPPORTED,
        LeftOut.OTHER_SUBJECT: request.subjects is not None and claim.subject not in request.subjects,
    }
    return next((reason for reason, applies in rules.items() if applies), None)


def omissions(reader: Reader, request: SliceRequest, claims: Sequence[Claim]) -> list[Omission]:
    """Those of `claims` that the slice leaves out. Past the filters, it asks the slice's own code."""
    shown = cut(reader, request).beliefs
    inside, said = {claim.id for claim in shown}, set(map(saying, shown))
    outside = [claim for claim in claims if claim.id not in inside]
    eligible = [claim for claim in outside if _filtered(claim, request) is None]
    # With no budget, only repeats and shadowed values drop out, and a repeat leaves its twin behind.
    unshadowed = set(map(saying, fill(reader, eligible, SliceRequest(budget=_NO_BUDGET), 0).beliefs))
    relevant = None
    if eligible and request.query and request.query.strip():
        widest = cut(reader, request.model_copy(update={"budget": limits.SLICE_BUDGET}))
        relevant = set(map(saying, widest.beliefs))

    def reason(claim: Claim) -> LeftOut:
        words = saying(claim)
        if words in said:
            return LeftOut.DUPLICATE
        if words not in unshadowed:
            return LeftOut.SHADOWED
        return LeftOut.BUDGET if relevant is None or words in relevant else LeftOut.IRRELEVANT

    return [Omission(claim, _filtered(claim, request) or reason(claim)) for claim in outside]
