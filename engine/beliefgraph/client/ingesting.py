"""Stores the messages of a conversation that the server doesn't have yet."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Quality
from beliefgraph.client.connection import Reply, given
from beliefgraph.client.messages import Message
from beliefgraph.client.results import Context, Update
from beliefgraph.client.turns import Turn

if TYPE_CHECKING:
    from beliefgraph.client.beliefs import Beliefs

# The class of each tool's results, or None to store none. `*` stands for the tools that aren't named.
Classes = Mapping[str, str | None]


def require_classes(tools: Classes) -> None:
    for tool, quality in tools.items():
        if quality is not None and quality not in Quality.__members__:
            raise BadInput(f"The class of {tool!r} must be None or one of {', '.join(Quality)}.")


def class_of(tool: str | None, tools: Classes) -> str | None:
    if tool is None and tools:
        # Its call was cut off the list, so it may be any of those that aren't trusted.
        return None if None in tools.values() else Quality.EXTERNAL_DOCUMENT
    return tools.get(tool or "*", tools.get("*", Quality.TOOL_RESULT))


def ingest(
    beliefs: "Beliefs", messages: Sequence[Message], tools: Classes, context: Context | None
) -> list[Update]:
    require_classes(tools)
    kept = [
        (message, *_sighting(beliefs, message, tools))
        for message in messages
        if message.text.strip() and not message.failed
        if message.kind != "result" or class_of(message.name, tools)
    ]
    if not kept:
        return []
    listed = [
        given(content=message.text, quality=fields["quality"], actor=fields.get("actor"), id=_id(message))
        for message, _, fields in kept
    ]
    known = beliefs._read("known_messages", messages=listed)
    shown = (beliefs._turn_of(context) if context else beliefs._turns.own) or Turn()
    turn = Turn(shown.message, shown=shown.shown, since=[*shown.since, *known["beliefs"]])
    updates, follows = [], None
    for (message, writer, fields), id in zip(kept, known["observations"], strict=True):
        if message.kind == "person":
            turn.message = message.text
            beliefs._turns.note_speaker(fields["actor"])
        if id is None:
            if message.kind == "reply":
                shown.answered = True
                fields |= given(basedOn=turn.in_view, handles=shown.handles[: limits.PAGE])
                fields |= given(answers=turn.message and turn.message[-limits.NAME :])
            place = given(id=_id(message), follows=follows)
            observation = given(content=message.text, observedAt=message.at, message=place, **fields)
            delta = writer._write("ingest", observation=observation)
            turn.since += (belief["id"] for belief in delta["beliefs"] if belief["holds"])
            updates.append(beliefs._update(delta, message.text, context))
            id = delta["observation"]["id"]
        follows = id
    return updates


def speaker_of(beliefs: "Beliefs", message: Message) -> str:
    name = message.name or "user"
    return "user" if name.casefold() == (beliefs.user or "").casefold() else name


def _id(message: Message) -> str | None:
    if message.id:
        return message.id[-limits.NAME :]
    return message.at.isoformat() if message.at else None


def _sighting(beliefs: "Beliefs", message: Message, tools: Classes) -> tuple["Beliefs", Reply]:
    """The client that writes it, and whose word it is."""
    if message.kind == "person":
        return beliefs._voice(speaker_of(beliefs, message))
    if message.kind == "reply":
        return beliefs, {"source": beliefs._source(None), "quality": Quality.MODEL_INFERENCE}
    source = f"tool:{message.name or 'unknown'}"
    return beliefs, {"source": source, "quality": class_of(message.name, tools), "tags": [source]}
