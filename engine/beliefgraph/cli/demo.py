"""The command that shows the engine at work, from nothing."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir
from beliefgraph.cli import options, output
from beliefgraph.cli.options import AsJson, DataDirectory

commands = typer.Typer()


@commands.command()
def demo(
    keep: Annotated[
        bool, typer.Option("--keep", help="If the demo starts the local server, leave it running.")
    ] = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Watch conclusions fall with their premises, a page get recalled, and a dispute hold an action.

    Each run writes to new namespaces of its own, which stay for you to explore. It uses the server that is
    running, or else starts the local one and stops it at the end.
    """
    from beliefgraph.base.transport import Transport
    from beliefgraph.cli.tour import Tour
    from beliefgraph.client.beliefs import Beliefs

    ours = not os.environ.get("BELIEFGRAPH_URL", "").strip() and DataDir(data_dir).server() is None
    with _stopping(data_dir, ours and not keep):
        endpoint = discovery.find(data_dir, report=output.note if keep else _progress)
        namespace = f"demo-{os.urandom(3).hex()}"
        with (
            Transport(endpoint.url, endpoint.key) as server,
            Beliefs(
                f"{namespace}-trip", agent="planner", user="nora", url=endpoint.url, key=endpoint.key
            ) as beliefs,
        ):
            tour = Tour(server, options.scope(namespace))
            for scene in tour.scenes(beliefs):
                if not as_json:
                    output.console().print(scene, soft_wrap=True, end="\n\n")
    running = keep or not ours
    result = {"namespace": tour.scope["namespace"], "url": endpoint.url if running else None, **tour.results}
    output.show(result, tour.next_steps(data_dir, endpoint.url if running else None), as_json)


def _progress(line: str) -> None:
    output.note(line.replace("It stays up until `beliefgraph stop`.", "It stops when the demo ends."))


@contextmanager
def _stopping(data_dir: Path | None, wanted: bool) -> Iterator[None]:
    """Stops the local server however the demo ends, since it is detached and would outlive it."""
    if not wanted:
        yield
        return
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        discovery.stop(data_dir)
