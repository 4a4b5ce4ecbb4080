"""The one event type that every transcript format and hook becomes."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.records import CallStatus, EventKind

UNNAMED_FILES = "*"
"""Stands in `paths` for files that were changed but that the log doesn't name."""
DISK = "working-tree"
"""The tool of a notice that files differ on disk. Its `cwd` is the top of their checkout."""
NOT_LOGGED = "[the output is not in the log]"


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """One thing that happened in an agent's work. A tool result carries its call.

    Attributes:
        key: The same each time that this event is read, from a grown file or from a hook.
        at: When it happened. A time without a zone is taken as UTC.
        began: When the call began, if other work may have gone on meanwhile.
        text: The message, or the tool's output.
        tool: The tool's name. On an assistant message, the tool that it spoke through, such as `finish`.
        command: The shell command. A poll of a running `process` has none.
        paths: The files that a file tool was given.
        removed_paths: The files that a patch deletes.
        process: Joins a command that is still running to the later events that report on it.
        digest: SHA-256 of the whole masked text, set when `text` is only a part of it.
    """

    __pydantic_config__ = ConfigDict(extra="forbid")

    key: str
    kind: EventKind
    at: datetime | None = None
    began: datetime | None = None
    text: str = ""
    tool: str | None = None
    command: str | None = None
    cwd: str | None = None
    paths: tuple[str, ...] = ()
    removed_paths: tuple[str, ...] = ()
    status: CallStatus = CallStatus.UNKNOWN
    exit_code: int | None = None
    process: str | None = None
    digest: str | None = None

    def __post_init__(self) -> None:
        if not self.key:
            raise BadInput("An event needs a key. Give it one that stays the same when it is sent again.")
        for name, time in (("at", self.at), ("began", self.began)):
            if time is not None and time.tzinfo is None:
                object.__setattr__(self, name, time.replace(tzinfo=UTC))

    @property
    def is_turn(self) -> bool:
        return self.kind in (EventKind.USER_MESSAGE, EventKind.TOOL_RESULT)

    def to_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults, as JSON values."""
        fields: dict[str, Any] = _adapter().dump_python(self, mode="json", exclude_defaults=True)
        return fields

    @staticmethod
    def from_json(fields: object) -> "Event":
        try:
            return _adapter().validate_python(fields)
        except ValidationError as error:
            raise BadInput(f"This is not a transcript event: {first_problem(error)}.") from None


@cache
def _adapter() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(str(part) for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        message = "there is no such key. Check its spelling and letter case"
    return f"{place}: {message}" if place else message


def fingerprint(*parts: object) -> str:
    """A short stable name for some values."""
    joined = "\0".join(str(part) for part in parts)
    return hashlib.sha256(joined.encode("utf-8", "replace")).hexdigest()[:20]


def bare_tool(name: str) -> str:
    """Without the prefix of an MCP server or an API, which is how the rules know a tool."""
    return name.strip().rsplit("__", 1)[-1].removeprefix("functions.") or "tool"


def brief(text: str, limit: int = 100) -> str:
    """The text on one line, cut to `limit` characters."""
    line = " ".join(text[: limit * 4].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
