"""API keys in the schema."""

from datetime import datetime
from typing import Annotated

import strawberry
from pydantic import Field

from beliefgraph.api.fields import Id, Info, about, described, resolver
from beliefgraph.base import limits
from beliefgraph.base.inputs import Input, Name
from beliefgraph.base.vocabulary import Role, Sensitivity
from beliefgraph.engine.keys import create_key, list_keys, revoke_key
from beliefgraph.kernel import authority
from beliefgraph.store.keys import Keys, StoredKey


class _NewKey(Input):
    name: Name
    namespaces: Annotated[tuple[Name, ...], Field(min_length=1, max_length=limits.PAGE)]
    agent: Name | None
    user: Name | None


@strawberry.type(description="An API key, without its secret.")
class Key:
    id: strawberry.ID = described("What revisions name as their actor.")
    name: str = described("What it is for.")
    role: Role = described("What it may do.")
    namespaces: list[str] = described("Where it works. `*` is every namespace.")
    agent: str | None = described("The agent that it is pinned to.")
    user: str | None = described("The user that it is pinned to.")
    shares: bool = described("Though it is pinned, it may write weak records to the space.")
    clearance: Sensitivity = described("The most sensitive records that it sees.")
    created_at: datetime | None = described("When it was made. `me` leaves it null.")
    revoked_at: datetime | None = described("When it stopped working.")

    @classmethod
    def of(cls, stored: StoredKey) -> "Key":
        return cls(**vars(stored.key), created_at=stored.created_at, revoked_at=stored.revoked_at)


@strawberry.type(description="A new API key.")
class ApiKey(Key):
    secret: str = described(
        "Send it as `Authorization: Bearer SECRET`. It is stored hashed and not shown again."
    )


@strawberry.type
class KeyQueries:
    @resolver("The key that makes this request.")
    def me(self, info: Info) -> Key:
        return Key(**vars(info.context.key), created_at=None, revoked_at=None)

    @resolver("The keys that this owner could have made, revoked ones too.")
    def keys(self, info: Info) -> list[Key]:
        return [Key.of(stored) for stored in list_keys(info.context)]


@strawberry.type
class KeyMutations:
    @resolver("Makes a key, with no more than the caller's own. OWNER.")
    def create_key(
        self,
        info: Info,
        name: Annotated[str, about("What it is for.")],
        role: Annotated[Role, about("What it may do.")],
        namespaces: Annotated[list[str], about("Where it works. `*` is every namespace.")],
        agent: Annotated[
            str | None, about("It then works only in that agent's layers, and reads the space.")
        ] = None,
        clearance: Annotated[
            Sensitivity, about("The most sensitive records that it sees.")
        ] = Sensitivity.INTERNAL,
        user: Annotated[
            str | None, about("It then works only in that user's layers, and reads the wider ones.")
        ] = None,
        shares: Annotated[
            bool, about("Let a pinned AGENT key write to the space too, under its agent's name.")
        ] = False,
    ) -> ApiKey:
        new = _NewKey.parse(name=name, namespaces=namespaces, agent=agent, user=user)
        key = authority.Key(
            Keys.new_id(new.name), new.name, role, new.namespaces, new.agent, clearance, new.user, shares
        )
        stored, secret = create_key(info.context, key)
        return ApiKey(**vars(Key.of(stored)), secret=secret)

    @resolver("Stops a key at once, on open subscriptions too. OWNER.")
    def revoke_key(self, info: Info, id: Id) -> Key:
        return Key.of(revoke_key(info.context, id))
