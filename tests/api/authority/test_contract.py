"""The schema keeps the promises of contract.graphql, and describes itself."""

from pathlib import Path

import pytest
from graphql import build_schema, find_breaking_changes, is_specified_scalar_type

from beliefgraph.server.schema import schema

CONTRACT = build_schema((Path(__file__).parent / "contract.graphql").read_text())
SERVED = build_schema(str(schema))


def members(graph):
    """Every type, field and argument, by its path."""
    for name, kind in graph.type_map.items():
        if not name.startswith("__") and not is_specified_scalar_type(kind):
            yield name, kind
            for field_name, field in getattr(kind, "fields", {}).items():
                yield f"{name}.{field_name}", field
                yield from ((f"{name}.{field_name}({n})", a) for n, a in getattr(field, "args", {}).items())


def test_no_change_breaks_the_contract():
    assert [change.description for change in find_breaking_changes(CONTRACT, SERVED)] == []


def test_defaults_are_the_contracts():
    def defaults(graph):
        nodes = {path: getattr(member.ast_node, "default_value", None) for path, member in members(graph)}
        return {path: node.to_dict() for path, node in nodes.items() if node}

    promised, served = defaults(CONTRACT), defaults(SERVED)
    assert len(promised) > 10
    assert {path: served.get(path) for path in promised} == promised


@pytest.mark.parametrize("name", ["Truth", "Verdict"])
def test_closed_enums_gain_no_values(name):
    assert list(SERVED.type_map[name].values) == list(CONTRACT.type_map[name].values)


def test_everything_has_a_description():
    assert [path for path, member in members(SERVED) if not (member.description or "").strip()] == []
