"""The command that writes the report on a decision or an action."""

from pathlib import Path
from typing import Annotated

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.cli import files, lookup, options, output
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

commands = typer.Typer()

_FORMS = {".md": "text", ".markdown": "text", ".txt": "text", ".html": "html", ".htm": "html"}


@commands.command()
def report(
    id: Annotated[str, typer.Argument(metavar="ID", help="The id of a decision or an action.")],
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A .md or .html file. Without it, Markdown is printed."),
    ] = None,
    seq: Seq = None,
    at: At = None,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Write the auditor's report on a decision or an action.

    It gives what was chosen and by whom, the evidence and the disputes at the decision, the approval and the
    start, how it ended, what has changed since, and the head of the chain.
    """
    form = "text" if file is None else _FORMS.get(file.suffix.lower())
    if form is None:
        raise BadInput(f"The name {str(file)!r} gives no format. End it with .md or .html.")
    scope, as_of = options.scope(namespace, agent, user, thread), options.as_of(seq, at, None, None)
    with options.connect(data_dir) as server:
        found = lookup.read_widely(server, "report", scope, id=id, asOf=as_of)["report"]
    if file is None:
        output.show(found, found["text"].rstrip(), as_json)
    else:
        files.write(file, found[form])
        result = {"file": str(file), "seq": found["seq"], "head": found["head"]}
        output.show(
            result, output.safe(f"Wrote the report on {id} at commit {found['seq']} to {file}."), as_json
        )
