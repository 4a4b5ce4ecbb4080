"""The command that shows a transcript's beliefs, turn by turn."""

from typing import Annotated, Any

import typer

from beliefgraph.base.errors import NotFound
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, Agent, AsJson, DataDirectory, Namespace, Thread, User

commands = typer.Typer()


@commands.command()
def timeline(
    types: Annotated[
        list[str] | None,
        typer.Option("--type", metavar="TYPE", help="Only beliefs of this type. May be repeated."),
    ] = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Show a transcript's beliefs rising and falling, turn by turn."""
    scope = options.scope(namespace, agent, user, thread)
    reply: lookup.Reply = {}
    with options.connect(data_dir) as transport:

        def fetch(after: str | None) -> lookup.Reply:
            reply.update(transport.call("timeline", scope=scope, types=types or None, after=after))
            return dict(reply["timeline"])

        spells = list(lookup.paged(fetch))
    transcript = reply["transcript"]
    if transcript is None:
        raise NotFound(
            "There is no transcript here. Check --namespace and --thread, or run `beliefgraph import FILE`."
        )
    heading = f"{output.safe(transcript['source'])}, turns 1 to {transcript['turns']}"
    lines = _rises_and_falls(spells) or ["No belief rose."]
    output.show(transcript | {"spells": spells}, "\n".join([heading, *lines]), as_json)


def _rises_and_falls(spells: list[dict[str, Any]]) -> list[str]:
    changes = []
    for spell in spells:
        belief, truth = spell["belief"], spell["truth"]
        marker = "" if truth == "SUPPORTED" else f" ({truth.lower()})"
        changes.append((spell["rose"], True, f"+ {belief['type']}{marker} :: {output.safe(belief['text'])}"))
        if spell["fell"] is not None:
            changes.append((spell["fell"], False, f"- {belief['type']}{marker}"))
    changes.sort(key=lambda change: change[:2])
    turns = [turn for turn, _, _ in changes]
    return [
        f"{turn if turn != before else '':>5}  {text}"
        for before, (turn, _, text) in zip([None, *turns], changes, strict=False)
    ]
