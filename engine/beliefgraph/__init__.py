"""A belief engine for AI agents: truth maintenance on Neo4j, served over GraphQL."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beliefgraph.base.errors import (
        BadInput,
        BeliefGraphError,
        Conflict,
        Forbidden,
        LimitExceeded,
        NotFound,
        ReplyTooLarge,
        Unauthenticated,
        Unavailable,
    )
    from beliefgraph.client.actions import AlreadyStarted, Denied, Held
    from beliefgraph.client.asynchronous import AsyncBeliefs
    from beliefgraph.client.beliefs import Beliefs
    from beliefgraph.client.supposing import Assuming

__all__ = [
    "AlreadyStarted",
    "Assuming",
    "AsyncBeliefs",
    "BadInput",
    "BeliefGraphError",
    "Beliefs",
    "Conflict",
    "Denied",
    "Forbidden",
    "Held",
    "LimitExceeded",
    "NotFound",
    "ReplyTooLarge",
    "Unauthenticated",
    "Unavailable",
]

_HOMES = {
    "AlreadyStarted": "client.actions",
    "Assuming": "client.supposing",
    "AsyncBeliefs": "client.asynchronous",
    "Beliefs": "client.beliefs",
    "Denied": "client.actions",
    "Held": "client.actions",
}

# Every command and hook imports this package, so the client is loaded only when it is asked for.
# Type checkers don't see this, or they would accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'base.errors')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
