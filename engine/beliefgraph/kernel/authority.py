"""What a key may do and see."""

from dataclasses import dataclass
from functools import cached_property

from beliefgraph.base.errors import Forbidden
from beliefgraph.base.scope import SPACE, Layer
from beliefgraph.base.vocabulary import RecordClass, Retrieval, Role, Sensitivity
from beliefgraph.truth.records import Record

EVERY_NAMESPACE = "*"


@dataclass(frozen=True)
class Key:
    id: str
    name: str
    role: Role
    namespaces: tuple[str, ...] = (EVERY_NAMESPACE,)
    agent: str | None = None
    clearance: Sensitivity = Sensitivity.SECRET
    user: str | None = None
    # Though it is pinned to an agent, it may write weak records to the space.
    shares: bool = False

    @property
    def pinned(self) -> bool:
        return self.agent is not None or self.user is not None

    @property
    def record_class(self) -> RecordClass:
        return RecordClass.SETTLING if self.has(Role.HARNESS) else RecordClass.WEAK

    def has(self, role: Role) -> bool:
        if self.role is Role.APPROVER:
            return role in (Role.READER, Role.APPROVER)
        return self.role.rank >= role.rank

    def enters(self, namespace: str) -> bool:
        return EVERY_NAMESPACE in self.namespaces or namespace in self.namespaces

    def require(self, role: Role, deed: str) -> None:
        if not self.has(role):
            raise Forbidden(f"This key's role is {self.role}. To {deed}, use a key with the role {role}.")

    def require_all(self, deed: str) -> None:
        """For answers that count every record, whoever may see it."""
        if not Sight(self).sees_all:
            raise Forbidden(f"To {deed}, use an OWNER key that is cleared for SECRET and isn't pinned.")

    def require_clearance(self, sensitivity: Sensitivity) -> None:
        if sensitivity.rank > self.clearance.rank:
            raise Forbidden(
                f"This key is cleared for {self.clearance} and can't write {sensitivity} records. "
                "Give a lower sensitivity, or use a key with more clearance."
            )

    def require_read(self, namespace: str, layer: Layer) -> None:
        if not self.enters(namespace):
            raise Forbidden(f"This key is not for the namespace {namespace!r}. Use one that is.")
        if not self.reads(layer):
            self.require_layer(layer)

    def reads(self, layer: Layer) -> bool:
        """A pinned key reads its own layers, and those that they lie in."""
        return (self.agent in (None, layer.agent) or layer == SPACE) and (
            self.user in (None, layer.user) or layer == Layer(layer.agent)
        )

    def require_write(self, namespace: str, layer: Layer) -> None:
        self.require_read(namespace, layer)
        if not (self.shares and layer == SPACE):
            self.require_layer(layer)

    def require_layer(self, layer: Layer) -> None:
        if self.agent is not None and layer.agent != self.agent:
            raise Forbidden(
                f"This key is pinned to the agent {self.agent!r}: it works in that agent's layers, and only "
                "reads the space. Name that agent in the scope, or use a key that isn't pinned."
            )
        if self.user is not None and layer.user != self.user:
            raise Forbidden(
                f"This key is pinned to the user {self.user!r}: it works in that user's layers, and only "
                "reads the wider ones. Name that user in the scope, or use a key that isn't pinned."
            )

    def covers(self, other: "Key") -> bool:
        """Whether `other` can do nothing that this key can't, so that this one may hand it out."""
        return (
            self.has(other.role)
            and self.clearance.rank >= other.clearance.rank
            and self.agent in (None, other.agent)
            and self.user in (None, other.user)
            and not (other.shares and self.pinned)
            and all(self.enters(namespace) for namespace in other.namespaces)
        )


OWNER = Key(id="owner", name="owner", role=Role.OWNER)
CLOCK = Key(id="clock", name="clock", role=Role.OWNER)


@dataclass(frozen=True)
class Sight:
    """The records that a key sees from where it looks. No `layers` means all that the key may read."""

    key: Key
    layers: tuple[Layer, ...] | None = None

    @cached_property
    def sensitivities(self) -> tuple[Sensitivity, ...]:
        return tuple(Sensitivity)[: self.key.clearance.rank + 1]

    @cached_property
    def listed(self) -> tuple[Retrieval, ...]:
        """The retrieval levels that show in lists and walks."""
        return tuple(Retrieval)[: 3 if self.key.has(Role.HARNESS) else 2]

    @cached_property
    def named(self) -> tuple[Retrieval, ...]:
        """The retrieval levels that show when a record is asked for by id."""
        return tuple(Retrieval) if self.key.has(Role.OWNER) else self.listed

    @property
    def sees_all(self) -> bool:
        key = self.key
        return key.has(Role.OWNER) and key.clearance is Sensitivity.SECRET and not key.pinned

    def sees_layer(self, layer: Layer) -> bool:
        if self.layers is not None:
            return layer in self.layers
        return self.key.reads(layer)

    def sees(self, record: Record, *, by_id: bool = False) -> bool:
        return (
            record.sensitivity in self.sensitivities
            and record.access in (self.named if by_id else self.listed)
            and self.sees_layer(record.layer)
        )
