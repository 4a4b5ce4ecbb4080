"""Checks of the ledger against its source files and against itself."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

import typer

from beliefgraph.base.errors import Forbidden
from beliefgraph.base.phrases import some_of
from beliefgraph.cli import output
from beliefgraph.cli.options import DryRun
from beliefgraph.cli.registries.book import Book, Entry, dependants, requires
from beliefgraph.cli.registries.sources import Sources, date_of

_MOST_NAMED = 5
_LONGEST_QUOTE = 200
# For a later note that isn't about how far some work has come.
_LEAST_OVERLAP = 0.7
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n|\n(?=\s*(?:[-*#>|]|\d+\.))|(?<=\|)\n")


def _source_finding(entry: Entry, sources: Sources, texts: dict[str, str | None]) -> tuple[str, str]:
    from beliefgraph.cli.registries.wording import keywords

    source = entry["source"]
    if not source:
        return "WARN", "no source"
    if re.match(r"\w+://", source):
        return "WARN", f"the source is an address, which isn't fetched: {source}"
    if not sources.exists(source):
        return "FAIL", f"source not found: {source}"
    if source not in texts:
        text = sources.text(sources.path(source))
        texts[source] = text and text.casefold()
    if (text := texts[source]) is None:
        return "WARN", f"the source can't be read as text: {source}"
    wanted = keywords(entry["text"])
    absent = [word for word in wanted if word not in text]
    if 2 * len(absent) > len(wanted):
        return "WARN", f"keywords not in the source: {', '.join([*dict.fromkeys(absent)][:_MOST_NAMED])}"
    return "OK", source


def _link_findings(entry: Entry, statuses: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for name in requires(entry):
        if name not in statuses:
            yield "FAIL", f"depends on {name}, which doesn't exist"
        elif statuses[name] != "IN":
            yield "WARN", f"depends on {name}, which is {statuses[name]}"
    for label in (label for label in entry["assumes"] if "-" in label and label not in statuses):
        for name in (name for name in statuses if "-" in name):
            if name.startswith(label.rpartition("-")[0]) or label.startswith(name.rpartition("-")[0]):
                yield "WARN", f"assumes {label}, which is no claim but resembles {name}"
                break


def check_refs(book: Book) -> None:
    """Check that sources exist and bear their claims out, and that dependencies exist. Exits 1 on a FAIL."""
    registry = book.read()
    sources, statuses = Sources(registry["repos"]), {e["name"]: e["status"] for e in registry["entries"]}
    texts: dict[str, str | None] = {}
    findings = [
        {"name": entry["name"], "level": level, "message": message}
        for entry in registry["entries"]
        for level, message in (_source_finding(entry, sources, texts), *_link_findings(entry, statuses))
    ]
    counts = Counter({"OK": 0, "WARN": 0, "FAIL": 0})
    counts.update(finding["level"] for finding in findings)
    lines = [f"{each['level']:5} {each['name']}: {each['message']}" for each in findings]
    lines.append(f"Summary: {', '.join(f'{count} {level}' for level, count in counts.items())}")
    book.show({"findings": findings, "counts": counts}, lines, failed=bool(counts["FAIL"]))


def _changed_source(entry: Entry, sources: Sources) -> tuple[str, str] | None:
    source, stored = entry["source"], (entry["sourceHash"] or "").lower()
    if not (source and stored) or sources.is_elsewhere(source):
        return None
    if not sources.exists(source):
        return "The source file was deleted.", f"{source} is not at {sources.path(source)}"
    digest = sources.digest(source)
    if digest and not digest.startswith(stored):
        return "The source file changed.", f"{source} had the hash {stored}, and has {digest[: len(stored)]}"
    return None


def _contradicted(entries: list[Entry], sources: Sources) -> dict[str, tuple[str, str]]:
    """For each claim that a later journal entry contradicts, the first sentence that does."""
    from beliefgraph.cli.registries.wording import Index, Wording, opposition

    dated = [(entry, day) for entry in entries if (day := date_of(entry["date"]))]
    journal = sorted(item for item in sources.journal() if any(item[0] > day for _, day in dated))
    wordings = [Wording.of(entry["text"]) for entry, _ in dated] if journal else []
    index = Index([wording.topic for wording in wordings])
    found: dict[str, tuple[str, str]] = {}
    for written, name, path in journal:
        heading: frozenset[str] = frozenset()
        text = re.sub(r"(?m)^(#.*)$", "\\1\n", sources.text(path) or "")
        for sentence in map(str.strip, _SENTENCE_END.split(text)):
            said = Wording.of(sentence)
            if sentence.startswith("#"):
                heading = said.topic
            # A heading tells what "it is resolved" is about.
            headed = said._replace(topic=said.topic | heading)
            for at in index.near(headed.topic) if not sentence.endswith("?") else ():
                entry, day = dated[at]
                if written <= day or (entry["source"] and sources.path(entry["source"]) == path):
                    continue
                sign = opposition(wordings[at], said) or opposition(wordings[at], headed)
                covered = len(wordings[at].topic & headed.topic) / max(len(wordings[at].topic) - 1, 1)
                if sign and (sign.is_progress or covered >= _LEAST_OVERLAP):
                    quote = " ".join(sentence.split())[:_LONGEST_QUOTE]
                    reason = f"A newer entry contradicts it: {sign.reason}."
                    found.setdefault(entry["name"], (reason, f"{name}: {quote}"))
    return found


def check_stale(book: Book, dry_run: DryRun = False) -> None:
    """Make evidence stale whose source changed or went, or that a newer entry contradicts. Exits 1 if any."""
    registry = book.read()
    entries, sources = registry["entries"], Sources(registry["repos"])
    holding = [entry for entry in entries if entry["status"] == "IN"]
    contradicted, resting_on = _contradicted(holding, sources), dependants(holding)
    findings: list[dict[str, Any]] = []
    checks, unchecked = [], 0
    for entry in holding:
        name, source = entry["name"], entry["source"]
        finding = _changed_source(entry, sources) or contradicted.get(name)
        is_unknown = bool(entry["sourceHash"]) and not (source and sources.digest(source))
        if finding:
            reason, evidence = finding
            findings.append(
                {"name": name, "reason": reason, "evidence": evidence, "dependants": resting_on(name)}
            )
        unchecked += is_unknown and not finding
        may_recover = entry["belief"]["freshness"] == "STALE" and not is_unknown
        if book.is_own(entry) and (finding or may_recover):
            checks.append({"name": name, "staleBecause": finding and " ".join(finding)})
    is_stored, lines = not dry_run, []
    if checks and is_stored:
        try:
            book.call("ledger_record_checks", checks=checks, options={"expectedSeq": registry["seq"]})
        except Forbidden as error:
            is_stored = False
            output.note(f"Nothing was marked. {error}")
    for each in findings:
        lines += [f"STALE {each['name']}", f"  {each['reason']}", f"  Evidence: {each['evidence']}"]
        lines += [f"  Dependants: {', '.join(each['dependants'])}"] * bool(each["dependants"])
    if unhashed := sum(
        bool(e["source"] and not e["sourceHash"] and sources.exists(e["source"])) for e in holding
    ):
        lines.append(f"Source files with no hash yet: {unhashed}. `beliefgraph hash-sources` stores them.")
    if unchecked:
        lines.append(f"Sources that can't be read on this machine were not checked: {unchecked}.")
    if findings:
        lines.append("Review each, then `update ID` with --status STALE, or with a new --source or --date.")
    fresh, already = len(holding) - len(findings) - unchecked, sum(e["status"] == "STALE" for e in entries)
    lines.append(
        f"Summary: {fresh} OK, {len(findings)} newly STALE" + f", {already} already STALE" * bool(already)
    )
    result = {"findings": findings, "ok": fresh, "alreadyStale": already, "unchecked": unchecked}
    result["stored"] = is_stored
    book.show(result, lines, failed=bool(findings))


def check_circular(
    book: Book,
    flag: Annotated[bool, typer.Option("--flag", help="Mark the members that don't hold as STALE.")] = False,
) -> None:
    """Find claims that depend on each other in a circle. Exits 1 if there are any."""
    import networkx as nx

    registry = book.read()
    # A circle holds nothing up here, so its members are rarely IN.
    live = {e["name"]: e for e in registry["entries"] if e["belief"]["truth"] != "RETRACTED"}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_edges_from((name, other) for name, entry in live.items() for other in requires(entry))
    cycles, edits, lines = [], [], []
    for members in sorted(map(sorted, nx.strongly_connected_components(graph))):
        if len(members) == 1 and not graph.has_edge(members[0], members[0]):
            continue
        inside: nx.DiGraph[str] = nx.DiGraph()
        inside.add_edges_from((a, b) for a in members for b in sorted(graph[a].keys() & set(members)))
        path = [edge[0] for edge in nx.find_cycle(inside, members[0])]
        cycles.append({"members": members, "path": path})
        lines.append(f"CYCLE {' -> '.join([*path, path[0]])}")
        lines += [f"  Also caught in it: {some_of(rest)}" for rest in [sorted({*members} - {*path})] if rest]
        reason = f"Circular dependency among {some_of(members)}"
        fallen = [name for name in members if live[name]["status"] != "IN" and book.is_own(live[name])]
        edits += [{"name": name, "status": "STALE", "staleReason": reason} for name in fallen if flag]
    book.update(edits, registry["seq"])
    lines.append(f"Summary: {len(cycles)} cycles" + f", {len(edits)} claims marked STALE" * flag)
    book.show({"cycles": cycles, "flagged": [edit["name"] for edit in edits]}, lines, failed=bool(cycles))


def hash_sources(
    book: Book,
    force: Annotated[
        bool, typer.Option("--force", help="Also accept changed files as they now are.")
    ] = False,
) -> None:
    """Store the hash of each source file that has none, so that check-stale can see it change."""
    registry = book.read()
    sources, edits, missing = Sources(registry["repos"]), [], []
    for entry in registry["entries"]:
        source, stored = entry["source"], (entry["sourceHash"] or "").lower()
        if not source or (stored and not force) or not book.is_own(entry) or entry["belief"]["erased"]:
            continue
        if (digest := sources.digest(source)) is None:
            missing.append(entry["name"])
        elif not (stored and digest.startswith(stored)):
            edits.append({"name": entry["name"], "sourceHash": sources.short_hash(source)})
    book.update(edits, registry["seq"])
    lines = [f"HASH {edit['name']} {edit['sourceHash']}" for edit in edits]
    lines.append(f"Summary: {len(edits)} hashed, {len(missing)} with a source that is no readable file")
    book.show({"hashed": edits, "missing": missing}, lines)
