"""The one place where a file's bytes become text.

UTF-8, UTF-16 and UTF-32 are recognised with or without a byte order mark. The text that comes out has "\\n"
as its only line ending, no byte order mark and no lone surrogate. Other encodings can't be told apart with
certainty, so they are refused rather than guessed at.
"""

import codecs
import io
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from beliefgraph.base.errors import BadInput

_CHUNK_BYTES = 1 << 18
_SAMPLE_BYTES = 4096
_REPLACEMENT = "\ufffd"
_MARK = "\ufeff"

# UTF-32 comes first: its little-endian mark begins with that of UTF-16.
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")

# Every format that we read has ASCII punctuation, whatever its language; noise read as UTF-16 has 0.2%.
_LEAST_ASCII_SHARE = 0.05

_SIGNATURES = {
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"\x28\xb5\x2f\xfd": "a Zstandard archive. Unpack it first",
    b"PK\x03\x04": "a zip archive or a workbook. Unpack it, or save the sheet as CSV UTF-8",
    b"\xd0\xcf\x11\xe0": "an Office document. Save it as CSV UTF-8",
    b"SQLite format 3\x00": "an SQLite database. Export it with the program that wrote it",
    b"%PDF-": "a PDF document. Give a text file instead",
}

_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN_ASCII = re.compile("[\t\n\r -~]")


def decode(data: bytes, name: str) -> str:
    """The text of a file's bytes. `name` is what errors call the file."""
    return _unmarked("".join(_decode_chunks([data], name)))


def read_text(path: Path | str) -> str:
    """The whole text of a file."""
    return _unmarked("".join(_decode_chunks(_read_chunks(Path(path)), str(path))))


def read_lines(path: Path | str, *, keep_ends: bool = False) -> Iterator[str]:
    """A file's lines, blank ones too, read a piece at a time.

    Unlike `str.splitlines`, it doesn't split at U+2028 and its like, which JSON strings may hold unescaped.
    """
    ending = "\n" if keep_ends else ""
    unfinished: list[str] = []
    for text in _decode_chunks(_read_chunks(Path(path)), str(path)):
        *lines, rest = text.split("\n")
        for line in lines:
            yield "".join([*unfinished, line, ending]).lstrip(_MARK)
            unfinished.clear()
        unfinished.append(rest)
    if last := "".join(unfinished).lstrip(_MARK):
        yield last


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither UTF-8 nor Neo4j can hold."""
    return text if text.isascii() else _SURROGATE.sub(_REPLACEMENT, text)


def _unmarked(text: str) -> str:
    # Files joined end to end have a byte order mark at the start of a later line too.
    return re.sub(f"(?m)^{_MARK}+", "", text) if _MARK in text else text


def _read_chunks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from None


def _decode_chunks(chunks: Iterable[bytes], name: str) -> Iterator[str]:
    rest = iter(chunks)
    first = next(rest, b"")
    encoding = _encoding_of(first[:_SAMPLE_BYTES], name)
    characters = codecs.getincrementaldecoder(encoding)("surrogatepass")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    for chunk in itertools.chain([first], rest):
        try:
            text = newlines.decode(characters.decode(chunk))
        except UnicodeDecodeError as error:
            readable = error.object[: error.start].decode(encoding, "replace")
            line += newlines.decode(readable, final=True).count("\n")
            raise BadInput(
                f"{name}, line {line}: byte 0x{error.object[error.start]:02X} is not valid "
                f"{encoding.upper()}. The file is damaged or in an older encoding such as Windows-1252. "
                "Save it as UTF-8."
            ) from None
        line += text.count("\n")
        yield well_formed(text)
    # A file cut off inside a character is a cut-off last line, which each format's reader judges for itself.
    cut_character, _ = characters.getstate()
    yield newlines.decode(_REPLACEMENT if cut_character else "", final=True)


def _encoding_of(sample: bytes, name: str) -> str:
    for signature, what in _SIGNATURES.items():
        if sample.startswith(signature):
            raise BadInput(f"{name} is not text but {what}.")
    marked = [encoding for encoding in _WIDE_ENCODINGS if sample.startswith(_MARK.encode(encoding))]
    if not marked and b"\x00" not in sample:
        return "utf-8"
    readings = {encoding: sample.decode(encoding, "replace") for encoding in marked[:1] or _WIDE_ENCODINGS}
    # Line ends decide the byte order, since CJK text read backwards is full of ASCII too.
    best = max(readings, key=lambda each: (readings[each].count("\n"), _ascii_share(readings[each])))
    if "\x00" in readings[best] or (not marked and _ascii_share(readings[best]) < _LEAST_ASCII_SHARE):
        line = sample.count(b"\n", 0, sample.index(b"\x00")) + 1
        raise BadInput(
            f"{name}, line {line}: a NUL byte. The file is binary or damaged; a text file is needed."
        )
    return best


def _ascii_share(text: str) -> float:
    return len(_PLAIN_ASCII.findall(text)) / len(text)
