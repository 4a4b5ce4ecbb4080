"""A run's results as the manual gives them: the figures alone."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed import report
from benchmarks.speed.report import number, table, times
from benchmarks.speed.sheet import SEARCH, STRAINED, WORKS, Sheet

_BLOCK = re.compile(r"(<!-- results -->\n).*(<!-- end of results -->)", re.DOTALL)


def _against_floor(sheet: Sheet, size: int) -> Iterator[list[str]]:
    for work in WORKS:
        median, floor = sheet.median(size, work), sheet.floor(size, work)
        beside = [number(floor), times(median / floor)] if floor else ["", ""]
        yield [work, number(median), number(sheet.p95(size, work)), *beside]


def _against_peers(sheet: Sheet, size: int) -> Iterator[list[str]]:
    for work in WORKS:
        ours, theirs = sheet.median(size, work), [sheet.median(size, work, n) for n in report.peers(sheet)]
        if any(theirs):
            yield [work, *(f"{number(each)} ({times(each / ours)})" if each else "" for each in theirs)]


def _growth(sheet: Sheet) -> str:
    figures = sheet.figures
    first, last, unstrained = figures["sizes"][0], figures["sizes"][-1], figures["strained size"]
    grown = {work: report.change(sheet, work, first, last) for work in WORKS}
    search = grown.pop(SEARCH)
    strain, worst = max((report.change(sheet, work, unstrained, STRAINED), work) for work in WORKS)
    return (
        f"### Growth\n\nFrom {first:,} claims to {last:,}, search grows {times(search)} and the rest at most "
        f"{times(max(grown.values()))}.\nWith one source behind {unstrained:,} claims, a claim revised "
        f"{figures['revisions']:,} times and {figures['namespaces']:,} other namespaces, the most that "
        f"anything slows is {times(strain)} ({worst}).\n"
    )


def _parts(sheet: Sheet) -> Iterator[str]:
    size = sheet.figures["compared"][-1]
    reach = f"at {size:,} claims"
    yield f"Machine: {sheet.figures['machine']}.\n"
    header = ["Work", "Median, ms", "p95, ms", "Floor, ms", "Ratio"]
    yield table(f"Against the floor, {reach}", header, _against_floor(sheet, size))
    yield report.own_share(sheet)
    if peers := report.peers(sheet):
        yield table(f"Against the peers, {reach}", ["Work", *peers.values()], _against_peers(sheet, size))
        yield "A peer's median in ms, and how many times faster we are."
    yield from (f"The run failed for {peer}." for peer in sheet.figures.get("failed", ()))
    yield report.searches_found(sheet)
    yield _growth(sheet)
    rows = (cells[:2] for cells in report.load_rows(sheet, size))
    yield table(f"Load, memory and start-up, {reach}", ["What", "Measured"], rows)


def publish(sheet: Sheet, docs: Path) -> None:
    from benchmarks.speed.plot import draw

    page, results = docs / "measurements.md", "\n".join(_parts(sheet))
    text, blocks = _BLOCK.subn(lambda match: f"{match[1]}{results}{match[2]}", page.read_text("utf-8"))
    if not blocks:
        raise SystemExit(f"{page} lacks the comments that mark where the results go.")
    page.write_text(text, "utf-8")
    draw(sheet, docs / "growth.svg")
