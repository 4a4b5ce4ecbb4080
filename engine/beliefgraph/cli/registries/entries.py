"""Adding, editing and showing entries."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer

from beliefgraph.base.errors import BadInput, BeliefGraphError, LimitExceeded
from beliefgraph.base.phrases import some_of
from beliefgraph.base.vocabulary import HOLDING
from beliefgraph.cli import output
from beliefgraph.cli.options import DryRun, QualityOption
from beliefgraph.cli.registries.book import Book, Entry
from beliefgraph.cli.registries.sources import Sources, date_of, today

_STATUSES = ("IN", "OUT", "STALE")
_LISTS = {"assumes": "assumes", "depends_on": "dependsOn"}
_BATCH_FIELDS = {name: name for name in ("text", "source", "date", "status", "type")} | _LISTS
_BATCH_FIELDS |= {"id": "name", "stale_reason": "staleReason"}


def _status(text: str | None) -> str | None:
    if text is not None and text.upper() not in _STATUSES:
        raise typer.BadParameter(f"a status is IN, OUT or STALE, not {text!r}")
    return text and text.upper()


def _date(text: str | None) -> str | None:
    if text and not date_of(text):
        raise typer.BadParameter(f"a date is written as 2026-03-01 or 1 Mar 2026, not {text!r}")
    return text and str(date_of(text))


def _type(text: str | None) -> str | None:
    if text and not text.replace("_", "").isalnum():
        raise typer.BadParameter(f"a type is one word, such as AXIOM, not {text!r}")
    return text and text.upper()


def _names(help: str, metavar: str = "ID...") -> Any:
    return typer.Option(metavar=metavar, help=help)


Name = Annotated[str, typer.Argument(metavar="ID", help="The claim's id.")]
Status = Annotated[
    str | None, typer.Option("--status", metavar="IN|OUT|STALE", callback=_status, help="Its status.")
]
Day = Annotated[str | None, typer.Option("--date", metavar="YYYY-MM-DD", callback=_date, help="Its date.")]
Type = Annotated[
    str | None,
    typer.Option(
        "--type",
        metavar="TYPE",
        callback=_type,
        help="One word, such as AXIOM, WARNING, DERIVED, PREDICTED, MATCHED, OBSERVATION, INHERITED, NOTE.",
    ),
]
Source = Annotated[
    str | None, typer.Option("--source", metavar="PATH", help="Its source. It is hashed if it is a file.")
]
StaleReason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why it is STALE or OUT.")]


def _repo(spec: str) -> dict[str, str]:
    name, _, path = spec.partition(":")
    if not name.replace("-", "").replace("_", "").isalnum():
        raise BadInput(f"A repo is NAME:PATH, with letters, digits, _ and - in its name, not {spec!r}.")
    path = path or f"~/git/{name}"
    # A namespace has no working directory for a relative path to start from.
    return {"name": name, "path": path if path.startswith("~") else os.path.abspath(path)}  # noqa: PTH100


def init(
    book: Book,
    repos: Annotated[list[str] | None, _names("Each NAME:PATH, or NAME for ~/git/NAME.", "SPEC...")] = None,
) -> None:
    """Start a ledger in a namespace, with the repos that its sources are in."""
    named = [_repo(spec) for spec in repos or ()]
    seq = book.call("ledger_add_repos", repos=named, start=True)["seq"]
    lines = [f"Started a ledger in {book.namespace}.", *(f"  {r['name']}: {r['path']}" for r in named)]
    book.show({"namespace": book.namespace, "repos": named, "seq": seq}, lines)


def add_repo(
    book: Book,
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="NAME:PATH, or NAME for ~/git/NAME.")],
    replace: Annotated[bool, typer.Option("--replace", help="Give a known repo another path.")] = False,
) -> None:
    """Name a folder that sources may begin with."""
    repo = _repo(spec)
    seq = book.call("ledger_add_repos", repos=[repo], replace=replace)["seq"]
    book.show(repo | {"seq": seq}, [f"Added repo {repo['name']}: {repo['path']}"])


def _completed(entry: dict[str, Any], sources: Sources) -> dict[str, Any]:
    return entry | {
        "date": entry.get("date") or today().isoformat(),
        "sourceHash": sources.short_hash(entry.get("source")),
    }


def _outcome(verb: str, name: str, wanted: str | None, delta: dict[str, Any]) -> Iterator[str]:
    (belief,) = delta["beliefs"]
    status = "IN" if belief["holds"] else "STALE" if wanted == "STALE" else "OUT"
    yield f"{verb} {name} [{status}]" + (f", as the claim {belief['id']}" if belief["id"] != name else "")
    if not belief["holds"] and belief["truth"] != "RETRACTED":
        yield f"It is {belief['truth']}. `beliefgraph why {belief['id']}` gives the cause."
    others = [c for c in delta["changes"]["nodes"] if c["before"] and c["id"] != belief["id"]]
    others = [c for c in others if not c["belief"]["supersededBy"] or c["after"] != "RETRACTED"]
    for heading, was, now in (("Fell with it", True, False), ("Came back with it", False, True)):
        moved = [c for c in others if (c["before"] in HOLDING, c["after"] in HOLDING) == (was, now)]
        if moved:
            yield f"{heading} ({len(moved):,}): {some_of([c['belief']['name'] or c['id'] for c in moved])}"
    for decision in delta["undermined"]["nodes"]:
        yield f"Undermined the decision {decision['id']}: {decision['choice']}"


def _result(name: str, delta: dict[str, Any]) -> dict[str, Any]:
    changes = [
        {key: change[key] for key in ("id", "before", "after")} for change in delta["changes"]["nodes"]
    ]
    return {"name": name, "belief": delta["beliefs"][0], "seq": delta["seq"], "changes": changes}


def add(
    book: Book,
    id: Annotated[str, typer.Option("--id", metavar="ID", help="What to call it.")],
    text: Annotated[str, typer.Option("--text", metavar="TEXT", help="What is claimed.")],
    source: Source = None,
    day: Day = None,
    assumes: Annotated[list[str] | None, _names("Labels for what it takes for granted.", "LABEL...")] = None,
    depends_on: Annotated[list[str] | None, _names("It holds only while all of these do.")] = None,
    type: Type = None,
    status: Status = None,
    stale_reason: StaleReason = None,
    quality: QualityOption = None,
) -> None:
    """Add a claim: a premise, or a conclusion from the claims that it depends on."""
    entry = {"name": id, "text": text, "source": source, "date": day, "type": type, "status": status}
    lists = {"assumes": assumes or [], "dependsOn": depends_on or [], "staleReason": stale_reason}
    sources = Sources(book.read([])["repos"] if source else {})
    delta = book.call("ledger_add", entries=[_completed(entry | lists, sources)], quality=quality)
    book.show(_result(id, delta), _outcome("Added", id, status, delta))


def update(
    book: Book,
    id: Name,
    text: Annotated[
        str | None, typer.Option("--text", metavar="TEXT", help="New words, which make a replacement claim.")
    ] = None,
    status: Status = None,
    source: Source = None,
    day: Day = None,
    type: Type = None,
    stale_reason: StaleReason = None,
    superseded_by: Annotated[str | None, typer.Option(metavar="ID", help="The claim to use instead.")] = None,
    add_assumes: Annotated[list[str] | None, _names("Labels to add.", "LABEL...")] = None,
    drop_assumes: Annotated[list[str] | None, _names("Labels to remove.", "LABEL...")] = None,
    add_depends_on: Annotated[list[str] | None, _names("Claims that it also requires.")] = None,
    drop_depends_on: Annotated[list[str] | None, _names("Claims that it no longer requires.")] = None,
    quality: QualityOption = None,
    dry_run: DryRun = False,
) -> None:
    """Edit a claim. What rests on it follows, and an empty value clears a field."""
    given = {"text": text, "status": status, "source": source, "date": day, "type": type}
    given |= {"staleReason": stale_reason, "supersededBy": superseded_by}
    lists = {"assumes": add_assumes, "dropAssumes": drop_assumes}
    lists |= {"dependsOn": add_depends_on, "dropDependsOn": drop_depends_on}
    edit: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    edit |= {key: value for key, value in lists.items() if value}
    if not edit and quality is None:
        raise BadInput("Say what to change, such as --text or --status. See `beliefgraph update --help`.")
    if source:
        edit["sourceHash"] = Sources(book.read([])["repos"]).short_hash(source)
    entries = [{"name": id, **edit}]
    delta = book.call("ledger_update", entries=entries, quality=quality, options={"dryRun": dry_run})
    verb = (
        "Nothing changed:" if delta["seq"] == delta["baseSeq"] else "Would update" if dry_run else "Updated"
    )
    book.show(_result(id, delta), _outcome(verb, id, status, delta))


def _batch_entry(line: str, number: int) -> dict[str, Any]:
    from beliefgraph.base.identity import RESERVED_ID
    from beliefgraph.base.json_text import parse_json
    from beliefgraph.features.registries.ledger import EntryEdit

    given = parse_json(line, "the input", line=number)
    row = {key.strip().lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    if not row.get("id"):
        raise BadInput('it needs an "id", as in {"id": "a", "text": "..."}.')
    if unknown := sorted(row.keys() - _BATCH_FIELDS.keys()):
        raise BadInput(f"{unknown[0]!r} is no field. They are {', '.join(_BATCH_FIELDS)}.")
    entry = {_BATCH_FIELDS[key]: value for key, value in row.items() if value not in (None, "")}
    entry.setdefault("text", entry["name"])
    try:
        for key, check in (("status", _status), ("date", _date), ("type", _type)):
            entry[key] = check(str(entry[key])) if key in entry else None
    except typer.BadParameter as error:
        raise BadInput(f"{error}.") from None
    edit = EntryEdit.parse(entry)
    if any(map(RESERVED_ID.fullmatch, (edit.name, *edit.depends_on))):
        raise BadInput("it has an id of a form that is the engine's own. Choose another.")
    return entry


def add_batch(book: Book, quality: QualityOption = None) -> None:
    """Add claims from JSON lines on standard input, in one commit.

    A line has id, and any of text, source, date, status, type, assumes, depends_on and stale_reason.
    """
    from beliefgraph.base import limits
    from beliefgraph.base.decoding import decode

    lines = decode(sys.stdin.buffer.read(), "The input").split("\n")
    if not any(map(str.strip, lines)):
        raise BadInput('Standard input is empty. Pipe in lines such as {"id": "a", "text": "..."}.')
    if next(filter(None, map(str.strip, lines))) == "[":
        raise BadInput("The input is one JSON list. Put each claim on a line, as `jq -c '.[]'` does.")
    rows, failures = [], []
    for number, line in enumerate(lines, 1):
        try:
            rows += [_batch_entry(line, number)] if line.strip() else []
        except BeliefGraphError as error:
            failures.append({"line": number, "message": str(error)})
            output.note(f"FAIL line {number}: {error}")
    if len(rows) > limits.BATCH_CLAIMS:
        raise LimitExceeded(f"A batch has up to {limits.BATCH_CLAIMS:,} claims. Split it up.")
    registry = book.read([row["name"] for row in rows])
    existing = {name for entry in registry["entries"] for name in (entry["name"], entry["belief"]["id"])}
    sources, added, outcomes = Sources(registry["repos"]), {}, []
    for row in rows:
        name = row["name"]
        outcome = "EXISTS" if name in existing else "DUP" if name in added else "ADD"
        outcomes.append({"name": name, "outcome": outcome})
        if outcome == "ADD":
            added[name] = _completed(row, sources)
    seq = (
        book.call("ledger_add", entries=[*added.values()], quality=quality)["seq"]
        if added
        else registry["seq"]
    )
    total = f"Batch: {len(added)} added, {len(rows) - len(added)} skipped, {len(failures)} failed"
    result = {"claims": outcomes, "failures": failures, "seq": seq}
    book.show(result, [*(f"{each['outcome']} {each['name']}" for each in outcomes), total])


def marks(entry: Entry) -> str:
    return " (stale evidence)" if entry["status"] == "IN" and entry["belief"]["freshness"] == "STALE" else ""


def list_entries(book: Book, status: Status = None) -> None:
    """List the claims, oldest first."""
    entries = [entry for entry in book.read()["entries"] if status in (None, entry["status"])]
    labels = [f"[{entry['status']}] {entry['type'] or ''}" for entry in entries]
    width = max(map(len, labels), default=0)
    lines = [f"{label:{width}}  {e['name']}{marks(e)}" for label, e in zip(labels, entries, strict=True)]
    book.show({"entries": entries}, lines or ["No claims."])


def _fields(entry: Entry, users: Sequence[str]) -> Iterator[tuple[str, object]]:
    belief = entry["belief"]
    yield "Source", entry["source"]
    yield "Source URL", entry["sourceUrl"]
    yield "Date", entry["date"]
    yield "Assumes", ", ".join(entry["assumes"])
    for at, each in enumerate(entry["justifications"]):
        unless = f"unless {', '.join(each['unless'])}" if each["unless"] else ""
        yield "Or on" if at else "Depends on", "; ".join(filter(None, [", ".join(each["requires"]), unless]))
    for key, value in entry["metadata"].items():
        yield (
            key.replace("_", " ").capitalize(),
            ", ".join(map(str, value)) if isinstance(value, list) else value,
        )
    if entry["reason"] not in entry["metadata"].values():
        yield "Retracted", entry["reason"]
    yield "Needed by", ", ".join(users)
    yield "Standing", f"{belief['truth']}, {belief['freshness']}, confidence {belief['confidence']:.2f}"
    yield "Claim", belief["id"] if belief["id"] != entry["name"] else None


def show(book: Book, id: Name) -> None:
    """Show a claim with its fields and its standing."""
    (entry,) = book.named(id)
    found = book.call("ledger_dependants", id=entry["belief"]["id"])["dependants"]["nodes"]
    users = [belief["name"] or belief["id"] for belief in found]
    heading = f"### {entry['name']} [{entry['status']}] {entry['type'] or ''}".rstrip()
    lines = [heading, entry["text"], *(f"- {key}: {value}" for key, value in _fields(entry, users) if value)]
    book.show(entry | {"dependants": users}, lines)
