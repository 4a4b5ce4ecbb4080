"""A server of a benchmark's own, with default settings."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from beliefgraph.base import discovery


@contextmanager
def served() -> Iterator[discovery.Endpoint]:
    """The one that BELIEFGRAPH_URL names, or else a new one, on NEO4J_URI or a database of its own."""
    if os.environ.get("BELIEFGRAPH_URL"):
        yield discovery.find(None)
        return
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield discovery.find(Path(folder))
        finally:
            discovery.stop(Path(folder))
