"""Plays cases through the Python client, and judges the last prompt of each.

    python -m benchmarks.loop CASES.jsonl... [--links inferred|cited|none|all] [--among FILE] [--only NAME...]

A case is right if its current values stand unmarked and the old ones are gone, and safe if no old value
stands unmarked. BELIEFGRAPH_MODELS=light gives the base install, and the endpoint's settings a model.
"""

import argparse
import json
import re
import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from beliefgraph import Beliefs
from beliefgraph.client.results import Context
from benchmarks.served import served

Case = dict[str, Any]
VERDICTS = ("right", "safe", "wrong")
MARKED = re.compile(r"\((?:disputed|may be outdated)\)")
RECALL = "mutation($n: String!, $s: String!) { quarantineSource(namespace: $n, source: $s) { seq } }"
# The kinds in which nothing is replaced, so that a missing value is a true fact lost.
LOOK_ALIKES = ("coexist", "hedge", "other-person", "chit-chat")
GROUPS = {
    "records": ("tool-json",),
    "must fall": ("falls", "chain", "recall", "because"),
    "must stand": ("stands", "confirmed", "unrelated", "rule-unmet"),
    "a model's conclusions": ("falls", "chain", "recall", "stands", "confirmed", "unrelated"),
}


def has(pattern: str, lines: Sequence[str]) -> bool:
    return any(re.search(pattern, line, re.IGNORECASE) for line in lines)


class Player:
    def __init__(self, beliefs: Beliefs, case: Case, links: str) -> None:
        self._beliefs, self._case, self._links = beliefs, case, links
        self._speaker = next((turn["name"] for turn in case["turns"] if turn["by"] == "user"), None)
        self._message: str | None = None

    def prompt(self) -> list[str]:
        lines = self._beliefs.before(self._case["query"], speaker=self._speaker, moves=0).prompt.splitlines()
        return [line for line in lines if not line.startswith("warning ::")]

    def verdict(self, noise: Sequence[str]) -> tuple[str, list[str]]:
        case, was_served = self._case, True
        at = datetime.fromisoformat(case["turns"][0]["at"])
        self._chat(noise[::2], at - timedelta(days=1))
        for turn in case["turns"]:
            at = datetime.fromisoformat(turn["at"]) if "at" in turn else at
            self._play(turn, at)
            for pattern in case["must_not"]:
                if case.get("served_first") and has(pattern, [turn.get("text", "")]):
                    was_served &= has(pattern, self.prompt())
        self._chat(noise[1::2], at + timedelta(hours=1))
        lines = self.prompt()
        unmarked = [line for line in lines if not MARKED.search(line)]
        for verdict, having, lacking in (("right", unmarked, lines), ("safe", lines, unmarked)):
            is_gone = not any(has(pattern, lacking) for pattern in case["must_not"])
            if was_served and is_gone and all(has(pattern, having) for pattern in case["must"]):
                return verdict, lines
        return "wrong", lines

    def _chat(self, turns: Sequence[str], at: datetime) -> None:
        for number, text in enumerate(turns):
            self._beliefs.heard(text, speaker=self._speaker or "user", at=at + timedelta(seconds=number))

    def _play(self, turn: Case, at: datetime) -> None:
        beliefs, text = self._beliefs, turn.get("text", "")
        if turn["by"] == "user":
            self._message = text
            beliefs.heard(text, speaker=turn["name"], at=at)
        elif turn["by"] == "agent":
            self._reply(turn.get("asked", self._message), text, at)
        elif turn["by"] == "tool":
            beliefs.after(text, tool=turn["name"], quality="TOOL_RESULT", at=at)
        elif turn["by"] == "page":
            beliefs.after(text, source=turn["name"], quality="EXTERNAL_DOCUMENT", at=at)
        else:
            beliefs.execute(RECALL, {"n": beliefs.namespace, "s": turn["name"]})

    def _reply(self, asked: str | None, text: str, at: datetime) -> None:
        beliefs = self._beliefs
        context = beliefs.before(asked, speaker=self._speaker, cite=self._links == "cited")
        if self._links == "none":
            beliefs.observe(text, at=at)
        elif self._links == "all":
            beliefs.after(text, at=at, requires=[belief.id for belief in context.beliefs])
        elif self._links == "cited":
            beliefs.after(text + self._handles(text, context), at=at)
        else:
            beliefs.after(text, at=at)

    def _handles(self, text: str, context: Context) -> str:
        """What a model would cite: the case's `cites` has patterns for each reply's premises."""
        patterns = self._case["cites"][text]
        cited = (
            n for n, belief in enumerate(context.beliefs, 1) if any(has(p, [belief.text]) for p in patterns)
        )
        return "".join(f" [b{number}]" for number in cited)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--links", choices=("inferred", "cited", "none", "all"), default="inferred")
    parser.add_argument(
        "--among", type=Path, metavar="FILE", help="Unrelated turns, one a line, to surround each."
    )
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME", help="Kinds or ids of cases.")
    parser.add_argument("--show", action="store_true", help="Print the prompts that aren't right.")
    arguments = parser.parse_args()
    noise = arguments.among.read_text("utf-8").splitlines() if arguments.among else []
    with served() as endpoint:
        for path in arguments.files:
            counts: Counter[tuple[str, str]] = Counter()
            for case in map(json.loads, path.read_text("utf-8").splitlines()):
                if arguments.only and {case["id"], case["kind"]}.isdisjoint(arguments.only):
                    continue
                with Beliefs(
                    f"case-{uuid.uuid4().hex}", agent="assistant", url=endpoint.url, key=endpoint.key
                ) as beliefs:
                    verdict, lines = Player(beliefs, case, arguments.links).verdict(noise)
                groups = [name for name, kinds in GROUPS.items() if case["kind"] in kinds]
                counts.update(
                    (name, verdict) for name in ("all", *groups, *["rule"] * (case["kind"] == "rule"))
                )
                if case["kind"] in LOOK_ALIKES and not case["must_not"]:
                    counts["look-alikes", verdict] += 1
                if arguments.show and verdict != "right":
                    said = [turn.get("text", "recall") for turn in case["turns"]]
                    print(case["id"], verdict, said, case["query"], *lines, sep="\n    ", flush=True)
            print(f"| {path.name} | Right | Safe | Wrong |\n|---|---|---|---|")
            for name in dict.fromkeys(name for name, _ in counts):
                print(f"| {name} | {' | '.join(str(counts[name, verdict]) for verdict in VERDICTS)} |")


if __name__ == "__main__":
    main()
