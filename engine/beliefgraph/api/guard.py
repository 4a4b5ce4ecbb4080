"""Keeps other sites' pages away from the server, by the Host and Origin that a browser sends."""

from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from beliefgraph.api.http import refusal
from beliefgraph.base.errors import Forbidden
from beliefgraph.base.hosts import Hosts


class BrowserGuard:
    """A rebound DNS name brings a Host that isn't ours, and a foreign page an Origin that isn't."""

    def __init__(self, app: ASGIApp, allowed_hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = Hosts(allowed_hosts)

    def _objection(self, headers: Headers) -> Forbidden | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if host not in self._hosts:
            return Forbidden(
                "The server doesn't answer to this host name. Add it to BELIEFGRAPH_ALLOWED_HOSTS."
            )
        if origin is not None and origin.partition("://")[2].lower() != host.lower():
            return Forbidden(
                "Pages of other origins may not call this server. Call it from your own backend."
            )
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A load balancer asks for health by address, and learns nothing else from it.
        guarded = scope["type"] != "lifespan" and scope["path"] != "/healthz"
        objection = self._objection(Headers(scope=scope)) if guarded else None
        if objection is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await refusal(objection)(scope, receive, send)
        else:
            await send({"type": "websocket.close", "code": 1008})
