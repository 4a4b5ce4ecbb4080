"""Sets each judge's thresholds from its held-out precision: `python -m training.thresholds`."""

import json

import numpy as np

from beliefgraph.features.text.judges import THRESHOLDS, LearnedJudge
from beliefgraph.features.text.tasks import Act, Task
from training.examples import examples

# The precision wanted of what is acted on, and of all that is acted on or marked.
PRECISION = {
    Task.REPLACES: (0.95, 0.85),
    Task.RESTS_ON: (0.9, 0.75),
    Task.FULFILS: (0.95, 0.9),
    Task.ANNOUNCES: (0.95, 0.9),
}
# The quick judge is seldom sure, so it is given more room.
QUICK_PRECISION = PRECISION | {Task.REPLACES: (0.9, 0.75)}
# A small sample can be precise by luck, so no threshold goes below these.
FLOORS = (0.6, 0.25)


def threshold(chances: np.ndarray, labels: np.ndarray, precision: float, floor: float) -> float:
    enough = (bar for bar in np.sort(chances) if bar >= floor and labels[chances >= bar].mean() >= precision)
    return round(float(next(enough, 0.99)), 3)


def main() -> None:
    held_out, found = examples(held_out=True), {}
    print("| Judge | Task | Pairs | Sure: bar, precision, recall | Likely: the same |\n|---|---|---|---|---|")
    for judge, precision in ((LearnedJudge(careful=False), QUICK_PRECISION), (LearnedJudge(), PRECISION)):
        found[judge.name] = {}
        for task, wanted in precision.items():
            given = [example for example in held_out if example.task is task]
            texts = [e.first if e.second is None else (e.first, e.second) for e in given]
            chances, labels = np.array(judge.chances(task, texts)), np.array([bool(e.label) for e in given])
            bars = [threshold(chances, labels, *pair) for pair in zip(wanted, FLOORS, strict=True)]
            found[judge.name][task] = bars
            found_by = ((b, labels[chances >= b].sum(), (chances >= b).sum()) for b in bars)
            cells = (f"{b}, {right} of {said}, {right / labels.sum():.0%}" for b, right, said in found_by)
            print(f"| {judge.name} | {task} | {len(given)} | {' | '.join(cells)} |")
    acts = [example for example in held_out if example.task is Task.ACT]
    told = (max(chances, key=chances.__getitem__) for chances in judge.acts([e.first for e in acts]))
    right = sum(act is list(Act)[example.label] for act, example in zip(told, acts, strict=True))
    print(f"Acts: {right} of {len(acts)} right.")
    THRESHOLDS.write_text(json.dumps(found, indent=2) + "\n")


if __name__ == "__main__":
    main()
