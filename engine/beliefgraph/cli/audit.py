"""The command that checks a namespace for tampering."""

from typing import Annotated

import typer

from beliefgraph.base.errors import NotFound
from beliefgraph.base.phrases import counted
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, Namespace

commands = typer.Typer()


@commands.command()
def audit(
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help="A head hash from an earlier audit, which must be in the chain."),
    ] = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Check that nobody has tampered with a namespace.

    It checks the hash chain, the content, and that stored truth is the computed one. It exits with 1 if it
    finds a problem. Keep the head hash elsewhere: with --head, a history rewritten as a whole shows too.
    """
    from beliefgraph.cli.layout import Report, styled

    with options.connect(data_dir) as server:
        found = server.call("audit", namespace=namespace, head=head)["audit"]
    if found["ok"] and found["seq"] == 0:
        raise NotFound(f"Nothing is stored in the namespace {namespace!r}. Name another with --namespace.")
    report = Report()
    if found["ok"]:
        report.heading(f"{namespace} is intact: {counted(found['seq'], 'commit')} checked.", "bold green")
    else:
        report.heading(f"{namespace} has {counted(len(found['problems']), 'problem')}.", "bold red")
        report.rows(("-", problem) for problem in found["problems"])
    report.line(styled("head", "dim"), found["head"])
    output.show(found, report, as_json)
    if not found["ok"]:
        raise typer.Exit(1)
