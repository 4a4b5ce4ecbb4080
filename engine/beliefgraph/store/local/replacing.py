"""Puts a new store in place of the managed Neo4j's. Killed at any point, it leaves one of the two whole.

One rename decides. Before it the new store is scrap, and after it every start finishes the exchange.
"""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from beliefgraph.base import private
from beliefgraph.store.local.home import password, set_password

_SCRATCH, _ACCEPTED, _REPLACED = "scratch", "data.new", "data.old"


def begin(home: Path) -> Path:
    """A data directory for the new store, whose Neo4j takes the same password."""
    scratch = home / _SCRATCH
    private.make_folder(scratch)
    private.make_folder(scratch / "neo4j")
    set_password(scratch / "neo4j", password(home))
    return scratch


def accept(home: Path) -> None:
    """Both servers have stopped."""
    with private.writing_to(home):
        _rename(home / _SCRATCH / "neo4j" / "data", home / _ACCEPTED)
    settle(home)


def settle(home: Path) -> None:
    """Finishes an exchange that was decided, and clears away one that wasn't."""
    data = home / "data"
    with private.writing_to(home):
        if (home / _ACCEPTED).exists():
            if data.exists():
                _rename(data, home / _REPLACED)
            _rename(home / _ACCEPTED, data)
        if (home / _REPLACED).exists():
            # First, since the old store is what says that this is still to do.
            shutil.rmtree(home / "logs", ignore_errors=True)
            shutil.rmtree(home / _REPLACED)
    abandon(home)


def abandon(home: Path) -> None:
    scratch = home / _SCRATCH
    with private.writing_to(home):
        if (scratch / "neo4j").exists():
            # A Neo4j whose starter was killed may still be shutting down.
            with FileLock(scratch / "neo4j" / "java.lock"):
                pass
        if scratch.exists():
            shutil.rmtree(scratch)


def _rename(old: Path, new: Path) -> None:
    old.rename(new)
    descriptor = os.open(new.parent, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
