"""The command that quarantines, releases or erases a source."""

import sys
from typing import Annotated

import typer

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, DryRun, Namespace, Reason

commands = typer.Typer()


@commands.command()
def recall(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The source's exact name, such as a URL.")],
    dry_run: DryRun = False,
    release: Annotated[bool, typer.Option("--release", help="End the source's quarantine.")] = False,
    erase: Annotated[bool, typer.Option("--erase", help="Erase what the source said, for good.")] = False,
    in_advance: Annotated[
        bool, typer.Option("--in-advance", help="Quarantine a source that nothing has come from yet.")
    ] = False,
    is_agent: Annotated[
        bool, typer.Option("--agent", help="SOURCE is an agent's name: withdraw all that it wrote, for good.")
    ] = False,
    confirm: Annotated[
        str | None, typer.Option(metavar="PREVIEW", help="Go ahead only if it does what that dry run showed.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", "-y", help="On a terminal, don't ask before erasing.")
    ] = False,
    reason: Reason = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Quarantine a source, and list everything it touched.

    It lists every belief that fell, every decision undermined, every action already taken on them, and every
    action whose decision rested on the source at the time. What the source says later doesn't count either.
    """
    from beliefgraph.cli import consequences

    if release + erase + in_advance + is_agent > 1:
        raise BadInput("Choose one of --release, --erase, --in-advance and --agent.")
    if is_agent:
        asked = {"namespace": namespace, "agent": source, "reason": reason}
        with options.connect(data_dir) as server:
            result = consequences.write(
                server, "recall_agent_in_full", dry_run=dry_run, confirm=confirm, **asked
            )
        _show(result, f"Recalling {source}", f"Recalled {source}", as_json)
        return
    if erase and reason is not None:
        raise BadInput("An erasure stores no reason, since it might repeat the words. Leave out --reason.")
    if erase and not dry_run and not yes and sys.stdin.isatty():
        typer.confirm(f"Erase all that {output.safe(source)} said? It can't be undone.", abort=True, err=True)
    operation, deed, done = (
        ("erase_source_in_full", "Erasing", "Erased")
        if erase
        else ("release_in_full", "Releasing", "Released")
        if release
        else ("quarantine_in_full", "Quarantining", "Quarantined")
    )
    scope = options.scope(namespace)
    with options.connect(data_dir) as server:
        # The server would quarantine a mistyped name too, and leave the real source counting.
        if not (release or erase or in_advance or lookup.knows_source(server, scope, source)):
            raise NotFound(
                f"Nothing has come from {source!r} in the namespace {namespace!r}. Check its exact name and "
                "--namespace, or pass --in-advance to quarantine it all the same."
            )
        # An erasure takes the trail with it, and a quarantine is too urgent to wait for it.
        exposed = consequences.exposure(server, scope, source) if erase else None
        result = consequences.write(
            server,
            operation,
            dry_run=dry_run,
            confirm=confirm,
            namespace=namespace,
            source=source,
            reason=reason,
        )
        result["exposure"] = consequences.exposure(server, scope, source) if exposed is None else exposed
    _show(result, f"{deed} {source}", f"{done} {source}", as_json)


def _show(result: lookup.Reply, deed: str, done: str, as_json: bool) -> None:
    from beliefgraph.cli import consequences

    report = consequences.describe(result, deed, done)
    if result["dryRun"] and result["changed"]:
        report.gap().line(f"To do just this, repeat the command with --confirm {result['preview']}")
    output.show(result, report, as_json)
