"""Makes a write that may cascade, gathers every page of what it did, and lays that out."""

import uuid
from typing import TYPE_CHECKING

from rich.text import Text

from beliefgraph.base.errors import BadInput, Conflict, NotFound
from beliefgraph.base.phrases import counted
from beliefgraph.cli.layout import Report, name, standing, styled
from beliefgraph.cli.lookup import Reply, Scope, every_page

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport

_WAITING = {"actionsDenied": "denied", "actionsHeld": "held", "actionsArmed": "free to start"}
_LISTS = ("changes", "undermined", "actionsTaken", *_WAITING, "echoes")
_HOLDING = ("SUPPORTED", "UNVERIFIED")
_ATTEMPTS = 3


def write(
    server: "Transport", operation: str, *, dry_run: bool, confirm: str | None = None, **variables: object
) -> Reply:
    """Runs an operation that selects the fragment `Consequences`. `confirm` is a dry run's preview."""
    if dry_run and confirm is not None:
        raise BadInput("Choose one of --dry-run and --confirm.")
    if not dry_run:
        # Later pages repeat the mutation, which this key turns into a read of its first result.
        return _gather(
            server, operation, {"idempotencyKey": uuid.uuid4().hex, "expectedPreview": confirm}, variables
        )
    for _ in range(_ATTEMPTS):
        try:
            return _gather(server, operation, {"dryRun": True}, variables)
        except Conflict:
            continue
    raise Conflict(
        "The namespace kept changing between the pages of the dry run. Try again when it is quieter."
    )


def _gather(server: "Transport", operation: str, options: Reply, variables: Reply) -> Reply:
    lists: dict[str, list[Reply]] = {key: [] for key in _LISTS}
    cursors: Reply = {}
    while True:
        reply = server.call(operation, options=options, **variables, **cursors)
        delta = reply.get("ruling", reply)["delta"]
        for key, rows in lists.items():
            rows += delta[key]["nodes"]
            cursors[key] = delta[key]["pageInfo"]["endCursor"] or cursors.get(key)
        if not any(delta[key]["pageInfo"]["hasNextPage"] for key in _LISTS):
            break
        if "dryRun" in options:
            options = options | {"expectedPreview": delta["preview"]}
    for change in lists["changes"]:
        change.update(change.pop("belief"))
    return {
        "dryRun": "dryRun" in options,
        "changed": delta["seq"] != delta["baseSeq"],
        "seq": delta["seq"],
        "preview": delta["preview"],
        "copies": [source["name"] for source in delta["copies"]],
        **lists,
    }


def exposure(server: "Transport", scope: Scope, source: str) -> list[Reply]:
    try:
        return every_page(server, "exposure", scope, source=source)
    except NotFound:
        # A source may be quarantined, and released, without ever having said anything.
        return []


def describe(result: Reply, deed: str, done: str, report: Report | None = None) -> Report:
    """`deed` is like "Retracting x", and `done` like "Retracted x"."""
    report, dry = report or Report(), result["dryRun"]
    if not result["changed"]:
        report.heading(f"{deed} {'would change' if dry else 'changed'} nothing: that was already so.")
    elif dry:
        report.heading(f"{deed}, as a dry run. Nothing is stored.")
    else:
        report.heading(f"{done}, in commit {result['seq']}.")
    if result["changed"]:
        _changes(report, result["changes"], dry)
    if copies := result["copies"]:
        report.heading(f"Copied by {counted(len(copies), 'source')}")
        report.rows([name(copy)] for copy in copies)
    if decisions := result["undermined"]:
        report.heading(f"{counted(len(decisions), 'decision')} {'would be ' if dry else ''}undermined")
        report.rows((name(d["id"]), f"{d['question']} → {d['choice']}") for d in decisions)
    if actions := result["actionsTaken"]:
        report.heading(
            f"{counted(len(actions), 'action')} already taken on what {'would fall' if dry else 'fell'}"
        )
        report.rows((name(a["id"]), standing(a["result"] or a["status"]), a["intent"]) for a in actions)
    for key, fate in _WAITING.items():
        if actions := result[key]:
            report.heading(f"{counted(len(actions), 'waiting action')} {'would be' if dry else 'now'} {fate}")
            report.rows((name(a["id"]), standing(a["status"]), a["intent"]) for a in actions)
    if exposed := result.get("exposure"):
        report.heading(f"{counted(len(exposed), 'action')} rested on this source when decided or started")
        report.rows(row for found in exposed for row in _exposed(found))
    if echoes := result["echoes"]:
        report.heading(f"{counted(len(echoes), 'record')} may still repeat the erased words")
        report.rows((name(echo["id"]), echo["kind"], echo["label"]) for echo in echoes)
    return report


def _changes(report: Report, changes: list[Reply], dry: bool) -> None:
    groups: dict[str, list[Reply]] = {
        "would fall" if dry else "fell": [c for c in changes if c["before"] in _HOLDING and not c["holds"]],
        "would come to hold" if dry else "came to hold": [
            c for c in changes if c["before"] not in _HOLDING and c["holds"]
        ],
        "would change standing" if dry else "changed standing": [
            c for c in changes if (c["before"] in _HOLDING) == c["holds"]
        ],
    }
    for verb, group in groups.items():
        if group:
            report.heading(f"{counted(len(group), 'belief')} {verb}")
            report.rows((name(change["id"]), _transition(change), change["text"]) for change in group)
    if not changes:
        report.gap().line(f"No belief {'would change' if dry else 'changed'} its standing.")


def _transition(change: Reply) -> Text:
    return Text.assemble(styled(f"{change['before'] or 'new'} → ", "dim"), standing(change["after"]))


def _exposed(found: Reply) -> list[tuple[Text | str, ...]]:
    action = found["action"]
    path = " ← ".join(node["id"] for node in found["path"] if node["kind"] == "CLAIM")
    support = "its only support" if found["onlySupport"] else "one support among others"
    return [
        (name(action["id"]), standing(action["result"] or action["status"]), action["intent"]),
        ("", "", styled(f"{path} ← the source, {support}", "dim")),
    ]
