"""A model's call of a gated tool, as a decision and an action.

The decision is recorded when the model makes the call, while its prompt is at hand. All that follows finds it
by the call's id, so a paused run can go on in any process.
"""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from beliefgraph.base.errors import BeliefGraphError, Conflict, Forbidden
from beliefgraph.base.vocabulary import ActionStatus, Verdict
from beliefgraph.client.actions import ActionRun, Held
from beliefgraph.client.asynchronous import AsyncBeliefs
from beliefgraph.client.beliefs import Beliefs
from beliefgraph.client.connection import Reply
from beliefgraph.client.results import Action, Context

_PROBED = 20


class Call(NamedTuple):
    id: str
    tool: str
    arguments: Mapping[str, Any] | None = None


class Refused(BeliefGraphError):
    """The tool must not run. The message is for the model."""


def action_for(beliefs: Beliefs | AsyncBeliefs, call_id: str) -> Action | None:
    """The action behind a paused tool call, with the gate's reasons. It blocks."""
    client = own_client(beliefs)
    return client.get_action(Gated(client, call_id).id)


def own_client(beliefs: Beliefs | AsyncBeliefs) -> Beliefs:
    """The same scope and connection, apart from the caller's own turns."""
    client = beliefs._sync if isinstance(beliefs, AsyncBeliefs) else beliefs
    return client.with_thread(client.thread)


class Gated:
    """The latest call under an id. Some models use their ids again, so the calls under one are numbered."""

    def __init__(self, beliefs: Beliefs, call_id: str) -> None:
        self._beliefs = beliefs
        named = [beliefs.agent, beliefs.user, beliefs.thread, call_id]
        digest = hashlib.sha256(json.dumps(named, ensure_ascii=False, separators=(",", ":")).encode())
        self._stem, self._count = f"call-{digest.hexdigest()[:24]}", 0
        self._action: Reply | None = None
        while True:
            ids = [f"{self._stem}-{self._count + step + 1}:decision" for step in range(_PROBED)]
            found = beliefs._read("decided", ids=ids)["nodes"]
            self._count += len(found)
            if found:
                self._action = next(iter(found[-1]["actions"]["nodes"]), None)
            if len(found) < _PROBED:
                break

    @property
    def id(self) -> str:
        return f"{self._stem}-{self._count}"

    @property
    def is_waiting(self) -> bool:
        """It was proposed earlier, and may still start."""
        if self._action is None or self._action["verdict"] == Verdict.DENY:
            return False
        return self._action["status"] in (ActionStatus.PROPOSED, ActionStatus.APPROVED)

    def decide(self, call: Call, context: Context, relies_on: list[str]) -> None:
        self._count, self._action = self._count + 1, None
        self._beliefs.action(_intent(call), id=self.id, relies_on=relies_on, context=context).decide()

    def run(self, call: Call, reversibility: str) -> ActionRun:
        if not self._count:
            raise Refused("What the call rested on wasn't recorded. Make the call again.")
        return self._beliefs.action(
            _intent(call), id=self.id, tool=call.tool, arguments=call.arguments, reversibility=reversibility
        )

    def start(self, call: Call, reversibility: str, *, approved: bool) -> ActionRun:
        """`approved` is the framework's word. It counts for a call that was held, if the key may approve."""
        run = self.run(call, reversibility)
        try:
            run.start()
        except Held as held:
            if not approved or self._action is None:
                raise
            try:
                # What the approver saw are the grounds as it was proposed.
                seen = replace(held.action, seen_seq=self._action["seq"])
                self._beliefs.approve(seen, "Approved in the agent's run")
            except Forbidden:
                raise held from None
            except Conflict:
                reasons = " ".join(held.reasons)
                raise Refused(f"New doubts arose after approval was asked for. {reasons}") from None
            run.start()
        return run

    def drop(self, reason: str) -> None:
        """Takes a call that will never run out of the queue of approvals, if the key may."""
        if self.is_waiting:
            with suppress(Forbidden):
                self._beliefs.reject(self.id, reason)


def _intent(call: Call) -> str:
    return f"Call {call.tool}"
