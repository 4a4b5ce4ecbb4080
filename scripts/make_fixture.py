"""Writes tests/store/keeping/format_N/: a database and a backup of this release, and what they hold.

Run it once for each new format, with the extra `semantic`. A released format's fixture is never rebuilt.
"""

import argparse
import json
import os
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parent.parent
sys.path.insert(0, str(ROOT))

from beliefgraph.base.transport import Transport  # noqa: E402
from beliefgraph.store.migrations import format_version  # noqa: E402
from benchmarks.database import scratch_database  # noqa: E402
from tests.store.keeping import graphs, story  # noqa: E402
from tests.support.api import Api, serving  # noqa: E402

_NODES = """
MATCH (n) WHERE n:Format OR $namespace IN n.namespaces OR n.namespace = $namespace
  OR (n:Namespace AND n.name = $namespace)
"""
_WHOLE = "scope: {namespace: $namespace}, layers: [ALL], first: 1000"
_READINGS = f"""
  audit(namespace: $namespace) {{ seq head problems }}
  revisions({_WHOLE}) {{ nodes {{ id recordedAt actor event targetId before after causeId rootId }} }}
  beliefs({_WHOLE}) {{ nodes {{ id text type truth confidence security sensitivity erased }} }}
  actions({_WHOLE}) {{ nodes {{ id intent status verdict }} }}
  trusts(namespace: $namespace) {{ nodes {{ source agent confidence right wrong }} }}
"""


def _query(seq: int) -> str:
    thread = 'scope: {namespace: $namespace, agent: "support", thread: "ticket-1"}, budget: 1000'
    moments = {f"at{at}": f"{thread}, asOf: {{seq: {at}}}" for at in range(1, seq + 1)}
    moments |= {"now": thread, "all": "scope: {namespace: $namespace}, layers: [ALL], budget: 1000"}
    slices = "".join(f"  {name}: slice({where}) {{ text omitted }}\n" for name, where in moments.items())
    return f"query($namespace: String!) {{{_READINGS}{slices}}}"


def _files(api: Api) -> dict[str, bytes]:
    agent = story.tell(api)
    story.go_on(api)
    api.call("reindex", "embedded")
    query = _query(api.call("audit", "seq")["seq"])
    expected = {
        "namespace": api.namespace,
        "now": api.server.engine.clock().isoformat(),
        "agentKey": agent.key,
    }
    expected |= {"query": query, "data": api.run(query, namespace=api.namespace)}
    nodes = graphs.dump(api.server.engine.database, _NODES, namespace=api.namespace)
    if faults := [*expected["data"]["audit"]["problems"], *graphs.missing_kinds(nodes)]:
        sys.exit(f"The story leaves problems, or lacks kinds of record: {faults}")
    if lacking := graphs.missing_fields(nodes):
        print(f"The story leaves these fields empty: {', '.join(sorted(lacking))}")
    with Transport(api.server.url, api.key) as transport:
        backup = b"".join(transport.download("backup", namespace=api.namespace))
    return {
        "database.jsonl": "".join(json.dumps(node, separators=(",", ":")) + "\n" for node in nodes).encode(),
        "namespace.backup": backup,
        "expected.json": (json.dumps(expected, separators=(",", ":")) + "\n").encode(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--unreleased", action="store_true", help="Replace it: no release has this format yet."
    )
    folder = ROOT / "tests" / "store" / "keeping" / f"format_{format_version()}"
    if not parser.parse_args().unreleased and folder.exists():
        sys.exit(f"{folder} exists, and stands for what users have stored. Mend the code, not the fixture.")
    os.environ.pop("BELIEFGRAPH_MODELS", None)
    # Nothing may be committed between the readings and the dump.
    os.environ["BELIEFGRAPH_CALIBRATE_HOURS"] = os.environ["BELIEFGRAPH_IDLE_WORK"] = "0"
    with ExitStack() as stack:
        connection = stack.enter_context(scratch_database())
        server = stack.enter_context(serving(connection))
        files = _files(Api(server, {"namespace": f"fixture-{uuid.uuid4().hex[:8]}"}))
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
