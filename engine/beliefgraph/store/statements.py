"""Loads Cypher from `cypher/store/`.

`{{name}}` in a statement is a part given by the code, or else the fragment of that name; `{{name x}}` is the
fragment with `x` for its `@`. Parts are the code's own constants. Callers' text only ever goes in parameters.
"""

import re
from functools import cache

from beliefgraph.base import shipped

_PLACEHOLDER = re.compile(r"\{\{(\w+)(?: (\w+))?\}\}")
_COMMENT = re.compile(r"^\s*//.*\n", re.MULTILINE)


def without_comments(cypher: str) -> str:
    return _COMMENT.sub("", cypher).strip()


@cache
def _file(name: str) -> str:
    return without_comments((shipped.folder("cypher") / "store" / f"{name}.cypher").read_text("utf-8"))


@cache
def statement(name: str, /, **parts: str) -> str:
    def expand(match: re.Match[str]) -> str:
        text = parts[match[1]] if match[1] in parts else _file(f"fragments/{match[1]}")
        return _PLACEHOLDER.sub(expand, text.replace("@", match[2] or ""))

    return _PLACEHOLDER.sub(expand, _file(name))
