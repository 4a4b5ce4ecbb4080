"""The limits, on a real server process under a cap on its memory. Linux only.

    python -m benchmarks.limits [refusals | growth]

`refusals` sends a request just past each limit. `growth` measures each kind of input at its usual size and at
ten times that. The exit status is 1 if a refusal is missing, or a cost grows over twice as fast as its input.
"""

import argparse
import json
import random
import resource
import secrets
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil

from beliefgraph.api.bodies import decoded, operation_in
from beliefgraph.api.http import json_response
from beliefgraph.base import limits
from beliefgraph.engine import Engine
from beliefgraph.server.features import FEATURES
from beliefgraph.server.schema import schema
from beliefgraph.store.connection import Connection
from beliefgraph.views.models import Models
from benchmarks.database import scratch_database
from benchmarks.speed.ours import serving

CAP_BYTES = 2**30
_MOST_GROWTH = 20


class Cost(NamedTuple):
    cpu_seconds: float
    seconds: float
    # The most that the server held, above what it held before.
    mib: float


class Server:
    def __init__(self, url: str, key: str, pid: int) -> None:
        self._address, self._key, self._process = urlsplit(url).netloc, key, psutil.Process(pid)

    def send(self, body: bytes) -> dict:
        with closing(HTTPConnection(self._address)) as link:
            with suppress(ConnectionError):
                link.request("POST", "/graphql", body, {"Authorization": f"Bearer {self._key}"})
            return json.loads(link.getresponse().read())

    def run(self, body: bytes) -> dict:
        reply = self.send(body)
        if "errors" in reply:
            raise RuntimeError(reply["errors"][0]["message"])
        return reply["data"]

    def held_mib(self, measure: str = "VmRSS") -> float:
        lines = Path(f"/proc/{self._process.pid}/status").read_text().splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(measure)) / 1024

    def measured(self, work: Callable[[], object]) -> Cost:
        Path(f"/proc/{self._process.pid}/clear_refs").write_text("5")
        held, cpu, began = self.held_mib(), self._cpu_seconds(), time.perf_counter()
        work()
        return Cost(
            self._cpu_seconds() - cpu, time.perf_counter() - began, max(self.held_mib("VmHWM") - held, 0)
        )

    def _cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])


class Tracer:
    """Answers requests in this process, and counts every allocation.

    A server's resident size would miss a small request, which fits into memory that was freed earlier.
    """

    def __init__(self, connection: Connection) -> None:
        self._key = secrets.token_hex(16)
        self._engine = Engine(connection, self._key, models=Models(off=True), features=FEATURES)

    def close(self) -> None:
        self._engine.close()

    def peak_mib(self, body: bytes) -> float:
        tracemalloc.start()
        try:
            result = schema.run(self._engine, self._key, *operation_in(decoded(bytearray(body))))
            if result.errors:
                raise RuntimeError(result.errors[0].message)
            json_response({"data": result.data})
            return tracemalloc.get_traced_memory()[1] / 2**20
        finally:
            tracemalloc.stop()


