"""The command that imports a file of any kind that beliefgraph knows."""

from datetime import UTC, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.cli import options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    DataDirectory,
    DryRun,
    Namespace,
    QualityOption,
    Thread,
    User,
)

if TYPE_CHECKING:
    from beliefgraph.base.dates import DateOrder

_MEMORIES = ("--quality", "--dry-run", "--source", "--overwrite")
# By the name of each `Kind`.
_OPTIONS = {
    "REGISTRY": ("--quality", "--dry-run", "--overwrite", "--dates"),
    "TRANSCRIPT": ("--follow", "--replace"),
    "CLAIMS": ("--quality", "--dry-run", "--source", "--zone", "--dates"),
    "MEM0": (*_MEMORIES, "--zone", "--dates"),
    "MCP_MEMORY": _MEMORIES,
    "GRAPHITI": (*_MEMORIES, "--group"),
}

commands = typer.Typer()


@commands.command("import")
def import_file(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE", help="Its format is told by its content. For Graphiti, the address of its Neo4j."
        ),
    ],
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    quality: QualityOption = None,
    dry_run: DryRun = False,
    overwrite: Annotated[
        bool,
        typer.Option(
            "--overwrite",
            help="Let a registry win over changes made here, or end the memories that it lacks.",
        ),
    ] = False,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The source of rows with none. Defaults to the file's name, or the memory layer's.",
        ),
    ] = None,
    zone: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The zone of times with none, such as Europe/Paris. Defaults to UTC."
        ),
    ] = None,
    dates: Annotated[
        str | None,
        typer.Option(metavar="ORDER", help="day-first or month-first, where 05/10/2026 could be either."),
    ] = None,
    group: Annotated[
        str | None, typer.Option(metavar="NAME", help="Graphiti: import this group alone, and not as a user.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Transcripts: keep reading as it grows.")] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Transcripts: end the beliefs of another log in this layer.")
    ] = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Import claims, a registry, a transcript, or the memories of mem0, Graphiti or the MCP memory server.

    Claims are CSV, a Markdown table, JSON or JSON Lines. A registry is a network.json, beliefs.md or
    nogoods.md. Importing it again applies the edits made to it.
    """
    from beliefgraph.base.dates import Dates
    from beliefgraph.cli.importing.kinds import Kind, kind_of

    kind = kind_of(file, follow)
    flags = {"--dry-run": dry_run, "--overwrite": overwrite, "--follow": follow, "--replace": replace}
    values = {"--quality": quality, "--source": source, "--zone": zone, "--dates": dates, "--group": group}
    for option, is_given in (flags | {name: value is not None for name, value in values.items()}).items():
        if is_given and option not in _OPTIONS[kind.name]:
            what = "That" if kind is Kind.GRAPHITI else file
            raise BadInput(f"{what} is {kind}, for which there is no {option}. Leave it out.")
    scope = options.scope(namespace, agent, user, thread)
    if kind is Kind.TRANSCRIPT:
        from beliefgraph.cli.transcripts.importing import import_transcript

        import_transcript(
            Path(file), scope, follow=follow, replace=replace, as_json=as_json, data_dir=data_dir
        )
        return

    from beliefgraph.cli.importing.importers import Import

    result, lines = Import(
        name=file,
        scope=scope,
        quality=quality,
        source=source,
        group=group,
        dates=Dates(_order(dates), _zone(zone)),
        overwrite=overwrite,
        dry_run=dry_run,
        data_dir=data_dir,
    ).run(kind)
    output.show(result, "\n".join(map(output.safe, lines)), as_json)


def _order(name: str | None) -> "DateOrder | None":
    from beliefgraph.base.dates import DateOrder

    try:
        return None if name is None else DateOrder(name.upper().replace("-", "_"))
    except ValueError:
        raise BadInput(f"--dates takes day-first or month-first, not {name!r}.") from None


def _zone(name: str | None) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return UTC if name is None or name.upper() in ("UTC", "Z") else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise BadInput(f"--zone takes a time zone such as UTC or Europe/Paris, not {name!r}.") from None
