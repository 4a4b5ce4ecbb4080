"""Imports point one way, and `truth` and `kernel` do no I/O."""

import ast
from pathlib import Path

import networkx

import beliefgraph
from beliefgraph.engine.process import KERNEL_KINDS
from beliefgraph.server.features import FEATURES
from beliefgraph.truth.records import RECORD_TYPES

PACKAGE = Path(beliefgraph.__file__).parent
# Each part may import those before it.
PARTS = [
    *("base", "truth", "kernel", "store", "views", "engine", "api"),
    *(f"features.{feature.name}" for feature in FEATURES),
    *("features", "server", "explorer", "claude_code_hook", "client", "__init__", "integrations", "mcp"),
    *("cli", "__main__"),
]
IMPURE = {"neo4j", "os", "pathlib", "socket", "subprocess", "time", "secrets", "threading", "httpx"}
MODULES = {
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def part_of(module):
    return next(part for part in PARTS if f"{module}.".startswith(f"{part}."))


def names_in(nodes):
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def imports(*, at_load=False):
    """Pairs of a module and what it imports. One of the package's own comes without the package's name."""
    for module, path in MODULES.items():
        tree = ast.parse(path.read_text("utf-8"))
        for name in names_in(tree.body if at_load else ast.walk(tree)):
            if name.startswith("beliefgraph."):
                name = name.removeprefix("beliefgraph.")
                yield module, name if name in MODULES else name.rpartition(".")[0] or "__init__", True
            else:
                yield module, name.partition(".")[0], False


def test_imports_point_one_way():
    upward = [
        (module, name)
        for module, name, own in imports()
        if own and PARTS.index(part_of(name)) > PARTS.index(part_of(module))
    ]
    assert upward == []


def test_no_imports_run_in_a_circle():
    graph = networkx.DiGraph((module, name) for module, name, own in imports(at_load=True) if own)
    assert [ring for ring in networkx.strongly_connected_components(graph) if len(ring) > 1] == []


def test_the_rules_do_no_io_and_only_the_store_knows_neo4j():
    outside = [(part_of(module), name) for module, name, own in imports() if not own]
    assert [pair for pair in outside if pair[0] in ("truth", "kernel") and pair[1] in IMPURE] == []
    assert {part for part, name in outside if name == "neo4j"} == {"store"}


def test_every_kind_of_record_is_registered():
    defined = {
        kind
        for kind in RECORD_TYPES.values()
        if hasattr(kind, "NODE") and kind.__module__.startswith("beliefgraph.")
    }
    assert defined == {*KERNEL_KINDS, *(kind for feature in FEATURES for kind in feature.kinds)}
