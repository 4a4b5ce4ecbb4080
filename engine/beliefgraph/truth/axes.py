"""The tables over a claim's axes: who may move security and retrieval, the lifecycle, the slice tier.

`docs/standing-tables.md` is generated from them.
"""

from collections.abc import Callable
from typing import NamedTuple

from beliefgraph.base.vocabulary import (
    Freshness,
    Lifecycle,
    RecordClass,
    Retrieval,
    Role,
    Security,
    Tier,
    Truth,
)
from beliefgraph.truth.records import Claim

Position = Security | Retrieval

EFFECTS: dict[Position, str] = {
    Security.CLEAN: "None.",
    Security.SUSPICIOUS: "Out of slices, and COMPENSABLE actions that rest on it are held. "
    "An AGENT's flag leaves a SUPPORTED claim in slices, marked as disputed.",
    Security.QUARANTINED: "It doesn't hold, and supports nothing.",
    Security.MALICIOUS: "The same, and it takes two steps to clear.",
    Retrieval.NORMAL: "In slices and lists.",
    Retrieval.RESTRICTED: "In lists, and not in slices.",
    Retrieval.PRIVILEGED_ONLY: "Only HARNESS and OWNER keys see it.",
    Retrieval.HIDDEN: "Only an OWNER who asks for it by id sees it.",
    Retrieval.BLOCKED: "The same, and its text reads `[blocked]`.",
}

# (from, to): the least role that may. A move that is missing has to go through the steps between.
SHIFTS: dict[tuple[Position, Position], Role] = {
    (Security.CLEAN, Security.SUSPICIOUS): Role.AGENT,
    (Security.CLEAN, Security.QUARANTINED): Role.HARNESS,
    (Security.CLEAN, Security.MALICIOUS): Role.HARNESS,
    (Security.SUSPICIOUS, Security.CLEAN): Role.OWNER,
    (Security.SUSPICIOUS, Security.QUARANTINED): Role.HARNESS,
    (Security.SUSPICIOUS, Security.MALICIOUS): Role.HARNESS,
    (Security.QUARANTINED, Security.CLEAN): Role.OWNER,
    (Security.QUARANTINED, Security.SUSPICIOUS): Role.OWNER,
    (Security.QUARANTINED, Security.MALICIOUS): Role.HARNESS,
    (Security.MALICIOUS, Security.QUARANTINED): Role.OWNER,
    (Retrieval.NORMAL, Retrieval.RESTRICTED): Role.HARNESS,
    (Retrieval.NORMAL, Retrieval.PRIVILEGED_ONLY): Role.HARNESS,
    (Retrieval.NORMAL, Retrieval.HIDDEN): Role.OWNER,
    (Retrieval.NORMAL, Retrieval.BLOCKED): Role.OWNER,
    (Retrieval.RESTRICTED, Retrieval.NORMAL): Role.OWNER,
    (Retrieval.RESTRICTED, Retrieval.PRIVILEGED_ONLY): Role.HARNESS,
    (Retrieval.RESTRICTED, Retrieval.HIDDEN): Role.OWNER,
    (Retrieval.RESTRICTED, Retrieval.BLOCKED): Role.OWNER,
    (Retrieval.PRIVILEGED_ONLY, Retrieval.NORMAL): Role.OWNER,
    (Retrieval.PRIVILEGED_ONLY, Retrieval.RESTRICTED): Role.OWNER,
    (Retrieval.PRIVILEGED_ONLY, Retrieval.HIDDEN): Role.OWNER,
    (Retrieval.PRIVILEGED_ONLY, Retrieval.BLOCKED): Role.OWNER,
    (Retrieval.HIDDEN, Retrieval.NORMAL): Role.OWNER,
    (Retrieval.HIDDEN, Retrieval.RESTRICTED): Role.OWNER,
    (Retrieval.HIDDEN, Retrieval.PRIVILEGED_ONLY): Role.OWNER,
    (Retrieval.HIDDEN, Retrieval.BLOCKED): Role.OWNER,
    (Retrieval.BLOCKED, Retrieval.HIDDEN): Role.OWNER,
}


class Stage(NamedTuple):
    lifecycle: Lifecycle
    when: str
    applies: Callable[[Claim, Claim | None], bool]


def _force(claim: Claim) -> tuple[bool, bool, float]:
    return claim.holds, claim.truth is Truth.SUPPORTED, claim.confidence


# The first row that applies, given the claim and what it was before its latest change.
STAGES = (
    Stage(
        Lifecycle.RETIRED,
        "it is RETRACTED, SUPERSEDED, EXPIRED, closed, quarantined or erased",
        lambda now, _: (
            now.truth in (Truth.RETRACTED, Truth.SUPERSEDED)
            or now.freshness is Freshness.EXPIRED
            or now.closed
            or now.left_out
        ),
    ),
    Stage(
        Lifecycle.CONTRADICTED,
        "it is CONTRADICTED or CONTESTED",
        lambda now, _: now.truth in (Truth.CONTRADICTED, Truth.CONTESTED),
    ),
    Stage(
        Lifecycle.BORN,
        "it is new, or has had no support since it was",
        lambda now, was: was is None or (was.lifecycle is Lifecycle.BORN and not was.holds and not now.holds),
    ),
    Stage(Lifecycle.RETIRED, "it has lost its support", lambda now, _: not now.holds),
    Stage(
        Lifecycle.WEAKENED,
        "it is STALE, SUSPICIOUS or disputed, or the change lowered its truth or confidence",
        lambda now, was: (
            now.freshness is Freshness.STALE
            or now.security is Security.SUSPICIOUS
            or now.disputed
            or (was is not None and _force(now) < _force(was))
        ),
    ),
    Stage(
        Lifecycle.STRENGTHENED,
        "it held before, and the change raised its truth or confidence",
        lambda now, was: was is not None and was.holds and _force(now) > _force(was),
    ),
    Stage(Lifecycle.ACTIVE, "otherwise", lambda now, _: True),
)


def lifecycle(claim: Claim, before: Claim | None) -> Lifecycle:
    return next(stage.lifecycle for stage in STAGES if stage.applies(claim, before))


# Settled claims of these types head every slice. Weak ones don't, or an AGENT could crowd out the rest.
BLOCKER_TYPES = frozenset(
    {
        "action_blocked",
        "blocker",
        "failure_signature_active",
        "pipeline_failed",
        "user_approval_pending",
        "validation_failed",
        "validation_pending",
    }
)


def tier(claim: Claim) -> Tier | None:
    """Where the claim stands in a slice, or None if it stays out."""
    if claim.retrieval is not Retrieval.NORMAL or claim.closed:
        return None
    if claim.truth is Truth.SUPPORTED:
        if claim.security is Security.CLEAN or claim.flag is RecordClass.WEAK:
            return Tier.BLOCKER if claim.type in BLOCKER_TYPES else Tier.SETTLED
    elif claim.security is Security.CLEAN:
        if claim.holds:
            return Tier.UNVERIFIED
        if claim.truth is Truth.CONTESTED or claim.challenging:
            return Tier.CONTESTED
    return None
