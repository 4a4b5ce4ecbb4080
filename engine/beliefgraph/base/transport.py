"""Sends GraphQL operations to a server over HTTP, and raises its errors. Standard library only."""

import functools
import http.client
import json
import os
import random
import re
import selectors
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import IO, Any, Self
from urllib.parse import urlencode, urlsplit

from beliefgraph.base import errors, shipped

_BY_CODE = {kind.code: kind for kind in vars(errors).values() if hasattr(kind, "code")}
# For replies that aren't GraphQL, such as a proxy's.
_BY_STATUS: dict[int, type[errors.BeliefGraphError]] = {
    400: errors.BadInput,
    401: errors.Unauthenticated,
    403: errors.Forbidden,
    413: errors.LimitExceeded,
    429: errors.LimitExceeded,
}
_CONNECT_SECONDS = 10
_BUSY_SECONDS = 15
# A server says nothing while it copies or restores a namespace.
_TRANSFER_SECONDS = 6 * 3_600
# Well short of the server's own limit, so that it never closes a connection just as we send on it.
_IDLE_SECONDS = 30

_COMMENT = re.compile(r"^[ \t]*#.*\n?", re.MULTILINE)
_DEFINITION = re.compile(r"^fragment\s+(\w+)\s.*?(?=^fragment\s|\Z)", re.MULTILINE | re.DOTALL)
_SPREAD = re.compile(r"\.\.\.\s*(?!on\b)(\w+)")