@contextmanager
def capped_server(connection: Connection, folder: Path, **settings: str) -> Iterator[Server]:
    # These reserve memory by the core, which the cap would count though it is never used.
    settings |= {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
    with serving(connection, folder, models=False, **settings) as child:
        resource.prlimit(child.pid, resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
        server = Server(child.url, child.first_key, child.pid)
        # The tokenizers load in the background, and a slice waits for them.
        warm = new_scope()
        server.run(asserting(warm, claims(2)))
        server.run(request("query($s: Scope!) { slice(scope: $s) { tokens } }", s=warm))
        yield server


def new_scope() -> dict:
    return {"namespace": f"limits-{secrets.token_hex(6)}"}


def request(query: str, /, **variables: object) -> bytes:
    return json.dumps({"query": query, "variables": variables}, separators=(",", ":")).encode()


def prose(characters: int, seed: object = 0) -> str:
    """Sentences of eight invented words."""
    rng = random.Random(str(seed))
    words = ["".join(rng.choices("abcdefghijklmnoprstu", k=6)) for _ in range(characters // 6 + 8)]
    sentences = (
        f"The {' '.join(words[at : at + 3])} is {' '.join(words[at + 3 : at + 6])}."
        for at in range(0, len(words), 6)
    )
    return " ".join(sentences)[:characters]


def claims(count: int, characters: int = 60) -> list[dict]:
    """Every other one rests on the one before it."""
    seen = {"evidence": [{"source": "probe", "quality": "TOOL_RESULT"}]}
    return [
        {"id": f"c{n}", "text": prose(characters, n)}
        | ({"warrants": [{"requires": [f"c{n - 1}"]}]} if n % 2 else seen)
        for n in range(count)
    ]


def asserting(scope: dict, batch: list, reply: str = "beliefs { id truth }") -> bytes:
    field = f"assertClaims(scope: $s, claims: $c) {{ {reply} }}"
    return request(f"mutation($s: Scope!, $c: [ClaimInput!]!) {{ {field} }}", s=scope, c=batch)


def observing(scope: dict, content: str) -> bytes:
    observation = {"content": content, "source": "notes", "quality": "EXTERNAL_DOCUMENT"}
    field = "observe(scope: $s, observation: $o) { seq beliefs { id } }"
    return request(f"mutation($s: Scope!, $o: ObservationInput!) {{ {field} }}", s=scope, o=observation)


def listing(scope: dict, fields: str, first: int = limits.PAGE) -> bytes:
    field = f"beliefs(scope: $s, first: $first) {{ nodes {{ {fields} }} }}"
    return request(f"query($s: Scope!, $first: Int!) {{ {field} }}", s=scope, first=first)


def _aliases(count: int, field: str) -> str:
    return " ".join(f"a{n}: {field}" for n in range(count))


def _filled_with(value: bytes) -> bytes:
    """The largest body, as a list of one tiny value."""
    count = (limits.BODY_BYTES - 100) // (len(value) + 1)
    return b'{"query":"{__typename}","variables":{"v":[%s0]}}' % ((value + b",") * count)


def _doubling(levels: int) -> bytes:
    fragments = (f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(levels))
    return request(f"{{ ...f0 }} {' '.join(fragments)} fragment f{levels} on Query {{ __typename }}")


def _nested(levels: int, field: str, innermost: str = "id") -> str:
    return f"{field} {{ " * levels + innermost + " }" * levels * (1 + field.count("{"))


def _long_reply(server: Server, scope: dict) -> bytes:
    content = "x" * limits.CONTENT
    server.run(observing(scope, content))
    fields = _aliases(limits.ALIASES, "content")
    return request(f"query($s: Scope!) {{ observations(scope: $s) {{ nodes {{ {fields} }} }} }}", s=scope)


def _dense_reply(server: Server, scope: dict) -> bytes:
    """A hundred claims that each rest on a hundred others, read through lists without `first`."""
    premises = [{"id": f"p{n}", "text": f"Premise {n}"} for n in range(100)]
    warrants = [{"requires": [premise["id"] for premise in premises]}]
    server.run(asserting(scope, premises + [{"text": f"Rule {n}", "warrants": warrants} for n in range(100)]))
    return listing(scope, "dependants { nodes { premises { nodes { dependants { nodes { id } } } } } }", 100)


_ONE = {"id": "a", "text": "A"}
_PREMISES = "premises(first: 1000) { nodes"
# For each limit, a request that is past it, and words of its refusal.
REFUSALS: dict[str, tuple[Callable[[Server, dict], bytes], str]] = {
    "body": (lambda *_: b" " * (limits.BODY_BYTES + 1), "MiB"),
    "64 MiB of zeros": (lambda *_: _filled_with(b"0"), "JSON values"),
    "64 MiB of empty objects": (lambda *_: _filled_with(b"{}"), "JSON values"),
    "64 MiB of opening brackets": (lambda *_: b"[" * limits.BODY_BYTES, "JSON values"),
    "JSON depth": (lambda *_: b"[" * (limits.JSON_DEPTH + 1) + b"]" * (limits.JSON_DEPTH + 1), "levels"),
    "document length": (
        lambda *_: request("{ me { id } }".ljust(limits.DOCUMENT_CHARACTERS + 1)),
        "characters",
    ),
    "document tokens": (lambda *_: request("{" + " a" * (limits.DOCUMENT_TOKENS - 1) + "}"), "tokens"),
    "depth": (lambda _, s: listing(s, _nested(limits.DEPTH - 2, "supersededBy")), "levels"),
    "depth of 10,000": (lambda *_: request("{" + _nested(10_000, "a") + "}"), "levels"),
    "aliases": (lambda *_: request(f"{{ {_aliases(limits.ALIASES + 1, '__typename')} }}"), "aliases"),
    "fragments that double": (lambda *_: _doubling(19), "written out"),
    "a repeated field": (lambda *_: request("{" + " me { id }" * (limits.REPEATS + 1) + "}"), "Ask once"),
    "introspection": (
        lambda *_: request(f"{{ __schema {{ types {{ {_nested(3, 'fields { type', 'name')} }} }} }}"),
        "Introspection",
    ),
    "estimated cost": (lambda _, s: listing(s, _nested(2, _PREMISES)), "could cost"),
    "cost of a reply's text": (_long_reply, "reply costs"),
    "cost of a reply's rows": (_dense_reply, "reply costs"),
    "page": (lambda _, s: listing(s, "id", limits.PAGE + 1), "page"),
    "batch": (lambda _, s: asserting(s, [_ONE] * (limits.BATCH_CLAIMS + 1)), "10,000 items"),
    "premises of a batch": (
        lambda _, s: asserting(
            s, [_ONE | {"warrants": [{"requires": [f"p{n}" for n in range(10_000)]}]}] * 20
        ),
        "200,000",
    ),
    "text": (lambda _, s: asserting(s, [{"text": "x" * (limits.TEXT + 1)}]), "characters"),
    "name": (lambda _, s: asserting(s, [_ONE | {"id": "x" * (limits.NAME + 1)}]), "characters"),
    "observation": (lambda _, s: observing(s, "x" * (limits.CONTENT + 1)), "characters"),
}


def _much_evidence(_: Server, scope: dict) -> bytes:
    evidence = [{"source": "probe", "quality": "TOOL_RESULT"}] * (limits.BATCH_RECORDS + 1)
    return asserting(scope, [_ONE | {"evidence": evidence[at::100]} for at in range(100)])


# The worst that gets past the quick checks.
SLOW_REFUSALS = {
    "evidence of a batch": (_much_evidence, "200,000"),
}


def refused(server: Server, name: str) -> tuple[bool, Cost]:
    """Whether the request is refused for its own limit, stores nothing, and leaves the server answering."""
    build, words = (REFUSALS | SLOW_REFUSALS)[name]
    scope, replies = new_scope(), []
    body, head = build(server, scope), request("query($s: Scope!) { registry(scope: $s) { seq } }", s=scope)
    before = server.run(head)
    cost = server.measured(lambda: replies.append(server.send(body)))
    errors = [
        (error["extensions"]["code"], words in error["message"]) for error in replies[0].get("errors", ())
    ]
    return errors == [("LIMIT_EXCEEDED", True)] and server.run(head) == before, cost


def _page(server: Server, scope: dict, size: int) -> bytes:
    server.run(asserting(scope, claims(limits.PAGE), "seq"))
    return listing(scope, "id text truth evidence { nodes { source } } premises { nodes { id } }", size)


def _aliased(server: Server, scope: dict, size: int) -> bytes:
    server.run(asserting(scope, claims(size), "seq"))
    fields = " ".join(f'a{n}: belief(scope: $s, id: "c{n}") {{ text truth }}' for n in range(size))
    return request(f"query($s: Scope!) {{ {fields} }}", s=scope)


def _written_out(_: Server, scope: dict, size: int) -> bytes:
    evidence = 'evidence: [{source: "probe", quality: TOOL_RESULT}]'
    batch = " ".join(f'{{id: "c{n}", text: "{prose(60, n)}", {evidence}}}' for n in range(size))
    return request(
        f"mutation($s: Scope!) {{ assertClaims(scope: $s, claims: [{batch}]) {{ seq }} }}", s=scope
    )


def _events(_: Server, scope: dict, size: int) -> bytes:
    def event(n: int) -> dict:
        return [
            {"kind": "USER_MESSAGE", "text": f"Please mend part{n}.py. {prose(100, n)}"},
            {"kind": "TOOL_RESULT", "tool": "Edit", "paths": [f"part{n - 1}.py"], "text": "Edited."},
            {"kind": "TOOL_RESULT", "tool": "Bash", "command": "pytest", "text": "3 passed", "exitCode": 0},
            {"kind": "ASSISTANT_MESSAGE", "text": f"The tests pass. {prose(200, n)}"},
        ][n % 4] | {"key": f"e{n}"}

    field = 'recordEvents(scope: $s, events: $e, source: "log") { added }'
    document = f"mutation($s: Scope!, $e: [TranscriptEventInput!]!) {{ {field} }}"
    return request(document, s=scope, e=[event(n) for n in range(size)])


def _registry(_: Server, scope: dict, size: int) -> bytes:
    def node(n: int) -> dict:
        justifications = [{"type": "SL", "antecedents": [f"n{n // 2}"]}] if n % 2 else []
        return {"text": prose(100, n), "truth_value": "IN", "justifications": justifications}

    field = (
        'importRegistry(scope: $s, content: $c, fileName: "network.json") { entries differences { name } }'
    )
    content = json.dumps({"nodes": {f"n{n}": node(n) for n in range(size)}})
    return request(f"mutation($s: Scope!, $c: String!) {{ {field} }}", s=scope, c=content)


# For each kind of input, its usual size and a request of a given size.
GROWTH: dict[str, tuple[int, Callable[[Server, dict, int], bytes]]] = {
    "claims in a batch": (1_000, lambda _, s, size: asserting(s, claims(size))),
    "characters in each of 200 claims": (2_000, lambda _, s, size: asserting(s, claims(200, size))),
    "characters in an observation": (20_000, lambda _, s, size: observing(s, prose(size))),
    "rows in a page": (100, _page),
    "aliases": (20, _aliased),
    "claims written in the document": (200, _written_out),
    "transcript events": (200, _events),
    "entries in a registry": (1_000, _registry),
}


def grown(server: Server, tracer: Tracer, name: str, runs: int = 3) -> list[Cost]:
    """The least of the runs at each size. Memory is the most that Python had allocated for the request."""
    (usual, build), costs = GROWTH[name], []

    def cost(size: int) -> Cost:
        body = build(server, new_scope(), size)
        # The clock of a process's CPU time ticks in hundredths of a second. Only a read can be repeated.
        times = 1 if body.startswith(b'{"query":"mutation') else 5
        total = server.measured(lambda: [server.run(body) for _ in range(times)])
        return Cost(total.cpu_seconds / times, total.seconds / times, total.mib)

    # The first request of its kind also imports modules and plans statements.
    cost(usual // 10)
    tracer.peak_mib(build(server, new_scope(), usual // 10))
    for size in (usual, 10 * usual):
        least = Cost(*map(min, zip(*(cost(size) for _ in range(runs)), strict=True)))
        costs.append(least._replace(mib=tracer.peak_mib(build(server, new_scope(), size))))
    return costs


def _show_refusals(connection: Connection, folder: Path) -> bool:
    passed = True
    print(f"| Past the limit, under a cap of {CAP_BYTES >> 20:,} MiB | Refused | CPU, s | Memory, MiB |")
    print("|---|---|---|---|")
    with capped_server(connection, folder) as server:
        for name in REFUSALS | SLOW_REFUSALS:
            ok, cost = refused(server, name)
            print(
                f"| {name} | {'yes' if ok else 'NO'} | {cost.cpu_seconds:.2f} | {cost.mib:.0f} |", flush=True
            )
            passed &= ok
    return passed


def _show_growth(connection: Connection, folder: Path) -> bool:
    passed = True
    print("| Input | Sizes | CPU, s | Growth | Elapsed, s | Memory, MiB |\n|---|---|---|---|---|---|")
    for name, (usual, _) in GROWTH.items():
        # A new server each time, since what one input leaves in memory counts toward the cap.
        with capped_server(connection, folder) as server, closing(Tracer(connection)) as tracer:
            small, large = grown(server, tracer, name)
        growth = large.cpu_seconds / small.cpu_seconds
        print(
            f"| {name} | {usual:,}, {10 * usual:,} | {small.cpu_seconds:.2f}, {large.cpu_seconds:.2f} "
            f"| {growth:.1f} | {small.seconds:.2f}, {large.seconds:.2f} | {small.mib:.1f}, {large.mib:.1f} |",
            flush=True,
        )
        passed &= max(growth, large.mib / small.mib) <= _MOST_GROWTH
    return passed


def main() -> int:
    parts = {"refusals": _show_refusals, "growth": _show_growth}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=list(parts))
    chosen = parser.parse_args().part
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        connection = stack.enter_context(scratch_database())
        results = [show(connection, folder / "api") for name, show in parts.items() if chosen in (None, name)]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
