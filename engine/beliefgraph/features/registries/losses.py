"""What of a scope no registry format has room for."""

from collections.abc import Callable

from beliefgraph.base.phrases import counted
from beliefgraph.base.vocabulary import Freshness, Retrieval, Security, Sensitivity, Truth
from beliefgraph.features.registries.view import RegistryView
from beliefgraph.truth.records import Claim, Decision, Evidence, Observation
from beliefgraph.views.exports.graph import HISTORY, Graph

_OF_CLAIMS: dict[str, Callable[[Claim], object]] = {
    "SUPPORTED is written as plain IN, and the quality of support is left out": (
        lambda claim: claim.truth is Truth.SUPPORTED
    ),
    "Contested, contradicted, superseded, expired and quarantined claims are written as OUT, and read back "
    "as retracted where nothing else explains that": (
        lambda claim: (
            claim.truth in (Truth.CONTESTED, Truth.CONTRADICTED, Truth.SUPERSEDED)
            or claim.freshness is Freshness.EXPIRED
            or claim.left_out
        )
    ),
    "Replaced claims are left out": lambda claim: claim.replaced_by is not None,
    "Subjects, predicates and values are left out": lambda claim: claim.subject or claim.predicate,
    "Stale evidence and suspicion are not marked": (
        lambda claim: claim.freshness is Freshness.STALE or claim.security is Security.SUSPICIOUS
    ),
    "Sensitivity and retrieval levels are left out, so the file shows these to anyone": (
        lambda claim: (
            claim.sensitivity.rank > Sensitivity.INTERNAL.rank or claim.access is not Retrieval.NORMAL
        )
    ),
    "Agents, users and threads are merged into one registry": lambda claim: any(claim.layer),
}


def registry_losses(view: RegistryView) -> list[str]:
    graph = Graph(view.reader)
    claims = graph.of(Claim)
    counts = {what: sum(bool(applies(claim)) for claim in claims) for what, applies in _OF_CLAIMS.items()}
    own = {entry.evidence for entry in view.entries_of(claims).values()}
    others = {e.claim for e in graph.of(Evidence) if not e.withdrawn and e.id not in own}
    counts["Evidence is reduced to one source and date, and evidence against is left out"] = len(others)
    losses = [f"{what}: {counted(count, 'claim')}." for what, count in counts.items() if count]
    if any(isinstance(record, Decision | Observation) for record in graph.records.values()):
        losses.append("Observations, decisions, actions and outcomes are left out.")
    return [HISTORY, *losses]
