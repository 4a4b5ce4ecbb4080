"""Entrenchment, and the summary that it orders."""

from typing import Annotated, NamedTuple

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.cli.registries.book import Book, Entry, requires
from beliefgraph.cli.registries.entries import marks
from beliefgraph.cli.registries.nogoods import description_of
from beliefgraph.cli.registries.sources import date_of, today

_TYPES = {"AXIOM": 90, "WARNING": 85, "DERIVED": 80, "PREDICTED": 70, "MATCHED": 50, "OBSERVATION": 45}
_TYPES |= {"INHERITED": 40, "NOTE": 30}
_RECENT_MONTHS, _POINTS_A_MONTH = 6, 5
_LONGEST_TEXT, _LONGEST_REASON = 80, 60


class Entrenchment(NamedTuple):
    source: int
    recency: int
    type: int

    @classmethod
    def of(cls, entry: Entry) -> "Entrenchment":
        now, dated = today(), date_of(entry["date"])
        months = 12 * (now.year - dated.year) + now.month - dated.month if dated else _RECENT_MONTHS
        recency = _POINTS_A_MONTH * min(max(_RECENT_MONTHS - months, 0), _RECENT_MONTHS)
        return cls(
            _source_score(entry["source"] or ""), recency, _TYPES.get((entry["type"] or "").upper(), 0)
        )


def _source_score(source: str) -> int:
    source = source.lower()
    file = source.rpartition("/")[2]
    if "verifier" in source:
        return 90
    if "claude.md" in source or "claude-" in file:
        return 30
    if "readme" in file:
        return 20
    return 10 if "speculation" in source else 40


def score(entry: Entry) -> int:
    return sum(Entrenchment.of(entry))


def compare(
    book: Book,
    first: Annotated[str, typer.Argument(metavar="A", help="A claim's id.")],
    second: Annotated[str, typer.Argument(metavar="B", help="The id of its rival.")],
) -> None:
    """Say which of two claims is more entrenched, by source, recency and type. It changes nothing."""
    a, b = book.named(first, second)
    if a["name"] == b["name"]:
        raise BadInput("Name two different claims.")
    dated_a, dated_b = date_of(a["date"]), date_of(b["date"])
    is_later = bool(dated_a and dated_b and dated_a > dated_b)
    winner, loser = (a, b) if (score(a), is_later) > (score(b), False) else (b, a)
    parts = {entry["name"]: Entrenchment.of(entry) for entry in (a, b)}
    lines = [
        *(f"{n}: {sum(p)} (source {p.source}, recency {p.recency}, type {p.type})" for n, p in parts.items()),
        f"Resolution: {winner['name']} wins ({score(winner)} vs {score(loser)})",
        f"{loser['name']} should be marked STALE:",
        f"  beliefgraph update {loser['name']} --status STALE --superseded-by {winner['name']}",
    ]
    scores = {name: {"total": sum(part), **part._asdict()} for name, part in parts.items()}
    book.show({"winner": winner["name"], "loser": loser["name"], "scores": scores}, lines)


def _cut(text: str, longest: int | None) -> str:
    line = " ".join(text.split())
    return line if longest is None or len(line) <= longest else f"{line[: longest - 3]}..."


def _words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def _section(heading: str, lines: list[str]) -> list[str]:
    return ["", f"## {heading}", *lines] if lines else []


def compact(
    book: Book,
    budget: Annotated[
        int, typer.Option(min=0, metavar="N", help="Stop listing IN claims past N words.")
    ] = 500,
    no_truncate: Annotated[bool, typer.Option("--no-truncate", help="Don't shorten texts.")] = False,
) -> None:
    """Summarise the ledger: nogoods, what is stale, and the most entrenched claims."""
    registry, longest = book.read(nogoods=True), None if no_truncate else _LONGEST_TEXT
    entries, nogoods = registry["entries"], registry["nogoods"]
    stale = [entry for entry in entries if entry["status"] == "STALE"]

    def brief(entry: Entry) -> str:
        return f"- {entry['name']}: {_cut(entry['text'], longest)}"

    lines = [
        f"# Belief State Summary ({today()})",
        f"# {len(entries)} claims tracked | {len(nogoods)} nogoods recorded | "
        f"{len(stale)} STALE flags pending",
    ]
    noted = [f"- {description_of(each)} ({len(each['affects'])} claims affected)" for each in nogoods]
    lines += _section("Active Nogoods", noted)
    successors = [entry["metadata"].get("superseded_by") for entry in stale]
    reviews = [
        brief(e) + (f" -> superseded by {s}" if s else "") for e, s in zip(stale, successors, strict=True)
    ]
    lines += _section("Stale (needs review)", reviews)

    active = sorted((entry for entry in entries if entry["status"] == "IN"), key=score, reverse=True)
    listed: list[str] = []
    used = _words([*lines, "## Active Claims (IN)"])
    for entry in active:
        type, premises = entry["type"], ", ".join(requires(entry))
        listed.append(
            brief(entry) + f" ({type})" * bool(type) + marks(entry) + f" <- {premises}" * bool(premises)
        )
        if (used := used + _words(listed[-1:])) > budget:
            break
    omitted = len(active) - len(listed)
    lines += _section("Active Claims (IN)", listed + [f"... ({omitted} more claims omitted)"] * bool(omitted))
    actions = [
        f"- Update {entry['source']} (stale: {entry['reason'] or _cut(entry['text'], _LONGEST_REASON)})"
        for entry in stale
        if entry["source"]
    ]
    lines += _section("Pending Actions", actions)
    result = {"text": "\n".join(lines), "tokens": _words(lines), "budget": budget, "omitted": omitted}
    book.show(result, [*lines, "", f"Token count: {_words(lines)} / {budget} budget"])
