"""The one place where a file's bytes become text. chardet tells the encoding.

The text that comes out has "\\n" as its only line ending, no byte order mark and no lone surrogate.
"""

import re
from collections.abc import Callable
from pathlib import Path

from beliefgraph.base.errors import BadInput

Warn = Callable[[str], None]
# A few accents fit several code pages about as well, and this one is by far the commonest.
_ODDS = {"Windows-1252": 2.5}
_NOT_TEXT = "Unpack a zip or gzip archive, save a workbook as CSV, and export an SQLite database."
_SURROGATE = re.compile("[\ud800-\udfff]")
_BEYOND_ASCII = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")


def decode(data: bytes, name: str, warn: Warn | None = None) -> str:
    """The text of a file's bytes. Errors call it `name`, and `warn` hears if its encoding is a guess."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    guesses = chardet.detect_all(data, ignore_threshold=True, encoding_era=era, max_bytes=len(data) + 1)
    found = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"] or "", 1))
    # chardet takes text with many colour codes for binary.
    encoding = found["encoding"] or "utf-8"
    text = data.decode(encoding, "replace")
    if not found["encoding"] and "\ufffd" in text:
        raise BadInput(f"{name} is binary or damaged. {_NOT_TEXT}")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise BadInput(f"{name}, line {line}: a NUL byte, so the file is binary or damaged. {_NOT_TEXT}")
    if not encoding.lower().startswith(("utf", "ascii")):
        _refuse_damaged(data, name)
        if warn and (sample := _BEYOND_ASCII.search(text)):
            warn(f"{name} was read as {encoding}. If {sample[0]!r} looks wrong, save the file as UTF-8.")
    return tidied(text)


def read_text(path: Path | str, warn: Warn | None = None) -> str:
    try:
        data = Path(path).read_bytes()
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder. Name a file in it.") from None
    except OSError as error:
        raise BadInput(f"{path} can't be read: {error.strerror}.") from None
    return decode(data, str(path), warn)


def tidied(text: str) -> str:
    text = well_formed(text).replace("\r\n", "\n").replace("\r", "\n")
    # Files joined end to end have a byte order mark at the start of a later line too.
    return re.sub("(?m)^\ufeff+", "", text) if "\ufeff" in text else text


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate, which neither UTF-8 nor Neo4j can hold."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _refuse_damaged(data: bytes, name: str) -> None:
    """One stray byte makes UTF-8 pass for an older encoding, which would garble all its other letters."""
    text = data.decode("utf-8", "replace")
    if len(re.findall("[^\x00-\x7f\ufffd]", text)) >= text.count("\ufffd") > 0:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        raise BadInput(f"{name}, line {line}: a byte isn't UTF-8, though the rest is. Mend that line.")
