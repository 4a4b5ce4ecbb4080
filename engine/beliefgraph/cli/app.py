"""Puts the groups of commands together, and turns whatever goes wrong into one message."""

import importlib
import itertools
import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from beliefgraph.base.errors import BadInput, BeliefGraphError, Unavailable
from beliefgraph.cli import output

# Each heading of the help, and the modules of this package whose `commands` (a Typer) it lists.
# They are all imported at every run, so they import anything heavy inside their commands.
GROUPS = {
    "Start here": ("demo", "server", "importing.command", "beliefs", "supposing"),
    "Agents": (
        "transcripts.timeline",
        "transcripts.importing",
        "transcripts.installing",
        "mcp",
        "guidance",
        "schema",
    ),
    "Operators": (
        "doctor",
        "explorer",
        "recall",
        "copies",
        "audit",
        "reporting",
        "approvals",
        "disputes",
        "keys",
        "learning.commands",
        "text.observing",
        "text.reindexing",
        "backups",
        "purging",
    ),
    "Analysts": ("analytics", "exporting"),
    "Ledger": ("registries",),
}


class _Sections(TyperGroup):
    """Lists commands under headings. Typer's own way needs rich, whose import would double the time."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        sections: dict[str, list[tuple[str, str]]] = {heading: [] for heading in GROUPS}
        for name, command in self.commands.items():
            if not command.hidden:
                summary = command.get_short_help_str(limit=200)
                sections[vars(command)["rich_help_panel"]].append((name.ljust(width), summary))
        for heading, rows in sections.items():
            if not rows:
                continue
            with formatter.section(heading):
                formatter.write_dl(rows)


def build() -> typer.Typer:
    app = typer.Typer(
        cls=_Sections,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
    )
    app.callback(invoke_without_command=True)(_root)
    for heading, module in ((heading, module) for heading, modules in GROUPS.items() for module in modules):
        commands: typer.Typer = importlib.import_module(f"beliefgraph.cli.{module}").commands
        for command in commands.registered_commands:
            command.rich_help_panel = heading
        for group in commands.registered_groups:
            group.rich_help_panel = heading
        app.add_typer(commands)
    return app


def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Keeps an agent's beliefs right as the evidence changes."""
    if version:
        from importlib import metadata

        print(f"beliefgraph {metadata.version('beliefgraph')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    arguments = sys.argv[1:] if arguments is None else arguments
    output.tolerate_any_encoding()
    try:
        status = typer.main.get_command(build()).main(arguments, "beliefgraph", standalone_mode=False)
    except Exception as error:
        if os.environ.get("BELIEFGRAPH_DEBUG"):
            raise
        # Read from the arguments, since it may be their parsing that failed.
        as_json = "--json" in itertools.takewhile(lambda argument: argument != "--", arguments)
        output.show_error(_explained(error), as_json)
        status = 1
    sys.exit(status)


def _explained(error: Exception) -> BeliefGraphError:
    match error:
        case BeliefGraphError():
            return error
        case typer.TyperException():
            context = getattr(error, "ctx", None)
            message = error.format_message().strip()
            if context and message.startswith("Usage:"):
                message = "Missing command."
            message += "" if message.endswith((".", "?", ")")) else "."
            return BadInput(f"{message} See `{context.command_path if context else 'beliefgraph'} --help`.")
        case typer.Abort():
            return BadInput("Cancelled.")
        case OSError(strerror=str(reason)):
            return Unavailable(f"{error.filename}: {reason}." if error.filename else f"{reason}.")
    return BeliefGraphError(
        f"Unexpected {type(error).__name__}: {error}. This is a bug: BELIEFGRAPH_DEBUG=1 shows where."
    )
