"""What the faults strike: one Neo4j and two servers, with a proxy on each side of the servers."""

import json
import os
import random
import secrets
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from beliefgraph.store.connection import Connection
from beliefgraph.store.database import Database
from beliefgraph.store.local import LocalNeo4j, Settings
from benchmarks.faults.proxy import Cut, Proxy

BOLT_COMMIT = b"\x00\x02\xb0\x12\x00\x00"
_HTTP_WRITE = b'"query":"mutation'


class Cutter:
    """A proxy's judge. While it is on, it cuts a share of the messages that hold a marker."""

    def __init__(self, marker: bytes, share: float, rng: random.Random) -> None:
        self._marker, self._share, self._rng = marker, share, rng
        self.on = False
        self.cuts: Counter[Cut] = Counter()

    def __call__(self, data: bytes) -> Cut | None:
        if not (self.on and self._marker in data and self._rng.random() < self._share):
            return None
        # By turns, so that even a short run has each kind.
        cut = min(reversed(Cut), key=self.cuts.__getitem__)
        self.cuts[cut] += 1
        return cut


class Server:
    def __init__(self, folder: Path, connection: Connection, owner_key: str, stage_rows: int) -> None:
        self.log = folder.with_suffix(".log")
        self.port = 0
        self._tally = folder.with_suffix(".tally")
        self._command = [sys.executable, "-P", str(Path(__file__).with_name("server.py")), str(stage_rows)]
        self._command += [str(self._tally), "--port=0", "--json", f"--data-dir={folder}"]
        settings = {"OWNER_KEY": owner_key, "MODELS": "off", "DEBUG": ""}
        self._environment = os.environ | connection.as_environment()
        self._environment |= {f"BELIEFGRAPH_{name}": value for name, value in settings.items()}
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def joined(self) -> int:
        """How many of its writes have joined another's transaction."""
        return self._tally.stat().st_size

    def launch(self) -> None:
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command, env=self._environment, stdout=subprocess.PIPE, stderr=log
            )

    def wait_until_ready(self) -> None:
        line = self._process.stdout.readline()
        if b'"url"' not in line:
            raise RuntimeError(f"A server didn't start: {line.decode()}{self.log.read_text()[-2_000:]}")
        self.port = urlsplit(json.loads(line)["url"]).port

    def end(self, signal: int) -> int | None:
        """Returns its exit status, or None if it wasn't running."""
        process, self._process = self._process, None
        if process is None:
            return None
        with process:
            process.send_signal(signal)
            status = process.wait()
        # Another process may get this port now, and must not be sent our requests.
        self.port = 0
        return status


@dataclass
class Deployment:
    url: str
    """The proxy that hands each new connection to either server."""
    owner_key: str
    connection: Connection
    database: Database
    """A line to Neo4j that is never cut."""
    servers: list[Server]
    bolt: Cutter
    http: Cutter

    def java(self) -> psutil.Process:
        home = f"--home-dir={self.connection.folder / 'neo4j'}"
        for child in psutil.Process().children(recursive=True):
            if child.is_running() and child.name() == "java" and home in child.cmdline():
                return child
        raise RuntimeError("Neo4j isn't running.")


@contextmanager
def deployed(folder: Path, stage_rows: int, cut_share: float, seed: int) -> Iterator[Deployment]:
    owner_key, rng = secrets.token_hex(16), random.Random(f"balancer {seed}")
    bolt = Cutter(BOLT_COMMIT, cut_share, random.Random(f"bolt {seed}"))
    http = Cutter(_HTTP_WRITE, cut_share, random.Random(f"http {seed}"))
    with ExitStack() as stack:
        # Java's optimising compiler would take most of the time, and its work is lost at each kill.
        settings = replace(Settings.from_environment(os.environ), java_options=("-XX:TieredStopAtLevel=1",))
        connection = stack.enter_context(LocalNeo4j(folder / "database", settings))
        bolt_proxy = stack.enter_context(closing(Proxy(lambda: urlsplit(connection.uri).port, bolt)))
        servers = [
            Server(
                folder / scheme,
                replace(connection, uri=f"{scheme}://127.0.0.1:{bolt_proxy.port}"),
                owner_key,
                stage_rows,
            )
            for scheme in ("bolt", "neo4j")
        ]
        for server in servers:
            stack.callback(server.end, 9)
            server.launch()
        for server in servers:
            server.wait_until_ready()
        balancer = stack.enter_context(closing(Proxy(lambda: rng.choice(servers).port, http)))
        database = stack.enter_context(closing(Database(connection)))
        yield Deployment(
            f"http://127.0.0.1:{balancer.port}", owner_key, connection, database, servers, bolt, http
        )
