"""Writes docs/cli.md from the commands' own help. Run it after changing a command."""

import inspect
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from beliefgraph.cli.app import GROUPS, build

PAGE = Path(__file__).parent.parent / "docs" / "cli.md"
# An option that this many commands take, with the same meaning, is described once.
_SHARED_BY = 5
_INTRODUCTION = """\
# Command line

<!-- Made from the commands' help by scripts/generate_cli_docs.py. -->

`beliefgraph COMMAND --help` explains each option. Results go to stdout, and notes and errors to stderr.
A command that fails exits with 1, or 2 for a usage error. With `--json` it prints
`{"error": {"code": ..., "message": ...}}` on stdout. [Operations](operations.md#settings) has the settings.

Many commands share these options, which are not repeated below:"""


def _leaves(command: Any, path: str) -> Iterator[tuple[str, Any]]:
    children = getattr(command, "commands", None)
    if children is None or command.invoke_without_command:
        yield path, command
    for name, child in (children or {}).items():
        if not child.hidden:
            yield from _leaves(child, f"{path} {name}")


def _prose(text: str) -> str:
    """Help is plain text, so outside its code spans nothing may act as Markdown."""
    parts = re.split(r"(`[^`]*`)", text.replace("\b\n", ""))
    parts[::2] = (re.sub(r"([*<$])", r"\\\1", part) for part in parts[::2])
    return "".join(parts)


def _parameters(command: Any, kind: str) -> list[Any]:
    return [each for each in command.params if each.param_type_name == kind and not each.hidden]


def _meaning(option: Any) -> str:
    return f"- `{option.opts[0]}`: {_prose(' '.join((option.help or '').split()))}"


def _entry(path: str, command: Any, shared: list[str]) -> str:
    arguments = (each.metavar or each.name.upper() for each in _parameters(command, "argument"))
    options = (each.opts[0] for each in _parameters(command, "option") if _meaning(each) not in shared)
    summary = " ".join(inspect.cleandoc(command.help).split("\n\n")[0].split())
    return f"- `{' '.join([path, *arguments, *options])}`: {_prose(summary)}"


def page() -> str:
    root: Any = typer.main.get_command(build())
    groups: dict[str, list[tuple[str, Any]]] = {heading: [] for heading in GROUPS}
    for name, command in root.commands.items():
        if not command.hidden:
            groups[command.rich_help_panel] += _leaves(command, name)
    commands = (command for group in groups.values() for _, command in group)
    uses = Counter(_meaning(option) for command in commands for option in _parameters(command, "option"))
    shared = [meaning for meaning, count in uses.most_common() if count >= _SHARED_BY]

    blocks = [_INTRODUCTION, "\n".join(shared)]
    for heading, group in groups.items():
        blocks += [f"## {heading}", "\n".join(_entry(path, command, shared) for path, command in group)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
