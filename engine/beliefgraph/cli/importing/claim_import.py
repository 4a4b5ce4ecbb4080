"""Stores the claims of a file: in one commit or, if they are too many, in several."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from beliefgraph.base import limits
from beliefgraph.base.errors import BeliefGraphError
from beliefgraph.base.transport import Transport
from beliefgraph.kernel.commands.claim_inputs import ClaimInput

Scope = dict[str, str | None]
Claims = Sequence[dict[str, Any]]
# Half of what a request may be.
_BATCH_BYTES = 32 * 2**20


def check(claims: Iterable[tuple[str, dict[str, Any]]]) -> None:
    """Each claim comes after its place."""
    for place, claim in claims:
        try:
            ClaimInput.parse(claim)
        except BeliefGraphError as error:
            raise type(error)(f"{place}: {error}") from None


def _named(claim: dict[str, Any]) -> list[str]:
    warrants = claim.get("warrants", ())
    return [id for warrant in warrants for part in ("requires", "unless") for id in warrant.get(part, ())]


def _size(claims: Claims) -> tuple[int, int, int]:
    records = (len(c.get("evidence", ())) + len(c.get("warrants", ())) + len(_named(c)) for c in claims)
    return len(claims), sum(records), len(json.dumps(claims))


def _fits(size: Sequence[int]) -> bool:
    most = limits.BATCH_CLAIMS, limits.BATCH_RECORDS, _BATCH_BYTES
    return all(part <= limit for part, limit in zip(size, most, strict=True))


def _premises_first(claims: Claims) -> Iterator[Claims]:
    """Groups of rows that need each other, each after those that it needs."""
    import networkx as nx

    defining = {c["id"]: at for at, c in reversed(list(enumerate(claims))) if "id" in c and "text" in c}
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(claims)))
    for at, claim in enumerate(claims):
        graph.add_edges_from((defining[id], at) for id in (claim.get("id"), *_named(claim)) if id in defining)
    groups = nx.condensation(graph)
    rows = {group: sorted(groups.nodes[group]["members"]) for group in groups}
    for group in nx.lexicographical_topological_sort(groups, key=lambda group: rows[group][0]):
        yield [claims[at] for at in rows[group]]


def batches(claims: Claims) -> list[Claims]:
    if _fits(_size(claims)):
        return [claims]
    found: list[list[dict[str, Any]]] = [[]]
    total = [0, 0, 0]
    for group in _premises_first(claims):
        size = _size(group)
        total = [held + more for held, more in zip(total, size, strict=True)]
        if found[-1] and not _fits(total):
            found.append([])
            total = list(size)
        found[-1] += group
    return list(found)


def store(
    server: Transport, scope: Scope, parts: Sequence[tuple[Scope, Claims]], dry_run: bool
) -> dict[str, Any]:
    """A batch's content is its idempotency key, so the same file is never stored twice."""
    start = seq = server.call("registry_seq", scope=scope)["registry"]["seq"]
    changes = stored = 0
    for layer, claims in parts:
        # Keys are stored, so an absent user must add nothing to one.
        named = {part: name for part, name in layer.items() if name or part != "user"}
        key = hashlib.sha256(json.dumps([named, claims], sort_keys=True).encode()).hexdigest()
        options = {"dryRun": dry_run, "idempotencyKey": f"import-{key}"}
        try:
            delta = server.call("import_claims", scope=layer, claims=claims, options=options)["assertClaims"]
        except BeliefGraphError as error:
            if not stored:
                raise
            raise type(error)(f"{error} The {stored:,} claims of earlier commits were stored.") from None
        stored += len(claims)
        if delta["seq"] > start:
            seq, changes = delta["seq"], changes + delta["changes"]["totalCount"]
    return {"seq": seq, "changed": seq != start, "changes": changes}
