"""The shape of an operation's reply, from its document alone, and the estimate of its cost.

The walk comes before validation, whose work grows faster than the document. So it takes any document, and
stops at the first limit that it meets.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLInputObjectType,
    GraphQLObjectType,
    GraphQLSchema,
    InlineFragmentNode,
    OperationDefinitionNode,
    OperationType,
    SelectionSetNode,
    ValueNode,
    VariableNode,
    get_named_type,
    get_nullable_type,
    is_list_type,
    type_from_ast,
    value_from_ast_untyped,
)

from beliefgraph.api.paging import Window
from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded

# The rows of a list whose length the request doesn't state. The meter counts the real ones.
_ASSUMED_ROWS = 10
# A list inside another is asked for in full pages so that none is cut, and is seldom that long.
_NESTED_ROWS = 100
# These read a whole namespace, however small their reply.
_SCANS = frozenset(("analyze", "audit", "calibrate", "export", "registry", "replayPolicy"))
_SCAN_COST = 100_000
_LONGER_BATCHES = {"SourceCheckInput": limits.CASCADE}


class _Argument(NamedTuple):
    """A literal, or a variable with its default."""

    variable: str | None = None
    default: Any = None

    def given(self, variables: Mapping[str, Any]) -> Any:
        return self.default if self.variable is None else variables.get(self.variable, self.default)

    def number(self, variables: Mapping[str, Any]) -> int | None:
        given = self.given(variables)
        return int(given) if isinstance(given, int | float) and abs(given) < 2**31 else None


class _Cost(NamedTuple):
    """A fixed part, and the lists whose length is an argument, each with the cost of one row."""

    fixed: int
    lists: tuple[tuple[_Argument, "_Cost"], ...] = ()

    def given(self, variables: Mapping[str, Any], most_rows: int = limits.PAGE) -> int:
        cost = self.fixed
        for length, row in self.lists:
            rows = length.number(variables)
            rows = _ASSUMED_ROWS if rows is None else min(max(rows, 0), most_rows)
            cost += rows * row.given(variables, _NESTED_ROWS)
        return cost


class Shape(NamedTuple):
    cost: _Cost
    # With full pages for every variable. Mostly this is low enough, and a request needs no estimate.
    highest_cost: int
    # The length and cursor of each page of a mutation's reply that could be refused.
    pages: tuple[tuple[_Argument, _Argument], ...]
    # The variables that take input objects, each with the most that a list of them may hold.
    batches: tuple[tuple[str, int], ...]

    def require_affordable(self, variables: Mapping[str, Any], most: int) -> None:
        """Refuses what it can before anything runs, so that no write is made and then refused."""
        # Commands check this too, but only once GraphQL has built every item.
        for name, longest in self.batches:
            if isinstance(items := variables.get(name), list) and len(items) > longest:
                raise LimitExceeded(f"${name} has more than {longest:,} items. Split it up.")
        for length, cursor in self.pages:
            after = cursor.given(variables)
            Window.of(length.number(variables) or 0, after if isinstance(after, str) else None)
        if self.highest_cost > most and (cost := self.cost.given(variables)) > most:
            raise LimitExceeded(
                f"The request could cost {cost:,}, and the most is {most:,}. Nested lists multiply: "
                "give them a smaller `first`, or split it up."
            )


def shapes(schema: GraphQLSchema, document: DocumentNode) -> dict[str | None, Shape]:
    """By the operations' names."""
    walk = _Walk(schema, document)
    operations = [node for node in document.definitions if isinstance(node, OperationDefinitionNode)]
    return {each.name.value if each.name else None: walk.shape(each) for each in operations}


# Fields under one name in the reply, each with the fragments that it lies in.
_Merged = list[tuple[FieldNode, frozenset[str]]]


