"""The command that shows what to find out next."""

from typing import Annotated, Any

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, Agent, AsJson, DataDirectory, Namespace, Thread, User

commands = typer.Typer()


@commands.command()
def moves(
    limit: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many to show.")] = 10,
    accept: Annotated[str | None, typer.Option(metavar="MOVE", help="Take this move on, for a day.")] = None,
    snooze: Annotated[str | None, typer.Option(metavar="MOVE", help="Put this move off for an hour.")] = None,
    dismiss: Annotated[str | None, typer.Option(metavar="MOVE", help="Drop this move.")] = None,
    answered: Annotated[bool, typer.Option("--answered", help="Show the answered moves instead.")] = False,
    all_layers: Annotated[
        bool, typer.Option("--all-layers", help="Look at every agent, user and thread.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show clarity, and what is most worth finding out next."""
    answers = {"accept": accept, "snooze": snooze, "dismiss": dismiss}
    given = {answer: move for answer, move in answers.items() if move is not None}
    if len(given) > 1:
        raise BadInput("Give only one of --accept, --snooze and --dismiss.")
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as server:
        for answer, move in given.items():
            server.call(f"client_{answer}_move", scope=scope, id=move)
        guidance = server.call(
            "client_moves",
            scope=scope,
            first=limit,
            status=["ACCEPTED", "SNOOZED", "DISMISSED"] if answered else None,
            layers=["ALL"] if all_layers else None,
        )["guidance"]
    output.show(guidance, "\n".join(map(output.safe, _lines(guidance))), as_json)


def _lines(guidance: dict[str, Any]) -> list[str]:
    lines = [
        "Clarity {score:.2f}: decisions resolved {decisionsResolved:.2f}, certainty {certainty:.2f}, "
        "coherence {coherence:.2f}, coverage {coverage:.2f}".format(**guidance["clarity"])
    ]
    for move in guidance["moves"]:
        status = "" if move["status"] == "OPEN" else f" ({move['status'].lower()})"
        details = (move["why"], f"To settle it: {move['settledBy']}", f"{move['id']}{status}")
        lines += ["", f"{move['value']:6.1f}  {move['text']}", *(f"{'':8}{detail}" for detail in details)]
    return lines if guidance["moves"] else [*lines, "No moves."]
