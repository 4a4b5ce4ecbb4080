"""Finds the server that a client should talk to, and starts or stops the local one. Standard library only."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from beliefgraph.base import private
from beliefgraph.base.data_dir import DataDir, ServerState, read_state
from beliefgraph.base.errors import Unauthenticated, Unavailable

ERROR_PREFIX = "error: "
"""Starts the line with which a failed command, such as a detached `serve`, gives its reason."""

_POLL_SECONDS = 0.05
_SILENCE_SECONDS = 660
_STOP_SECONDS = 90

Report = Callable[[str], None]


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)


def _to_stderr(line: str) -> None:
    print(line, file=sys.stderr, flush=True)


def find(
    data_dir: str | os.PathLike[str] | None = None,
    *,
    url: str | None = None,
    key: str | None = None,
    start: bool = True,
    report: Report = _to_stderr,
) -> Endpoint:
    """The server that BELIEFGRAPH_URL names, else the data directory's, which `start` starts if need be.

    The key is BELIEFGRAPH_KEY. Without it the local server, and no other, gets its owner key.
    `url` and `key` take the place of those variables.
    `report` is given lines of progress while a server starts.
    """
    url = (url or os.environ.get("BELIEFGRAPH_URL", "")).strip().rstrip("/")
    key = (key or os.environ.get("BELIEFGRAPH_KEY", "")).strip()
    if url and key:
        return Endpoint(url, key)

    folder = DataDir(data_dir)
    server = _ready_server(folder)
    if url and not (server and server.url == url.removesuffix("/graphql")):
        raise Unauthenticated(
            "The server's URL is set, but BELIEFGRAPH_KEY isn't. Set it to a key of that server."
        )
    if not server and not start:
        raise Unavailable(f"No server is running in {folder.path}. Start one with `beliefgraph serve`.")
    server = server or _start(folder, report)
    return Endpoint(server.url, key or server.owner_key)


def stop(data_dir: str | os.PathLike[str] | None = None) -> ServerState | None:
    """Stops the data directory's server and waits for its end. Returns which it was, or None if none ran."""
    file = DataDir(data_dir).open_state()
    if file is None:
        return None
    with file:
        server = read_state(file)
        if server is None:
            return None
        with contextlib.suppress(ProcessLookupError):
            os.kill(server.pid, signal.SIGTERM)
        deadline = time.monotonic() + _STOP_SECONDS
        while read_state(file):
            if time.monotonic() > deadline:
                raise Unavailable(
                    f"The server hasn't stopped after {_STOP_SECONDS} s. "
                    f"`kill -9 {server.pid}` ends it, and loses no acknowledged write."
                )
            time.sleep(_POLL_SECONDS)
        return server


def is_listening(url: str) -> bool:
    """Whether the local server at the URL is ready: it takes connections only from then on."""
    address = urlsplit(url)
    try:
        socket.create_connection((address.hostname, address.port or 80), timeout=1).close()
    except OSError:
        return False
    return True


def _ready_server(folder: DataDir) -> ServerState | None:
    server = folder.server()
    return server if server and is_listening(server.url) else None


def _start(folder: DataDir, report: Report) -> ServerState:
    """Starts a server, unless another process is doing so, and waits until one is ready."""
    report("Starting the local server. It stays up until `beliefgraph stop`.")
    deadline = time.monotonic() + _SILENCE_SECONDS
    while not (server := _ready_server(folder)):
        with folder.lock("start") as our_turn:
            if our_turn and not folder.server():
                _run_detached(folder, report)
                continue
        if time.monotonic() > deadline:
            raise _too_slow(folder)
        time.sleep(_POLL_SECONDS)
    return server


def _run_detached(folder: DataDir, report: Report) -> None:
    """Starts `serve` and relays its progress, until it is ready or has lost to a server started by hand."""
    private.write(folder.log_file, "")
    command = [sys.executable, "-P", "-m", "beliefgraph", "serve", "--any-port", f"--data-dir={folder.path}"]
    with folder.log_file.open("ab") as log:
        child = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=log, start_new_session=True
        )
    # A long-lived client must not keep the server as a zombie once it has stopped.
    threading.Thread(target=child.wait, daemon=True).start()

    reason = f"The local server ended while starting. See {folder.log_file}."
    deadline = time.monotonic() + _SILENCE_SECONDS
    with folder.log_file.open(encoding="utf-8", errors="replace") as log:
        pending = ""
        while not _ready_server(folder):
            ended = child.returncode is not None
            *lines, pending = (pending + log.read()).split("\n")
            for line in lines:
                deadline = time.monotonic() + _SILENCE_SECONDS
                if line.startswith(ERROR_PREFIX):
                    reason = line.removeprefix(ERROR_PREFIX)
                else:
                    report(line)
            if ended:
                if folder.server():
                    return
                raise Unavailable(reason)
            if time.monotonic() > deadline:
                raise _too_slow(folder)
            time.sleep(_POLL_SECONDS)


def _too_slow(folder: DataDir) -> Unavailable:
    return Unavailable(
        f"The local server still isn't ready. See {folder.log_file}, or end it with `beliefgraph stop`."
    )
