"""The client's side of `graphql-transport-ws` for the feed of revisions."""

import json
import os
import re
import time
from collections.abc import Generator
from typing import Any

from beliefgraph.base import errors
from beliefgraph.base.transport import operation
from beliefgraph.client.connection import Connection, Reply, given, wait_before
from beliefgraph.client.results import Revision, load

_REFUSED = (4401, 4403)
_BY_CODE = {kind.code: kind for kind in vars(errors).values() if hasattr(kind, "code")}


class Feed:
    """The protocol without I/O. It outlives a socket: the next one goes on after the last revision."""

    def __init__(self, connection: Connection, scope: Reply, after_seq: int | None) -> None:
        self._connection = connection
        self._scope = scope
        self._after_seq = connection.read("head", scope=scope)["seq"] if after_seq is None else after_seq
        self._cursor: str | None = None
        self._failures = 0
        self.subscribed = False

    def socket_options(self) -> dict[str, Any]:
        """The arguments of either `websockets` client's `connect`."""
        endpoint = self._connection.endpoint()
        return {
            "uri": re.sub("^http", "ws", endpoint.url.removesuffix("/graphql")) + "/graphql",
            "subprotocols": ["graphql-transport-ws"],
            "additional_headers": {"Authorization": f"Bearer {endpoint.key}"},
            # Straight to the server, as the other requests go.
            "proxy": None,
        }

    def greeting(self) -> str:
        self.subscribed = False
        return json.dumps({"type": "connection_init"})

    def receive(self, frame: str | bytes) -> Revision | str | None:
        """A revision to hand over, or a message to send back."""
        message = json.loads(frame)
        match message:
            case {"type": "connection_ack"}:
                self.subscribed = True
                variables = given(scope=self._scope, afterSeq=self._after_seq, after=self._cursor)
                payload = {"query": operation("client_feed"), "variables": variables}
                return json.dumps({"type": "subscribe", "id": "revisions", "payload": payload})
            case {"type": "ping"}:
                return json.dumps({"type": "pong"})
            case {"payload": [fault, *_] | {"errors": [fault, *_]}}:
                code = fault.get("extensions", {}).get("code")
                raise _BY_CODE.get(code, errors.BeliefGraphError)(fault["message"])
            case {"type": "next"}:
                revision = load(Revision, message["payload"]["data"]["revisions"])
                self._cursor, self._failures = revision.cursor, 0
                return revision
            case {"type": "complete"}:
                raise errors.Unavailable("The server ended the feed.")
        return None

    def pause_after(self, error: Exception, seconds_up: float) -> float:
        """How long to wait before connecting again. Raises if that is of no use."""
        if getattr(getattr(error, "rcvd", None), "code", None) in _REFUSED:
            raise errors.Unauthenticated("The server refused the key. Check BELIEFGRAPH_KEY.") from error
        # A quiet feed that lasted is a success too, or rare drops would add up to a failure.
        if seconds_up > 60:
            self._failures = 0
        if self._failures == self._connection.retries:
            raise errors.Unavailable(
                f"The feed of revisions broke off ({error}). Check that the server is running."
            ) from error
        self._connection.close()
        self._failures += 1
        return wait_before(self._failures - 1)


def follow(feed: Feed, idle_seconds: float | None) -> Generator[Revision, None, None]:
    from websockets.exceptions import WebSocketException
    from websockets.sync.client import connect

    while True:
        options, began, process = feed.socket_options(), time.monotonic(), os.getpid()
        try:
            with connect(**options) as socket:
                try:
                    socket.send(feed.greeting())
                    while os.getpid() == process:
                        received = feed.receive(socket.recv(idle_seconds if feed.subscribed else None))
                        if isinstance(received, Revision):
                            yield received
                        elif received is not None:
                            socket.send(received)
                except TimeoutError:
                    return
                finally:
                    # A forked process lets go of the socket, without ending its parent's feed.
                    if os.getpid() != process:
                        socket.socket.close()
        except (OSError, WebSocketException, errors.Unavailable) as error:
            time.sleep(feed.pause_after(error, time.monotonic() - began))
