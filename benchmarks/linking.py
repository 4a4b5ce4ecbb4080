"""Feeds sentences through `observe`, one a call, and scores the links and slices beside a cosine baseline.

    python -m benchmarks.linking DATA_FOLDER [PART ...]

DATA_FOLDER has `pairs/*.jsonl` and `registries/*/network.json`. Exits with 1 if a target is missed.
"""

import argparse
import json
import statistics
import sys
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from beliefgraph.base.transport import Transport
from beliefgraph.views.models import Models
from beliefgraph.views.tokens import count_tokens
from benchmarks.served import served

# The baseline merges a sentence with its nearest claim above one cosine, and replaces it above the other.
MERGES, REPLACES = 0.95, 0.85
ACTING = {"UPDATES", "NEGATES"}
FLAGGING = {"SUSPECTED", "OUTDATES"}
FALLEN = {"SUPERSEDED", "CONTRADICTED"}
REGISTRY_TEXTS = 1_100
OBSERVE = """mutation ($scope: Scope!, $text: String!, $source: String!) {
  observe(scope: $scope, observation: {content: $text, source: $source, quality: TOOL_RESULT}) {
    warnings beliefs { id } changes { nodes { id after } }
    observation { links { nodes { relation target { id } } } } } }"""
SLICE = """query ($scope: Scope!, $query: String!, $budget: Int!) {
  slice(scope: $scope, query: $query, budget: $budget) { beliefs { id text disputed outdated } } }"""

Row = dict[str, Any]


@dataclass
class Step:
    """What one sentence did: the claims that it became, and those that it acted on or flagged."""

    claims: set[str]
    merged: bool = False
    acted: set[str] = field(default_factory=set)
    flagged: set[str] = field(default_factory=set)
    fell: set[str] = field(default_factory=set)


class Ours:
    def __init__(self, transport: Transport, seconds: list[float]) -> None:
        self._transport, self._seconds = transport, seconds
        self._scope = {"namespace": f"linking-{uuid.uuid4().hex[:12]}"}

    def observe(self, text: str, source: str = "stream") -> Step:
        start = time.perf_counter()
        variables = {"scope": self._scope, "text": text, "source": source}
        delta = self._transport.execute(OBSERVE, variables)["observe"]
        self._seconds.append(time.perf_counter() - start)
        if delta["warnings"]:
            sys.exit(delta["warnings"][0])
        links = [(link["relation"], link["target"]["id"]) for link in delta["observation"]["links"]["nodes"]]
        return Step(
            {belief["id"] for belief in delta["beliefs"]},
            any(relation == "RESTATES" for relation, _ in links),
            {id for relation, id in links if relation in ACTING},
            {id for relation, id in links if relation in FLAGGING},
            {change["id"] for change in delta["changes"]["nodes"] if change["after"] in FALLEN},
        )

    def slice(self, query: str, budget: int) -> list[Row]:
        variables = {"scope": self._scope, "query": query, "budget": budget}
        return list(self._transport.execute(SLICE, variables)["slice"]["beliefs"])


class Baseline:
    def __init__(self, models: Models) -> None:
        self._embed = models.embedder.embed
        self._texts: list[str] = []
        self._vectors: dict[int, Any] = {}

    def _nearest(self, vector: Any) -> list[tuple[float, int]]:
        cosines = np.array(list(self._vectors.values())) @ vector if self._vectors else []
        return sorted(zip(map(float, cosines), self._vectors, strict=True), reverse=True)

    def observe(self, text: str, _source: str = "stream") -> Step:
        vector = self._embed([text])[0]
        cosine, nearest = next(iter(self._nearest(vector)), (0.0, 0))
        if cosine >= MERGES:
            return Step({str(nearest)}, merged=True)
        replaced = {str(nearest)} if cosine >= REPLACES else set()
        if replaced:
            del self._vectors[nearest]
        self._vectors[len(self._texts)] = vector
        self._texts.append(text)
        return Step({str(len(self._texts) - 1)}, acted=replaced, fell=replaced)

    def slice(self, query: str, budget: int) -> list[Row]:
        shown = []
        for _, at in self._nearest(self._embed([query])[0]):
            budget -= count_tokens(f"claim :: {self._texts[at]}") + 1
            if budget < -1:
                break
            shown.append({"id": str(at), "text": self._texts[at], "disputed": False, "outdated": False})
        return shown


Memory = Ours | Baseline
# What was measured, the count, out of how many, and the least and the most that the target allows.
Score = tuple[str, int, int, float | None, float | None]


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line]


