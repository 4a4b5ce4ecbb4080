"""The options that commands share, and the connection and scope that they stand for."""

import os
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from beliefgraph.base import discovery
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli import output

if TYPE_CHECKING:
    from beliefgraph.base.transport import Transport

DEFAULT_NAMESPACE = "default"

Namespace = Annotated[
    str,
    typer.Option("--namespace", "-n", envvar="BELIEFGRAPH_NAMESPACE", metavar="NAME", help="The namespace."),
]
Agent = Annotated[str | None, typer.Option("--agent", metavar="NAME", help="Work in this agent's layer.")]
User = Annotated[str | None, typer.Option("--user", metavar="NAME", help="Work in this user's layer.")]
Thread = Annotated[str | None, typer.Option("--thread", metavar="NAME", help="Work in this thread's layer.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result, or the error, as JSON.")]
DataDirectory = Annotated[
    Path | None,
    typer.Option(
        "--data-dir",
        metavar="DIR",
        help="The local server's folder. Defaults to BELIEFGRAPH_DATA_DIR, or else your data folder.",
    ),
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")]
Reason = Annotated[str | None, typer.Option("--reason", metavar="TEXT", help="Why, for the history.")]
Seq = Annotated[int | None, typer.Option("--seq", metavar="N", help="As it was at this commit.")]
At = Annotated[
    str | None,
    typer.Option("--at", metavar="TIME", help="As it was at this time: ISO 8601, local if it has no zone."),
]
Turn = Annotated[
    int | None, typer.Option("--turn", metavar="N", help="As it was at this turn of a transcript.")
]
ValidAt = Annotated[
    str | None,
    typer.Option("--valid-at", metavar="TIME", help="What is now believed to have been true at this time."),
]


class ListsByDefault(TyperGroup):
    """A group that runs its `list` when no command is named."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names):
            args = ["list", *args]
        return super().parse_args(ctx, args)


def current_namespace() -> str:
    return os.environ.get("BELIEFGRAPH_NAMESPACE") or DEFAULT_NAMESPACE


def moment(option: str, text: str | None) -> datetime | None:
    if text is None:
        return None
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError, OSError):
        raise BadInput(f"{option} takes a time such as 2026-03-01T14:30Z, not {text!r}.") from None


def as_of(
    seq: int | None, at: str | None, turn: int | None, valid_at: str | None
) -> dict[str, object] | None:
    """The API's `AsOf` input, or None for now."""
    if sum(value is not None for value in (seq, at, turn)) > 1:
        raise BadInput("Choose one of --seq, --at and --turn.")
    given = {
        "seq": seq,
        "recordedAt": moment("--at", at),
        "turn": turn,
        "validAt": moment("--valid-at", valid_at),
    }
    return {name: value for name, value in given.items() if value is not None} or None


def scope(
    namespace: str, agent: str | None = None, user: str | None = None, thread: str | None = None
) -> dict[str, str | None]:
    """The API's `Scope` input."""
    return {"namespace": namespace, "agent": agent, "user": user, "thread": thread}


def connect(data_dir: Path | None = None) -> "Transport":
    """A transport to the server that BELIEFGRAPH_URL names, or else to the local one, started if need be."""
    from beliefgraph.base.transport import Transport

    endpoint = discovery.find(data_dir, report=output.note)
    return Transport(endpoint.url, endpoint.key)


QualityOption = Annotated[
    Quality | None,
    typer.Option(
        "--quality",
        case_sensitive=False,
        metavar="QUALITY",
        help="How far to trust it. The default, EXTERNAL_DOCUMENT, and MODEL_INFERENCE are weak. "
        "HUMAN_ASSERTION, TOOL_RESULT and DIRECT_OBSERVATION settle.",
    ),
]