class _Walk:
    def __init__(self, schema: GraphQLSchema, document: DocumentNode) -> None:
        self._schema = schema
        self._fragments = {
            node.name.value: node for node in document.definitions if isinstance(node, FragmentDefinitionNode)
        }
        self._selections = self._aliases = 0
        self._defaults: dict[str, Any] = {}
        self._pages: dict[tuple[_Argument, _Argument], None] = {}

    def shape(self, operation: OperationDefinitionNode) -> Shape:
        self._pages = {}
        self._defaults = {
            definition.variable.name.value: _scalar(definition.default_value)
            for definition in operation.variable_definitions or ()
        }
        root = self._schema.get_root_type(operation.operation)
        cost = self._object(root, [(operation.selection_set, frozenset())], None, 1)
        pages = tuple(self._pages) if operation.operation is OperationType.MUTATION else ()
        highest_cost = cost.given(dict.fromkeys(self._defaults, limits.PAGE))
        return Shape(cost, highest_cost, pages, tuple(self._batches(operation)))

    def _batches(self, operation: OperationDefinitionNode) -> Iterator[tuple[str, int]]:
        for definition in operation.variable_definitions or ():
            kind = get_named_type(type_from_ast(self._schema, definition.type))
            if isinstance(kind, GraphQLInputObjectType):
                yield definition.variable.name.value, _LONGER_BATCHES.get(kind.name, limits.BATCH_CLAIMS)

    def _object(
        self,
        kind: Any,
        selections: Iterable[tuple[SelectionSetNode, frozenset[str]]],
        page_length: _Argument | None,
        depth: int,
    ) -> _Cost:
        if depth > limits.DEPTH:
            raise too_deep()
        costs = [self._field(kind, merged, page_length, depth) for merged in self._merged(selections)]
        return _Cost(sum(cost.fixed for cost in costs), tuple(each for cost in costs for each in cost.lists))

    def _field(self, parent: Any, merged: _Merged, page_length: _Argument | None, depth: int) -> _Cost:
        node = merged[0][0]
        name = node.name.value
        field = self._schema.get_field(parent, name) if isinstance(parent, GraphQLObjectType) else None
        length = None
        if field and (sized_by := next((each for each in ("first", "last") if each in field.args), None)):
            length, cursor = self._argument(node, sized_by), self._argument(node, "after")
            if length.variable or cursor != _Argument() or not 0 <= (length.number({}) or 0) <= limits.PAGE:
                self._pages[length, cursor] = None
        below = [(each.selection_set, within) for each, within in merged if each.selection_set]
        is_list = field is not None and is_list_type(get_nullable_type(field.type))
        kind = field and get_named_type(field.type)
        inner = self._object(kind, below, None if is_list else length, depth + 1) if below else _Cost(0)
        own = _SCAN_COST if depth == 1 and name in _SCANS else 1
        if not is_list:
            return _Cost(own + inner.fixed, inner.lists)
        return _Cost(own, ((length or page_length or _Argument(), inner if below else _Cost(1)),))

    def _argument(self, field: FieldNode, name: str) -> _Argument:
        value = next((each.value for each in field.arguments or () if each.name.value == name), None)
        if isinstance(value, VariableNode):
            return _Argument(value.name.value, self._defaults.get(value.name.value))
        return _Argument(None, _scalar(value))

    def _merged(self, selections: Iterable[tuple[SelectionSetNode, frozenset[str]]]) -> Iterable[_Merged]:
        fields: dict[str, _Merged] = defaultdict(list)
        pending = list(selections)
        while pending:
            selection_set, within = pending.pop()
            self._selections += len(selection_set.selections)
            if self._selections > limits.SELECTIONS or len(within) > limits.DEPTH:
                raise too_deep() if len(within) > limits.DEPTH else _too_wide()
            for node in selection_set.selections:
                if isinstance(node, FieldNode):
                    self._aliases += node.alias is not None
                    fields[(node.alias or node.name).value].append((node, within))
                elif isinstance(node, InlineFragmentNode):
                    pending.append((node.selection_set, within))
                elif isinstance(node, FragmentSpreadNode):
                    # Validation reports a fragment that is unknown, or that spreads itself.
                    name = node.name.value
                    if name in self._fragments and name not in within:
                        pending.append((self._fragments[name].selection_set, within | {name}))
        if self._aliases > limits.ALIASES:
            raise LimitExceeded(f"A document may have {limits.ALIASES} aliases. Split it up.")
        if any(len(merged) > limits.REPEATS for merged in fields.values()):
            raise LimitExceeded(f"A field may be asked for {limits.REPEATS} times in one place. Ask once.")
        return fields.values()


def _scalar(node: ValueNode | None) -> int | str | None:
    try:
        value = node and value_from_ast_untyped(node)
    except ValueError:
        return None
    return value if isinstance(value, int | str) else None


def too_deep() -> LimitExceeded:
    return LimitExceeded(f"A document may be {limits.DEPTH} levels deep. Split it up.")


def _too_wide() -> LimitExceeded:
    return LimitExceeded(
        f"A document may select {limits.SELECTIONS:,} fields, with its fragments written out. Split it up."
    )
