"""`/healthz` and `/metrics`. Both answer while Neo4j hangs, or while every worker thread is taken."""

from collections.abc import Callable
from contextlib import suppress

from anyio import CapacityLimiter, move_on_after, to_thread
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from beliefgraph.api import http, metrics
from beliefgraph.base.errors import Unauthenticated, Unavailable
from beliefgraph.engine import Engine
from beliefgraph.store.backlog import Backlog

_PATIENCE_SECONDS = 4
_THREADS = 8


class _Monitor:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._threads = CapacityLimiter(_THREADS)

    async def health(self, _: Request) -> Response:
        try:
            await self._promptly(self._engine.check)
        except Unavailable as error:
            return http.json_response({"status": "unavailable", "reason": str(error)}, 503)
        return http.json_response({"status": "ok"})

    async def metrics(self, request: Request) -> Response:
        keys, neo4j_up = self._engine.keys, False
        try:
            secret = http.bearer(request.headers.get("authorization"))
            with suppress(Unavailable):
                await self._promptly(lambda: keys.verified(secret))
                await self._promptly(self._engine.check)
                neo4j_up = True
                backlog = Backlog(self._engine.database, self._engine.models.embedder.name)
                await self._promptly(lambda: metrics.note_backlog(backlog.left()))
        except Unauthenticated as error:
            return http.refusal(error)
        # An outage is when the numbers matter most, so a key that was good before it will do.
        if not neo4j_up and keys.remembered(secret) is None:
            return http.refusal(Unavailable("The key can't be checked while Neo4j is not answering."))
        body = metrics.exposition(neo4j_up=neo4j_up)
        return Response(body, headers={"Cache-Control": "no-store"}, media_type=metrics.CONTENT_TYPE)

    async def _promptly(self, call: Callable[[], object]) -> None:
        with move_on_after(_PATIENCE_SECONDS):
            await to_thread.run_sync(call, abandon_on_cancel=True, limiter=self._threads)
            return
        raise Unavailable(f"Neo4j gave no answer in {_PATIENCE_SECONDS} s. Check that it isn't stuck.")


def routes(engine: Engine) -> list[Route]:
    monitor = _Monitor(engine)
    return [Route("/healthz", monitor.health), Route("/metrics", monitor.metrics)]
