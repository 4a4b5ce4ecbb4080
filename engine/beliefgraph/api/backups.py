"""Backups over HTTP. They pass through a nameless file on disk, so that no worker waits for a slow client."""

import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack
from typing import IO

from anyio import CapacityLimiter, to_thread
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from beliefgraph.api import http
from beliefgraph.base import errors
from beliefgraph.engine import Session, backups
from beliefgraph.store.backup.spool import scratch_disk

# Others wait their turn, and take no worker from ordinary requests.
_AT_ONCE = 2
_CHUNK_BYTES = 2**20
_Answer = Callable[[Request, Session, str | None, CapacityLimiter], Awaitable[Response]]


async def _backup(_: Request, session: Session, namespace: str | None, turns: CapacityLimiter) -> Response:
    if namespace is None:
        raise errors.BadInput("Name the namespace, as in /backup?namespace=shop.")
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        await to_thread.run_sync(backups.back_up, session, namespace, file, limiter=turns)
        headers = {"Content-Length": str(file.tell()), "Cache-Control": "no-store"}
        file.seek(0)
        unless_sent.pop_all()
    return StreamingResponse(_chunks(file), 200, headers, "application/gzip")


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


async def _restore(
    request: Request, session: Session, namespace: str | None, turns: CapacityLimiter
) -> Response:
    with tempfile.TemporaryFile() as file:
        async for chunk in request.stream():
            await to_thread.run_sync(file.write, chunk)
        header = await to_thread.run_sync(backups.restore, session, namespace, file, limiter=turns)
    return http.json_response(
        {"data": {"namespace": header.namespace, "seq": header.seq, "head": header.hash}}
    )


def _route(method: str, path: str, answer: _Answer, turns: CapacityLimiter) -> Route:
    async def endpoint(request: Request) -> Response:
        namespace = request.query_params.get("namespace")
        try:
            secret = http.bearer(request.headers.get("authorization"))
            share = await request.app.state.admission.share(secret)
            with share.request(), scratch_disk():
                session = await to_thread.run_sync(request.app.state.engine.session, secret)
                # Before the body, so that only an owner can make the server hold one.
                await to_thread.run_sync(backups.admit, session, namespace)
                if [name for name, _ in request.query_params.multi_items()] not in ([], ["namespace"]):
                    raise errors.BadInput(f"{path} takes one parameter, `namespace`, and no other.")
                return await answer(request, session, namespace, turns)
        except errors.BeliefGraphError as error:
            return http.refusal(error)
        except ClientDisconnect:
            return Response(status_code=400)

    return Route(path, endpoint, methods=[method])


def routes() -> list[Route]:
    turns = CapacityLimiter(_AT_ONCE)
    return [_route("GET", "/backup", _backup, turns), _route("POST", "/restore", _restore, turns)]
