"""How a schema's operations run and fail."""

import asyncio
import logging
import traceback
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from typing import Any

import strawberry
from graphql import GraphQLError, OperationType, get_operation_ast
from strawberry.schema.exceptions import CannotGetOperationTypeError, InvalidOperationTypeError
from strawberry.types import ExecutionContext, ExecutionResult, get_object_definition
from strawberry.types import graphql as operations
from strawberry.types.base import StrawberryObjectDefinition
from strawberry.types.execution import PreExecutionError
from strawberry.types.field import StrawberryField

from beliefgraph.api.admission import Admission, Share
from beliefgraph.api.documents import Checked, CheckedDocuments, checked
from beliefgraph.api.meter import Meter, Overspent
from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, BeliefGraphError, LimitExceeded, ReplyTooLarge
from beliefgraph.engine import Engine, Session

_log = logging.getLogger(__name__)
# A message may quote the request, which may be huge.
_MESSAGE_END = 1_000
_OVER_HTTP = (operations.OperationType.QUERY, operations.OperationType.MUTATION)


def as_graphql(error: BeliefGraphError) -> GraphQLError:
    return GraphQLError(str(error), original_error=error, extensions={"code": error.code})


def _follows_a_mutation(error: GraphQLError, context: ExecutionContext | None) -> bool:
    """Whether it arose in a mutation's reply. The meter's own arises there even with the root's path."""
    if context is None or not error.path or context.operation_type is not operations.OperationType.MUTATION:
        return False
    return len(error.path) > 1 or isinstance(error.original_error, Overspent)


class Schema(strawberry.Schema):
    def __init__(
        self, query: type, mutation: type, subscription: type, extras: Sequence[tuple[type, type]]
    ) -> None:
        """In each pair of `extras`, the fields of the second type join the first."""
        self._extras = extras
        super().__init__(
            query, mutation, subscription, extensions=[CheckedDocuments], execution_context_class=Meter
        )

    def get_fields(self, type_definition: StrawberryObjectDefinition) -> list[StrawberryField]:
        extras = (extra for kind, extra in self._extras if kind is type_definition.origin)
        added = (field for extra in extras for field in get_object_definition(extra, strict=True).fields)
        return [*type_definition.fields, *added]

    def run(
        self,
        engine: Engine,
        secret: str,
        query: str,
        variables: dict[str, Any] | None,
        operation_name: str | None,
        min_seq: int = 0,
        most_cost: int = limits.COST,
        request_key: str | None = None,
    ) -> ExecutionResult:
        """A query or mutation from start to end. It blocks, so the event loop hands it to a thread."""
        try:
            session = engine.session(secret)
            session.min_seq, session.request_key = min_seq, request_key
            try:
                result = self.execute_sync(
                    query, variables, session, None, operation_name, _OVER_HTTP, {"most_cost": most_cost}
                )
            except CannotGetOperationTypeError:
                raise BadInput("Name one of the document's operations in operationName.") from None
            except InvalidOperationTypeError:
                raise BadInput("A subscription needs a WebSocket, with graphql-transport-ws.") from None
            finally:
                session.verify()
        except BeliefGraphError as error:
            return PreExecutionError(data=None, errors=[as_graphql(error)])
        return result

    async def stream(  # type: ignore[override]
        self, query: str, variable_values: dict[str, Any] | None, context_value: Any, **options: Any
    ) -> AsyncGenerator[Any, None]:
        """What a WebSocket calls for each operation, with the connection as the context."""
        return self._streamed(context_value, query, variable_values, options.get("operation_name"))

    async def _streamed(
        self, socket: dict[str, Any], query: str, variables: dict[str, Any] | None, name: str | None
    ) -> AsyncGenerator[Any, None]:
        admission: Admission = socket["admission"]
        share: Share = socket["share"]
        engine, secret, most_cost = socket["engine"], socket["secret"], admission.settings.max_cost

        def begin() -> ExecutionResult | tuple[Checked, Session]:
            # Running a faulty document meets the same fault, and reports it in the usual form.
            with suppress(GraphQLError):
                found = checked(self._schema, query)
                operation = get_operation_ast(found.document, name)
                if operation is not None and operation.operation is OperationType.SUBSCRIPTION:
                    return found, engine.session(secret)
            return self.run(engine, secret, query, variables, name, most_cost=most_cost)

        async def admitted() -> ExecutionResult | tuple[Checked, Session]:
            with share.request():
                return await place.run(begin)

        place = admission.place(share)
        try:
            # An operation that is ended can't stop its thread, which must stay counted until it is done.
            begun = await asyncio.shield(admitted())
            if isinstance(begun, ExecutionResult):
                yield begun
                return
            extensions = {"checked": begun[0], "most_cost": most_cost}
            with admission.subscription(share):
                feed = await super().stream(query, variables, begun[1], None, name, extensions)
                async with aclosing(feed):
                    async for result in feed:
                        yield result
        except BeliefGraphError as error:
            yield PreExecutionError(data=None, errors=[as_graphql(error)])
        finally:
            place.call.gone = True

    def process_errors(
        self, errors: list[GraphQLError], execution_context: ExecutionContext | None = None
    ) -> None:
        """Gives every error a code, and keeps the words of a bug, which may quote stored text, to itself."""
        for error in errors:
            cause = error.original_error
            if isinstance(cause, LimitExceeded) and _follows_a_mutation(error, execution_context):
                code = ReplyTooLarge.code
                error.message = (
                    f"The mutation `{(error.path or [''])[0]}` ran, but its reply was dropped. {cause}"
                )
            elif isinstance(cause, BeliefGraphError):
                code = cause.code
            elif error.path is None or isinstance(cause, GraphQLError):
                code = BadInput.code
            else:
                frames = "".join(traceback.format_tb(cause.__traceback__)) if cause else ""
                _log.error("%s at %s\n%s", type(cause).__name__, error.path, frames)
                code, error.message = BeliefGraphError.code, "The server met a bug. Its log has the place."
            if len(error.message) > 2 * _MESSAGE_END:
                error.message = f"{error.message[:_MESSAGE_END]} … {error.message[-_MESSAGE_END:]}"
            error.extensions = {**(error.extensions or {}), "code": code}
