"""What every command has."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from beliefgraph.base.inputs import Input
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Role
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.draft import Draft


class Wanted(NamedTuple):
    """What to read in the round trip that takes the lock. A hint for speed: a draft fetches what it lacks."""

    ids: Collection[str] = ()
    identities: Collection[str] = ()
    # Those whose disputes with wider claims may matter.
    layers: Collection[Layer] = ()


@dataclass(frozen=True)
class Result:
    """Ids only: it is stored for idempotent retries, out of erasure's reach."""

    # The claims that the input named or yielded.
    beliefs: tuple[str, ...] = ()
    # The conflict, decision or other record that the command was about.
    record: str | None = None
    # What may still echo erased content.
    echoes: tuple[str, ...] = ()
    # The other actions that it bears on, each after a word for how: see `previews`.
    actions: tuple[str, ...] = ()


class Command(Input):
    ROLE: ClassVar[Role]
    # Completes "To ..., use a key with the role ...".
    DEED: ClassVar[str]
    # Recalling something must work whatever rests on it.
    ANY_SIZE: ClassVar[bool] = False

    @property
    def operation(self) -> str:
        name = type(self).__name__
        return name[0].lower() + name[1:]

    def authorise(self, key: Key) -> None:
        key.require(self.ROLE, self.DEED)

    def wanted(self, layer: Layer) -> Wanted:
        id = getattr(self, "id", None)
        return Wanted([id] if id else ())

    def request(self) -> str:
        """What makes two calls under one idempotency key the same call."""
        return self.model_dump_json(exclude_defaults=True)

    def apply(self, draft: Draft) -> Result:
        """Changes the draft. It may run more than once, so it has no other effect."""
        raise NotImplementedError