class Transport:
    """Kept-alive connections to one server. Threads and forked processes may share it.

    It repeats only what a 429 turned away.
    """

    def __init__(self, url: str, key: str, *, timeout: float = 600) -> None:
        try:
            address = urlsplit(url)
            port = address.port
        except ValueError:
            address, port = urlsplit(""), None
        if address.scheme not in ("http", "https") or not address.hostname or not _is_plain(url):
            raise errors.BadInput("The server's URL (BELIEFGRAPH_URL) must look like http://HOST:PORT.")
        if address.username or address.password:
            raise errors.BadInput("The server's URL can't hold a password. Put the key in BELIEFGRAPH_KEY.")
        if not _is_plain(key):
            raise errors.BadInput("The key (BELIEFGRAPH_KEY) must be printable ASCII, without spaces.")
        self.url = url
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        self._new_connection = functools.partial(
            kind, address.hostname, port or kind.default_port, timeout=min(timeout, _CONNECT_SECONDS)
        )
        self._path = address.path.rstrip("/").removesuffix("/graphql") + "/graphql"
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        self._timeout = timeout
        self._idle: list[tuple[http.client.HTTPConnection, float, int]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection, *_ in idle:
            connection.close()

    def call(self, name: str, /, **variables: object) -> dict[str, Any]:
        """Runs `graphql/operations/NAME.graphql`. A variable that is None takes its default."""
        return self.execute(operation(name), {k: v for k, v in variables.items() if v is not None})

    def execute(
        self,
        document: str,
        variables: Mapping[str, object] | None = None,
        *,
        min_seq: int = 0,
        trace: Mapping[str, str] | None = None,
    ) -> dict[str, Any]:
        """Runs any operation, and returns its `data`. It is to see the commit `min_seq`, or a later one.

        `trace` has the headers that carry the caller's trace.
        """
        request = {"query": document, "variables": dict(variables or {})}
        try:
            body = json.dumps(request, default=_encode, allow_nan=False, separators=(",", ":")).encode()
        except (TypeError, ValueError) as error:
            raise errors.BadInput(f"The variables can't be sent as JSON: {error}.") from error
        headers = self._headers | ({"Beliefgraph-Min-Seq": str(min_seq)} if min_seq > 0 else {})
        headers |= trace or {}
        give_up_at = time.monotonic() + min(self._timeout, _BUSY_SECONDS)
        while True:
            response, content = self._post(body, headers)
            wait = _wait_asked_by(response)
            if wait is None or time.monotonic() + wait > give_up_at:
                return self._data(response.status, content)
            time.sleep(wait)

    def download(self, route: str, /, **query: str | None) -> Iterator[bytes]:
        """The file that a route beside `/graphql` gives, in pieces."""
        with self._transfer(route, query, None) as response:
            if response.status != 200:
                self._data(response.status, response.read())
            while chunk := response.read(2**20):
                yield chunk
            if response.length:
                raise http.client.IncompleteRead(b"", response.length)

    def upload(self, route: str, file: IO[bytes], /, **query: str | None) -> dict[str, Any]:
        """Sends a whole file to a route beside `/graphql`, and returns the reply's `data`."""
        with self._transfer(route, query, file) as response:
            return self._data(response.status, response.read())

    @contextmanager
    def _transfer(
        self, route: str, query: Mapping[str, str | None], file: IO[bytes] | None
    ) -> Iterator[http.client.HTTPResponse]:
        given = urlencode({k: v for k, v in query.items() if v is not None}, errors="replace")
        headers = {"Authorization": self._headers["Authorization"]}
        if file:
            headers |= {"Content-Type": "application/gzip", "Content-Length": str(file.seek(0, os.SEEK_END))}
            file.seek(0)
        with closing(self._connect()) as connection:
            connection.sock.settimeout(_TRANSFER_SECONDS)
            try:
                # A server that refuses may reply and hang up before the file has all been sent.
                with suppress(ConnectionError):
                    path = f"{self._path.removesuffix('graphql')}{route}?{given}"
                    connection.request("POST" if file else "GET", path, file, headers)
                yield connection.getresponse()
            except (OSError, http.client.HTTPException) as error:
                raise errors.Unavailable(
                    f"The connection to {self.url} broke ({error}). It is safe to run the {route} again."
                ) from error

    def _post(self, body: bytes, headers: Mapping[str, str]) -> tuple[http.client.HTTPResponse, bytes]:
        connection = self._idle_connection() or self._connect()
        try:
            # A server that refuses a large body may reply and hang up before it has all been sent.
            try:
                connection.request("POST", self._path, body, headers)
            except ConnectionError:
                if connection.sock is None:
                    raise
            response = connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise errors.Unavailable(
                f"No reply came from {self.url} ({error}). A write may still have been stored: "
                "it is safe to repeat one that has an idempotency key."
            ) from error
        if not response.will_close:
            self._idle.append((connection, time.monotonic(), os.getpid()))
        return response, content

    def _idle_connection(self) -> http.client.HTTPConnection | None:
        while True:
            try:
                connection, since, process = self._idle.pop()
            except IndexError:
                return None
            # On a socket that was inherited, whoever reads first gets the other's reply.
            if (
                process == os.getpid()
                and time.monotonic() - since < _IDLE_SECONDS
                and not _hung_up(connection)
            ):
                return connection
            connection.close()

    def _connect(self) -> http.client.HTTPConnection:
        connection = self._new_connection()
        try:
            connection.connect()
        except (OSError, UnicodeError) as error:
            raise errors.Unavailable(
                f"Can't reach {self.url} ({error}). Check the address, and that the server is running."
            ) from error
        connection.sock.settimeout(self._timeout)
        return connection

    def _data(self, status: int, content: bytes) -> dict[str, Any]:
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        match reply:
            case {"errors": [{"message": str(message), "extensions": {"code": str(code)}}, *_]}:
                raise _BY_CODE.get(code, errors.BeliefGraphError)(message)
            case {"errors": [{"message": str(message)}, *_]}:
                raise _BY_STATUS.get(status, errors.BeliefGraphError)(message)
            case {"data": dict(data)}:
                return data
        raise _BY_STATUS.get(status, errors.Unavailable)(
            f"{self.url} replied with HTTP {status} and no GraphQL result. Check that a beliefgraph server "
            "is running there, and that its BELIEFGRAPH_ALLOWED_HOSTS has this host name."
        )


@functools.cache
def operation(name: str) -> str:
    """The text of `graphql/operations/NAME.graphql`, followed by the shared fragments that it needs."""
    path = shipped.folder("graphql") / "operations" / f"{name}.graphql"
    if not path.is_file():
        raise errors.NotFound(f"There is no operation named {name!r} in {path.parent}.")
    return with_fragments(path.read_text(encoding="utf-8"))


def with_fragments(document: str) -> str:
    """Appends the fragments of `graphql/operations/fragments/` that the document uses, at any depth."""
    parts = [_COMMENT.sub("", document)]
    defined = set(_DEFINITION.findall(parts[0]))
    for part in parts:
        for name in _SPREAD.findall(part):
            if name not in defined and name in _fragments():
                defined.add(name)
                parts.append(_fragments()[name])
    return "\n".join(parts)


@functools.cache
def _fragments() -> dict[str, str]:
    files = (shipped.folder("graphql") / "operations" / "fragments").glob("*.graphql")
    texts = (_COMMENT.sub("", file.read_text(encoding="utf-8")) for file in files)
    return {found[1]: found[0] for text in texts for found in _DEFINITION.finditer(text)}


def _wait_asked_by(response: http.client.HTTPResponse) -> float | None:
    asked = response.getheader("Retry-After", "") if response.status == 429 else ""
    # Spread out, so that those who were refused together don't come back together.
    return max(int(asked), 0.1) * random.uniform(1, 1.5) if re.fullmatch("[0-9]{1,9}", asked) else None


def _hung_up(connection: http.client.HTTPConnection) -> bool:
    """An idle connection has nothing to read, unless it is the server's goodbye."""
    with selectors.DefaultSelector() as selector:
        selector.register(connection.sock, selectors.EVENT_READ)
        return bool(selector.select(0))


def _is_plain(text: str) -> bool:
    return re.fullmatch(r"[!-~]+", text) is not None


def _encode(value: object) -> str:
    if isinstance(value, datetime):
        return value.isoformat()
    raise TypeError(f"{type(value).__name__} has no JSON form")
