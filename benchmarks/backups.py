"""Time and memory of a backup and a restore: `python -m benchmarks.backups [CLAIMS]`.

The server and its client share this process, so the memory is that of both. Another one writes the claims.
"""

import os
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from threading import Thread

import psutil

from beliefgraph.base.transport import Transport
from beliefgraph.store.connection import Connection
from beliefgraph.views.tokens import load_tokenizers
from benchmarks.database import scratch_database
from tests.support.api import OWNER_KEY, Api, fact, serving

_BATCH = 2_000


def _fill(connection: Connection, namespace: str, claims: int) -> None:
    with serving(connection) as server:
        api = Api(server, {"namespace": namespace})
        for at in range(0, claims, _BATCH):
            api.call(
                "assertClaims", "seq", claims=[fact(f"c{n}") for n in range(at, min(at + _BATCH, claims))]
            )


def _measure(name: str, work: Callable[[], object]) -> None:
    process, worker = psutil.Process(), Thread(target=lambda: print(name, "gave", work(), flush=True))
    before = peak = process.memory_info().rss
    began, cpu = time.monotonic(), time.process_time()
    worker.start()
    while worker.is_alive():
        worker.join(0.05)
        peak = max(peak, process.memory_info().rss)
    seconds = f"{time.monotonic() - began:.0f} s, {time.process_time() - cpu:.0f} s of CPU"
    print(f"{name}: {seconds}, memory from {before >> 20} to at most {peak >> 20} MiB", flush=True)


def main(claims: int) -> None:
    os.environ["BELIEFGRAPH_MODELS"] = "off"
    namespace = f"backup-{uuid.uuid4().hex[:8]}"
    with ExitStack() as stack:
        connection = stack.enter_context(scratch_database())
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            pool.submit(_fill, connection, namespace, claims).result()
        server = stack.enter_context(serving(connection))
        # The server loads them in the background, which would count as the backup's memory.
        load_tokenizers()
        transport = stack.enter_context(Transport(server.url, OWNER_KEY))
        file = stack.enter_context(tempfile.TemporaryFile())
        _measure("backup", lambda: sum(map(file.write, transport.download("backup", namespace=namespace))))
        _measure("restore", lambda: transport.upload("restore", file, namespace=f"{namespace}-copy"))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
