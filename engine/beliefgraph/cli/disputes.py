"""The commands that show disputes and rule on them."""

from typing import Annotated

import typer

from beliefgraph.base.errors import NotFound
from beliefgraph.base.phrases import counted
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    DataDirectory,
    DryRun,
    ListsByDefault,
    Namespace,
    Reason,
    Thread,
    User,
)

commands = typer.Typer()
disputes = typer.Typer(cls=ListsByDefault, help="List open disputes, and rule on them.")
commands.add_typer(disputes, name="disputes")

ConflictId = Annotated[str, typer.Argument(metavar="CONFLICT", help="The dispute's id.")]


@disputes.command("list")
def list_disputes(
    about: Annotated[
        str | None, typer.Option(metavar="ID", help="Only those beneath this claim, decision or action.")
    ] = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """List the open disputes, with each side's sources.

    Without --agent, --user or --thread, it looks in every layer or, with --about, from that record's.
    """
    from beliefgraph.cli import grounds
    from beliefgraph.cli.layout import Report

    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        if about is None:
            found = lookup.every_page(server, "open_disputes", scope)
        else:
            located = lookup.locate(server, scope, about, "claim", "decision", "action")
            place = scope if lookup.names_layer(scope) else located.scope
            asked = {"scope": place, "about": located.id}
            found = list(
                lookup.paged(lambda at: server.call("open_disputes", after=at, **asked)["conflicts"])
            )
    report = Report().heading(f"{counted(len(found), 'open dispute')} in {namespace}")
    for conflict in found:
        grounds.dispute(report, conflict, conflict)
    output.show(found, report, as_json)


@disputes.command()
def dismiss(
    id: ConflictId,
    reason: Reason = None,
    dry_run: DryRun = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Keep today's standing, and set the losing words aside."""
    from beliefgraph.cli import consequences

    with options.connect(data_dir) as server:
        conflict = lookup.read_widely(server, "conflict_layer", options.scope(namespace), id=id)["conflict"]
        if conflict is None:
            raise NotFound(
                f"There is no conflict {id!r} in the namespace {namespace!r}. See `disputes list`."
            )
        result = consequences.write(
            server, "dismiss_in_full", dry_run=dry_run, scope=conflict["scope"], id=id, reason=reason
        )
    output.show(result, consequences.describe(result, f"Dismissing {id}", f"Dismissed {id}"), as_json)


@disputes.command()
def resolve(
    id: ConflictId,
    loser: Annotated[str, typer.Option(metavar="CLAIM", help="The side that is wrong.")],
    reason: Reason = None,
    dry_run: DryRun = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Rule against one side, and retract it. Its sources can't bring it back."""
    from beliefgraph.cli import consequences

    with options.connect(data_dir) as server:
        side = lookup.locate(server, options.scope(namespace), loser, "claim")
        result = consequences.write(
            server, "resolve_in_full", dry_run=dry_run, scope=side.scope, id=id, loser=side.id, reason=reason
        )
    report = consequences.describe(result, f"Ruling against {loser}", f"Ruled against {loser}")
    output.show(result, report, as_json)


@disputes.command()
def rank(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="The source whose word stands.")],
    over: Annotated[str, typer.Option(metavar="SOURCE", help="The one that gives way; '*' is all others.")],
    undo: Annotated[bool, typer.Option("--undo", help="Take the declaration back.")] = False,
    dry_run: DryRun = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Declare that a source outranks another, so that their differences are no dispute."""
    from beliefgraph.cli import consequences

    ranking: lookup.Reply = {"namespace": namespace, "source": source, "over": over, "outranks": not undo}
    with options.connect(data_dir) as server:
        result = consequences.write(server, "rank_in_full", dry_run=dry_run, **ranking)
    what = f"the rank of {source} over {over}"
    deed, done = ("Taking back", "Took back") if undo else ("Declaring", "Declared")
    output.show(result, consequences.describe(result, f"{deed} {what}", f"{done} {what}"), as_json)
