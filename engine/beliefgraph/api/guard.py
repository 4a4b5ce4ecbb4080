"""Keeps other sites' pages away from the server, by the Host and Origin that a browser sends."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from beliefgraph.api.http import refusal
from beliefgraph.base.errors import Forbidden

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class BrowserGuard:
    """A rebound DNS name brings a Host that isn't ours, and a foreign page an Origin that isn't."""

    def __init__(self, app: ASGIApp, allowed_hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {*_LOOPBACK, *(_host_name(host) or host for host in allowed_hosts)}

    def _objection(self, headers: Headers) -> Forbidden | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if "*" not in self._hosts and _host_name(host) not in self._hosts:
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
