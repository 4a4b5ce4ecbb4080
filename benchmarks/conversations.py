"""Plays LoCoMo conversations through the Python client, and asks whether each prompt has the answer.

    python -m benchmarks.conversations FOLDER [NAME...] [--keep PREFIX]

It scores what a prompt contains, not a model's answer. Beside ours is what a user would write instead: whole
dated turns, ranked by BM25 and the same embedder together.
"""

import argparse
import json
import math
import re
import statistics
import time
import uuid
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import snowballstemmer

from beliefgraph import Beliefs
from beliefgraph.base.english.quantities import MONTHS
from beliefgraph.views.models import Models
from beliefgraph.views.tokens import load_tokenizers
from benchmarks.served import served

BUDGETS = (250, 1_000)
SHARE = 0.8
MULTI_HOP, TEMPORAL, SINGLE_HOP = 1, 2, 4
UNSCORED = frozenset(
    """a about an and are as at be been by did do does for from had has have he her him his how i in is it its
    me my of on or our s she t that the their them they this to was we were what when where who with you
    your""".split()  # noqa: SIM905
)
UNRELATED = (
    "What is the boiling point of mercury?",
    "Which port does the invoicing service listen on?",
    "How do I rebase onto another branch?",
    "What is the capital of Mongolia?",
    "When does the boiler's warranty expire?",
)
stem = cache(snowballstemmer.stemmer("english").stemWord)


class Turn(NamedTuple):
    id: str
    speaker: str
    text: str
    at: datetime


def stems(text: str) -> list[str]:
    return [stem(word) for word in re.findall(r"[^\W_]+", text.lower()) if word not in UNSCORED]


def turns_of(conversation: dict[str, Any]) -> Iterator[Turn]:
    sessions = sorted(
        (name for name in conversation if re.fullmatch(r"session_\d+", name)), key=lambda n: int(n[8:])
    )
    for name in sessions:
        began = datetime.strptime(f"{conversation[f'{name}_date_time']} +0000", "%I:%M %p on %d %B, %Y %z")
        for second, turn in enumerate(conversation[name]):
            yield Turn(
                turn["dia_id"],
                turn["speaker"],
                turn["text"],
                began.astimezone(UTC) + timedelta(seconds=second),
            )


def has_words(wanted: set[str], prompt: str) -> bool:
    return len(wanted.intersection(stems(prompt))) >= SHARE * len(wanted)


def has_date(month: str, year: str, topic: set[str], prompt: str) -> bool:
    date = rf"(?i){year}-{MONTHS.index(month) + 1:02}|\b{month[:3]}[a-z]*\.?,? (?:\d\d?,? )?{year}"
    dated = (line for line in prompt.splitlines() if re.search(date, line))
    return any(len(topic.intersection(stems(line))) >= min(len(topic), 2) for line in dated)


def questions_of(
    conversation: dict[str, Any], turns: list[Turn]
) -> Iterator[tuple[str, Callable[[str], bool]]]:
    """Those whose answer can be told from words alone, each with its test."""
    texts, names = {turn.id: turn.text for turn in turns}, {s for turn in turns for s in stems(turn.speaker)}
    for item in conversation["qa"]:
        evidence = {s for id in item.get("evidence", []) for s in stems(texts.get(id, ""))} - names
        question, answer = item["question"], str(item.get("answer", "")).lower()
        wanted = set(stems(answer)) - names
        months, years = [month for month in MONTHS if month in answer], re.findall(r"\b20\d\d\b", answer)
        if item["category"] == TEMPORAL and len(months) == len(years) == 1:
            yield question, partial(has_date, months[0], years[0], evidence.intersection(stems(question)))
        elif (
            item["category"] in (SINGLE_HOP, MULTI_HOP) and len(wanted & evidence) >= SHARE * len(wanted) > 0
        ):
            yield question, partial(has_words, wanted & evidence)


class PlainRetrieval:
    def __init__(self, turns: list[Turn]) -> None:
        self._lines = [
            f"{turn.speaker} ({turn.at:%d %b %Y}): {' '.join(turn.text.split())}" for turn in turns
        ]
        self._embed = Models().embedder.embed
        self._vectors = self._embed(self._lines)
        gpt2 = next(tokenizer for tokenizer in load_tokenizers() if tokenizer.name == "gpt2")
        self._costs = [len(gpt2.encode_ordinary(line)) + 1 for line in self._lines]
        self._counts = [Counter(stems(line)) for line in self._lines]
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())

    def prompt(self, question: str, budget: int) -> str:
        bm25 = np.zeros(len(self._lines))
        for word in set(stems(question)):
            counts = np.array([each[word] for each in self._counts])
            having = np.count_nonzero(counts)
            bm25 += (
                math.log(1 + (len(counts) - having + 0.5) / (having + 0.5))
                * 2.2
                * counts
                / (counts + self._damping)
            )
        cosines = self._vectors @ self._embed([question])[0]
        fused = sum(1 / (20 + np.argsort(np.argsort(-scores, stable=True))) for scores in (cosines, bm25))
        taken = []
        for at in np.argsort(-fused)[:60]:
            if self._costs[at] <= budget:
                taken.append(self._lines[at])
                budget -= self._costs[at]
        return "\n".join(taken)


def play(beliefs: Beliefs, path: Path) -> None:
    conversation = json.loads(path.read_bytes())
    turns, seconds = list(turns_of(conversation)), [0.0]
    for turn in turns[sum(revision.event == "extracted" for revision in beliefs.trace(limit=None)) :]:
        start = time.perf_counter()
        beliefs.heard(turn.text, speaker=turn.speaker, at=turn.at)
        seconds.append(time.perf_counter() - start)
    questions, plain = list(questions_of(conversation, turns)), PlainRetrieval(turns)

    def ours(question: str, budget: int) -> str:
        return beliefs.before(question, budget=budget, moves=0).prompt

    cells = [
        sum(test(ask(q, budget)) for q, test in questions)
        for budget in BUDGETS
        for ask in (ours, plain.prompt)
    ]
    empty, claims = sum(not ours(question, 250) for question in UNRELATED), beliefs.list()
    print(
        f"| {path.stem} | {len(questions)} | {' | '.join(map(str, cells))} | {empty} of {len(UNRELATED)} "
        f"| {len(claims)}, {sum(not c.holds for c in claims)}, {sum(c.outdated for c in claims)} "
        f"| {1000 * statistics.median(seconds):.0f} ms |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("names", nargs="*", metavar="NAME", help="Files, without `.json`. Default: all.")
    parser.add_argument(
        "--keep", metavar="PREFIX", help="Names the namespaces, so that a later run goes on in them."
    )
    arguments = parser.parse_args()
    columns = [f"{who}, {budget}" for budget in BUDGETS for who in ("Ours", "Plain")]
    print(f"| Name | Questions | {' | '.join(columns)} | Unrelated, empty | Claims, fallen, marked | heard |")
    print("|---" * 9 + "|")
    with served() as endpoint:
        for name in arguments.names or sorted(path.stem for path in arguments.folder.glob("*.json")):
            namespace = f"{arguments.keep or uuid.uuid4().hex}-{name}"
            with Beliefs(namespace, url=endpoint.url, key=endpoint.key) as beliefs:
                play(beliefs, arguments.folder / f"{name}.json")


if __name__ == "__main__":
    main()
