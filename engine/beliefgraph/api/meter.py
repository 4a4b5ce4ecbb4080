"""Counts a reply as it is made. The estimate can't know how long a text is, or a list without `first`."""

from functools import lru_cache
from typing import Any

import orjson
from graphql import GraphQLError, GraphQLObjectType, get_nullable_type, is_leaf_type
from strawberry.schema.schema import StrawberryGraphQLCoreExecutionContext
from strawberry.schema.schema_converter import GraphQLCoreConverter

from beliefgraph.api.fields import Row
from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded

# The meter counts in characters.
_POINT = 50


class Overspent(LimitExceeded):
    """The reply so far is past the limit on cost."""


@lru_cache(maxsize=4_096)
def _plain_field(kind: GraphQLObjectType, name: str) -> tuple[str, Any, bool] | None:
    """For a scalar or an enum with no resolver: its attribute, its type, and whether it may be null."""
    field = kind.fields.get(name)
    own = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF) if field else None
    if field and own and own.is_basic_field and is_leaf_type(leaf := get_nullable_type(field.type)):
        return own.python_name, leaf, leaf is field.type
    return None


class Meter(StrawberryGraphQLCoreExecutionContext):
    """A field or a list's plain item costs 1, and so do 50 characters.

    Nested lists multiply by showing the same rows again. A row is resolved once and then only counted, so the
    limit is met in the time that the distinct rows take.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._most: int = (self.operation_extensions or {}).get("most_cost", limits.COST)
        self._left = self._most * _POINT
        # By the identities of a row and its fields. The row is kept, so that no other takes its identity.
        self._resolved: dict[tuple[int, int], tuple[Row, Any, int]] = {}

    def build_per_event_executor(self, payload: Any) -> Any:
        """A copy, so each event of a feed is counted alone."""
        executor: Any = super().build_per_event_executor(payload)
        executor._resolved = {}
        return executor

    def _spend(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise Overspent(
                f"The reply costs more than {self._most:,}. Ask for fewer fields, or a smaller `first`."
            )

    def execute_fields(self, kind: Any, source: Any, path: Any, fields: Any, position: Any) -> Any:
        if known := self._resolved.get(name := (id(source), id(fields))):
            self._spend(known[2])
            return known[1]
        left, errors = self._left, len(self.collected_errors.errors)
        # An alias is repeated in every row, and may be long.
        self._spend(max(len(fields) * _POINT, sum(map(len, fields))))
        values = super().execute_fields(kind, source, path, fields, position)
        # An error is reported at each place where it shows.
        if isinstance(source, Row) and len(self.collected_errors.errors) == errors:
            self._resolved[name] = source, values, left - self._left
        return values

    def execute_field(self, kind: Any, source: Any, details: Any, path: Any, position: Any) -> Any:
        """Most of a large reply is plain attributes, which need none of a resolver's preparations."""
        if plain := _plain_field(kind, details[0].node.name.value):
            attribute, leaf, may_be_null = plain
            try:
                if (value := getattr(source, attribute)) is not None:
                    return self.complete_leaf_value(leaf, value)
                if may_be_null:
                    return None
            except Exception:
                pass  # The usual way meets it again, and reports it in its place.
        return super().execute_field(kind, source, details, path, position)

    def complete_leaf_value(self, kind: Any, result: Any) -> Any:  # type: ignore[override]
        value = super().complete_leaf_value(kind, result)
        if isinstance(value, str):
            self._spend(len(value))
        elif isinstance(value, dict | list):
            self._spend(len(orjson.dumps(value)))
        return value

    def complete_list_value(self, *arguments: Any) -> Any:
        items = super().complete_list_value(*arguments)
        if isinstance(items, list) and items and not isinstance(items[0], dict):
            self._spend(len(items) * _POINT)
        return items

    def handle_field_error(self, error: Exception, kind: Any, details: Any, path: Any) -> None:
        if self._left >= 0:
            return super().handle_field_error(error, kind, details, path)
        # No nullable field may absorb it, or each of its siblings would fail in turn.
        if isinstance(error, GraphQLError):
            raise error
        raise GraphQLError(str(error), path=path.as_list(), original_error=error)
