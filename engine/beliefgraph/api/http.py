"""GraphQL over HTTP."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import orjson
from opentelemetry.trace import SpanKind, get_current_span
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from beliefgraph.api import metrics
from beliefgraph.api.admission import Admission, Busy, Settings
from beliefgraph.api.bodies import decoded, operation_in
from beliefgraph.api.schema import Schema, as_graphql
from beliefgraph.base import limits, tracing
from beliefgraph.base.errors import (
    BadInput,
    BeliefGraphError,
    Conflict,
    Forbidden,
    LimitExceeded,
    NotFound,
    Unauthenticated,
)
from beliefgraph.engine import Engine

MIN_SEQ = "Beliefgraph-Min-Seq"
IDEMPOTENCY_KEY = "Idempotency-Key"
_STATUS: dict[type, int] = {
    BadInput: 400,
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    LimitExceeded: 413,
    Busy: 429,
}


def bearer(authorization: object) -> str:
    scheme, _, secret = str(authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not secret.strip():
        raise Unauthenticated("Send an API key in the header `Authorization: Bearer KEY`.")
    return secret.strip()


def json_response(body: dict[str, Any], status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    elif status == 429:
        headers["Retry-After"] = "1"
    metrics.count_errors(body.get("errors", ()))
    return Response(orjson.dumps(body), status, headers, "application/json")


def refusal(error: BeliefGraphError) -> Response:
    status = next((_STATUS[kind] for kind in type(error).__mro__ if kind in _STATUS), 503)
    return json_response({"errors": [as_graphql(error).formatted]}, status)


async def graphql(request: Request) -> Response:
    engine: Engine = request.app.state.engine
    schema: Schema = request.app.state.schema
    admission: Admission = request.app.state.admission
    try:
        secret = bearer(request.headers.get("authorization"))
        # Before the body, so that a stranger can't make the server hold one.
        share = await admission.share(secret)
        with share.request() as hold:
            body = await _body(request, hold)
            answer = partial(_answer, schema, engine, secret, body, request.headers, admission.settings)
            # After the body, all that can arrive is word that the caller has gone.
            with tracing.span("beliefgraph POST /graphql", SpanKind.SERVER, request.headers):
                return await admission.place(share).run(answer, request.receive)
    except BeliefGraphError as error:
        return refusal(error)
    except ClientDisconnect:
        return Response(status_code=400)


async def _body(request: Request, hold: Callable[[int], None]) -> bytearray:
    def make_room(size: int) -> None:
        if size > limits.BODY_BYTES:
            raise LimitExceeded(f"A request may be up to {limits.BODY_BYTES >> 20} MiB. Split it up.")
        hold(size)

    if (declared := request.headers.get("content-length", "")).isdecimal():
        make_room(int(declared))
    body = bytearray()
    async for chunk in request.stream():
        make_room(len(body) + len(chunk))
        body += chunk
    return body


def _commit_number(header: str) -> int:
    if not re.fullmatch(r"[0-9]{1,10}", header):
        raise BadInput(f"The header {MIN_SEQ} takes a commit number, such as a write's `seq`.")
    return int(header)


def _answer(
    schema: Schema, engine: Engine, secret: str, body: bytearray, headers: Headers, settings: Settings
) -> Response:
    operation = operation_in(decoded(body))
    body.clear()
    min_seq, request_key = _commit_number(headers.get(MIN_SEQ, "0")), headers.get(IDEMPOTENCY_KEY) or None
    result = schema.run(engine, secret, *operation, min_seq, settings.max_cost, request_key)
    if not result.errors:
        return json_response({"data": result.data})
    tracing.fail(get_current_span(), (result.errors[0].extensions or {}).get("code", BadInput.code))
    for fault in result.errors:
        if isinstance(fault.original_error, Unauthenticated):
            return refusal(fault.original_error)
    errors = [fault.formatted for fault in result.errors]
    # The specification leaves `data` out when the request failed before any field ran.
    began = result.data is not None or any(fault.path for fault in result.errors)
    return json_response({"data": result.data, "errors": errors} if began else {"errors": errors})
