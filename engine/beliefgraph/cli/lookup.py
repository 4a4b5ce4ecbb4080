"""Finds records and reads whole lists through the API, in whichever layer they are."""

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from beliefgraph.base.errors import Forbidden, NotFound
from beliefgraph.base.scope import NESTING
from beliefgraph.cli import output

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport

Scope = Mapping[str, str | None]
Reply = dict[str, Any]


class Located(NamedTuple):
    kind: str
    id: str
    scope: Scope


def names_layer(scope: Scope) -> bool:
    return any(scope.get(name) is not None for name in NESTING)


def read_widely(server: "Transport", operation: str, scope: Scope, **variables: object) -> Reply:
    """Reads every layer of the namespace, unless the scope names a layer or the key is pinned to one."""
    if not names_layer(scope):
        try:
            return server.call(operation, scope=scope, layers=["ALL"], **variables)
        except Forbidden:
            pass
    return server.call(operation, scope=scope, **variables)


def paged(fetch: Callable[[str | None], Reply]) -> Iterator[Reply]:
    """All the rows of a list. `fetch` gives the page after a cursor."""
    after = None
    while True:
        page = fetch(after)
        yield from page["nodes"]
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = page["pageInfo"]["endCursor"]


def every_page(server: "Transport", operation: str, scope: Scope, **variables: object) -> list[Reply]:
    """All the rows, read widely, of an operation that gives one page and takes `$after`."""

    def fetch(after: str | None) -> Reply:
        (page,) = read_widely(server, operation, scope, after=after, **variables).values()
        return dict(page)

    return list(paged(fetch))


def locate(server: "Transport", scope: Scope, id: str, *kinds: str, as_of: Reply | None = None) -> Located:
    """The claim, decision or action with this id. Ids are unique in a namespace, so it needs no layer."""
    found = read_widely(server, "locate", scope, id=id, asOf=as_of)
    for kind in kinds:
        if found[kind]:
            record = found[kind]
            if record.get("truth") == "RETRACTED" and record["name"] is None:
                id = _holder(server, record["scope"], id, as_of)
            return Located(kind, id, record["scope"])
    wanted = " or ".join(filter(None, (", ".join(kinds[:-1]), kinds[-1])))
    when = " at that moment" if as_of else ""
    raise NotFound(
        f"There is no {wanted} {id!r} in the namespace {scope['namespace']!r}{when}. "
        "Check the id, and --namespace."
    )


def _holder(server: "Transport", scope: Scope, name: str, as_of: Reply | None) -> str:
    """People go on using a registry's name after an edit has moved it to a new claim."""
    when = {key: value for key, value in (as_of or {}).items() if key != "validAt"} or None
    entries = server.call("name_holder", scope=scope, name=name, asOf=when)["registry"]["entries"]
    holder: str = entries[0]["belief"]["id"] if entries else name
    if holder != name:
        output.note(f"{name} was edited, and is now the claim {holder}.")
    return holder


def knows_source(server: "Transport", scope: Scope, source: str) -> bool:
    return read_widely(server, "source_known", scope, source=source)["source"] is not None
