"""The named queries of `cypher/analytics/`, and running one within what a key may see.

A file is plain Cypher that reads a whole namespace. Its conditions of sight are written as comments, such as
`/* AND visible(claim) */`, which Neo4j's own tools skip and which are switched on here.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

import neo4j

from beliefgraph.base import shipped
from beliefgraph.kernel.authority import Sight
from beliefgraph.store.catalogue import sight_parameters
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.store.statements import statement, without_comments
from beliefgraph.store.tables import Table, raise_if_timed_out

_PARAMETER = re.compile(r"\$(\w+) = (\S+): (.+)")
_CONDITION = re.compile(r"/\* (.+?) \*/")
_VISIBLE = re.compile(r"visible\(([\w, ]+)\)")
_COLUMN = re.compile(r"(\w+)\s*(?:,|$)")
_BRACKETED = re.compile(r"\([^(){}\[\]]*\)|\[[^(){}\[\]]*\]|\{[^(){}\[\]]*\}")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: bool | int
    description: str


@dataclass(frozen=True)
class Analysis:
    name: str
    summary: str
    details: str
    parameters: tuple[Parameter, ...]
    cypher: str

    @classmethod
    def read(cls, name: str, cypher: str) -> "Analysis":
        """The file opens with comments: a summary, any details, and a `$name = default: …` a parameter."""
        summary, *lines = (line.removeprefix("//").strip() for line in cypher.split("\n\n")[0].splitlines())
        declared = filter(None, map(_PARAMETER.fullmatch, lines))
        parameters = tuple(Parameter(found[1], json.loads(found[2]), found[3]) for found in declared)
        details = " ".join(line for line in lines if line and not _PARAMETER.fullmatch(line))
        return cls(name, summary, details, parameters, cypher)

    @cached_property
    def columns(self) -> list[str]:
        """Read from the last RETURN, so that they are known of an empty result too."""
        items = self.cypher.rpartition("\nRETURN ")[2].rpartition("\nORDER BY ")[0]
        while _BRACKETED.search(items):
            items = _BRACKETED.sub("", items)
        return _COLUMN.findall(items)

    @cached_property
    def guarded(self) -> str:
        # Planning takes longer than most runs. One map parameter gives all keys the same cached plan, and
        # `coalesce` keeps the planner from multiplying the test's ORs out.
        test = f"coalesce({statement('fragments/visible').replace('$', '$sight.')}, false)"

        def visible(found: re.Match[str]) -> str:
            return " AND ".join(test.replace("@", variable) for variable in found[1].split(", "))

        switched_on = _CONDITION.sub(r"\1", without_comments(self.cypher))
        return f"{_VISIBLE.sub(visible, switched_on)}\nLIMIT $limit"

    def run(
        self, snapshot: Snapshot, sight: Sight, arguments: Mapping[str, object], limit: int, seconds: float
    ) -> Table:
        """Reads the nodes' own state, so a commit that lands meanwhile may show in part."""
        query = neo4j.Query(self.guarded, timeout=seconds)
        try:
            records = snapshot.run(query, limit=limit + 1, sight=sight_parameters(sight), **arguments)
        except neo4j.exceptions.ClientError as error:
            raise_if_timed_out(error, seconds)
            raise
        return Table.of(self.columns, records, limit)


@cache
def analyses() -> dict[str, Analysis]:
    files = sorted((shipped.folder("cypher") / "analytics").glob("*.cypher"))
    return {file.stem: Analysis.read(file.stem, file.read_text(encoding="utf-8")) for file in files}
