"""Importing a transcript: once, as it grows, or to catch up with what hooks missed."""

import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from beliefgraph.base.errors import Unavailable
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, Namespace

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport
    from beliefgraph.cli.transcripts.sending import Sender

_ERASED = "Its events were erased from this layer, and are not imported into it again."
_POLL_SECONDS = 0.3
_RETRY_SECONDS = 3

commands = typer.Typer()


def send_transcript(
    transport: "Transport", path: Path, scope: Mapping[str, str | None], replace: bool = False
) -> dict[str, Any]:
    """Imports a log under the working folder's rules, and tells what came of it."""
    from beliefgraph.cli.transcripts.sending import Sender

    sender = Sender(transport, path, scope, Path.cwd(), replace=replace)
    return _summary(transport, sender, scope, sender.send_new())


def import_transcript(
    path: Path,
    scope: Mapping[str, str | None],
    *,
    follow: bool,
    replace: bool = False,
    as_json: bool,
    data_dir: Path | None,
) -> None:
    with options.connect(data_dir) as transport:
        if follow:
            _follow(transport, path, scope, replace, as_json)
        else:
            _show(send_transcript(transport, path, scope, replace), as_json)


def _follow(
    transport: "Transport", path: Path, scope: Mapping[str, str | None], replace: bool, as_json: bool
) -> None:
    from beliefgraph.cli.transcripts.sending import Sender

    sender = Sender(transport, path, scope, Path.cwd(), follow=True, replace=replace)
    output.note(f"Following {path}. Ctrl-C ends it.")
    first, down, warned = True, False, set[str]()
    try:
        while True:
            try:
                added = sender.send_new()
                if added or first:
                    summary = _summary(transport, sender, scope, added)
                    _show(
                        summary | {"warnings": [w for w in summary["warnings"] if w not in warned]}, as_json
                    )
                    warned.update(summary["warnings"])
                first, down, sender.replaced = False, False, None
            except Unavailable as error:
                if first:
                    raise
                if not down:
                    output.note(f"{error} Trying again until it answers.")
                down = True
            time.sleep(_RETRY_SECONDS if down else _POLL_SECONDS)
    except KeyboardInterrupt:
        return


def _summary(
    transport: "Transport", sender: "Sender", scope: Mapping[str, str | None], added: int
) -> dict[str, Any]:
    stored, report = sender.stored() or {}, sender.reader.report
    held = [belief["type"] for belief in stored.get("beliefs", ()) if belief["holds"]]
    # An old log's passing beliefs have expired by now, and its last turn still shows them.
    cut = transport.call("turn_slice", scope=scope, turn=stored.get("turns") or None)["slice"]
    return {
        "format": report.format,
        "transcript": stored.get("id"),
        "source": stored.get("source"),
        "replaced": sender.replaced,
        "added": added,
        "events": stored.get("eventCount", 0),
        "turns": stored.get("turns", 0),
        "validation": next((kind for kind in held if kind.startswith("validation_")), None),
        "slice": cut["text"],
        "warnings": [*report.warnings(), *([_ERASED] if sender.has_sent and not stored else [])],
    }


def _show(summary: dict[str, Any], as_json: bool) -> None:
    for warning in () if as_json else summary["warnings"]:
        output.note(warning)
    if summary["replaced"] and not as_json:
        output.note(f"This log took the place of {summary['replaced']}, whose beliefs have now ended.")
    kind = f" ({summary['format']})" if summary["format"] else ""
    lines = [f"Events added{kind}: {summary['added']:,}, of {summary['events']:,} in all."]
    if summary["turns"]:
        lines += [
            f"At turn {summary['turns']}, the last:",
            summary["slice"] or "Nothing holds of the work yet.",
        ]
    output.show(summary, "\n".join(lines), as_json)


@commands.command("catch-up", hidden=True)
def catch_up(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="The session's transcript.")],
    project: Annotated[Path, typer.Option(metavar="DIR", help="The folder whose rules apply.")],
    thread: Annotated[str, typer.Option(metavar="NAME", help="The session's id.")],
    namespace: Namespace = DEFAULT_NAMESPACE,
    as_json: AsJson = False,
) -> None:
    """Send what Claude Code's hooks missed. The hook runs it, with the ids of recent results on stdin."""
    from beliefgraph.cli.transcripts.sending import Sender

    with options.connect() as transport:
        sender = Sender(transport, path, options.scope(namespace, thread=thread), project, follow=True)
        added = sender.catch_up(f"claude-code:{thread}", sys.stdin.read().split())
    output.show({"added": added}, f"Events added: {added:,}.", as_json)
