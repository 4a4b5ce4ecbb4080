"""Writes files that belong to the user."""

import os
import secrets
from pathlib import Path

from beliefgraph.base.errors import BadInput, Unavailable


def replace(path: Path, data: bytes) -> None:
    """Replaces the file whole or not at all. It keeps its mode, and a link to it stays a link."""
    target = Path(os.path.realpath(path))
    mode = target.stat().st_mode & 0o777 if target.exists() else None
    scratch = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        scratch.touch(0o666 if mode is None else mode)
        if mode is not None:
            # The umask may have taken bits away.
            scratch.chmod(mode)
        scratch.write_bytes(data)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write(file: Path, text: str) -> None:
    """Writes a file that a command was asked for. A pipe or a device is written to, not replaced."""
    if file.is_dir() or not file.parent.is_dir():
        raise BadInput(f"{file} can't be written: name a file in a folder that exists.")
    if file.exists() and not file.is_file():
        file.write_bytes(text.encode())
        return
    try:
        replace(file, text.encode())
    except OSError as error:
        raise Unavailable(f"{file} can't be written: {error.strerror}.") from None
