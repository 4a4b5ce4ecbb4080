"""The command that writes a scope to a file."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.cli import files, options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    At,
    DataDirectory,
    Namespace,
    Seq,
    Thread,
    User,
)

_FORMATS = {
    "network.json": "NETWORK_JSON",
    "beliefs.md": "BELIEFS_MD",
    "nogoods.md": "NOGOODS_MD",
    "graphml": "GRAPHML",
    "mermaid": "MERMAID",
    "prov-json": "PROV_JSON",
}
_SUFFIXES = {
    ".json": "network.json",
    ".md": "beliefs.md",
    ".graphml": "graphml",
    ".mmd": "mermaid",
    ".mermaid": "mermaid",
    ".provjson": "prov-json",
    ".prov": "prov-json",
}
_CHOICES = ", ".join(_FORMATS)

commands = typer.Typer()


@commands.command()
def export(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Where to write it, or - for standard output.")
    ],
    namespace: Namespace = DEFAULT_NAMESPACE,
    format: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"One of {_CHOICES}. Defaults to what FILE's name says."),
    ] = None,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    all_layers: Annotated[
        bool, typer.Option("--all-layers", help="Every agent, user and thread too.")
    ] = False,
    seq: Seq = None,
    at: At = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Write a namespace as a registry, GraphML, Mermaid or PROV-JSON, and say what the format lost."""
    chosen = _format_of(file) if format is None else _format_named(format)
    with options.connect(data_dir) as server:
        made = server.call(
            "export",
            scope=options.scope(namespace, agent, user, thread),
            format=_FORMATS[chosen],
            asOf=options.as_of(seq, at, None, None),
            layers=["ALL"] if all_layers else None,
        )["export"]
    if not made["seq"]:
        raise NotFound(f"The namespace {namespace!r} has nothing to export. Check its name, and the moment.")
    result = {"file": str(file), "format": chosen, "seq": made["seq"], "losses": made["losses"]}
    losses = [f"  {loss}" for loss in made["losses"]]
    if str(file) != "-":
        files.write(file, made["text"])
        lines = [f"Wrote {namespace} at commit {made['seq']} to {file}, as {chosen}."]
        lines += ["What the format lost:", *losses] if losses else []
        output.show(result, "\n".join(map(output.safe, lines)), as_json)
    elif as_json or sys.stdout.isatty():
        output.show(result | {"text": made["text"]}, made["text"], as_json)
    else:
        sys.stdout.buffer.write(made["text"].encode())
    if str(file) == "-" and not as_json:
        for loss in made["losses"]:
            output.note(loss)


def _format_named(name: str) -> str:
    plain = name.lower().replace("_", "-").replace(".", "-")
    for format in _FORMATS:
        spelled = format.replace(".", "-")
        if plain in (spelled, spelled.partition("-")[0]):
            return format
    raise BadInput(f"--format takes one of {_CHOICES}, not {name!r}.")


def _format_of(file: Path) -> str:
    format = _SUFFIXES.get(file.suffix.lower())
    words = file.stem.lower().replace("_", " ").replace("-", " ").replace(".", " ").split()
    if format == "network.json" and {"prov", "provenance"} & set(words):
        return "prov-json"
    if format == "beliefs.md" and {"nogood", "nogoods"} & set(words):
        return "nogoods.md"
    if format is None:
        raise BadInput(f"The name {str(file)!r} gives no format. Add --format with one of {_CHOICES}.")
    return format
