"""Finding claims that say the opposite, or the same."""

import os
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.base.phrases import some_of
from beliefgraph.cli.lookup import paged
from beliefgraph.cli.registries.book import Book, Entry, dependants
from beliefgraph.cli.registries.summary import score

_LEAST_CONTRADICTION = 0.5


def _share(help: str) -> Any:
    return typer.Option(min=0, max=1, metavar="X", help=help)


def _opposed(entries: list[Entry], threshold: float) -> list[dict[str, Any]]:
    from beliefgraph.cli.registries.wording import Index, Wording, opposition

    wordings = [Wording.of(entry["text"]) for entry in entries]
    index = Index([wording.topic for wording in wordings])
    return [
        {"claims": [entries[at]["name"], entries[other]["name"]], "reason": sign.reason}
        for at, wording in enumerate(wordings)
        for other in index.near(wording.topic)
        if other > at and (sign := opposition(wording, wordings[other])) and sign.overlap >= threshold
    ]


def _verified(pairs: list[dict[str, Any]], texts: dict[str, str], model: str | None) -> list[dict[str, Any]]:
    from beliefgraph.views.models import Judge, Models

    judge = Models.from_environment({**os.environ, **({Judge.setting: model} if model else {})}).judge
    ordered = [(texts[a], texts[b]) for each in pairs for a, b in (each["claims"], each["claims"][::-1])]
    verdicts = [verdict.contradiction for verdict in judge.judge(ordered)]
    scores = map(max, verdicts[::2], verdicts[1::2])
    return [pair for pair, found in zip(pairs, scores, strict=True) if found >= _LEAST_CONTRADICTION]


def contradictions(
    book: Book,
    threshold: Annotated[
        float, _share("The share of the shorter text's keywords that both must have.")
    ] = 0.7,
    verify: Annotated[
        bool, typer.Option("--verify", help="Keep only pairs that a local model confirms.")
    ] = False,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The entailment model for --verify.")
    ] = None,
) -> None:
    """List open conflicts, and IN claims whose words are opposed. Exits 1 if there are any."""
    if model is not None and not verify:
        raise BadInput("--model chooses the model for --verify. Add --verify, or leave it out.")
    entries = book.read()["entries"]
    texts = {entry["name"]: entry["text"] for entry in entries}
    pairs = _opposed([entry for entry in entries if entry["status"] == "IN"], threshold)
    if verify and pairs:
        pairs = _verified(pairs, texts, model)
    conflicts = []
    for conflict in paged(lambda after: book.call("ledger_open_conflicts", after=after)):
        names = [belief["name"] or belief["id"] for belief in conflict["beliefs"]]
        conflicts.append({"claims": names, "reason": f"open conflict {conflict['id']}, {conflict['kind']}"})
    known = {frozenset(conflict["claims"]) for conflict in conflicts}
    pairs = [pair for pair in pairs if frozenset(pair["claims"]) not in known]
    lines = []
    for each in (*conflicts, *pairs):
        lines.append(f"{' vs '.join(each['claims'])} ({each['reason']})")
        lines += [f"  {name}: {texts[name]}" for name in each["claims"] if name in texts]
    lines.append(f"Summary: {len(conflicts)} open conflicts, {len(pairs)} possible contradictions")
    book.show({"conflicts": conflicts, "pairs": pairs}, lines, failed=bool(conflicts or pairs))


def _by_keywords(entries: list[Entry], least: float) -> Callable[[int], Iterable[int]]:
    from beliefgraph.cli.registries.wording import Index, keywords

    words = [frozenset(keywords(entry["text"])) for entry in entries]
    index = Index(words)
    return lambda at: (
        other
        for other in index.near(words[at], 1)
        if len(words[at] & words[other]) >= least * len(words[at] | words[other])
    )


def _by_meaning(entries: list[Entry], least: float) -> Callable[[int], Iterable[int]]:
    from beliefgraph.views.models import Models

    vectors = Models.from_environment().embedder.embed([entry["text"] for entry in entries])
    return lambda at: (vectors @ vectors[at] >= least).nonzero()[0].tolist()


def deduplicate(
    book: Book,
    threshold: Annotated[
        float | None, _share("Compare meanings with a local model: the least cosine.")
    ] = None,
    keyword_threshold: Annotated[
        float | None, _share("Compare keywords: the least Jaccard index. Defaults to 0.5.")
    ] = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Retract the others, and move their dependants.")
    ] = False,
) -> None:
    """Group IN claims that say much the same, each under the most entrenched."""
    from beliefgraph.cli.registries.wording import Wording, opposition

    registry = book.read()
    holding = [entry for entry in registry["entries"] if entry["status"] == "IN" and book.is_own(entry)]
    # What rests on a settled claim must not come to rest on a weak one.
    entries = sorted(holding, key=lambda e: (e["belief"]["truth"] == "SUPPORTED", score(e)), reverse=True)
    finders = [_by_meaning(entries, threshold)] if threshold is not None else []
    if keyword_threshold is not None or not finders:
        finders.append(_by_keywords(entries, 0.5 if keyword_threshold is None else keyword_threshold))
    wordings, resting_on = [Wording.of(e["text"]) for e in entries], dependants(registry["entries"])

    def repeats(kept: int, other: int) -> bool:
        a, b = wordings[kept], wordings[other]
        agrees = (sorted(a.numbers), bool(a.denied)) == (sorted(b.numbers), bool(b.denied))
        return (
            agrees
            and not opposition(a, b)
            and entries[kept]["name"] not in resting_on(entries[other]["name"])
        )

    taken: set[int] = set()
    groups, lines = [], []
    for at, kept in enumerate(entries):
        near = {other for find in finders for other in find(at) if other > at} if at not in taken else set()
        if others := [other for other in sorted(near - taken) if repeats(at, other)]:
            taken.update(others)
            groups.append({"keep": kept["name"], "others": [entries[other]["name"] for other in others]})
            lines.append(f"KEEP {kept['name']} ({score(kept)}): {kept['text']}")
            lines += [
                f"  {e['name']} ({score(e)}): {e['text']}" for e in (entries[other] for other in others)
            ]
    edits = [
        {"name": name, "status": "OUT", "supersededBy": group["keep"], "handOver": True}
        for group in groups
        for name in group["others"]
    ]
    if apply and edits:
        book.update(edits, registry["seq"])
        lines.append(f"Set OUT: {some_of([edit['name'] for edit in edits])}")
    advice = ". --apply retracts them." * bool(edits and not apply)
    lines.append(f"Summary: {len(groups)} groups, {len(edits)} duplicates{advice}")
    book.show({"groups": groups, "applied": apply}, lines)
