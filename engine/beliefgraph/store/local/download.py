"""Puts Neo4j's jars in the user's cache.

A jar gets its final name only once it is verified, so an interrupted download resumes with the jars that
it lacks. One process downloads at a time; another waits for it and then finds nothing left to do.
"""

import logging
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from beliefgraph.base import private
from beliefgraph.base.errors import Unavailable
from beliefgraph.store.local.jars import NEO4J_VERSION, Jar, lacking
from beliefgraph.store.local.settings import Settings

_THREADS = 8
_ATTEMPTS = 3
_TIMEOUT_SECONDS = 30


def obtain(jars: Sequence[Jar], settings: Settings) -> list[Path]:
    """The verified jars, downloaded first if need be."""
    folder = _folder(settings)
    if wanted := still_needed(jars, settings):
        with private.writing_to(folder), _sole_downloader(folder):
            if wanted := lacking(wanted, folder):
                _download(wanted, folder, settings.mirror)
    return [folder / jar.name for jar in jars]


def still_needed(jars: Sequence[Jar], settings: Settings) -> list[Jar]:
    """The jars to download. Raises Unavailable if some are lacking where nothing may be downloaded."""
    wanted = lacking(jars, _folder(settings))
    if wanted and settings.jars_dir:
        raise Unavailable(
            f"{settings.jars_dir} (BELIEFGRAPH_NEO4J_JARS) lacks a sound copy of {len(wanted)} of the "
            f"{len(jars)} jars of Neo4j {NEO4J_VERSION}, such as {wanted[0].name}. Copy them there again."
        )
    return wanted


def _folder(settings: Settings) -> Path:
    return settings.jars_dir or settings.cache_dir / f"neo4j-{NEO4J_VERSION}"


@contextmanager
def _sole_downloader(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another process to finish downloading Neo4j.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _download(jars: Sequence[Jar], folder: Path, mirror: str | None) -> None:
    # jgo warns of mirrors without SHA-1 files, which our own check makes needless.
    logging.getLogger("jgo").setLevel(logging.ERROR)
    scratch = folder / ".partial"
    pool = ThreadPoolExecutor(_THREADS)
    try:
        with _progress(sum(jar.size for jar in jars)) as advance:
            fetches = {pool.submit(_fetch, jar, scratch / jar.name, mirror): jar for jar in jars}
            for fetch in as_completed(fetches):
                fetch.result().replace(folder / fetches[fetch].name)
                advance(fetches[fetch].size)
    finally:
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(scratch, ignore_errors=True)


def _fetch(jar: Jar, scratch: Path, mirror: str | None) -> Path:
    # Only a first run pays for this import.
    from jgo.maven import MavenContext

    repositories = {"mirror": mirror.rstrip("/")} if mirror else None
    for _ in range(_ATTEMPTS):
        # jgo trusts whatever it finds under a file's name, even half of it.
        shutil.rmtree(scratch, ignore_errors=True)
        maven = MavenContext(
            repo_cache=scratch, local_repos=[], remote_repos=repositories, timeout=_TIMEOUT_SECONDS
        )
        release = maven.project(jar.group, jar.artifact).at_version(jar.version)
        try:
            path = release.artifact(classifier=jar.classifier).resolve()
        except OSError as error:
            # The network errors of `requests` are OSErrors too, but only the disk's carry a number.
            if error.errno:
                raise
            cause = f"the connection failed ({type(error).__name__})"
        except (RuntimeError, ValueError):
            cause = "the repository has no sound copy of it"
        else:
            if jar.matches(path):
                return path
            cause = "what arrived doesn't have the expected SHA-256, so it was thrown away"
    source = "BELIEFGRAPH_NEO4J_MIRROR" if mirror else "Maven Central"
    raise Unavailable(
        f"Couldn't download Neo4j's {jar.name} from {source}: {cause}. Try again to resume, or set "
        "BELIEFGRAPH_NEO4J_MIRROR to another Maven repository or BELIEFGRAPH_NEO4J_JARS to a folder of jars."
    )


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    """A live bar on a terminal. In a log, which a waiting command may be relaying, a line for each tenth."""
    title = f"Downloading Neo4j {NEO4J_VERSION}"
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import BarColumn, DownloadColumn, Progress

        with Progress(title, BarColumn(), DownloadColumn(), console=Console(stderr=True)) as bar:
            task = bar.add_task(title, total=total)
            yield lambda size: bar.advance(task, size)
        return

    done, shown = 0, -1

    def advance(size: int) -> None:
        nonlocal done, shown
        done += size
        if (tenths := done * 10 // total) > shown:
            shown = tenths
            print(f"{title} [{'##' * tenths:.<20}] {done / 1e6:.0f}/{total / 1e6:.0f} MB", file=sys.stderr)

    advance(0)
    yield advance
