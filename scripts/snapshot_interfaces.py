"""Records today's interfaces in tests/project/released/. Run it at a release, and at no other time.

Each interface but GraphQL is a table of facts. A later release may add facts, and must keep those there.
"""

import argparse
import ast
import asyncio
import inspect
import json
import re
import sys
import textwrap
from collections.abc import Iterator
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from typing import Any, get_args, get_type_hints
from unittest.mock import Mock

import graphql
import typer
from graphql import DangerousChangeType as Danger

import beliefgraph
from beliefgraph.cli import app as cli
from beliefgraph.client import asynchronous
from beliefgraph.mcp import tools
from beliefgraph.server.app import application
from beliefgraph.server.schema import schema

FOLDER = Path(__file__).parent.parent / "tests" / "project" / "released"
Facts = Iterator[tuple[str, str]]
# Ends the fact of a parameter that callers must give. Its name is its owner's, ` > `, then its own.
REQUIRED = "required"
_DESCRIPTION = re.compile(r'^\n?^ *""".*?"""\n', re.DOTALL | re.MULTILINE)
_ONLY_IN_STUBS = {"MultiDiGraph": type("MultiDiGraph", (list,), {})}
_PROTOCOLS = ("__enter__", "__exit__", "__aenter__", "__aexit__")
_DEFAULTS_CHANGED = (Danger.ARG_DEFAULT_VALUE_CHANGE, Danger.INPUT_FIELD_DEFAULT_VALUE_CHANGE)


def _default(value: Any, required: bool) -> str:
    return REQUIRED if required else f"default {json.dumps(value, default=str)}"


def _spelled(hint: Any, reached: list[type]) -> str:
    """A type without its modules, which are internal. Ours are added to `reached`."""
    if arguments := get_args(hint):
        parts = [_spelled(argument, reached) for argument in arguments]
        name = getattr(hint, "__name__", "Union")
        return " | ".join(parts) if name in ("Union", "Optional") else f"{name}[{', '.join(parts)}]"
    if isinstance(hint, type) and hint.__module__.startswith("beliefgraph.") and hint not in reached:
        reached.append(hint)
    return "None" if hint is type(None) else getattr(hint, "__name__", str(hint))


def _hints(annotated: Any) -> dict[str, Any]:
    return get_type_hints(annotated, localns=_ONLY_IN_STUBS)


def _function(name: str, function: Any, reached: list[type]) -> Facts:
    result = _hints(function).get("return")
    if inspect.iscoroutinefunction(function):
        yield name, f"async method, gives {_spelled(result, reached)}"
    else:
        # A plain wrapper of the async client has the annotations of the method that it wraps.
        result = asynchronous.AsyncActionRun if hasattr(function, "__wrapped__") else result
        yield name, f"method, gives {_spelled(result, reached)}"
    if not name.endswith(_PROTOCOLS):
        for place, p in enumerate(list(inspect.signature(function).parameters.values())[1:], 1):
            passed = p.kind.description + (f" {place}" if p.kind < p.VAR_POSITIONAL else "")
            required = p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
            yield f"{name} > {p.name}", f"{passed}, {_default(p.default, required)}"


def _assigned(function: Any) -> Iterator[str]:
    for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))):
        match node:
            case ast.Attribute(value=ast.Name(id="self"), ctx=ast.Store(), attr=name) if name[0] != "_":
                yield name


def _class(kind: type, reached: list[type]) -> Facts:
    name = kind.__name__
    if issubclass(kind, Enum):
        yield name, "enum"
        yield from ((f"{name}.{member.name}", repr(member.value)) for member in kind)
        return
    yield name, f"class in {kind.__module__}" if is_dataclass(kind) else "class"
    for base in kind.__mro__[1:]:
        if base.__name__ in beliefgraph.__all__ or is_dataclass(base):
            yield f"{name} is a {base.__name__}", "subclass"
    if issubclass(kind, beliefgraph.BeliefGraphError):
        yield f"{name}.code", kind.code
    if is_dataclass(kind):
        yield from ((f"{name}.{field}", _spelled(hint, reached)) for field, hint in _hints(kind).items())
    elif inspect.isfunction(constructor := inspect.getattr_static(kind, "__init__")):
        yield from ((f"{name}.{attribute}", "attribute") for attribute in _assigned(constructor))
        if name in beliefgraph.__all__ and not issubclass(kind, Exception):
            yield from _function(f"{name}.__init__", constructor, reached)
    for member, value in inspect.getmembers_static(kind):
        if isinstance(value, property) and member[0] != "_":
            yield f"{name}.{member}", f"attribute, gives {_spelled(_hints(value.fget)['return'], reached)}"
        elif inspect.isfunction(value) and (member[0] != "_" or member in _PROTOCOLS):
            yield from _function(f"{name}.{member}", value, reached)


