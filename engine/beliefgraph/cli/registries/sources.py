"""Finds and reads the files that entries name."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from pathlib import Path

from beliefgraph.base.dates import date_in
from beliefgraph.base.errors import BadInput

# What ftl-beliefs writes and compares. A longer hash is compared in full.
HASH_DIGITS = 16


def today() -> date:
    return datetime.now().astimezone().date()


def date_of(text: str | None) -> date | None:
    moment = date_in(text)
    return moment.date() if moment else None


def _expanded(path: str) -> Path:
    # Unlike Path's, it leaves an unknown user's `~name` as it is.
    return Path(os.path.expanduser(path))  # noqa: PTH111


def _is(test: str, path: Path) -> bool:
    """A source may be prose, which is too long or too odd to be a path."""
    try:
        return bool(getattr(path, test)())
    except (OSError, ValueError):
        return False


class Sources:
    def __init__(self, repos: Mapping[str, str]) -> None:
        self._repos = {name: _expanded(path) for name, path in repos.items()}
        self._digests: dict[Path, str | None] = {}

    def _split(self, source: str) -> tuple[Path, str]:
        for separator in ":/":
            name, found, rest = source.partition(separator)
            if found and name in self._repos:
                return self._repos[name], rest.lstrip("/")
        return Path(), str(_expanded(source))

    def path(self, source: str) -> Path:
        folder, rest = self._split(source)
        return folder / rest

    def exists(self, source: str) -> bool:
        return _is("exists", self.path(source))

    def is_elsewhere(self, source: str) -> bool:
        """Whether it is an address or in a repo that this machine lacks, so that its absence says nothing."""
        return bool(re.match(r"\w+://", source)) or not _is("is_dir", self._split(source)[0])

    def digest(self, source: str) -> str | None:
        """The SHA-256 of a regular file that can be read."""
        path = self.path(source)
        if path not in self._digests:
            self._digests[path] = None
            if _is("is_file", path) and os.access(path, os.R_OK):
                with path.open("rb") as file:
                    self._digests[path] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._digests[path]

    def short_hash(self, source: str | None) -> str | None:
        digest = self.digest(source) if source else None
        return digest and digest[:HASH_DIGITS]

    def text(self, path: Path) -> str | None:
        from beliefgraph.base.decoding import read_text

        try:
            return read_text(path) if _is("is_file", path) else None
        except (BadInput, OSError):
            return None

    def journal(self) -> Iterator[tuple[date, str, Path]]:
        """Each repo's `entries/YYYY/MM/DD/*.md`, with its date and its name as a source."""
        for name, folder in self._repos.items():
            for path in sorted(folder.glob("entries/*/*/*/*.md")) if _is("is_dir", folder) else ():
                if day := date_of("-".join(path.parts[-4:-1])):
                    yield day, f"{name}/{path.relative_to(folder).as_posix()}", path
