"""Imports real registries through the command line, and compares `holds` with their stored labels.

    python benchmarks/registries.py DATA_FOLDER

Every network.json, beliefs.md and nogoods.md under the folder goes into a new namespace, on the server that
the command line would use. It exits with 1 if a label of a network.json differs, if a second import changes
anything, or if the export of a network.json differs from the file.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

from beliefgraph.base.transport import Transport
from beliefgraph.cli.options import connect
from beliefgraph.features.registries.files import RegistryFormat, read_registry
from beliefgraph.features.registries.records import EntryStatus

HOLDS = """
query ($scope: Scope!, $after: String) {
  beliefs(scope: $scope, first: 1000, after: $after) { nodes { id holds } pageInfo { hasNextPage endCursor } }
}
"""


def run(*arguments: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "beliefgraph", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed: {done.stdout}{done.stderr}")
    return dict(json.loads(done.stdout))


def holds(server: Transport, namespace: str) -> dict[str, bool]:
    found, after = {}, None
    while True:
        page = server.execute(HOLDS, {"scope": {"namespace": namespace}, "after": after})["beliefs"]
        found |= {belief["id"]: belief["holds"] for belief in page["nodes"]}
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            return found


def changed_by_export(path: Path, namespace: str) -> int:
    with tempfile.TemporaryDirectory() as folder:
        run("export", Path(folder) / path.name, "--namespace", namespace)
        exported = {entry.name: entry for entry in read_registry(Path(folder) / path.name).entries}
    return sum(entry != exported.get(entry.name) for entry in read_registry(path).entries)


def check(server: Transport, path: Path, name: str) -> bool:
    namespace, registry = f"registry-{uuid.uuid4().hex[:12]}", read_registry(path)
    started = time.perf_counter()
    first = run("import", path, "--namespace", namespace)
    seconds = time.perf_counter() - started
    computed = holds(server, namespace)
    differing = {
        entry.name for entry in registry.entries if computed[entry.name] != (entry.status is EntryStatus.IN)
    }
    is_steady = run("import", path, "--namespace", namespace)["seq"] == first["seq"]
    is_reported = differing == {each["name"] for each in first["differences"]}
    print(
        f"{name}: {len(registry.entries):,} entries, {len(differing)} labels differ, "
        f"{len(first['quirks'])} quirks, {seconds:.1f} s, "
        f"a second import changes {'nothing' if is_steady else 'it'}"
    )
    if registry.format is not RegistryFormat.NETWORK:
        return is_steady and is_reported
    altered = changed_by_export(path, namespace)
    print(f"    its export differs on {altered} entries")
    if (markdown := path.with_name("beliefs.md")).exists():
        later = run("import", markdown, "--namespace", namespace)
        edits = sum(len(later[change]) for change in ("added", "edited", "replaced", "removed"))
        print(f"    its beliefs.md, imported after it, changes {edits} entries")
    return is_steady and is_reported and not differing and not altered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    folder = parser.parse_args().folder
    paths = sorted(path for format in RegistryFormat for path in folder.rglob(format.value))
    if not paths:
        parser.error(f"{folder} has no network.json, beliefs.md or nogoods.md.")
    with connect() as server:
        passed = [check(server, path, str(path.relative_to(folder))) for path in paths]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
