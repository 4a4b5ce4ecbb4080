"""What a user can choose about the managed Neo4j."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from beliefgraph.base.errors import BadInput

_SIZE = re.compile(r"[1-9][0-9]*[mg]", re.IGNORECASE)


@dataclass(frozen=True)
class Settings:
    cache_dir: Path = field(default_factory=lambda: platformdirs.user_cache_path("beliefgraph"))
    mirror: str | None = field(default=None, repr=False)
    """A Maven repository to download from in place of Maven Central."""
    jars_dir: Path | None = None
    """A folder that already holds the jars. With it, nothing is downloaded."""
    heap: str = "700m"
    page_cache: str = "300m"
    java_options: tuple[str, ...] = ()
    configuration: tuple[str, ...] = ()
    """More lines for neo4j.conf."""

    def __post_init__(self) -> None:
        for name, size in (("HEAP", self.heap), ("PAGE_CACHE", self.page_cache)):
            if not _SIZE.fullmatch(size):
                raise BadInput(f"BELIEFGRAPH_NEO4J_{name} must be a size such as 512m or 2g, not {size!r}.")
        if not all("=" in line for line in self.configuration):
            raise BadInput("BELIEFGRAPH_NEO4J_CONFIG takes settings as name=value, separated by spaces.")
        if self.mirror and not self.mirror.startswith(("http://", "https://")):
            raise BadInput(
                "BELIEFGRAPH_NEO4J_MIRROR must start with https:// or http://. "
                "For a folder of jars, set BELIEFGRAPH_NEO4J_JARS."
            )

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> "Settings":
        def folder(name: str) -> Path | None:
            return Path(environ[name]).expanduser().absolute() if environ.get(name) else None

        default = cls()
        return cls(
            cache_dir=folder("BELIEFGRAPH_CACHE_DIR") or default.cache_dir,
            mirror=environ.get("BELIEFGRAPH_NEO4J_MIRROR") or None,
            jars_dir=folder("BELIEFGRAPH_NEO4J_JARS"),
            heap=environ.get("BELIEFGRAPH_NEO4J_HEAP") or default.heap,
            page_cache=environ.get("BELIEFGRAPH_NEO4J_PAGE_CACHE") or default.page_cache,
            java_options=tuple(environ.get("BELIEFGRAPH_NEO4J_JAVA_OPTIONS", "").split()),
            configuration=tuple(environ.get("BELIEFGRAPH_NEO4J_CONFIG", "").split()),
        )
