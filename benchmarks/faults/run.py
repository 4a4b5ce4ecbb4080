"""One run from start to end, and its report."""

import signal
import statistics
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from beliefgraph.base.transport import Transport
from benchmarks.faults import verdict
from benchmarks.faults.deployment import Deployment, deployed
from benchmarks.faults.strikes import FREEZE_NEO4J, KILL_NEO4J, KILL_SERVER, PATIENCE_SECONDS, Strikes
from benchmarks.faults.workload import NAMESPACE, Workload


@dataclass(frozen=True)
class Plan:
    writers: int = 16
    server_kills: int = 180
    neo4j_kills: int = 20
    freezes: int = 2
    cut_share: float = 0.1
    stage_rows: int = 200
    seed: int = 1


@dataclass(frozen=True)
class Outcome:
    counts: dict[str, int]
    seconds: dict[str, list[float]]
    violations: list[str]

    def __str__(self) -> str:
        lines = ["| What | Count |", "|---|---|", *(f"| {k} | {v:,} |" for k, v in self.counts.items()), ""]
        lines += ["| Until | Median, s | Longest, s |", "|---|---|---|"]
        lines += [f"| {k} | {statistics.median(v):.2f} | {max(v):.2f} |" for k, v in self.seconds.items()]
        return "\n".join([*lines, "", *(self.violations[:50] or ["Every invariant held."])])


def run(plan: Plan, folder: Path) -> Outcome:
    with deployed(folder, plan.stage_rows, plan.cut_share, plan.seed) as deployment:
        key = _stored_key(deployment)
        # A dependant costs five rows, so the fan's commits have three stages.
        workload = Workload(deployment.url, key, plan.stage_rows // 2, plan.writers)
        strikes = Strikes(deployment, workload, plan.seed)
        workload.start()
        deployment.bolt.on = deployment.http.on = True
        kinds = [KILL_SERVER] * plan.server_kills + [KILL_NEO4J] * plan.neo4j_kills
        kinds += [FREEZE_NEO4J] * plan.freezes
        try:
            for number, kind in enumerate(kinds, start=1):
                strikes.make(kind)
                print(f"{time.strftime('%X')} {number}/{len(kinds)} {kind}", file=sys.stderr)
            strikes.wait_for_work()
        except RuntimeError as error:
            workload.violations.append(str(error))
        else:
            deployment.bolt.on = deployment.http.on = False
            workload.stop(PATIENCE_SECONDS)
            with Transport(deployment.servers[0].url, key) as line:
                workload.violations += verdict.in_the_store(line, workload)
        for server in deployment.servers:
            if status := server.end(signal.SIGTERM):
                workload.violations.append(f"A server ended with {status} on SIGTERM.")
            secrets = key, deployment.owner_key, deployment.connection.password
            workload.violations += verdict.in_a_log(server.log, secrets)
    return Outcome(_counts(deployment, workload, strikes), dict(strikes.seconds), workload.violations)


def _stored_key(deployment: Deployment) -> str:
    field = f'createKey(name: "faults", role: OWNER, namespaces: ["{NAMESPACE}"]) {{ secret }}'
    with Transport(deployment.url, deployment.owner_key) as line:
        return line.execute(f"mutation {{ {field} }}")["createKey"]["secret"]


def _counts(deployment: Deployment, workload: Workload, strikes: Strikes) -> dict[str, int]:
    return {
        **strikes.made,
        "Of those, made as a staged commit was being applied": strikes.amid_stages,
        "Of those, made as writes were sharing a transaction": strikes.amid_groups,
        "Bolt connections cut at a commit": deployment.bolt.cuts.total(),
        "HTTP connections cut at a write": deployment.http.cuts.total(),
        "Acknowledged writes": len(workload.pairs) + sum(map(len, workload.flips.values())),
        "Of those, cascades": sum(map(len, workload.flips.values())),
        "Of those, staged": len(workload.flips["fan"]),
        "Writes that joined another's transaction": sum(server.joined() for server in deployment.servers),
        "Reads checked": sum(count for name, count in workload.done.items() if name.endswith("reader")),
        "Revisions that each subscriber got": min(map(len, workload.feeds)),
    }
