"""The methods under `beliefs.sources`."""

from dataclasses import dataclass

from beliefgraph.client.connection import Connection
from beliefgraph.client.results import Delta, load


@dataclass(frozen=True)
class SourceDelta(Delta):
    """`copies` names the sources that copy the one in question."""

    copies: list[str]


class Sources:
    def __init__(self, connection: Connection, namespace: str) -> None:
        self._connection = connection
        self._namespace = namespace

    def _write(self, name: str, /, **variables: object) -> SourceDelta:
        reply = self._connection.write(name, namespace=self._namespace, **variables)
        return load(SourceDelta, reply | {"copies": [source["name"] for source in reply["copies"]]})

    def declare_copy(self, source: str, *, of: str, reason: str | None = None) -> SourceDelta:
        """Makes a source one voice with its original. HARNESS."""
        return self._write("declare_copy", source=source, of=of, reason=reason)

    def withdraw_copy(self, source: str, reason: str | None = None) -> SourceDelta:
        """Undoes `declare_copy`. HARNESS."""
        return self._write("withdraw_copy", source=source, reason=reason)

    def quarantine(self, source: str, reason: str | None = None) -> SourceDelta:
        """Stops a source counting, and what was copied from it. HARNESS."""
        return self._write("quarantine", source=source, reason=reason)
