"""One client's line to the server: finds it, retries, and never reads from before its own last write."""

import os
import threading
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from opentelemetry.trace import SpanKind

from beliefgraph.base import discovery, tracing
from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.base.scope import NESTING
from beliefgraph.base.transport import Transport, operation

PAGE = 1_000
Reply = dict[str, Any]
_PLACES = ("namespace", *NESTING)
_FIRST_WAIT_SECONDS = 0.2
_LONGEST_WAIT_SECONDS = 5.0


def given(**fields: object) -> Reply:
    """The fields that have a value, so that the others take the API's defaults."""
    return {name: value for name, value in fields.items() if value is not None}


def listed(values: str | Iterable[str]) -> list[str]:
    """A lone string is one value, and not its letters."""
    return [values] if isinstance(values, str) else list(values)


def wait_before(retry: int) -> float:
    return min(_FIRST_WAIT_SECONDS * 3.0**retry, _LONGEST_WAIT_SECONDS)


def _sendable(value: Any) -> Any:
    """With U+FFFD for half of a surrogate pair. Not in a layer's names, or two could become one."""
    if isinstance(value, str) and not value.isascii():
        return value.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    if isinstance(value, Mapping):
        return {name: part if name in _PLACES else _sendable(part) for name, part in value.items()}
    return [_sendable(part) for part in value] if isinstance(value, list | tuple) else value


def _namespace_in(variables: Mapping[str, object]) -> str | None:
    match variables:
        case {"scope": {"namespace": str(namespace)}} | {"namespace": str(namespace)}:
            return namespace
    return None


def _ids_in(operation: str, variables: Mapping[str, object]) -> Reply:
    match operation, variables:
        case "decide", {"decision": {"id": id}}:
            return {"decision_id": id}
        case "propose", {"action": {"id": id, "decision": decision}}:
            return {"action_id": id, "decision_id": decision}
        case ("start" | "approve" | "reject", {"id": id}) | ("outcome", {"action": id}):
            return {"action_id": id}
    return {}


class Connection:
    """Threads and forked processes may share it. It connects at its first request."""

    def __init__(
        self,
        url: str | None,
        key: str | None,
        data_dir: str | os.PathLike[str] | None,
        timeout: float,
        retries: int,
    ) -> None:
        # Falling back to the owner's key for an empty one would hand out more than the caller meant to.
        if key is not None and not key.strip():
            raise BadInput("The key is empty. Give one, or leave it out.")
        if not timeout > 0 or retries < 0:
            raise BadInput("The timeout must be above 0, and retries 0 or more.")
        self.retries = retries
        self._url, self._key, self._data_dir, self._timeout = url, key, data_dir, timeout
        self._line: tuple[discovery.Endpoint, Transport] | None = None
        # Each namespace numbers its own commits.
        self._written: dict[str | None, int] = {}
        self._locks: dict[int, threading.Lock] = {}

    @property
    def _lock(self) -> threading.Lock:
        """Each process has its own, since a fork may have copied one while a thread held it."""
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _connected(self) -> tuple[discovery.Endpoint, Transport]:
        with self._lock:
            if self._line is None:
                endpoint = discovery.find(self._data_dir, url=self._url, key=self._key)
                self._line = endpoint, Transport(endpoint.url, endpoint.key, timeout=self._timeout)
            return self._line

    def endpoint(self) -> discovery.Endpoint:
        return self._connected()[0]

    def close(self) -> None:
        """The next request finds the server afresh: a local one may have come back on another port."""
        line, self._line = self._line, None
        if line is not None:
            line[1].close()

    def execute(self, document: str, variables: Mapping[str, object] | None) -> Reply:
        """Sends a document once."""
        return self._send(self._connected()[1], "execute", document, variables or {})

    def _send(self, transport: Transport, name: str, document: str, variables: Mapping[str, object]) -> Reply:
        with tracing.span(f"beliefgraph {name}", SpanKind.CLIENT):
            tracing.note(namespace=_namespace_in(variables), **_ids_in(name, variables))
            return transport.execute(
                document, _sendable(variables), min_seq=self._demand(variables), trace=tracing.headers()
            )

    def _demand(self, variables: Mapping[str, object]) -> int:
        return self._written.get(_namespace_in(variables), 0)

    def ask(self, name: str, /, **variables: object) -> Reply:
        """Runs an operation that is safe to repeat, again if need be."""
        document, retry = operation(f"client_{name}"), 0
        while True:
            # Outside the `try`: a server that can't be started won't start at the next try either.
            transport = self._connected()[1]
            try:
                return self._send(transport, name, document, given(**variables))
            except Unavailable:
                self.close()
                if retry == self.retries:
                    raise
            time.sleep(wait_before(retry))
            retry += 1

    def read(self, name: str, /, **variables: object) -> Any:
        """The result of an operation with one root field."""
        (result,) = self.ask(name, **variables).values()
        return result

    def write(self, name: str, /, **variables: object) -> Reply:
        """Every try has the same idempotency key, so a write whose reply was lost isn't made twice."""
        reply = self.read(name, **variables, options={"idempotencyKey": uuid.uuid4().hex})
        result: Reply = reply.get("delta", reply)
        with self._lock:
            self._written[_namespace_in(variables)] = max(self._demand(variables), result["seq"])
        return result

    def rows(self, name: str, limit: int | None = None, /, **variables: object) -> Iterator[Reply]:
        """The rows of a paged list, all from one commit."""
        if limit is not None and limit < 0:
            raise BadInput("A limit can't be negative.")
        after, taken = None, 0
        while limit is None or taken < limit:
            first = PAGE if limit is None else min(PAGE, limit - taken)
            page = self.read(name, **variables, first=first, after=after)
            yield from page["nodes"]
            if not page["pageInfo"]["hasNextPage"]:
                return
            after, taken = page["pageInfo"]["endCursor"], taken + first
