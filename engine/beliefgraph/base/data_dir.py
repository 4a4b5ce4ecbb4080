"""The data directory, through which a local server and its clients find each other. Standard library only.

A server holds a file lock on its state file for as long as it lives, and the kernel drops the lock however
it ends. A state file without that lock is a leftover, whose port and process id may be a stranger's by now.
"""

import fcntl
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO

from beliefgraph.base import private


@dataclass(frozen=True)
class ServerState:
    pid: int
    url: str
    owner_key: str = field(repr=False)


class DataDir:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        """`path`, else BELIEFGRAPH_DATA_DIR, else the user's data folder."""
        path = path or os.environ.get("BELIEFGRAPH_DATA_DIR")
        if not path:
            import platformdirs

            path = platformdirs.user_data_path("beliefgraph")
        self.path = Path(path).expanduser().resolve()
        self.owner_key_file = self.path / "owner.key"
        self.log_file = self.path / "server.log"
        self._state_file = self.path / "server.json"

    def owner_key(self) -> str:
        """The generated owner key, made at first use."""
        with self.lock("owner", wait=True), private.writing_to(self.path):
            if self.owner_key_file.exists():
                key = self.owner_key_file.read_text(encoding="utf-8-sig", errors="replace").strip()
                if key:
                    return key
            key = "bg_" + secrets.token_urlsafe(32)
            private.write(self.owner_key_file, key + "\n")
            return key

    @contextmanager
    def lock(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """Holds a lock shared with other processes, and yields whether it was had."""
        private.make_folder(self.path)
        with private.writing_to(self.path):
            file = (self.path / f"{name}.lock").open("a")
        with file:
            yield _take(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)

    @contextmanager
    def publish(self, state: ServerState) -> Iterator[None]:
        """Names this process as the directory's server. The caller holds the lock "server"."""
        private.write(self._state_file, json.dumps(asdict(state)))
        # Never closed, so that the lock lasts to the very end of the process, which `stop` waits for.
        fcntl.flock(os.open(self._state_file, os.O_RDWR), fcntl.LOCK_EX)
        try:
            yield
        finally:
            self._state_file.unlink(missing_ok=True)

    def server(self) -> ServerState | None:
        """The server that is starting, serving or stopping here, if there is one."""
        file = self.open_state()
        if file is None:
            return None
        with file:
            return read_state(file)

    def open_state(self) -> IO[str] | None:
        with private.writing_to(self.path):
            try:
                return self._state_file.open(encoding="utf-8")
            except FileNotFoundError:
                return None


def read_state(file: IO[str]) -> ServerState | None:
    """What an open state file says, or None once the process that wrote it has ended."""
    if _take(file, fcntl.LOCK_SH | fcntl.LOCK_NB):
        return None
    file.seek(0)
    saved = json.load(file)
    return ServerState(saved["pid"], saved["url"], saved["owner_key"])


def _take(file: IO[str], mode: int) -> bool:
    try:
        fcntl.flock(file, mode)
    except BlockingIOError:
        return False
    return True
