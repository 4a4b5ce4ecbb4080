"""A real server in a thread, and a terse client of it."""

import socket
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import httpx
import uvicorn
from graphql import get_named_type, is_leaf_type

from beliefgraph.engine import Engine
from beliefgraph.server.app import application
from beliefgraph.server.features import FEATURES
from beliefgraph.server.schema import schema

OWNER_KEY = "the-tests-owner-key"
BELIEF = "id text truth holds"
DELTA = f"seq beliefs {{ {BELIEF} }} changes(first: 1000) {{ totalCount nodes {{ id before after }} }}"
ACTION = "id status verdict reasons"


class Clock:
    """The real time, which a test can push ahead."""

    def __init__(self):
        self.ahead = timedelta()

    def __call__(self):
        return datetime.now(UTC) + self.ahead

    def advance(self, **span):
        self.ahead += timedelta(**span)


class Server:
    def __init__(self, engine, url):
        self.engine = engine
        self.app = application(engine)
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=600, trust_env=False)


@contextmanager
def serving(connection, features=FEATURES):
    engine = Engine(connection, OWNER_KEY, Clock(), features=features)
    engine.open()
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = Server(engine, f"http://127.0.0.1:{listener.getsockname()[1]}")
    config = uvicorn.Config(
        server.app, log_level="warning", timeout_keep_alive=600, timeout_graceful_shutdown=2
    )
    runner = uvicorn.Server(config)
    thread = threading.Thread(target=runner.run, args=([listener],), daemon=True)
    thread.start()
    while not runner.started:
        assert thread.is_alive()
        time.sleep(0.01)
    try:
        yield server
    finally:
        server.http.close()
        runner.should_exit = True
        thread.join()


class Refused(Exception):
    """A GraphQL error. It reads `CODE: message`, for `pytest.raises(Refused, match="CODE")`."""

    def __init__(self, error):
        self.code = error["extensions"]["code"]
        super().__init__(f"{self.code}: {error['message']}")


class Api:
    """One key in one scope. `api.call("retract", "seq", id="a")` runs any root field."""

    def __init__(self, server, scope, key=OWNER_KEY, key_id="owner"):
        self.server = server
        self.scope = scope
        self.key = key
        self.key_id = key_id

    @property
    def namespace(self):
        return self.scope["namespace"]

    def within(self, **layer):
        return Api(self.server, {"namespace": self.namespace, **layer}, self.key, self.key_id)

    def as_role(self, role, **options):
        options.setdefault("namespaces", [self.namespace])
        key = self.call("createKey", "id secret", name=role.lower(), role=role, **options)
        return Api(self.server, self.scope, key["secret"], key["id"])

    def post(self, query, /, **variables):
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.server.http.post(
            "/graphql", json={"query": query, "variables": variables}, headers=headers
        )

    def run(self, query, /, **variables):
        body = self.post(query, **variables).json()
        if body.get("errors"):
            raise Refused(body["errors"][0])
        return body["data"]

    def call(self, field, selection=None, /, **arguments):
        """The scope or namespace is filled in. With no selection, a delta's usual one or the id."""
        graph = schema._schema
        operation = "query" if field in graph.query_type.fields else "mutation"
        definition = (graph.query_type if operation == "query" else graph.mutation_type).fields[field]
        given = {"scope": self.scope, "namespace": self.namespace}
        arguments = {name: value for name, value in given.items() if name in definition.args} | arguments
        result = get_named_type(definition.type)
        selection = selection or {"Delta": DELTA, "Belief": BELIEF, "Action": ACTION}.get(result.name, "id")
        declared = ", ".join(f"${name}: {definition.args[name].type}" for name in arguments)
        passed = ", ".join(f"{name}: ${name}" for name in arguments)
        head, call = (f"({declared})", f"{field}({passed})") if arguments else ("", field)
        fields = "" if is_leaf_type(result) else f"{{ {selection} }}"
        return self.run(f"{operation} {head} {{ {call} {fields} }}", **arguments)[field]

    def claim(self, *claims, **options):
        return self.call("assertClaims", claims=claims, **({"options": options} if options else {}))

    def truth(self, id, **arguments):
        return self.call("belief", "truth", id=id, **arguments)["truth"]

    def truths(self, **arguments):
        return {
            b["id"]: b["truth"]
            for b in self.call("beliefs", "nodes { id truth }", first=1000, **arguments)["nodes"]
        }

    def lines(self, **arguments):
        return self.call("slice", "text", **arguments)["text"].splitlines()

    def problems(self):
        return self.call("audit", "problems")["problems"]

    def cypher(self, statement, **parameters):
        """Straight to Neo4j, with `$namespace` set."""
        return self.server.engine.database.execute(statement, namespace=self.namespace, **parameters)


def seen(source="probe", quality="TOOL_RESULT", **more):
    return {"source": source, "quality": quality, **more}


def fact(id, text=None, *, source="probe", quality="TOOL_RESULT", **more):
    """A claim with one piece of evidence."""
    return {"id": id, "text": text or f"Fact {id} is so.", "evidence": [seen(source, quality)], **more}


def derived(id, *requires, unless=(), quality="TOOL_RESULT", text=None, **more):
    """A claim with one warrant."""
    warrant = {"requires": list(requires), "unless": list(unless), "quality": quality}
    return {"id": id, "text": text or f"Conclusion {id} follows.", "warrants": [warrant], **more}
