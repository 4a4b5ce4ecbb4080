"""The engine's own slices, coming back inside an artifact. They are no evidence."""

import re

_MARKER = re.compile(r"(?<=\w) :: (?=\S)")
_LINE = re.compile(r"[^\n]+")
# A slice inside a JSON string has its line breaks escaped.
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*+)"')
_ESCAPED_LINE = re.compile(r"(?:[^\\]|\\[^n])++|\\n")
_CLOSERS = {'"': '"', "'": "'", "`": "`", "\u201c": "\u201d", "\u2018": "\u2019"}
_OPENER = re.compile(r"""(["'`\u201c\u2018])(?<!\w.)[\w-]{1,64}$""")


def blank_echoes(artifact: str, *, is_json: bool = False) -> str:
    """The artifact with each `type :: claim` line turned to spaces, so that every offset still holds."""
    if " :: " not in artifact:
        return artifact
    if is_json:
        return _STRING.sub(lambda found: '"' + _ESCAPED_LINE.sub(_blank_escaped, found[1]) + '"', artifact)
    return _LINE.sub(_blank_line, artifact)


def _blank_escaped(found: re.Match[str]) -> str:
    return " " * len(found[0]) if _MARKER.search(found[0]) else found[0]


def _blank_line(found: re.Match[str]) -> str:
    """Keep the whole sentences before the echo, and those after it if it stood in quotes."""
    line = found[0]
    markers = [marker.start() for marker in _MARKER.finditer(line)]
    if not markers:
        return line
    stop = max(line.rfind(mark, 0, markers[0]) for mark in (". ", "! ", "? "))
    start, end = stop + 1, len(line)
    if opener := _OPENER.search(line, max(markers[0] - 65, 0), markers[0]):
        closed = line.rfind(_CLOSERS[opener[1]], markers[-1])
        resumed = re.compile(r"[.!?]\W? ").search(line, closed - 1) if closed > 0 else None
        end = resumed.end() if resumed else end
    return line[:start] + " " * (end - start) + line[end:]
