"""A run's results in Markdown, for the terminal and the manual alike."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.speed import goals, interfaces, load
from benchmarks.speed import sheet as row
from benchmarks.speed.sheet import OURS, STRAINED, WORKS, Sheet

_BLOCK = re.compile(r"(<!-- results -->\n).*(<!-- end of results -->)", re.DOTALL)
_PROCESSES = {
    "plain": "API process, no models",
    "semantic": "The same with all models",
    "neo4j": "Managed Neo4j",
}


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def times(value: float) -> str:
    return f"{value:,.{0 if value >= 20 else 2 if value < 2.5 else 1}f}\u00d7"


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([f"### {title}", "", lines[0], "|---" * len(header) + "|", *lines[1:], ""])


def _goals(sheet: Sheet) -> Iterator[list[str]]:
    for goal in goals.measured(sheet):
        bars = (
            "" if bar is None else f"{bar:g}\u00d7{'' if goal.meets(bar) else ', missed'}"
            for bar in (goal.reach, goal.aim)
        )
        yield [goal.what, times(goal.ratio), *bars]


def _times(sheet: Sheet, size: int) -> Iterator[list[str]]:
    sizes = sheet.figures["sizes"]
    for work in (*WORKS, *row.LOOP, row.SEARCH_IN_TURN):
        medians = (number(sheet.median(each, work)) for each in sizes)
        others = (sheet.median(size, work, name) for name in _peers(sheet))
        yield [work, *medians, *map(number, (sheet.p95(size, work), sheet.floor(size, work), *others))]


def _interfaces(sheet: Sheet, small: int, large: int) -> Iterator[list[str]]:
    for name in interfaces.NAMES:
        for at, work in enumerate(sheet.works(large, name)):
            yield [
                "" if at else name,
                work,
                *(number(sheet.median(size, work, name)) for size in (small, large)),
            ]


def _load(sheet: Sheet, size: int) -> Iterator[list[str]]:
    figures, last = sheet.figures, sheet.figures["sizes"][-1]
    rates = "; ".join(f"{figures[f'writers {count}']:.0f}" for count in (1, load.WRITERS))
    yield [f"One writer; {load.WRITERS} on one namespace", f"{rates} commits a second"]
    heavy = [work for work in (load.INFERENCE, load.LOADING, load.CASCADE) if sheet.p95(size, work)]
    yield [
        f"`slice` beside {'; '.join(heavy)}",
        f"p95 {'; '.join(number(sheet.p95(size, w)) for w in heavy)} ms",
    ]
    medians = [number(sheet.median(size, work)) for work in load.ASKING]
    yield [f"One claim asserted {'; '.join(load.ASKING)}", f"{'; '.join(medians)} ms"]
    medians = [number(sheet.median(row.users(figures["users"][-1]), work)) for work in row.LOOP]
    yield [f"{'; '.join(row.LOOP)}, with {figures['users'][-1]:,} users", f"{'; '.join(medians)} ms"]
    seconds = (f"{figures[f'first search {each}']:.1f}" for each in (size, last))
    yield [f"The first search after a load; at {last:,} claims", f"{'; '.join(seconds)} s"]
    for name, megabytes in figures["memory"].items():
        largest = figures.get("largest memory", figures["memory"])[name]
        yield [f"{_PROCESSES[name]}; at {last:,} claims", f"{megabytes:,}; {largest:,} MB"]
    if figures["bytes a claim"]:
        what = "Disk, with indexes and embeddings" + ", and the floor's copy" * (last == size)
        yield [what, f"{figures['bytes a claim'] / 1_000:.1f} kB a claim"]


def _peers(sheet: Sheet) -> dict[str, str]:
    figures = sheet.figures.items()
    return {name.removeprefix("peer "): title for name, title in figures if name.startswith("peer ")}


def _notes(sheet: Sheet, size: int) -> Iterator[str]:
    figures = sheet.figures
    loading, retracting = (number(sheet.median(size, work, row.PYTHON)) for work in (row.BULK, row.RETRACT))
    yield (
        f"The retracted premise has {figures['dependants']:,} dependants. "
        f"The API process computes for {loading} ms of the bulk load and {retracting} ms of the retraction."
    )
    sides = {OURS: "beliefgraph", **_peers(sheet)}
    found = {title: sheet.share_found(size, row.SEARCH, side) for side, title in sides.items()}
    shares = ", ".join(f"{title} {share:.0%}" for title, share in found.items() if share is not None)
    last = figures["sizes"][-1]
    yield (
        f"Searches that found the fact asked for: {shares}. "
        f"At {last:,} claims, `before` found {sheet.share_found(last, row.BEFORE, OURS):.0%}."
    )
    unstrained = figures["strained size"]
    strain, worst = max((sheet.change(work, unstrained, STRAINED), work) for work in WORKS)
    yield (
        f"With one source behind {unstrained:,} claims, a claim revised {figures['revisions']:,} times and "
        f"{figures['namespaces']:,} other namespaces, the most that anything slows is "
        f"{times(strain)} ({worst})."
    )
    yield from (f"The run failed for {what}." for what in figures.get("failed", ()))


def markdown(sheet: Sheet) -> str:
    figures = sheet.figures
    sizes, size = figures["sizes"], figures["compared"][-1]
    columns = [*(f"{each:,}" for each in sizes), "p95", "Floor", *_peers(sheet).values()]
    parts = [
        f"Machine: {figures['machine']}. Figures are at {size:,} claims unless they name another size.\n",
        table("Ratios", ["Work", "Measured", "Reach", "Aim"], _goals(sheet)),
        table("Medians in ms, by the number of claims", ["Work", *columns], _times(sheet, size)),
        "\n".join(_notes(sheet, size)) + "\n",
        table("Load and memory", ["What", "Measured"], _load(sheet, size)),
    ]
    if rows := list(_interfaces(sheet, sizes[0], size)):
        parts.append(table("Interfaces, in ms", ["Through", "Work", f"{sizes[0]:,}", f"{size:,}"], rows))
    return "\n".join(parts)


def publish(sheet: Sheet, docs: Path) -> None:
    from benchmarks.speed.plot import draw

    page, results = docs / "measurements.md", markdown(sheet)
    text, blocks = _BLOCK.subn(lambda match: f"{match[1]}{results}{match[2]}", page.read_text("utf-8"))
    if not blocks:
        raise SystemExit(f"{page} lacks the comments that mark where the results go.")
    page.write_text(text, "utf-8")
    draw(sheet, docs / "growth.svg")
