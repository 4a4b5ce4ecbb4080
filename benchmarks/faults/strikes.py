"""The faults themselves, and what the servers must do while Neo4j is away."""

import random
import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection

from beliefgraph import Unavailable
from beliefgraph.base.transport import Transport
from beliefgraph.store.statements import statement
from benchmarks.faults.deployment import Deployment, Server
from benchmarks.faults.workload import SCOPE, Workload

PATIENCE_SECONDS = 600
"""It only keeps a broken run from hanging."""
KILL_SERVER, KILL_NEO4J, FREEZE_NEO4J = "SIGKILL of a server", "SIGKILL of Neo4j", "SIGSTOP of Neo4j"


class Strikes:
    def __init__(self, deployment: Deployment, workload: Workload, seed: int) -> None:
        self._deployment, self._workload = deployment, workload
        self._rng = random.Random(f"strikes {seed}")
        self.made: Counter[str] = Counter()
        self.amid_stages = self.amid_groups = 0
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)

    def make(self, kind: str) -> None:
        self.wait_for_work()
        time.sleep(self._rng.uniform(0, 1))
        # Left to chance, few would find a staged commit half applied, or a group in flight.
        server = self._rng.choice(self._deployment.servers)
        if self.made.total() % 2 == 0:
            self._until("a staged commit", self._is_staging, pause=0.01)
            self.amid_stages += 1
        else:
            joined = server.joined()
            self._until("a shared transaction", lambda: server.joined() > joined, pause=0.001)
            time.sleep(self._rng.uniform(0, 0.03))
            self.amid_groups += 1
        if kind == KILL_SERVER:
            self._kill_server(server)
        else:
            {KILL_NEO4J: self._kill_neo4j, FREEZE_NEO4J: self._freeze}[kind]()
        self.made[kind] += 1

    def wait_for_work(self) -> None:
        """Until every writer and reader has got something more done."""
        workload, before = self._workload, self._workload.done.copy()
        self._until("progress", lambda: len(workload.done - before) == len(workload.actors))

    def _until(self, what: str, condition: Callable[[], bool], pause: float = 0.1) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            if self._workload.violations or time.monotonic() > deadline:
                raise RuntimeError(f"The run stopped while it waited for {what}.")
            time.sleep(pause)

    def _is_staging(self) -> bool:
        return bool(self._deployment.database.run(statement("write/staged")))

    def _kill_server(self, server: Server) -> None:
        server.end(signal.SIGKILL)
        server.launch()
        server.wait_until_ready()

    def _kill_neo4j(self) -> None:
        java, began = self._deployment.java(), time.monotonic()
        java.kill()
        self._expect_refusal("A call fails while Neo4j is dead")
        self._until("Neo4j's return", lambda: self._health() == {200})
        self.seconds["Service returns after Neo4j is killed"].append(time.monotonic() - began)

    def _freeze(self) -> None:
        java = self._deployment.java()
        java.suspend()
        try:
            self._expect_refusal("The first call fails while Neo4j hangs")
            self._expect_refusal("A later call fails while Neo4j hangs")
        finally:
            java.resume()
        began = time.monotonic()
        self._until("Neo4j's return", lambda: self._health() == {200})
        self.seconds["Service returns after Neo4j wakes"].append(time.monotonic() - began)

    def _expect_refusal(self, measure: str) -> None:
        server, began = self._rng.choice(self._deployment.servers), time.monotonic()
        with suppress(Unavailable), Transport(server.url, self._deployment.owner_key) as line:
            line.execute("query($scope: Scope!) { slice(scope: $scope) { seq } }", {"scope": SCOPE})
            self._workload.violations.append("A read was answered without Neo4j.")
        self.seconds[measure].append(time.monotonic() - began)
        if (status := _status(server)) != 503:
            self._workload.violations.append(f"/healthz gave {status} without Neo4j.")

    def _health(self) -> set[int]:
        return {_status(server) for server in self._deployment.servers}


def _status(server: Server) -> int:
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=PATIENCE_SECONDS)) as http:
        http.request("GET", "/healthz")
        return http.getresponse().status
