"""Files and folders that only their owner can read: passwords, keys and the server's address."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from beliefgraph.base.errors import Unavailable

_LEAST_FREE_BYTES = 100_000_000


def make_folder(path: Path) -> None:
    with writing_to(path):
        path.mkdir(mode=0o700, parents=True, exist_ok=True)


def write(path: Path, text: str) -> None:
    make_folder(path.parent)
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Replaces the file in one durable step, so that no reader and no crash finds it half written."""
    with writing_to(path.parent):
        descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name[:40]}.")
        try:
            with os.fdopen(descriptor, "w+b") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            Path(scratch).replace(path)
        finally:
            Path(scratch).unlink(missing_ok=True)


def short_of_space(folder: Path) -> bool:
    """Whether too little is free for a database to run there."""
    return folder.is_dir() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES


def disk_full(folder: Path) -> Unavailable:
    return Unavailable(f"The disk that holds {folder} is full. Free some space and try again.")


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turns the file system's refusals into errors that say what to do."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise disk_full(folder) from error
        raise Unavailable(
            f"Can't use {folder}: {error.strerror or error}. Choose a folder that you can write to."
        ) from error
