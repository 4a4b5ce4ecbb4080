"""The command that prints the GraphQL schema."""

from enum import StrEnum
from typing import Annotated

import typer

from beliefgraph.cli import output
from beliefgraph.cli.options import AsJson

commands = typer.Typer()


class Audience(StrEnum):
    ALL = "all"
    AGENT = "agent"


@commands.command("schema")
def show_schema(
    audience: Annotated[
        Audience,
        typer.Option("--for", case_sensitive=False, help="`agent` gives what fits a prompt, with examples."),
    ] = Audience.ALL,
    as_json: AsJson = False,
) -> None:
    """Print the GraphQL schema, or the part that an agent needs."""
    from beliefgraph.server.agent_schema import for_agent
    from beliefgraph.server.schema import schema

    text = for_agent(schema._schema) if audience is Audience.AGENT else str(schema)
    output.show({"for": audience, "schema": text}, text, as_json)
