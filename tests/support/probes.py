"""Calls made from the schema alone: each root field, with varied arguments and every field below it."""

from collections import deque
from functools import cache
from typing import NamedTuple

from graphql import (
    get_named_type,
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_required_input_field,
)

from beliefgraph.server.schema import schema

GRAPH = schema._schema
ROOTS = {"query": GRAPH.query_type, "mutation": GRAPH.mutation_type}
PLAIN = {"Int": [1], "Float": [0.5], "Boolean": [True]}


class Probe(NamedTuple):
    operation: str
    field: str
    arguments: dict

    @property
    def document(self):
        return _document(self.operation, self.field, tuple(self.arguments))


class Arguments:
    """`values` has what to try, by `field.name`, `name` or type. The first goes with all other variations.

    An optional argument is tried if it is named there, takes ids or is an input object. Those in `always` are
    never left out.
    """

    def __init__(self, values, always):
        self.values, self.always = values, always

    def probes(self):
        for operation, root in ROOTS.items():
            for name, field in root.fields.items():
                for arguments in self._combinations(name, field.args):
                    yield Probe(operation, name, arguments)

    def _combinations(self, owner, members):
        choices = {name: self._choices(owner, name, member) for name, member in members.items()}
        needed = [name for name, member in members.items() if self._needed(owner, name, member)]
        assert all(choices[name] for name in needed), f"Give values for the arguments of {owner}: {needed}"
        base = {name: choices[name][0] for name in needed}
        varied = (base | {name: value} for name, values in choices.items() for value in values)
        return [base, *(arguments for arguments in varied if arguments != base)]

    def _needed(self, owner, name, member):
        return is_required_input_field(member) or not self.always.isdisjoint((name, f"{owner}.{name}"))

    def _choices(self, owner, name, member):
        kind = get_named_type(member.type)
        if (given := self.values.get(f"{owner}.{name}")) is not None:
            return given
        if name in self.values:
            found = self.values[name]
        elif is_input_object_type(kind):
            found = self._combinations(kind.name, kind.fields)
        elif kind.name != "ID" and not self._needed(owner, name, member):
            found = []
        else:
            found = list(kind.values)[:1] if is_enum_type(kind) else (PLAIN | self.values).get(kind.name, [])
        return [[value] for value in found] if is_list_type(get_nullable_type(member.type)) else found


@cache
def _document(operation, name, arguments):
    field = ROOTS[operation].fields[name]
    declared = ", ".join(f"${argument}: {field.args[argument].type}" for argument in arguments)
    passed = ", ".join(f"{argument}: ${argument}" for argument in arguments)
    head, call = (f"({declared})", f"{name}({passed})") if arguments else ("", name)
    return f"{operation} {head} {{ {call} {_selection(get_named_type(field.type))} }}"


def _call(name, field):
    """A nested field, with a plain value for each argument that it needs."""
    needed = {n: get_named_type(a.type) for n, a in field.args.items() if is_required_input_field(a)}
    literals = {"String": '"pytest"', "Boolean": "true"}
    passed = [
        f"{n}: {next(iter(kind.values)) if is_enum_type(kind) else literals.get(kind.name, 1)}"
        for n, kind in needed.items()
    ]
    return f"{name}({', '.join(passed)})" if passed else name


def _selection(kind):
    """Each type in full where it is first met, and by its leaves elsewhere, so that the size stays linear."""
    tree, met = {}, set()
    pending = deque([(kind, tree)] if not is_leaf_type(kind) else [])
    while pending:
        kind, branch = pending.popleft()
        in_full = kind.name not in met or kind.name.endswith("Page")
        met.add(kind.name)
        for name, field in kind.fields.items():
            inner = get_named_type(field.type)
            if is_leaf_type(inner):
                if in_full or name in ("id", "text") or "id" not in kind.fields:
                    branch[_call(name, field)] = {}
            elif in_full:
                pending.append((inner, branch.setdefault(_call(name, field), {"__typename": {}})))
    return _written(tree)


def _written(tree):
    return f"{{ {' '.join(f'{name} {_written(inner)}' for name, inner in tree.items())} }}" if tree else ""
