"""The commands that keep a namespace in a file, and bring it back."""

import os
from pathlib import Path
from typing import Annotated

import typer

from beliefgraph.base import private
from beliefgraph.base.errors import BadInput
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, Namespace

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write it. One that exists is replaced.")
    ],
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Write all of a namespace, with its history, to a file. Writers can go on meanwhile.

    It needs an OWNER key that is cleared for SECRET. The file isn't encrypted, and only you can read it.
    """
    from beliefgraph.store.backup.file import verify

    target = Path(os.path.realpath(file))
    if str(file) == "-" or not target.parent.is_dir() or (target.exists() and not target.is_file()):
        raise BadInput(f"{file} can't be written: name an ordinary file in a folder that exists.")
    with options.connect(data_dir) as server, private.replacing(target) as draft:
        for chunk in server.download("backup", namespace=namespace):
            draft.write(chunk)
        header = verify(draft)
    output.show(
        {"file": str(file), "namespace": namespace, "seq": header.seq, "head": header.hash},
        output.safe(f"Backed up {namespace} at commit {header.seq} to {file}. Its head is {header.hash}."),
        as_json,
    )


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that `backup` wrote.")],
    namespace: Annotated[
        str | None,
        typer.Option("--namespace", "-n", metavar="NAME", help="Another name than the one that it had."),
    ] = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Bring a backup into a namespace that is empty. If it is interrupted, run it again.

    It needs an OWNER key that is cleared for SECRET. BELIEFGRAPH_NAMESPACE plays no part.
    """
    from beliefgraph.store.backup.file import verify

    if not file.is_file():
        raise BadInput(f"{file} is not a file. Name one that `beliefgraph backup` wrote.")
    with file.open("rb") as source:
        # The server checks it too. This spares the upload of a file that it would refuse.
        verify(source)
        with options.connect(data_dir) as server:
            done = server.upload("restore", source, namespace=namespace)
    text = f"Restored {done['namespace']} at commit {done['seq']}. Its head is {done['head']}."
    output.show({"file": str(file), **done}, output.safe(text), as_json)
