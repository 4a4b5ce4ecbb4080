"""The command that says that one source copies another."""

from typing import Annotated

import typer

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, DryRun, Namespace, Reason

commands = typer.Typer()


@commands.command("declare-copy")
def declare_copy(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The copy's exact name.")],
    of: Annotated[str | None, typer.Option(metavar="SOURCE", help="The original's exact name.")] = None,
    withdraw: Annotated[bool, typer.Option("--withdraw", help="Take the declaration back.")] = False,
    in_advance: Annotated[
        bool, typer.Option("--in-advance", help="Allow a source that nothing has come from yet.")
    ] = False,
    dry_run: DryRun = False,
    reason: Reason = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Make a source one voice with its original.

    The two then count once in votes and confidence, and a recall of the original takes the copy.
    """
    from beliefgraph.cli import consequences

    if withdraw == (of is not None) or (withdraw and in_advance):
        raise BadInput("Give either --of, with --in-advance if need be, or --withdraw.")
    with options.connect(data_dir) as server:
        for name in (source, of) if of is not None and not in_advance else ():
            if not lookup.knows_source(server, options.scope(namespace), name):
                raise NotFound(f"Nothing has come from {name!r}. Check its exact name, or pass --in-advance.")
        operation = "withdraw_copy_in_full" if withdraw else "declare_copy_in_full"
        result = consequences.write(
            server, operation, dry_run=dry_run, namespace=namespace, source=source, of=of, reason=reason
        )
    verbs, what = (
        (("Withdrawing", "Withdrew"), f"that {source} is a copy")
        if withdraw
        else (("Declaring", "Declared"), f"{source} a copy of {of}")
    )
    output.show(result, consequences.describe(result, f"{verbs[0]} {what}", f"{verbs[1]} {what}"), as_json)
