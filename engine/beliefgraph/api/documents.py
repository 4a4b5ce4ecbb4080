"""Parses and validates GraphQL documents, within limits, and remembers the harmless ones."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from graphql import DocumentNode, GraphQLError, GraphQLSchema, Source, SourceLocation, parse, validate
from strawberry.extensions import SchemaExtension

from beliefgraph.api.shapes import Shape, shapes, too_deep
from beliefgraph.base import limits
from beliefgraph.base.errors import LimitExceeded

# A parsed document takes up to 300 times its length in memory.
_REMEMBERED_CHARACTERS = 300_000
_LONGEST_REMEMBERED = 20_000
_MOST_ERRORS = 20
_LINE_END = re.compile(r"\r\n?|\n")
# The validator's own limits.
_GAVE_UP = {
    "Validation aborted.": "The document repeats too many fields or fragments to be checked. Simplify it.",
    "Maximum introspection depth exceeded": "Introspection may list the fields of fields, and no deeper.",
}


class Checked(NamedTuple):
    document: DocumentNode
    errors: list[GraphQLError]
    shapes: dict[str | None, Shape]


class _IndexedSource(Source):
    """The plain one reads the text from its start for every place that an error names."""

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("l", [0]) + array("l", (end.end() for end in _LINE_END.finditer(self.body)))

    def get_location(self, position: int) -> SourceLocation:
        line = bisect_right(self._line_starts, position)
        return SourceLocation(line, position + 1 - self._line_starts[line - 1])


def _too_long() -> LimitExceeded:
    return LimitExceeded(
        f"A document may have {limits.DOCUMENT_CHARACTERS:,} characters and {limits.DOCUMENT_TOKENS:,} "
        "tokens. Pass data as variables."
    )


def _check(schema: GraphQLSchema, query: str) -> Checked:
    if len(query) > limits.DOCUMENT_CHARACTERS:
        raise _too_long()
    try:
        document = parse(_IndexedSource(query), max_tokens=limits.DOCUMENT_TOKENS)
    except GraphQLError as error:
        if error.message.endswith("Parsing aborted."):
            raise too_deep() if "nested too deeply" in error.message else _too_long() from None
        raise
    found = shapes(schema, document)
    errors = validate(schema, document, max_errors=_MOST_ERRORS)
    for fault in errors:
        if fault.message in _GAVE_UP:
            raise LimitExceeded(_GAVE_UP[fault.message])
    return Checked(document, errors, found)


_remembered: dict[tuple[GraphQLSchema, str], Checked] = {}


def checked(schema: GraphQLSchema, query: str) -> Checked:
    # A string literal may be a caller's text, which must not outlive its erasure in a cache.
    if len(query) > _LONGEST_REMEMBERED or '"' in query:
        return _check(schema, query)
    if (found := _remembered.get((schema, query))) is None:
        found = _check(schema, query)
        if sum(len(text) for _, text in list(_remembered)) > _REMEMBERED_CHARACTERS:
            _remembered.clear()
        _remembered[schema, query] = found
    return found


class CheckedDocuments(SchemaExtension):
    """The operation's extensions may give `most_cost`, and the document if it is already `checked`."""

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        given = context.operation_extensions or {}
        found = given.get("checked") or checked(context.schema._schema, context.query or "")
        if not found.errors and (shape := found.shapes.get(context.operation_name or None)):
            shape.require_affordable(context.variables or {}, given.get("most_cost", limits.COST))
        context.graphql_document, context.pre_execution_errors = found.document, list(found.errors)
        yield
