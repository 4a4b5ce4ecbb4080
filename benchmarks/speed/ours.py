"""The engine as a caller meets it: a server process, HTTP, GraphQL and a stored key."""

import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from select import select
from urllib.parse import urlsplit

import orjson
import psutil

from beliefgraph import Beliefs
from beliefgraph.store.connection import Connection
from benchmarks.speed.corpus import as_input, fact

_CHANGED = "seq changes(first: 0) { totalCount }"


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    # The first key isn't stored, so its empty request reads no database.
    first_key: str

    def cpu_milliseconds(self) -> float:
        return sum(psutil.Process(self.pid).cpu_times()[:2]) * 1_000

    def caller(self, namespace: str, key: str | None = None) -> "Ours":
        if key is None:
            field = 'createKey(name: "bench", role: OWNER, clearance: SECRET, namespaces: $in) { secret }'
            first = Ours(self, self.first_key, namespace)
            key = first.run(f"mutation($in: [String!]!) {{ {field} }}", **{"in": [namespace]})["secret"]
        return Ours(self, key, namespace)


class Ours:
    def __init__(self, server: Server, key: str, namespace: str) -> None:
        self.server, self.key, self.namespace = server, key, namespace
        self.layer: dict[str, str] = {}
        self._http = HTTPConnection(urlsplit(server.url).netloc)

    def another(self) -> "Ours":
        """The same caller on a connection of its own."""
        return Ours(self.server, self.key, self.namespace)

    def client(self, **layer: str) -> Beliefs:
        return Beliefs(self.namespace, url=self.server.url, key=self.key, **layer)

    def run(self, document: str, /, **variables: object) -> dict:
        body = {
            "query": document,
            "variables": {"scope": {"namespace": self.namespace, **self.layer}, **variables},
        }
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        if self._http.sock and select([self._http.sock], [], [], 0)[0]:
            self._http.close()  # The server has closed an idle connection.
        self._http.request("POST", "/graphql", orjson.dumps(body), headers)
        reply = orjson.loads(self._http.getresponse().read())
        if "errors" in reply:
            raise RuntimeError(reply["errors"][0]["message"])
        return next(iter(reply["data"].values()))

    def add(self, claims: list[dict]) -> dict:
        field = f"assertClaims(scope: $scope, claims: $claims) {{ {_CHANGED} }}"
        document = f"mutation($scope: Scope!, $claims: [ClaimInput!]!) {{ {field} }}"
        return self.run(document, claims=as_input(claims))

    def get(self, id: str) -> str:
        document = "query($scope: Scope!, $id: ID!) { belief(scope: $scope, id: $id) { text truth } }"
        return self.run(document, id=id)["text"]

    def slice(self, query: str | None = None, seq: int | None = None) -> str:
        field = "slice(scope: $scope, query: $query, asOf: $asOf) { text }"
        document = f"query($scope: Scope!, $query: String, $asOf: AsOf) {{ {field} }}"
        return self.run(document, query=query, asOf=None if seq is None else {"seq": seq})["text"]

    def change(self, mutation: str, id: str, *, dry_run: bool = False) -> int:
        field = f"{mutation}(scope: $scope, id: $id, options: $options) {{ {_CHANGED} }}"
        document = f"mutation($scope: Scope!, $id: ID!, $options: WriteOptions) {{ {field} }}"
        return self.run(document, id=id, options={"dryRun": dry_run})["changes"]["totalCount"]

    def suppose(self, id: str) -> int:
        field = "compare(scope: $scope, b: {fails: [$id]}) { beliefs(first: 0) { totalCount } }"
        return self.run(f"query($scope: Scope!, $id: ID!) {{ {field} }}", id=id)["beliefs"]["totalCount"]

    def provenance(self, id: str) -> int:
        graph = "nodes { id kind label } edges { source target }"
        field = f"provenance(scope: $scope, id: $id, revisions: false) {{ {graph} }}"
        return len(self.run(f"query($scope: Scope!, $id: ID!) {{ {field} }}", id=id)["nodes"])

    def observe(self, text: str) -> int:
        field = f"observe(scope: $scope, observation: $observation) {{ {_CHANGED} }}"
        observation = {"content": text, "source": "notes", "quality": "TOOL_RESULT"}
        document = f"mutation($scope: Scope!, $observation: ObservationInput!) {{ {field} }}"
        return self.run(document, observation=observation)["seq"]

    def await_embeddings(self) -> None:
        """Has a server with models load its copy, and embed what is pending."""
        document = "query($namespace: String!) { embeddings(namespace: $namespace) { pending problem } }"
        while True:
            self.slice(fact(0)["question"])
            status = self.run(document, namespace=self.namespace)
            if status["problem"]:
                raise RuntimeError(status["problem"])
            if not status["pending"]:
                return
            time.sleep(0.5)


@contextmanager
def serving(connection: Connection, folder: Path, *, models: bool, **settings: str) -> Iterator[Server]:
    first_key = secrets.token_hex(16)
    settings |= {"BELIEFGRAPH_OWNER_KEY": first_key, "BELIEFGRAPH_MODELS": "on" if models else "off"}
    # A calibration would add commits of its own between a write and its check.
    settings["BELIEFGRAPH_CALIBRATE_HOURS"] = "0"
    command = [sys.executable, "-m", "beliefgraph", "serve", "--port=0", f"--data-dir={folder}", "--json"]
    environment = os.environ | connection.as_environment() | settings
    folder.mkdir(exist_ok=True)
    with (
        (folder / "stderr").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=log) as server,
    ):
        try:
            yield Server(orjson.loads(server.stdout.readline())["url"], server.pid, first_key)
        finally:
            server.terminate()
