"""A run's results beside their targets, for the terminal."""

from collections.abc import Iterable, Iterator

from benchmarks.speed import load
from benchmarks.speed import sheet as row
from benchmarks.speed.sheet import OURS, STRAINED, WORKS, Sheet

# The most that ours may cost, as a multiple of the floor.
_OVER_FLOOR = {row.BELIEF: 2, row.SLICE: 2, row.ASSERT: 1.5, row.BULK: 1 / 0.6, row.RETRACT: 2}
_SEARCH_OVER_COMMIT = 4
# How many times faster than a peer ours should be.
_OVER_PEER = {
    (row.SLICE, "reasons"): 10,
    (row.SEARCH, "graphiti"): 40,
    (row.SEARCH, "agent-memory"): 1,
    (row.ASSERT, "graphiti"): 1,
    (row.BULK, "graphiti"): 2,
    (row.RETRACT, "reasons"): 25,
}
_GROWTH, _LARGEST_SEARCH_MS = 2, 150
_PROCESSES = {
    "plain": "API process, no models",
    "semantic": "API process with the embedder and vectors",
    "neo4j": "Managed Neo4j",
}
_MOST_MB = {"plain": 250, "neo4j": 1_500}
_START_MS = {load.HELP: 300, load.COMMAND: 600}


def number(value: float | None) -> str:
    return "" if value is None else f"{value:,.{0 if value >= 20 else 1 if value >= 1 else 2}f}"


def times(value: float) -> str:
    return (
        f"{value:,.0f}\u00d7"
        if value >= 20
        else f"{value:.2f}\u00d7"
        if value < 2.5
        else f"{value:.1f}\u00d7"
    )


def _verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    header = list(header)
    lines = [f"| {' | '.join(cells)} |" for cells in (header, *rows)]
    return "\n".join([f"### {title}", "", lines[0], "|---" * len(header) + "|", *lines[1:], ""])


def _against_floor(sheet: Sheet, size: int) -> Iterator[list[str]]:
    for work in WORKS:
        median, p95, floor = sheet.median(size, work), sheet.p95(size, work), sheet.floor(size, work)
        if work == row.SEARCH:
            floor = sheet.floor(size, row.ASSERT)
            ratio, most, target = p95 / floor, _SEARCH_OVER_COMMIT, "p95 within {} a commit's floor"
        elif work == row.SUPPOSE:
            ratio, most, target = median / sheet.median(size, row.WHAT_IF), 1, "within {} the what-if"
        elif floor:
            ratio, most, target = median / floor, _OVER_FLOOR[work], "within {}"
        else:
            ratio, most, target = median / sheet.median(size, row.RETRACT), 1, "within {} the retraction"
        verdict = _verdict(target.format(f"{most:.3g}\u00d7"), ratio <= most)
        yield [work, number(median), number(p95), number(floor), times(ratio), verdict]


def _against_peers(sheet: Sheet, sizes: list[int], titles: dict[str, str]) -> Iterator[list[str]]:
    for work in WORKS:
        for name, title in titles.items():
            theirs = {size: median for size in sizes if (median := sheet.median(size, work, name))}
            if not theirs:
                continue
            leads = {size: median / sheet.median(size, work) for size, median in theirs.items()}
            cells = [f"{number(theirs[n])} ({times(leads[n])})" if n in theirs else "not run" for n in sizes]
            verdicts = []
            if least := _OVER_PEER.get((work, name)):
                target, lead = f"{least}\u00d7 at {sizes[-1]:,}", leads.get(sizes[-1])
                verdicts.append(_verdict(target, lead >= least) if lead else f"{target}: not measured")
            if (work, name) == (row.SEARCH, "graphiti"):
                verdicts.append(_verdict(f"1\u00d7 at {sizes[0]:,}", leads[sizes[0]] >= 1))
            yield [work, title, *cells, number(sheet.p95(max(theirs), work, name)), "; ".join(verdicts)]


def change(sheet: Sheet, work: str, start: object, end: object) -> float:
    """A machine that speeds up during the run must not hide growth."""
    pace = sheet.median(start, row.EMPTY, row.FLOOR) / sheet.median(end, row.EMPTY, row.FLOOR)
    return sheet.median(end, work) / sheet.median(start, work) * max(pace, 1)


def _growth(sheet: Sheet, sizes: list[int], unstrained: int) -> Iterator[list[str]]:
    pace = {stage: sheet.median(stage, row.EMPTY, row.FLOOR) for stage in (*sizes, STRAINED)}
    yield ["An empty request", *(number(pace[size]) for size in sizes), "", number(pace[STRAINED]), ""]
    for work in WORKS:
        medians = [sheet.median(size, work) for size in sizes]
        growth, strained = change(sheet, work, sizes[0], sizes[-1]), sheet.median(STRAINED, work)
        if work == row.SEARCH and growth > _GROWTH:
            grown = _verdict(
                f"{times(growth)}, within {_LARGEST_SEARCH_MS} ms", medians[-1] <= _LARGEST_SEARCH_MS
            )
        else:
            grown = _verdict(times(growth), growth <= _GROWTH)
        strain = change(sheet, work, unstrained, STRAINED)
        yield [
            work,
            *map(number, medians),
            grown,
            number(strained),
            _verdict(times(strain), strain <= _GROWTH),
        ]


