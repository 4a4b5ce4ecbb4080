"""Reads a conversation as OpenAI's APIs, Anthropic's and LangChain hold it, in dicts or in their objects."""

import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any, Literal, NamedTuple

from beliefgraph.base.errors import BadInput

Kind = Literal["person", "reply", "result"]
_KINDS: dict[str, Kind | None] = {
    **dict.fromkeys(("user", "human"), "person"),
    **dict.fromkeys(("assistant", "ai"), "reply"),
    **dict.fromkeys(("tool", "function"), "result"),
    **dict.fromkeys(("system", "developer", "remove")),
}
_TEXTS = ("text", "input_text", "output_text")
_CALLS = ("tool_use", "tool_call", "function_call", "custom_tool_call")
_RESULTS = ("tool_result", "function_call_output", "custom_tool_call_output")


class Message(NamedTuple):
    """`name` is the speaker's or the tool's. A result's `id` is that of its call."""

    kind: Kind
    text: str
    name: str | None = None
    id: str | None = None
    at: datetime | None = None
    failed: bool = False


def read_messages(messages: Iterable[object]) -> list[Message]:
    """Without system prompts. A reply that only calls tools has no text."""
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise BadInput("ingest takes a list of messages. For one person's words, use heard.")
    found: list[Message] = []
    tools: dict[str | None, str] = {}
    for number, message in enumerate(messages, 1):
        try:
            found += _read(message, tools)
        except ValueError as error:
            raise BadInput(f"Message {number} can't be read, so nothing was stored: {error}.") from None
    return found


def as_text(value: object) -> str:
    """A tool's result: its text parts, or else its JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, list) and value and all(map(_is_part, value)):
        return _text(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def _is_part(value: object) -> bool:
    kind = _get(value, "type")
    if kind in _TEXTS:
        return isinstance(_get(value, "text"), str)
    media = ("image", "image_url", "input_image", "audio", "file", "input_file", "document")
    data = ("source", "image_url", "base64", "file_data", "file_id", "file")
    return kind in media and any(_get(value, name) for name in data)


def _get(item: object, *names: str) -> Any:
    """The first of these fields that has a value."""
    values = (item.get(name) if isinstance(item, Mapping) else getattr(item, name, None) for name in names)
    return next((value for value in values if value is not None), None)


def _name(item: object, *names: str) -> str | None:
    value = _get(item, *names)
    return None if value in (None, "") else str(value)


def _text(content: object) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        raise ValueError("its content must be a string, a list of parts or null")
    texts = [
        part if isinstance(part, str) else _get(part, "text") or ""
        for part in content
        if isinstance(part, str) or _get(part, "type") in (*_TEXTS, None)
    ]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError("the text of a part must be a string")
    return "\n".join(filter(None, texts))


def _time(message: object) -> datetime | None:
    at = _get(message, "at")
    at = datetime.fromisoformat(at) if isinstance(at, str) else at
    if at is not None and not (isinstance(at, datetime) and at.tzinfo):
        raise ValueError("its `at` must be a time with a zone")
    return at


def _read(message: object, tools: dict[str | None, str]) -> Iterator[Message]:
    match message:
        case [str(role), content]:
            message = {"role": role, "content": content}
        # LangChain's two stored forms.
        case {"type": str(), "data": Mapping() as inner} | {"lc": _, "kwargs": Mapping() as inner}:
            message = {"type": _get(message, "type"), **inner}
    content, at = _get(message, "content"), _time(message)
    parts = [message, *(content if isinstance(content, list | tuple) else ())]
    calls = [part for part in parts if _get(part, "type") in _CALLS]
    for call in (*calls, *(_get(message, "tool_calls") or ())):
        tools[_name(call, "call_id", "id")] = _get(_get(call, "function", "custom") or call, "name")

    def result(part: object) -> Message:
        id = _name(part, "tool_call_id", "tool_use_id", "call_id")
        failed = bool(_get(part, "is_error")) or _get(part, "status") == "error"
        text = as_text(_get(part, "content", "output"))
        return Message("result", text, _name(part, "name") or tools.get(id), id, at, failed)

    # Anthropic's come inside a user's message.
    yield from (result(part) for part in parts if _get(part, "type") in _RESULTS)
    role = str(_get(message, "role", "type")).lower().removesuffix("messagechunk")
    if role not in _KINDS:
        # The Responses API lists calls, reasoning and the like beside the messages.
        is_item = _get(message, "role") is None and isinstance(_get(message, "type"), str)
        if is_item and (role == "reasoning" or (content is None and role not in _TEXTS)):
            if calls:
                yield Message("reply", "")
            return
        raise ValueError("it needs the role user, assistant, tool, system or developer")
    kind = _KINDS[role]
    # LangChain passes a model's summary off as a person's message.
    if kind is None or _get(_get(message, "additional_kwargs"), "lc_source") == "summarization":
        return
    if kind == "result":
        yield result(message)
    elif (text := _text(content)).strip() or kind == "reply":
        yield Message(kind, text, _name(message, "name"), _name(message, "id"), at)
