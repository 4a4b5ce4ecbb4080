"""The life of `serve`: the data directory, the key, the database and the HTTP server, and their ends."""

import functools
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from multiprocessing.connection import Connection as Pipe
from typing import TYPE_CHECKING

import uvicorn
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from beliefgraph.base import discovery, limits
from beliefgraph.base.data_dir import DataDir, ServerState
from beliefgraph.base.errors import BadInput, BeliefGraphError, Unavailable
from beliefgraph.server import logs
from beliefgraph.server.listener import Listener
from beliefgraph.store.connection import Connection

if TYPE_CHECKING:
    from starlette.types import ASGIApp

# Takes the address, and the file of the owner key if it has one.
Ready = Callable[[str, str | None], None]
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_DRAIN_SECONDS = 30
_KEEP_ALIVE_SECONDS = 75
# A worker that is loading a model may be slow to answer its supervisor, which would then kill it.
_WORKER_SILENCE_SECONDS = 20


@contextmanager
def claim(folder: DataDir) -> Iterator[bool]:
    """Yields whether this is the directory's own server. Servers of an outside database may share one."""
    with folder.lock("server") as claimed:
        if not claimed and not Connection.from_environment(os.environ):
            other = folder.server()
            owner = f"the server at {other.url} (process {other.pid})" if other else "another server"
            raise Unavailable(
                f"The data directory {folder.path} is in use by {owner}. "
                "Stop it with `beliefgraph stop`, or choose another with --data-dir."
            )
        yield claimed


def run(
    folder: DataDir,
    listener: Listener,
    *,
    workers: int,
    publish: bool,
    note: Callable[[str], None],
    ready: Ready,
) -> None:
    # Until the HTTP server takes these over, they unwind whatever has been started.
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: sys.exit(0))

    given_key = os.environ.get("BELIEFGRAPH_OWNER_KEY", "").strip()
    key = given_key or folder.owner_key()
    if not (key.isascii() and key.isprintable()) or " " in key:
        source = "BELIEFGRAPH_OWNER_KEY" if given_key else folder.owner_key_file
        raise BadInput(f"The key in {source} must be printable ASCII, without spaces.")
    hosts = [os.environ.get("BELIEFGRAPH_ALLOWED_HOSTS", ""), *listener.host_names]
    os.environ.update(BELIEFGRAPH_OWNER_KEY=key, BELIEFGRAPH_ALLOWED_HOSTS=",".join(filter(None, hosts)))

    failures, report_failure = multiprocessing.Pipe(duplex=False)
    config = uvicorn.Config(
        functools.partial(_worker_app, report_failure) if workers > 1 else _app,
        factory=True,
        workers=workers,
        log_config=logs.configuration(),
        access_log=False,
        server_header=False,
        # A message that is only a little too long gets the API's own refusal, which says why.
        ws_max_size=2 * limits.MESSAGE_BYTES,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
        timeout_worker_healthcheck=_WORKER_SILENCE_SECONDS,
    )
    with ExitStack() as running:
        if publish:
            running.enter_context(folder.publish(ServerState(os.getpid(), listener.url, key)))
        else:
            note(f"Local commands, and `stop`, go to the server that already uses {folder.path}.")
        if not Connection.from_environment(os.environ):
            from beliefgraph.store.local import LocalNeo4j

            note(f"Starting Neo4j in {folder.path}")
            os.environ.update(running.enter_context(LocalNeo4j(folder.path)).as_environment())

        key_file = None if given_key else str(folder.owner_key_file)
        threading.Thread(target=_announce, args=(listener.url, key_file, ready), daemon=True).start()
        if workers > 1:
            _run_workers(config, listener, failures)
        else:
            _run_alone(config, listener)


def _run_alone(config: uvicorn.Config, listener: Listener) -> None:
    server = uvicorn.Server(config)
    # Once drained, uvicorn raises the signal again, which must not cut the database's shutdown short.
    for number in _STOP_SIGNALS:
        signal.signal(number, server.handle_exit)
    try:
        server.run([listener.hand_over()])
    except SystemExit:
        raise _failed_to_start() from None


def _run_workers(config: uvicorn.Config, listener: Listener, failures: Pipe) -> None:
    supervisor = Multiprocess(config, sockets=[listener.hand_over()])
    # Where the workers share their metrics, so that whichever is asked gives those of all.
    with tempfile.TemporaryDirectory(prefix="beliefgraph-metrics-") as shared:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        supervisor.run()
    if failures.poll():
        raise failures.recv()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise _failed_to_start()


def _failed_to_start() -> Unavailable:
    return Unavailable("The server failed to start. Its log says why.")


def _app() -> "ASGIApp":
    from beliefgraph.server.app import create_app

    logs.capture_the_rest()
    return create_app()


def _worker_app(report_failure: Pipe) -> "ASGIApp":
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    try:
        return _app()
    except BeliefGraphError as error:
        # Every worker fails alike, so the supervisor says it once.
        report_failure.send(error)
        # During a slower exit, the supervisor would take the worker for a silent one and wait for it.
        os._exit(STARTUP_FAILURE)


def _end_with_supervisor() -> None:
    """Otherwise a killed server's workers would hold its port for good."""
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)


def _announce(url: str, key_file: str | None, ready: Ready) -> None:
    while not discovery.is_listening(url):
        time.sleep(0.1)
    ready(url, key_file)
