"""Reads the model-labelled files in `data/`. A tenth of each file's blocks is held out."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from beliefgraph.features.text.tasks import Act, Task
from training.frames import filled

_FRAMED = 2_400
DATA = Path(__file__).with_name("data")


class Example(NamedTuple):
    task: Task
    first: str
    second: str | None
    label: int
    kind: str = ""


def _blocks(pattern: str, held_out: bool, separator: str = "\n\n") -> Iterator[list[str]]:
    for path in sorted(DATA.glob(pattern)):
        for block in path.read_text("utf-8").strip().split(separator):
            if block.strip() and (crc32(block.encode()) % 10 == 0) == held_out:
                yield block.strip().splitlines()


def _numbered(lines: list[str]) -> dict[str, str]:
    return dict(line.split(". ", 1) for line in lines if line.partition(". ")[0].isdigit())


def _labelled(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        label, bar, text = line.partition(" | ")
        if bar and not line.partition(". ")[0].isdigit():
            yield label, text


def examples(held_out: bool) -> list[Example]:
    found = []
    for lines in _blocks("updates-*.txt", held_out):
        for label, later in _labelled(lines):
            outdated, kind = label.split()
            for number, earlier in _numbered(lines).items():
                found.append(Example(Task.REPLACES, earlier, later, number in outdated.split(","), kind))
    for lines in _blocks("premises*.txt", held_out):
        question = next(line[2:] for line in lines if line.startswith("? "))
        for label, reply in _labelled(lines):
            for number, premise in _numbered(lines).items():
                rests = number in label.split(",")
                found.append(Example(Task.RESTS_ON, premise, f"{question} {reply}", rests))
    for lines in _blocks("rules*.txt", held_out):
        (_, condition), *messages = _labelled(lines)
        found += (Example(Task.FULFILS, condition, text, label == "yes") for label, text in messages)
    for lines in _blocks("acts*.txt", held_out, "\n"):
        found += (Example(Task.ACT, text, None, list(Act).index(Act(act))) for act, text in _labelled(lines))
    for lines in _blocks("changes*.txt", held_out, "\n"):
        found += (
            Example(Task.ANNOUNCES, text, None, label == "announced") for label, text in _labelled(lines)
        )
    return found


def varied(given: list[Example], chance: random.Random, reworded: int) -> list[Example]:
    """One epoch's examples: some pairs gain chatter or lose their capitals, and unrelated ones are added."""
    updates = [example for example in given if example.task is Task.REPLACES]
    chatter = [
        e.first for e in given if e.task is Task.ACT and list(Act)[e.label] in (Act.FILLER, Act.QUESTION)
    ]
    epoch = []
    framed = (*filled(_FRAMED, chance), *filled(reworded, chance, reworded=True))
    for example in (*given, *(Example(Task.REPLACES, *pair) for pair in framed)):
        first, second = example.first, example.second
        # The untouched statements of a block far outnumber the rest, and teach the least.
        if example.task is Task.REPLACES and not example.label and chance.random() < 0.25:
            continue
        if second and example.task is not Task.RESTS_ON and chance.random() < 0.12:
            aside = chance.choice(chatter) if chance.random() < 0.5 else chance.choice(updates).first
            second = " ".join(chance.sample([second, aside], 2))
        if chance.random() < 0.1:
            first = first.rstrip(".!?")
        if second and chance.random() < 0.07:
            second = second.lower().rstrip(".!")
        epoch.append(example._replace(first=first, second=second))
    for task, share in ((Task.REPLACES, 0.12), (Task.FULFILS, 0.2), (Task.RESTS_ON, 0.1)):
        pool = [example for example in given if example.task is task]
        for _ in range(int(share * len(pool))):
            epoch.append(Example(task, chance.choice(pool).first, chance.choice(pool).second, 0))
    return epoch