def python() -> Facts:
    reached = [getattr(beliefgraph, name) for name in beliefgraph.__all__]
    yield from ((f"beliefgraph.{name}", "export") for name in beliefgraph.__all__)
    for kind in reached:
        yield from _class(kind, reached)


def commands(command: Any = None, path: str = "beliefgraph") -> Facts:
    command = command or typer.main.get_command(cli.build())
    yield path, "command"
    places = iter(range(1, len(command.params) + 1))
    for p in command.params:
        if p.param_type_name == "argument":
            names, takes = [f"argument {next(places)}"], "values" if p.nargs < 0 else "a value"
        else:
            names = [*p.opts, *p.secondary_opts]
            takes = "flag" if p.is_flag else "values" if p.multiple else "a value"
        for name in names:
            yield f"{path} > {name}", f"{takes}, {_default(p.default, p.required)}"
        yield from ((f"{path} > {names[0]} {choice}", "choice") for choice in p.type_descriptor.choices or ())
        if p.envvar:
            yield f"{path} > {names[0]} from {p.envvar}", "variable"
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{path} {name}")


def routes() -> Facts:
    listed: list[Any] = application(Mock(features=())).routes
    for route in listed:
        for method in sorted(getattr(route, "methods", None) or ["WEBSOCKET"]):
            yield f"{method} {route.path}", "route"


def mcp() -> Facts:
    for tool in asyncio.run(tools.build(Mock()).list_tools()):
        yield tool.name, "tool"
        required = tool.input_schema.get("required", ())
        for name, parameter in tool.input_schema["properties"].items():
            yield f"{tool.name} > {name}", _default(parameter.get("default"), name in required)


TABLES = {table.__name__: table for table in (python, commands, routes, mcp)}


def released(name: str) -> dict[str, str]:
    return dict(json.loads((FOLDER / f"{name}.json").read_text("utf-8")))


def table_breaks(old: dict[str, str], new: dict[str, str]) -> list[str]:
    changed = [
        f"{name} was `{old[name]}`, is `{new.get(name, 'gone')}`"
        for name in old
        if new.get(name) != old[name]
    ]
    added = (name for name in new.keys() - old.keys() if name.rpartition(" > ")[0] in old)
    return changed + [f"{name} is new and required" for name in added if new[name].endswith(REQUIRED)]


def schema_breaks(old: str, new: str, closed_enums: set[str]) -> list[str]:
    before, after = graphql.build_schema(old), graphql.build_schema(new)
    breaks = [change.description for change in graphql.find_breaking_changes(before, after)]
    dangers = graphql.find_dangerous_changes(before, after)
    breaks += (change.description for change in dangers if change.type in _DEFAULTS_CHANGED)
    for name in sorted(closed_enums):
        was, now = (getattr(graph.get_type(name), "values", {}) for graph in (before, after))
        breaks += (f"The closed enum {name} gained {value}." for value in now if value not in was)
    return breaks


def breaks() -> list[str]:
    """What today's code would break of the release."""
    # A released Python client fails on a value that its enums lack.
    closed = {name for name, fact in released("python").items() if fact == "enum"}
    found = schema_breaks((FOLDER / "schema.graphql").read_text("utf-8"), str(schema), closed)
    return found + [line for name in TABLES for line in table_breaks(released(name), dict(TABLES[name]()))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--unreleased", action="store_true", help="No release has the recorded interfaces yet."
    )
    if not parser.parse_args().unreleased and (found := breaks()):
        sys.exit("\n".join(["These break the last release. Nothing was written.", *found]))
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "schema.graphql").write_text(_DESCRIPTION.sub("", f"{schema}\n"), "utf-8")
    for name, table in TABLES.items():
        (FOLDER / f"{name}.json").write_text(json.dumps(dict(sorted(table())), indent=0) + "\n", "utf-8")
    print(f"Wrote {FOLDER}")


if __name__ == "__main__":
    main()