def pairs(memories: Iterator[Memory], labelled: Sequence[Row]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for pair, memory in zip(labelled, memories, strict=False):
        memory.observe(pair["a"], "one")
        step = memory.observe(pair["b"], "another")
        outcome = (
            "merged" if step.merged else "acted" if step.acted else "flagged" if step.flagged else "none"
        )
        counts.update([(pair["label"], outcome), (pair["label"], "all")])
    return counts


def operational(memories: Iterator[Memory], folder: Path) -> Iterator[Score]:
    counts = pairs(memories, rows(folder / "pairs/operational.jsonl"))
    clash, fine = "contradicts_or_updates", "compatible"
    same, clashes, compatible = (counts[label, "all"] for label in ("same", clash, fine))
    yield "false merges", counts[clash, "merged"] + counts[fine, "merged"], clashes + compatible, None, 0
    yield "restatements merged", counts["same", "merged"], same, same * 13 / 16, None
    caught = counts[clash, "acted"] + counts[clash, "flagged"]
    yield "clashes acted on or flagged", caught, clashes, clashes * 20 / 22, None
    yield "compatible pairs acted on", counts[fine, "acted"], compatible, None, compatible * 2 / 22
    yield "compatible pairs flagged", counts[fine, "flagged"], compatible, None, compatible * 8 / 22


def paws(memories: Iterator[Memory], folder: Path) -> Iterator[Score]:
    counts = pairs(memories, rows(folder / "pairs/paws.jsonl"))
    yield "non-paraphrases merged", counts["different", "merged"], counts["different", "all"], None, None
    yield "paraphrases merged", counts["same", "merged"], counts["same", "all"], None, None


def stream(memories: Iterator[Memory], folder: Path, name: str) -> Iterator[Score]:
    memory, facts = next(memories), rows(folder / f"pairs/{name}_facts.jsonl")
    steps = {fact["seq"]: memory.observe(fact["text"]) for fact in facts}
    told = {id: fact for fact in reversed(facts) for id in steps[fact["seq"]].claims}
    fallen = [(told[id], fact) for fact in facts for id in steps[fact["seq"]].fell]
    right = sum(
        (old["subject"], old["relation"]) == (new["subject"], new["relation"])
        and old["value"] != new["value"]
        for old, new in fallen
    )
    updates = [(steps[f["supersedes"]].claims, steps[f["seq"]]) for f in facts if f["supersedes"] is not None]
    acted = sum(bool(old & step.acted) for old, step in updates)
    caught = sum(bool(old & (step.acted | step.flagged)) for old, step in updates)
    if name == "dyknow":
        yield "reworded updates acted on or flagged", caught, len(updates), 0.85 * len(updates), None
        yield "supersessions that are right", right, len(fallen), None, None
        return
    yield "supersessions that are right", right, len(fallen), 0.98 * len(fallen), None
    yield "updates acted on or flagged", caught, len(updates), 0.94 * len(updates), None
    yield "updates acted on", acted, len(updates), 0.94 * len(updates), None

    replaced = {
        fact["seq"]: steps[fact["supersedes"]].claims for fact in facts if fact["supersedes"] is not None
    }
    single, multi = [], []
    for question in rows(folder / f"pairs/{name}_questions.jsonl"):
        if question.get("hops") == "multi":
            text = " ".join(belief["text"] for belief in memory.slice(question["question"], 500)).lower()
            multi.append(any(answer.lower() in text for answer in question["answers"]))
        else:
            shown, seq = memory.slice(question["question"], 250), question["answer_seq"]
            unmarked = (b for b in shown if not b["disputed"] and not b["outdated"])
            misleads = any(b["id"] in replaced.get(seq, ()) for b in unmarked)
            single.append(any(b["id"] in steps[seq].claims for b in shown) and not misleads)
    yield "single-hop slices that are right", sum(single), len(single), 0.9 * len(single), None
    if multi:
        yield "multi-hop slices with the answer", sum(multi), len(multi), 0.6 * len(multi), None


def registry(memories: Iterator[Memory], folder: Path) -> Iterator[Score]:
    """Of the registries, the one whose size is nearest to that of the target."""
    networks = [
        json.loads(path.read_bytes())["nodes"] for path in sorted(folder.glob("registries/*/network.json"))
    ]
    nodes, memory = min(networks, key=lambda nodes: abs(len(nodes) - REGISTRY_TEXTS)), next(memories)
    steps = [memory.observe(node["text"]) for node in nodes.values()]
    yield "texts that yield a claim", sum(bool(step.claims) for step in steps), len(steps), None, None
    yield "supersessions or contradictions", sum(len(step.acted) for step in steps), len(steps), None, 5
    yield "flags", sum(len(step.flagged) for step in steps), len(steps), None, 20


def scores(part: str, memories: Iterator[Memory], folder: Path) -> list[Score]:
    measure = {"operational": operational, "paws": paws, "registry": registry}.get(part)
    return list(measure(memories, folder) if measure else stream(memories, folder, part))


def report(transport: Transport, folder: Path, parts: Sequence[str]) -> bool:
    models, seconds, met = Models(), list[float](), True
    Ours(transport, []).observe("The models are loaded by the first call.")
    print("| Data | Measure | Ours | Cosine baseline | Target | |\n|---|---|---|---|---|---|")
    for part in parts:
        ours = scores(part, iter(lambda: Ours(transport, seconds), None), folder)
        baseline = scores(part, iter(lambda: Baseline(models), None), folder)
        for (measure, count, total, least, most), (_, other, out_of, *_) in zip(ours, baseline, strict=True):
            target = (
                f"{np.ceil(least):.0f} or more" if least else "" if most is None else f"{int(most)} at most"
            )
            missed = count < (least or 0) or (most is not None and count > most)
            met &= not missed
            verdict = "missed" if missed else "met" if target else ""
            print(f"| {part} | {measure} | {count} of {total} | {other} of {out_of} | {target} | {verdict} |")
        sys.stdout.flush()
    median = 1000 * statistics.median(seconds)
    verdict = "met" if median < 250 else "missed"
    print(f"| all | median time of one `observe` | {median:.0f} ms | | under 250 ms | {verdict} |")
    return met and median < 250


def main() -> None:
    every = ["operational", "factconsolidation_6k", "dyknow", "mquake", "registry", "paws"]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"Any of: {', '.join(every)}. Default: all.")
    arguments = parser.parse_args()
    if not (arguments.folder / "pairs").is_dir() or not set(arguments.parts) <= set(every):
        parser.error(f"Give a folder with `pairs` in it, and parts from: {', '.join(every)}.")
    with served() as endpoint, Transport(endpoint.url, endpoint.key) as transport:
        met = report(transport, arguments.folder, arguments.parts or every)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
