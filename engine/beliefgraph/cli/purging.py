"""The command that clears erased words from the disk."""

import os
import sys
from dataclasses import asdict
from typing import Annotated

import typer

from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BadInput
from beliefgraph.base.phrases import counted
from beliefgraph.cli import output
from beliefgraph.cli.options import AsJson, DataDirectory

commands = typer.Typer()


@commands.command()
def purge(
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Don't ask, even at a terminal.")] = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Clear erased words from the managed Neo4j's files, and drop erased namespaces.

    It stops the local server and copies the database into a new one, which replaces the old once it has
    passed its audit. It is safe to interrupt.
    """
    from beliefgraph.server import purging

    folder, url = DataDir(data_dir), os.environ.get("BELIEFGRAPH_URL", "").strip().rstrip("/")
    server = folder.server()
    named = data_dir or os.environ.get("BELIEFGRAPH_DATA_DIR")
    if url and not named and not (server and server.url == url.removesuffix("/graphql")):
        raise BadInput(
            "purge works on files, and can't reach those of the server in BELIEFGRAPH_URL. "
            "Run it on that machine, with --data-dir."
        )
    purging.require_managed(folder)
    if not yes and sys.stdin.isatty():
        stop = "Stop the server and rewrite" if server else "Rewrite"
        typer.confirm(f"{stop} the database in {output.safe(str(folder.path))}?", abort=True, err=True)
    done = purging.purge(folder, output.note)
    lines = [
        f"Purged {folder.path}. {counted(len(done.kept), 'namespace')} passed the audit.",
        *(f"Dropped the erased namespace {name!r}." for name in done.dropped),
        *(["The server was stopped. Start it again with `beliefgraph serve`."] if done.stopped else []),
        "Backups and exports that were made before an erasure still hold its words.",
    ]
    output.show(asdict(done), "\n".join(lines), as_json)
