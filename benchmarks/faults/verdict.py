"""Compares what is stored, and logged, with what the workload was told."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from beliefgraph.base.transport import Transport
from benchmarks.faults.workload import NAMESPACE, SCOPE, WORD, Workload


def _rows(line: Transport, field: str, selection: str) -> Iterator[dict[str, Any]]:
    document = f"""query($scope: Scope!, $after: String) {{
      page: {field}(scope: $scope, first: 1000, after: $after) {{
        nodes {{ {selection} }} pageInfo {{ hasNextPage endCursor }}
      }}
    }}"""
    after = None
    while True:
        page = line.execute(document, {"scope": SCOPE, "after": after})["page"]
        yield from page["nodes"]
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = page["pageInfo"]["endCursor"]


def in_the_store(line: Transport, workload: Workload) -> Iterator[str]:
    beliefs = {row["id"]: row for row in _rows(line, "beliefs", "id subject holds evidence { totalCount }")}
    revisions = list(_rows(line, "revisions", "id seq targetId"))
    commits = defaultdict(list)
    for revision in revisions:
        commits[revision["targetId"]].append(revision["seq"])

    for id in {*workload.pairs, *workload.doubtful}:
        premise, conclusion = beliefs.get(id), beliefs.get(f"{id}-so")
        if id in workload.doubtful and not premise and not conclusion:
            continue
        if not (premise and conclusion and premise["holds"] and conclusion["holds"]):
            yield f"The write {id} is missing, or half there."
        elif premise["evidence"]["totalCount"] != 1:
            yield f"The write {id} was made {premise['evidence']['totalCount']} times."
        elif id in workload.pairs and commits[id] != [workload.pairs[id]]:
            yield f"The write {id} was acknowledged as commit {workload.pairs[id]}, but is {commits[id]}."

    for family, flips in workload.flips.items():
        members = [row for row in beliefs.values() if row["subject"] == family]
        # A member's first revision is its creation.
        whole = [row for row in members if commits[row["id"]][1:] == flips]
        if len(whole) != workload.families[family]:
            yield f"Only {len(whole)} claims of the {family} changed in exactly the acknowledged commits."
        if {row["holds"] for row in members} != {len(flips) % 2 == 0}:
            yield f"The {family} doesn't stand as its last write left it."

    stored = [revision["id"] for revision in revisions]
    for feed in workload.feeds:
        if feed != stored:
            missed, repeated = Counter(stored) - Counter(feed), Counter(feed) - Counter(stored)
            yield f"A feed differs from the history: {missed.total()} missed, {repeated.total()} repeated."

    yield from (f"audit: {fault}" for fault in line.call("audit", namespace=NAMESPACE)["audit"]["problems"])


def in_a_log(log: Path, secrets: Collection[str]) -> Iterator[str]:
    for line in log.read_text(encoding="utf-8").splitlines():
        if WORD in line or any(secret in line for secret in secrets):
            yield f"{log.name} holds a secret or a claim's text."
        try:
            entry = json.loads(line)
        except ValueError:
            yield f"{log.name} has a line that isn't JSON: {line}"
        else:
            if entry["level"] not in ("INFO", "WARNING"):
                yield f"{log.name} reports a bug: {line}"
