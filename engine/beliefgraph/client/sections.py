"""The methods under `beliefs.moves`, `beliefs.disputes` and `beliefs.trust`."""

import builtins
from collections.abc import Iterable

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.client.connection import Connection, Reply, listed
from beliefgraph.client.results import Delta, DisputeInFull, Move, Trust, load


class Moves:
    def __init__(self, connection: Connection, scope: Reply) -> None:
        self._connection = connection
        self._scope = scope

    def list(
        self,
        limit: int = 10,
        *,
        kind: str | Iterable[str] | None = None,
        status: str | Iterable[str] = "OPEN",
    ) -> builtins.list[Move]:
        """What to find out next, the most valuable first."""
        kinds = None if kind is None else listed(kind)
        found = self._connection.read(
            "moves", scope=self._scope, first=limit, kinds=kinds, status=listed(status)
        )
        return [load(Move, move) for move in found["moves"]]

    def accept(self, id: str, *, seconds: int = 86_400) -> None:
        """Takes a move on. If it is still unsettled after `seconds`, it comes back."""
        self._connection.write("accept_move", scope=self._scope, id=id, seconds=seconds)

    def snooze(self, id: str, *, seconds: int = 3_600) -> None:
        """Puts a move off."""
        self._connection.write("snooze_move", scope=self._scope, id=id, seconds=seconds)

    def dismiss(self, id: str) -> None:
        """Drops a move until its target's standing changes."""
        self._connection.write("dismiss_move", scope=self._scope, id=id)


class Disputes:
    def __init__(self, connection: Connection, scope: Reply) -> None:
        self._connection = connection
        self._scope = scope

    def list(self, about: str) -> builtins.list[DisputeInFull]:
        """The open disputes that cast doubt on a belief, a decision or an action."""
        for found in filter(None, self._connection.ask("disputes", scope=self._scope, id=about).values()):
            return [load(DisputeInFull, dispute) for dispute in found["disputes"]]
        raise NotFound(f"There is no belief, decision or action {about!r} in this scope. Check both.")

    def dismiss(self, id: str, reason: str | None = None) -> Delta:
        """Keeps today's standing, and sets the losing words aside. APPROVER."""
        scope = self._layer_of("conflict", id, id)
        return load(Delta, self._connection.write("dismiss_conflict", scope=scope, id=id, reason=reason))

    def resolve(self, id: str, *, loser: str, reason: str | None = None) -> Delta:
        """Retracts the loser, for everyone who sees its layer. APPROVER."""
        ruling = {"scope": self._layer_of("belief", id, loser), "id": id, "loser": loser, "reason": reason}
        return load(Delta, self._connection.write("resolve_conflict", **ruling))

    def rank(self, source: str, *, over: str, outranks: bool = True) -> Delta:
        """Lets a source's word stand against another's, or with "*" all others', with no dispute. OWNER."""
        rank = {"namespace": self._scope["namespace"], "source": source, "over": over, "outranks": outranks}
        return load(Delta, self._connection.write("declare_rank", **rank))

    def _layer_of(self, part: str, id: str, loser: str) -> Reply:
        """What an action rests on often lies in a wider layer than the client's."""
        found = self._connection.ask("conflict_layers", scope=self._scope, id=id, loser=loser)[part]
        return found["scope"] if found else self._scope


class Trusts:
    def __init__(self, connection: Connection, namespace: str) -> None:
        self._connection = connection
        self._namespace = namespace

    def list(self, *, source: str | None = None, agent: str | None = None) -> builtins.list[Trust]:
        """What was learned or set about the namespace's sources and agents."""
        rows = self._connection.rows("trusts", namespace=self._namespace, source=source, agent=agent)
        return [load(Trust, row) for row in rows]

    def get(self, source: str | None = None, *, agent: str | None = None) -> Trust | None:
        """The trust in a source, in an agent, or in a source as an agent reports it, if there is any."""
        if source is None and agent is None:
            raise BadInput("Name a source or an agent.")
        found = self.list(source=source, agent=agent)
        return next((trust for trust in found if (trust.source, trust.agent) == (source, agent)), None)

    def set(
        self,
        source: str | None = None,
        *,
        agent: str | None = None,
        confidence: float,
        strength: float = 10,
        locked: bool = False,
    ) -> Delta:
        """Says how often it is right. That counts for `strength` outcomes or, if locked, for good. OWNER."""
        stated = {"confidence": confidence, "strength": strength, "locked": locked}
        reply = self._connection.write(
            "set_trust", namespace=self._namespace, source=source, agent=agent, **stated
        )
        return load(Delta, reply)

    def clear(self, source: str | None = None, *, agent: str | None = None) -> Delta:
        """Goes back to what was learned. OWNER."""
        return load(
            Delta,
            self._connection.write("clear_trust", namespace=self._namespace, source=source, agent=agent),
        )
