"""Brings a database to this release's format, by the numbered files in `cypher/schema/`."""

import re
import time
from functools import cache
from pathlib import Path

from neo4j.exceptions import ClientError, ConfigurationError

from beliefgraph.base import shipped
from beliefgraph.base.english.words import inner_words
from beliefgraph.base.errors import Unavailable
from beliefgraph.store.database import Database
from beliefgraph.store.statements import statement, without_comments

_OLDEST_NEO4J = (5, 26)
_ROWS = 2_000
_RIVAL_WAITS = (0.1, 0.3, 1, 2, 4)


def _migrations() -> dict[Path, int]:
    """Each file with its format, which is the number that its name starts with."""
    files = sorted((shipped.folder("cypher") / "schema").glob("*.cypher"))
    return {path: int(path.name.partition("_")[0]) for path in files}


@cache
def format_version() -> int:
    return max(_migrations().values())


def require_supported_neo4j(database: Database) -> str:
    """Gives Neo4j's version."""
    try:
        version = str(database.run(statement("migrate/server"))[0]["version"])
    except ConfigurationError:
        # Its protocol lacks settings that every supported release has.
        version = "5.6 or older"
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < _OLDEST_NEO4J:
        raise Unavailable(
            f"NEO4J_URI names Neo4j {version}, and beliefgraph needs {'.'.join(map(str, _OLDEST_NEO4J))} or "
            "later. Upgrade Neo4j, or unset NEO4J_URI to use the managed one. Nothing was changed."
        )
    return version


def stored_version(database: Database) -> int:
    """Raises Unavailable if this release can't read that format."""
    return _stored(database)[0]


def _stored(database: Database) -> tuple[int, list[str]]:
    ((version, applied),) = database.run(statement("migrate/version"))
    require_known(version)
    return version, applied


def require_known(version: int) -> None:
    if version > format_version():
        raise Unavailable(
            f"The database has format {version}, and this release of beliefgraph reads formats up to "
            f"{format_version()}. Upgrade beliefgraph. Nothing was changed."
        )


def migrate(database: Database) -> None:
    """A file is recorded only once it is applied, so one that was interrupted runs again."""
    require_supported_neo4j(database)
    stored, applied = _stored(database)
    for path, version in _migrations().items():
        if path.stem in applied:
            continue
        if 0 < stored < version:
            # First, so that an older release refuses a database whose migration was cut short.
            database.execute(statement("migrate/record"), version=version, names=[])
        if path.stem == "0002_search":
            _add_terms(database)
        for step in filter(str.strip, without_comments(path.read_text("utf-8")).split(";")):
            _run(database, step, path)
        _run(database, statement("migrate/await_indexes"), path)
        database.execute(statement("migrate/record"), version=version, names=[path.stem])


def _add_terms(database: Database) -> None:
    """Cypher can't cut words as a write does."""
    claims = sorted(map(tuple, database.run(statement("migrate/without_terms"))))
    rows = [[*claim, terms] for claim in claims if (terms := inner_words(claim[-1]))]
    for at in range(0, len(rows), _ROWS):
        database.execute(statement("migrate/put_terms"), rows=rows[at : at + _ROWS])


def _run(database: Database, step: str, path: Path) -> None:
    """IF NOT EXISTS doesn't cover another server that is creating the same index at this moment.

    That server may yet be killed, so the step counts as done only once it has succeeded here.
    """
    for wait in (*_RIVAL_WAITS, None):
        try:
            database.execute(step)
            return
        except ClientError as error:
            if wait is None or "AlreadyExists" not in str(error.code):
                raise Unavailable(
                    f"Neo4j refused a step of the migration {path.name}: {error.message} "
                    "Mend that and start again, and the migration will go on."
                ) from None
            time.sleep(wait)
