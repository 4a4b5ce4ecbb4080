"""Where a Neo4j database is and how to sign in to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import neo4j

# Not a setting: it is how `serve` tells its workers.
_FOLDER = "_BELIEFGRAPH_NEO4J_FOLDER"


@dataclass(frozen=True)
class Connection:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None
    """None is the user's home database."""
    folder: Path | None = None
    """Where the managed Neo4j keeps its files, so that a full disk can be told from other failures."""

    @classmethod
    def from_environment(cls, environ: Mapping[str, str]) -> "Connection | None":
        """The database that the `NEO4J_*` variables name, if they name one."""
        if not environ.get("NEO4J_URI"):
            return None
        return cls(
            uri=environ["NEO4J_URI"],
            username=environ.get("NEO4J_USERNAME") or "neo4j",
            password=environ.get("NEO4J_PASSWORD", ""),
            database=environ.get("NEO4J_DATABASE") or None,
            folder=Path(environ[_FOLDER]) if environ.get(_FOLDER) else None,
        )

    def driver(self, **settings: Any) -> neo4j.Driver:
        return neo4j.GraphDatabase.driver(
            self.uri,
            auth=(self.username, self.password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            **settings,
        )

    def as_environment(self) -> dict[str, str]:
        return {
            "NEO4J_URI": self.uri,
            "NEO4J_USERNAME": self.username,
            "NEO4J_PASSWORD": self.password,
            "NEO4J_DATABASE": self.database or "",
            _FOLDER: str(self.folder or ""),
        }
