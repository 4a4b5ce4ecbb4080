"""Signing a browser in: a key is exchanged for a ticket, and the ticket, once, for the key."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from anyio import to_thread
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from beliefgraph.api import http
from beliefgraph.base.errors import BeliefGraphError
from beliefgraph.engine import Engine
from beliefgraph.store import tickets


async def _issue(request: Request, engine: Engine, secret: str) -> dict[str, Any]:
    share = await request.app.state.admission.share(secret, afresh=True)
    with share.request():
        issue = partial(tickets.issue, engine.database, secret, engine.clock())
        ticket = await request.app.state.admission.place(share).run(issue)
    return {"ticket": ticket, "expiresInSeconds": int(tickets.LIFETIME.total_seconds())}


async def _redeem(request: Request, engine: Engine, ticket: str) -> dict[str, Any]:
    redeem = partial(tickets.redeem, engine.database, ticket, engine.clock())
    return {"key": await to_thread.run_sync(redeem, limiter=request.app.state.admission.strangers)}


def _exchange(path: str, answer: Callable[[Request, Engine, str], Awaitable[dict[str, Any]]]) -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            given = http.bearer(request.headers.get("authorization"))
            return http.json_response(await answer(request, request.app.state.engine, given))
        except BeliefGraphError as error:
            return http.refusal(error)

    return Route(path, endpoint, methods=["POST"])


def routes() -> list[Route]:
    return [_exchange("/tickets", _issue), _exchange("/tickets/redeem", _redeem)]
