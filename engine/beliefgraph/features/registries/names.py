"""Which claim has a name. The first has it as its id, and a replaced one leads to the next."""

from collections.abc import Callable, Collection, Iterable

from beliefgraph.truth.records import Claim


def holders(names: Iterable[str], get: Callable[[Collection[str]], Iterable[Claim]]) -> dict[str, Claim]:
    """The claim of each name that has one. `get` reads claims by id."""
    found: dict[str, Claim] = {}
    following = {name: name for name in names}
    while following:
        claims = {claim.id: claim for claim in get(set(following.values()))}
        reached = {name: claims[id] for name, id in following.items() if id in claims}
        found |= {name: claim for name, claim in reached.items() if claim.replaced_by is None}
        following = {name: claim.replaced_by for name, claim in reached.items() if claim.replaced_by}
    return found


def name_of(claim: Claim) -> str:
    """A replaced claim goes by a name that no entry has, so that what rests on it stays down."""
    return f"{claim.id}-replaced" if claim.replaced_by else claim.name or claim.id
