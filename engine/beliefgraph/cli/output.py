"""What commands print: results on stdout, as text or as JSON, and everything else on stderr."""

import io
import json
import re
import sys
from typing import TYPE_CHECKING

from beliefgraph.base.discovery import ERROR_PREFIX
from beliefgraph.base.errors import BeliefGraphError

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

# Control characters, line and paragraph separators, marks that reorder text, and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str, *, multiline: bool = False) -> str:
    """Stored text as a terminal may show it: whatever could act on the terminal is spelled out instead.

    Line breaks are spelled out too, so that a claim can't forge a line, unless the text is `multiline`.
    """
    if multiline:
        return "\n".join(map(safe, text.split("\n")))
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def show(result: object, text: "RenderableType", as_json: bool) -> None:
    """Prints a command's result: `result` as JSON, or else `text`.

    A string is made safe here. Stored text inside a rich table, tree or Text must go through `safe` first.
    """
    if as_json:
        print(json.dumps(result), flush=True)
    elif isinstance(text, str):
        print(safe(text, multiline=True), flush=True)
    else:
        # A report has wrapped its own lines. A table is fitted to the terminal.
        console().print(text, soft_wrap=hasattr(text, "__rich__"))


def note(message: str) -> None:
    """A line of progress or advice, kept out of the result."""
    print(safe(message), file=sys.stderr, flush=True)


def show_error(error: BeliefGraphError, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"error": {"code": error.code, "message": str(error)}}), flush=True)
    else:
        note(ERROR_PREFIX + " ".join(str(error).split("\n")))


def console() -> "Console":
    """A rich console that reads no markup or emoji codes in strings, so that users' text stays text."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def tolerate_any_encoding() -> None:
    """Spells out the characters that the terminal's encoding lacks, rather than failing on them."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
