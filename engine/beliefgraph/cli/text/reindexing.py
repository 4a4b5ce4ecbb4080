"""The command that mends embeddings."""

from typing import Annotated

import typer

from beliefgraph.cli import options, output
from beliefgraph.cli.options import AsJson, DataDirectory

commands = typer.Typer()


@commands.command()
def reindex(
    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", metavar="NAME", help="Defaults to every namespace.")
    ] = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Embed the claims that have no embedding from the server's current model."""
    done = []
    with options.connect(data_dir) as transport:
        names = (
            [namespace] if namespace else [n["name"] for n in transport.call("namespace_names")["namespaces"]]
        )
        for name in names:
            status = transport.call("reindex", namespace=name)["reindex"]
            while left := status["pending"] + status["stale"]:
                output.note(f"{name}: {left:,} to go")
                status = transport.call("reindex", namespace=name)["reindex"]
            done.append({"namespace": name, **status})
    lines = (output.safe(f"{d['namespace']}: {d['embedded']:,} embedded with {d['model']}") for d in done)
    output.show({"namespaces": done}, "\n".join(lines) or "There is no namespace yet.", as_json)
