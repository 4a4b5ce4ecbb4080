"""The commands that work the queue of held actions."""

from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base.phrases import counted
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    DataDirectory,
    ListsByDefault,
    Namespace,
    Reason,
    Thread,
    User,
)

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport


commands = typer.Typer()
approvals = typer.Typer(cls=ListsByDefault, help="List, approve and reject held actions.")
commands.add_typer(approvals, name="approvals")

ActionId = Annotated[str, typer.Argument(metavar="ACTION", help="The action's id.")]


@approvals.command("list")
def list_approvals(
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """List the actions that wait for approval, oldest first.

    Without --agent, --user or --thread, it looks in every layer.
    """
    from beliefgraph.cli import grounds
    from beliefgraph.cli.layout import Report

    with options.connect(data_dir) as server:
        held = lookup.every_page(server, "approval_queue", options.scope(namespace, agent, user, thread))
    report = Report().heading(f"{counted(len(held), 'action')} waiting for approval in {namespace}")
    for action in held:
        grounds.action(report, action)
    if held:
        report.gap().line(f"To approve no more than is shown here, add --seen {held[0]['seenSeq']}")
    output.show(held, report, as_json)


@approvals.command()
def approve(
    id: ActionId,
    until: Annotated[
        str | None, typer.Option(metavar="TIME", help="When the approval runs out, in ISO 8601.")
    ] = None,
    seen: Annotated[
        int | None,
        typer.Option(metavar="COMMIT", help="Refuse if it has had a new ground since this commit."),
    ] = None,
    reason: Reason = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Let a held action start.

    The gate checks again when it starts: a new ground holds it again, and no approval overrides DENY.
    """
    end = options.moment("--until", until)
    with options.connect(data_dir) as server:
        _review(server, "review_approve", namespace, id, as_json, until=end, seenSeq=seen, reason=reason)


@approvals.command()
def reject(
    id: ActionId,
    reason: Reason = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Refuse an action, so that it can never start."""
    with options.connect(data_dir) as server:
        _review(server, "review_reject", namespace, id, as_json, reason=reason)


def _review(
    server: "Transport", operation: str, namespace: str, id: str, as_json: bool, **variables: object
) -> None:
    from beliefgraph.cli import grounds
    from beliefgraph.cli.layout import Report

    located = lookup.locate(server, options.scope(namespace), id, "action")
    action = server.call(operation, scope=located.scope, id=located.id, **variables)["action"]
    output.show(action, grounds.action(Report(), action), as_json)
