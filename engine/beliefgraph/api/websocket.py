"""GraphQL over a WebSocket. The key comes in the handshake's header, or in `connection_init`."""

from datetime import timedelta
from typing import Any, cast

from strawberry.asgi import GraphQL
from strawberry.exceptions import ConnectionRejectionError
from strawberry.subscriptions import GRAPHQL_TRANSPORT_WS_PROTOCOL
from strawberry.subscriptions.protocols.graphql_transport_ws.handlers import BaseGraphQLTransportWSHandler
from strawberry.subscriptions.protocols.graphql_transport_ws.types import Message, SubscribeMessage

from beliefgraph.api.admission import Admission
from beliefgraph.api.bodies import decoded, operation_in
from beliefgraph.api.http import bearer
from beliefgraph.api.schema import Schema, as_graphql
from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, BeliefGraphError, LimitExceeded, Unauthenticated, Unavailable
from beliefgraph.engine import Engine

OPERATIONS_A_SOCKET = 100
_TOO_BIG, _TRY_AGAIN_LATER = 1009, 1013
# The reason that a socket closes with may be 123 bytes long.
_REASON_BYTES = 123


class _Messages(BaseGraphQLTransportWSHandler[dict[str, Any], None]):
    """Strawberry takes the shape of a message on trust."""

    async def handle_message(self, message: Any) -> None:
        if isinstance(message, LimitExceeded):
            await self.websocket.close(_TOO_BIG, f"{message.code}: {message}"[:_REASON_BYTES])
            return
        if not isinstance(message, dict) or not isinstance(message.get("id", ""), str):
            await self.handle_invalid_message("A message is a JSON object, and its id is a string.")
            return
        message["payload"] = message.get("payload") or {}
        try:
            if message.get("type") == "subscribe":
                operation_in(message["payload"])
            await super().handle_message(cast("Message", message))
        except BadInput:
            await self.handle_invalid_message('A payload is like {"query": "...", "variables": {}}.')
        except Unavailable:
            await self.websocket.close(_TRY_AGAIN_LATER, "Neo4j is not answering. Try again.")

    async def handle_subscribe(self, message: SubscribeMessage) -> None:
        if message["id"] in self.operations:
            await self.websocket.close(4409, "An open operation has this id.")
        elif len(self.operations) >= OPERATIONS_A_SOCKET:
            error = LimitExceeded(f"A socket may have {OPERATIONS_A_SOCKET} open operations. End one first.")
            await self.send_message(
                {"id": message["id"], "type": "error", "payload": [as_graphql(error).formatted]}
            )
        else:
            await super().handle_subscribe(message)

    async def handle_invalid_message(self, error_message: str) -> None:
        await super().handle_invalid_message(error_message.encode()[:_REASON_BYTES].decode(errors="ignore"))


class WebSocketEndpoint(GraphQL[dict[str, Any], None]):
    graphql_transport_ws_handler_class = _Messages

    def __init__(self, schema: Schema, engine: Engine) -> None:
        super().__init__(
            schema,
            graphql_ide=None,
            subscription_protocols=[GRAPHQL_TRANSPORT_WS_PROTOCOL],
            connection_init_wait_timeout=timedelta(seconds=10),
            max_subscriptions_per_connection=None,
        )
        self._engine = engine

    def decode_json(self, data: str | bytes) -> object:
        """Gives a fault in place of the message, for the handler to report."""
        message = data.encode() if isinstance(data, str) else data
        if len(message) > limits.MESSAGE_BYTES:
            return LimitExceeded(f"A message may be up to {limits.MESSAGE_BYTES >> 20} MiB. Send it by POST.")
        try:
            return decoded(message)
        except BeliefGraphError as error:
            return error

    async def on_ws_connect(self, context: dict[str, Any]) -> Any:
        admission: Admission = context["request"].app.state.admission
        given = {name.lower(): value for name, value in context["connection_params"].items()}
        try:
            secret = bearer(given.get("authorization") or context["request"].headers.get("authorization"))
            share = await admission.share(secret, afresh=True)
        except Unauthenticated:
            raise ConnectionRejectionError from None
        context.update(engine=self._engine, secret=secret, admission=admission, share=share)
        return await super().on_ws_connect(context)
