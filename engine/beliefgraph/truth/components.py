"""Orders a dependency graph by strongly connected component."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def components(needs: Mapping[N, Iterable[N]]) -> Iterator[tuple[list[N], bool]]:
    """Each component after those that it needs, and whether it has a cycle. Unknown needs are ignored."""
    waiting: dict[N, int] = {}
    users: defaultdict[N, list[N]] = defaultdict(list)
    for node, needed in needs.items():
        waiting[node] = 0
        for other in needed:
            if other in needs:
                waiting[node] += 1
                users[other].append(node)

    # Most graphs have no cycle, and peeling them is far cheaper than building a networkx graph.
    ready = [node for node, count in waiting.items() if not count]
    for node in ready:
        yield [node], False
        for user in users.get(node, ()):
            waiting[user] -= 1
            if not waiting[user]:
                ready.append(user)
    if len(ready) == len(waiting):
        return

    # It takes 13 MB, which a server without cycles can spare.
    import networkx as nx

    rest: nx.DiGraph[N] = nx.DiGraph()
    rest.add_nodes_from(node for node, count in waiting.items() if count)
    rest.add_edges_from((node, user) for node in list(rest) for user in users.get(node, ()))
    condensed = nx.condensation(rest)
    for index in nx.topological_sort(condensed):
        members = list(condensed.nodes[index]["members"])
        yield members, len(members) > 1 or rest.has_edge(members[0], members[0])
