"""The nodes that a backup may hold. A file is input, so nothing in it is taken on trust.

It names no edges and no labels of its own: both follow from the records' fields, as in any write. What is
left for it to reach another namespace by is a layer's key, and those are made anew.
"""

import base64
from collections.abc import Iterator
from typing import Any, NamedTuple

from beliefgraph.base.english.words import inner_words
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge
from beliefgraph.kernel.draft import Head
from beliefgraph.store import codec, typed
from beliefgraph.store.backup.file import Header
from beliefgraph.store.codec import Properties
from beliefgraph.truth.records import Arrow, Claim, Warrant

# The labels of a file's lines, in its order, and the properties that tell their nodes apart.
IDENTIFIED_BY = {
    "Layer": ("key",),
    "Record": ("id",),
    "Revision": ("position",),
    "Commit": ("seq",),
    "Receipt": ("request",),
    "Census": ("layer", "seq"),
}
# The header has the first three by name, and the rest belong to one database.
NOT_IN_HEAD = ("name", "seq", "hash", "locks", "stagedSeq", "restore", "restoreStep", "restoringAt")
_REQUIRED: dict[str, dict[str, type]] = {
    "Layer": {"counts": list},
    "Commit": {"request": str},
    "Receipt": {"request": str},
    "Census": {"layer": str, "counts": list},
    "Embedding": {"model": str, "vector": bytes},
}
_SCALARS = (str, bool, int, float)


class Unfit(Exception):
    """Why a line is refused."""


class Node(NamedTuple):
    labels: list[str]
    properties: Properties
    # The properties that are times, given as text for Neo4j to parse.
    times: list[str]
    # Edges from it to records, for a node that isn't one.
    edges: list[tuple[str, str]]


class Line(NamedTuple):
    label: str
    key: str
    nodes: list[Node]
    # Edges between records. A mirror edge is stored once, however many warrants imply it.
    links: list[Arrow]
    mirrors: list[Arrow]


class Checker:
    """Turns the lines of one file into what is stored for them in `namespace`."""

    def __init__(self, header: Header, namespace: str) -> None:
        self._header = header
        self._namespace = namespace
        self._layers: dict[str, str] = {}

    def head(self) -> Node:
        header = self._header
        node = _node(["Namespace"], header.head | {"seq": header.seq, "hash": header.hash})
        for name in header.head.keys() & NOT_IN_HEAD:
            raise Unfit(f"it sets {name!r} on the namespace")
        head = codec.decode_head(header.namespace, node.properties)
        typed.require_types(Head, vars(head))
        if head.genesis is None or "recordedAt" not in node.times:
            raise Unfit("it doesn't say where the chain begins, or when it ends")
        return node

    def line(self, fields: Any) -> Line:
        label = fields["label"]
        if label not in IDENTIFIED_BY:
            raise Unfit(f"a namespace has no nodes labelled {str(label)[:40]!r}")
        for name in fields.keys() - {"label", "properties", *(["embedding"] if label == "Record" else [])}:
            raise Unfit(f"a line has no part called {name[:40]!r}")
        node = _node([label], fields["properties"])
        properties = node.properties
        line = Line(label, repr([properties[name] for name in IDENTIFIED_BY[label]]), [node], [], [])
        if type(properties["seq"]) is not int or not 0 <= properties["seq"] <= self._header.seq:
            raise Unfit("it belongs to no commit of the backup")
        if label == "Layer":
            self._layer(properties)
        elif label == "Record":
            self._record(line, fields.get("embedding"))
        elif label == "Revision":
            node.edges.extend(_revision_edges(properties))
        elif label == "Commit":
            typed.header(properties)
            node.labels.append("Receipt")
        for part in line.nodes:
            if "layer" in part.properties:
                part.properties["layer"] = self._own(part.properties["layer"])
        return line

    def _layer(self, properties: Properties) -> None:
        layer = Layer(*map(properties.get, Layer._fields))
        if properties["key"] != codec.layer_key(self._header.namespace, layer):
            raise Unfit("it is a layer of another namespace")
        key = self._layers[properties["key"]] = codec.layer_key(self._namespace, layer)
        properties["key"] = key

    def _own(self, key: str) -> str:
        if key not in self._layers:
            raise Unfit("it is filed under a layer that isn't one of this namespace's")
        return self._layers[key]

    def _record(self, line: Line, embedding: Any) -> None:
        (node,) = line.nodes
        record = typed.record(node.properties)
        node.labels[:] = codec.labels(record)
        if isinstance(record, Claim):
            for name in ("number", "bygone"):
                node.properties.pop(name, None)
            node.properties.update(codec.conveniences(record))
            if self._header.format == 1 and (terms := inner_words(record.text or "")):
                node.properties["terms"] = terms
        line.links.extend(record.edges())
        line.mirrors.extend(record.mirrors() if isinstance(record, Warrant) else ())
        if embedding is not None:
            line.nodes.append(_node(["Embedding"], embedding))
            line.nodes[-1].edges.append(("EMBEDS", record.id))


def _revision_edges(properties: Properties) -> Iterator[tuple[str, str]]:
    revision = typed.revision(properties)
    yield str(Edge.REVISES), revision.target
    if revision.cause:
        yield str(Edge.CAUSED_BY), revision.cause


def _node(labels: list[str], given: Properties) -> Node:
    if "namespace" in given:
        raise Unfit("it names a namespace of its own")
    node = Node(labels, dict(given), [], [])
    for name, value in given.items():
        kind = type(value)
        if kind is dict and value.keys() == {"time"}:
            node.properties[name] = codec.moment(value["time"]).isoformat()
            node.times.append(name)
        elif kind is dict and value.keys() == {"bytes"}:
            node.properties[name] = base64.b64decode(value["bytes"], validate=True)
        elif not name or not _storable(value if kind is list else [value]):
            raise Unfit(f"Neo4j can't store its property {name[:40]!r}")
    for name, kind in _REQUIRED.get(labels[0], {}).items():
        if type(node.properties.get(name)) is not kind:
            raise Unfit(f"its property {name!r} is missing or of the wrong type")
    return node


def _storable(values: list[Any]) -> bool:
    kinds = set(map(type, values))
    if kinds == {int}:
        return all(value < 2**63 for value in values)
    return len(kinds) <= 1 and all(kind in _SCALARS for kind in kinds)
