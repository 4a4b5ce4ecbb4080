"""What Neo4j holds, node by node and edge by edge. It shares no code with the backup."""

import base64
from collections import Counter
from dataclasses import fields
from datetime import UTC, datetime

from neo4j.time import DateTime
from pydantic.alias_generators import to_camel

from beliefgraph.truth.records import RECORD_TYPES

OF_NAMESPACE = """
CALL () {
  MATCH (n:Namespace {name: $namespace}) RETURN n
  UNION MATCH (n) WHERE n.namespace = $namespace RETURN n
}
"""
_PARTS = """
RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties,
  [(n)-[edge]->(end) | [type(edge), elementId(end)]] AS edges
"""
_LOCAL = {"namespace", "name", "locks", "stagedSeq", "restore", "genesis"}


def _plain(value):
    if isinstance(value, DateTime):
        return {"time": value.to_native().astimezone(UTC).isoformat()}
    return {"bytes": base64.b64encode(value).decode()} if isinstance(value, bytes) else value


def _native(value):
    if not isinstance(value, dict):
        return value
    return datetime.fromisoformat(value["time"]) if "time" in value else base64.b64decode(value["bytes"])


def dump(database, start, **parameters):
    """Nodes as JSON values. An edge names its end by its place in the list."""
    rows = database.run(start + _PARTS, **parameters)
    places = {row["id"]: place for place, row in enumerate(rows)}
    return [
        {
            "labels": sorted(row["labels"]),
            "properties": {name: _plain(value) for name, value in sorted(row["properties"].items())},
            "edges": sorted([edge, places[end]] for edge, end in row["edges"]),
        }
        for row in rows
    ]


def load(database, nodes):
    rows = [node | {"properties": {k: _native(v) for k, v in node["properties"].items()}} for node in nodes]
    database.execute(
        """
        UNWIND $rows AS row CREATE (n:$(row.labels)) SET n = row.properties
        WITH collect(n) AS made
        UNWIND range(0, size(made) - 1) AS place UNWIND $rows[place].edges AS edge
        WITH made[place] AS start, edge[0] AS type, made[edge[1]] AS end
        CREATE (start)-[:$(type)]->(end)
        """,
        rows=rows,
    )


def graph(api):
    """A namespace's nodes with their edges, in a form that is equal in any database."""
    nodes = dump(api.server.engine.database, OF_NAMESPACE, namespace=api.namespace)
    found = Counter()
    for node in nodes:
        local = _LOCAL if "Namespace" in node["labels"] else {"namespace"}
        properties = {name: value for name, value in node["properties"].items() if name not in local}
        edges = sorted((edge, nodes[end]["properties"]["id"]) for edge, end in node["edges"])
        if properties:
            found[repr((node["labels"], properties, edges))] += 1
    return found


def lose(api):
    """As if the database were a new one."""
    api.cypher(OF_NAMESPACE + "DETACH DELETE n")


def missing_fields(nodes):
    """The fields of records, as `Kind.property`, that none of these nodes has a value in."""
    stored = {(label, name) for node in nodes for label in node["labels"] for name in node["properties"]}
    return {
        f"{kind.__name__}.{name}"
        for kind in RECORD_TYPES.values()
        if kind.__module__.startswith("beliefgraph.")
        for name in map(to_camel, vars(kind).get("__annotations__", ()))
        if name in map(to_camel, (field.name for field in fields(kind)))
        and (kind.__name__, name) not in stored
    }


def missing_kinds(nodes):
    """The kinds of record that these nodes lack. One that only other kinds build on has no NODE."""
    kinds = {name for name, kind in RECORD_TYPES.items() if hasattr(kind, "NODE")}
    return kinds - {node["properties"].get("recordType") for node in nodes}
