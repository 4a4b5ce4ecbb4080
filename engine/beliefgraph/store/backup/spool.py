"""Scratch space on disk, so that a namespace of any size passes through a bounded amount of memory."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from beliefgraph.base.errors import Unavailable


@contextmanager
def scratch_disk() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        raise Unavailable(
            f"The server can't write to its temporary folder ({error}). Free some space there, or set TMPDIR."
        ) from None


@contextmanager
def spool(tables: str) -> Iterator[sqlite3.Connection]:
    """Its file has no name, so no words outlive it, however the process ends."""
    with scratch_disk(), closing(sqlite3.connect("")) as connection:
        connection.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; {tables}")
        yield connection
