"""Fingerprints a git checkout: its commit, and the content of each file that differs from it.

The hook loads this file by itself, so it imports nothing of the package, and little else.
"""
# pathlib, signal and subprocess are slow to import.
# ruff: noqa: PTH110, PTH116, PTH118, PTH120, PTH123

import os
import select
import stat
import zlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Tree = dict[str, Any]

_GIT_SECONDS = 10
_SIGKILL = 9
_MOST_UNTRACKED = 2_000
_MOST_CHANGES = 500
_LARGEST_READ = 4_000_000
_INSTALLED = ("node_modules/", "site-packages/", "__pycache__/")
_STATUS = ("status", "--porcelain=v2", "--branch", "--no-ahead-behind", "--no-renames", "-uall", "-z")


def top_of(folder: str) -> str | None:
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def look(top: str, earlier: "Tree", is_first: bool, since: float) -> "tuple[Tree, list[dict[str, Any]]]":
    """The fingerprint now, and the files whose content differs from `earlier`. Committing changes nothing.

    At a session's first look, only uncommitted files count. A file written after `since` is marked `during`.
    """
    head, tracked = _status(top)
    known: dict[str, list[Any]] = earlier.get("files", {})
    files = {path: [*_signature(top, path, known.get(path)), flag] for path, flag in tracked.items()}
    # A file that no longer differs from the commit was either committed or put back.
    settled = (
        {} if is_first else {p: [*_signature(top, p, known[p]), known[p][3]] for p in known if p not in files}
    )
    changes: list[dict[str, Any]] = [
        {
            "path": path,
            "tracked": flag,
            "removed": size < 0,
            "during": (written / 1e9 or float("inf")) > since,
        }
        for path, (written, size, content, flag) in (files | settled).items()
        if known.get(path, [])[1:3] != [size, content]
    ]
    if not is_first and head != earlier["head"]:
        moved = (
            path for path in _between(top, earlier["head"], head) if path not in known and path not in files
        )
        changes += [{"path": path, "tracked": True, "committed": True, "during": since < 0} for path in moved]
    changes.sort(key=lambda change: (not change["tracked"], change["path"].endswith(".md")))
    return {"head": head, "files": files}, changes[:_MOST_CHANGES]


def starting_point(top: str) -> "Tree":
    """For a checkout that no hook has seen: its untracked files are taken to be no part of the work."""
    tree, _ = look(top, {}, True, float("inf"))
    return tree | {"files": {path: file for path, file in tree["files"].items() if not file[3]}}


def _status(top: str) -> tuple[str, dict[str, bool]]:
    """The commit, and for each file that differs from it whether git tracks it."""
    head, tracked, untracked = "", [], []
    for entry in _git(top, *_STATUS):
        if entry.startswith("# branch.oid "):
            head = entry.split()[2]
        elif entry.startswith(("1 ", "u ")):
            tracked.append(entry.split(" ", 8 if entry[0] == "1" else 10)[-1])
        elif entry.startswith("? ") and not any(folder in entry for folder in _INSTALLED):
            untracked.append(entry[2:])
    # Files near the top are the likeliest to be the project's own.
    untracked.sort(key=lambda path: path.count("/"))
    return head, dict.fromkeys(untracked[:_MOST_UNTRACKED], False) | dict.fromkeys(tracked, True)


def _between(top: str, old: str, new: str) -> list[str]:
    try:
        if old == "(initial)":
            return _git(top, "ls-tree", "-r", "--name-only", "-z", new)
        return _git(top, "diff-tree", "-r", "--name-only", "-z", old, new)
    except OSError:
        # One of the commits is gone, so anything may differ.
        return ["*"]


def _signature(top: str, path: str, known: "list[Any] | None") -> tuple[int, int, int]:
    """When a file was written, its size and a checksum. A missing one has a negative size."""
    try:
        status = os.stat(whole := os.path.join(top, path))
        if not stat.S_ISREG(status.st_mode):
            return 0, 0, 0
        if known and known[:2] == [status.st_mtime_ns, status.st_size]:
            return known[0], known[1], known[2]
        if status.st_size > _LARGEST_READ:
            return status.st_mtime_ns, status.st_size, status.st_mtime_ns
        with open(whole, "rb") as file:
            return status.st_mtime_ns, status.st_size, zlib.crc32(file.read())
    except OSError:
        return 0, -1, 0


def _git(top: str, *arguments: str) -> list[str]:
    """It takes no lock, which would make the agent's own git commands fail."""
    reading, writing = os.pipe()
    with open(reading, "rb", buffering=0) as pipe:
        try:
            outputs = [
                (os.POSIX_SPAWN_DUP2, writing, 1),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ]
            command = ["git", "--no-optional-locks", "-C", top, *arguments]
            process = os.posix_spawnp("git", command, os.environ, file_actions=outputs)
        finally:
            os.close(writing)
        if not select.select([pipe], [], [], _GIT_SECONDS)[0]:
            os.kill(process, _SIGKILL)
        output = pipe.readall()
    if os.waitpid(process, 0)[1]:
        raise OSError(f"`git {arguments[0]}` failed or took too long in {top}")
    return [os.fsdecode(entry) for entry in output.split(b"\0") if entry]