def load_rows(sheet: Sheet, size: int) -> Iterator[list[str]]:
    figures = sheet.figures
    alone, together, memory = figures["writers 1"], figures[f"writers {load.WRITERS}"], figures["memory"]
    yield ["One writer", f"{alone:.0f} commits a second", ""]
    verdict = _verdict("one writer's rate", together >= alone)
    yield [f"{load.WRITERS} writers on one namespace", f"{together:.0f} commits a second", verdict]
    for work in (load.INFERENCE, load.LOADING, load.CASCADE):
        what = f"a cascade of {figures['cascade']:,}" if work == load.CASCADE else work
        median, p95 = number(sheet.median(size, work)), number(sheet.p95(size, work))
        if median:
            yield [f"`slice` beside {what}", f"median {median} ms, p95 {p95} ms", ""]
    medians = [number(sheet.median(size, work)) for work in load.ASKING]
    yield [f"One claim asserted {'; '.join(load.ASKING)}", f"median {'; '.join(medians)} ms", ""]
    for name, megabytes in memory.items():
        most = _MOST_MB.get(name)
        yield [
            _PROCESSES[name],
            f"{megabytes:,} MB",
            _verdict(f"under {most:,}", megabytes < most) if most else "",
        ]
    for work, most in _START_MS.items():
        median = sheet.median(size, work)
        yield [work, f"{median:.0f} ms", _verdict(f"under {most}", median < most)]
    for name, megabytes in figures.get("largest memory", {}).items():
        yield [f"{_PROCESSES[name]}, at {figures['sizes'][-1]:,} claims", f"{megabytes:,} MB", ""]
    if figures["bytes a claim"]:
        what = "Disk, with indexes and embeddings" + ", and the floor's copy" * (figures["sizes"][-1] == size)
        yield [what, f"{figures['bytes a claim'] / 1_000:.1f} kB a claim", ""]


def peers(sheet: Sheet) -> dict[str, str]:
    figures = sheet.figures.items()
    return {name.removeprefix("peer "): title for name, title in figures if name.startswith("peer ")}


def own_share(sheet: Sheet) -> str:
    size = sheet.figures["compared"][-1]
    loading, retracting = (number(sheet.median(size, work, row.PYTHON)) for work in (row.BULK, row.RETRACT))
    return (
        f"The retracted premise has {sheet.figures['dependants']:,} dependants. "
        f"The API process computes for {loading} ms of the bulk load and {retracting} ms of the retraction.\n"
    )


def searches_found(sheet: Sheet) -> str:
    titles, sizes = peers(sheet), sheet.figures["compared"]
    size = max((n for n in sizes if any(sheet.share_found(n, name) for name in titles)), default=sizes[-1])
    found = {title: sheet.share_found(size, side) for side, title in {OURS: "beliefgraph", **titles}.items()}
    shares = ", ".join(f"{title} {share:.0%}" for title, share in found.items() if share is not None)
    return f"Searches that found the fact asked for, at {size:,} claims: {shares}.\n"


def markdown(sheet: Sheet) -> str:
    figures = sheet.figures
    sizes, compared, unstrained = figures["sizes"], figures["compared"], figures["strained size"]
    size, reach = compared[-1], f"at {compared[-1]:,} claims"
    titles = peers(sheet)
    header = ["Work", "Median, ms", "p95, ms", "Floor, ms", "Ratio", "Target"]
    parts = [
        f"Machine: {figures['machine']}.\n",
        table(f"Against the floor, {reach}", header, _against_floor(sheet, size)),
    ]
    parts.append(own_share(sheet))
    if titles:
        header = ["Work", "Peer", *(f"At {n:,}" for n in compared), "Last p95", "Target"]
        parts.append(table("Against the peers", header, _against_peers(sheet, compared, titles)))
        parts.append(
            "A peer's median in ms, and in brackets how many times faster we are. Under 1, the peer wins.\n"
        )
    parts += (
        f"The run failed for {peer}, and has no figures from there on." for peer in figures.get("failed", ())
    )
    parts.append(searches_found(sheet))
    header = ["Median, ms", *(f"{n:,}" for n in sizes), f"Growth, within {_GROWTH}\u00d7", "Strained"]
    parts.append(table("Growth", [*header, f"Against {unstrained:,}"], _growth(sheet, sizes, unstrained)))
    parts.append(
        f"The strained graph has {unstrained:,} claims, one source behind all of them, a claim revised "
        f"{figures['revisions']:,} times and {figures['namespaces']:,} other namespaces beside it. "
        "The empty request shows the machine's pace. Where that quickened, the ratios are raised to match.\n"
    )
    parts.append(
        table(f"Load, memory and start-up, {reach}", ["What", "Measured", "Target"], load_rows(sheet, size))
    )
    return "\n".join(parts)
