"""Serves the tools over streamable HTTP, to callers that hold the key that the tools work on."""

import hmac
import os
import socket
from collections.abc import Collection

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from beliefgraph.base import hosts


class Guard:
    """Whoever passes could use the same key on the API, so the port gives nobody more than they had.

    The key makes a rebound DNS name useless, so a proxy may pass on any Host unless names were listed.
    """

    def __init__(self, app: ASGIApp, key: str, listed: Collection[str], own: Collection[str]) -> None:
        self._app = app
        self._key = key.encode()
        self._hosts = hosts.Hosts([*own, *(listed or ["*"])])
        self._origins = hosts.Hosts([*own, *(name for name in listed if name != "*")])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = None if scope["type"] == "lifespan" else self._refusal(Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, headers: Headers) -> JSONResponse | None:
        advice, origin = "Add its name to BELIEFGRAPH_ALLOWED_HOSTS.", headers.get("origin")
        if headers.get("host", "") not in self._hosts:
            return JSONResponse({"error": f"This server doesn't answer to that host. {advice}"}, 403)
        if origin is not None and origin.partition("://")[2] not in self._origins:
            return JSONResponse({"error": f"Pages of that origin may not call this server. {advice}"}, 403)
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(secret.strip().encode(), self._key):
            return None
        body = {"error": "Send this MCP server's AGENT key in the header `Authorization: Bearer KEY`."}
        return JSONResponse(body, 401, {"WWW-Authenticate": "Bearer"})


def serve_http(server: MCPServer, key: str, host_names: Collection[str], listener: socket.socket) -> None:
    # The library's own checks apply on loopback alone, and know no other names.
    unchecked = TransportSecuritySettings(enable_dns_rebinding_protection=False)
    app = server.streamable_http_app(transport_security=unchecked, stateless_http=True, json_response=True)
    guard = Guard(app, key, hosts.allowed_in(os.environ), host_names)
    config = uvicorn.Config(guard, log_level="warning", ws="none", timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
