"""How records lie on disk: as JSON Lines, as one document, as a folder of files, or as Aider's Markdown."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from beliefgraph.base.decoding import decode
from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs.formats import aider
from beliefgraph.features.transcripts.logs.formats.openhands_sdk import event_files
from beliefgraph.features.transcripts.logs.formats.values import parsed

# OpenCode says this before the document.
_EXPORTING = re.compile(r"\AExporting session: ?\w*")
_MARK = b"\xef\xbb\xbf"


def opened(path: Path) -> BinaryIO:
    """The log as UTF-8 JSON. A stray byte in a tool's output doesn't make the rest unreadable."""
    try:
        if files := event_files(path):
            return io.BytesIO(b"\n".join(_one_line(file) for file in files))
        with path.open("rb") as file:
            start = file.read(200).removeprefix(_MARK)
        if start[:4].lstrip()[:1] in (b"{", b"[", b"") and b"\0" not in start[:4] and not _is_aider(start):
            return path.open("rb")
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}. Check the path.") from None
    text = decode(data.decode("utf-8", "replace").encode() if _is_aider(start) else data, str(path))
    if text.lstrip().startswith(aider.HEADING):
        text = "".join(f"{json.dumps(block)}\n" for block in aider.blocks(text))
    return io.BytesIO(_EXPORTING.sub("", text).encode())


def version_of(path: Path) -> object:
    """Differs whenever the log has changed."""
    statuses = [file.stat() for file in event_files(path) or [path]]
    return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in statuses]


def _is_aider(start: bytes) -> bool:
    return start.lstrip().startswith(aider.HEADING.encode())


def _one_line(file: Path) -> bytes:
    return decode(file.read_bytes(), str(file)).replace("\n", " ").encode()


def filled_lines(file: BinaryIO) -> Iterator[bytes]:
    file.seek(0)
    return (line for line in file if line.removeprefix(_MARK).strip())


def is_utf8(data: bytes) -> bool:
    return data.isascii() or data.decode("utf-8", "replace").encode() == data


def json_values(line: bytes) -> tuple[list[Any], bool]:
    """The JSON values on a line, and whether they are all of it."""
    line = line.removeprefix(_MARK).strip(b" \t\r\n\0")
    try:
        return ([parsed(line)] if line else []), True
    except ValueError:
        text, position = line.decode("utf-8", "replace"), 0
    values: list[Any] = []
    decoder = json.JSONDecoder(strict=False)
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError):
            return values, False
        values.append(value)
        while text[position : position + 1].isspace():
            position += 1
    return values, True
