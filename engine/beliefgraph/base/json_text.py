"""JSON as it comes in files: parsed into values that are safe to store, or refused with the place."""

import json
import re
from collections.abc import Callable
from typing import Any

from beliefgraph.base.decoding import well_formed
from beliefgraph.base.errors import BadInput

MAX_DEPTH = 200

# An escaped backslash and a whole pair are matched too, so that neither is taken for a lone half.
_SURROGATE_ESCAPE = re.compile(
    r"(\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2})|\\u[dD][89a-fA-F][0-9a-fA-F]{2}"
)
_UNFINISHED_TOKEN = re.compile(r"\\?[\w.+\-\ufffd]*\s*")
_OPENING = re.compile(r"""(?:.*+\n\s*+){0,3}?(?:\{\s*+["']|\[\s*+\{)""")


def holds_json(text: str) -> bool:
    """Whether text is meant as JSON, though a title, a comment or a code fence may stand before it."""
    text = text.lstrip()
    return text.startswith(("{", "[")) or bool(_OPENING.match(text))


def parse_json(
    text: str,
    name: str,
    *,
    line: int = 1,
    build_object: Callable[[list[tuple[str, Any]]], Any] | None = None,
    build_number: Callable[[str], Any] | None = None,
) -> Any:
    """The value of JSON text that starts on `line` of the file `name`.

    Escapes of lone surrogates become U+FFFD. `build_object` sees each object's pairs, repeated keys included,
    and `build_number` each number as it was written.
    """
    safe = _SURROGATE_ESCAPE.sub(lambda match: match[1] or r"\ufffd", well_formed(text))
    try:
        value = json.loads(
            safe,
            object_pairs_hook=build_object,
            parse_int=build_number,
            parse_float=build_number,
            parse_constant=build_number,
        )
    except json.JSONDecodeError as error:
        place = f"line {line + error.lineno - 1}, column {error.colno}"
        raise BadInput(f"{name}, {place}: {_cause(error)}") from None
    except ValueError:
        raise BadInput(f"{name}, from line {line}: a number has too many digits. Put it in quotes.") from None
    except RecursionError:
        raise _too_deep(name, line) from None
    if text.count("[") + text.count("{") > MAX_DEPTH and _is_too_deep(value):
        raise _too_deep(name, line)
    return value


def _cause(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if not error.doc.strip():
        return "there is no JSON here, only blank space."
    if error.msg == "Extra data":
        return "more text follows the end of the JSON. Remove it."
    if error.msg.startswith("Unterminated") or (before and _UNFINISHED_TOKEN.fullmatch(after)):
        return "the JSON is cut off before its end. Get a complete copy, or remove the unfinished part."
    if after.startswith(("<<<<<<<", "=======", ">>>>>>>")):
        return "this is the marker of a merge conflict. Finish the merge first."
    if after.startswith("```"):
        return "this is a Markdown code fence. Remove the fences around the JSON."
    if after.startswith(("//", "/*", "#")):
        return "JSON allows no comments. Remove it."
    if "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("]", "}"))):
        return "JSON allows no comma before a closing bracket. Remove it."
    if not before and holds_json(after):
        return "a title or other text stands before the JSON. Remove it."
    if error.msg.startswith("Invalid control"):
        return r"a string holds a line break or a tab, or lacks its closing quote. Write \n or \t instead."
    return f"this is not valid JSON ({error.msg[0].lower()}{error.msg[1:]}), at {after[:20]!r}."


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
        if not level:
            return False
    return True


def _too_deep(name: str, line: int) -> BadInput:
    return BadInput(f"{name}, from line {line}: the JSON is nested more than {MAX_DEPTH} deep. Flatten it.")
