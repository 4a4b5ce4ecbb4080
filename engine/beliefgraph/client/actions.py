"""An action from decision to outcome, as a context manager."""

import uuid
from types import TracebackType
from typing import Self

from beliefgraph.base.errors import BeliefGraphError, Conflict, Forbidden
from beliefgraph.base.vocabulary import ActionStatus, OutcomeResult, Verdict
from beliefgraph.client.connection import Connection, Reply, given
from beliefgraph.client.results import Action, load


class NotStarted(BeliefGraphError):
    """The block didn't run. `action` is the action as it stands."""

    def __init__(self, message: str, action: Action) -> None:
        # Both in `args`, so that it survives pickling.
        super().__init__(message, action)
        self.action = action
        self.reasons = action.reasons
        self.disputes = action.disputes
        rejection = action.rejection
        self.missed_deadline = rejection is not None and rejection.missed_deadline
        self.rejected = rejection is not None and not rejection.missed_deadline
        # What the person who rejected it gave as the reason.
        self.reason = rejection.reason if rejection else None

    def __str__(self) -> str:
        return str(self.args[0])


class Held(NotStarted):
    """The gate wants an approval or better evidence. Enter again with `action.id` once there is one."""

    code = "HELD"


class Denied(NotStarted):
    """The gate refuses: the decision is undermined, policy forbids it, `rejected` or `missed_deadline`."""

    code = "DENIED"


class AlreadyStarted(NotStarted, Conflict):
    """An earlier run took this action. `action.result` is its outcome, if one was recorded."""

    code = Conflict.code


class ActionRun:
    """Entering decides, proposes and starts. Leaving records the outcome, if the key may.

    Inside the block, set `result` and `detail` to record something other than SUCCESS.
    """

    def __init__(
        self, connection: Connection, scope: Reply, decision: Reply, action: Reply, in_view: list[str]
    ) -> None:
        self._connection = connection
        self._scope = scope
        self._decision = decision
        self._action = action
        self._in_view = in_view
        self.id: str = action.get("id") or f"action-{uuid.uuid4().hex}"
        self.decision_id = f"{self.id}:decision"
        self.result: OutcomeResult | str | None = None
        self.detail: str | None = None
        self.recorded = False

    def decide(self) -> None:
        """Records the decision alone, for a caller that goes on later under the same id."""
        connection, scope = self._connection, self._scope
        decision = {**self._decision, "id": self.decision_id}
        if "reliesOn" not in decision:
            # A rerun sees other beliefs than the first run did, and must still be the same decision.
            earlier = connection.read("decision", scope=scope, id=self.decision_id)
            decision["reliesOn"] = [b["id"] for b in earlier["reliesOn"]] if earlier else self._in_view
        # The server refuses other content under these ids, so an approval can't be spent on another action.
        connection.write("decide", scope=scope, decision=decision)

    def propose(self) -> Action:
        """Decides, and asks for the gate's verdict without starting."""
        self.decide()
        proposal = {**self._action, "id": self.id, "decision": self.decision_id}
        action = load(Action, self._connection.write("propose", scope=self._scope, action=proposal))
        self._require_new(action)
        return action

    def start(self) -> Action:
        """What entering does, for a caller that records the outcome elsewhere."""
        connection, scope = self._connection, self._scope
        self.propose()
        try:
            action = load(Action, connection.write("start", scope=scope, id=self.id))
        except Conflict:
            self.propose()
            raise
        reasons = " ".join(action.reasons)
        if action.verdict is Verdict.DENY:
            raise Denied(f"The action {self.id!r} is denied. {reasons}", action)
        if action.verdict is Verdict.HOLD:
            raise Held(
                f"The action {self.id!r} is held until its grounds go or it is approved. {reasons}", action
            )
        return action

    def _require_new(self, action: Action) -> None:
        if action.status in (ActionStatus.STARTED, ActionStatus.FINISHED):
            message = f"The action {self.id!r} has already started. To do it again, give it a new id."
            raise AlreadyStarted(message, action)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        result = OutcomeResult.SUCCESS
        if kind is not None:
            # An interrupt or a cancellation doesn't say whether the work was done.
            result = OutcomeResult.FAILURE if issubclass(kind, Exception) else OutcomeResult.UNKNOWN
        # The type alone: a message may hold a secret.
        outcome = given(result=self.result or result, detail=self.detail or (kind and kind.__name__))
        try:
            self._connection.write("outcome", scope=self._scope, action=self.id, **outcome)
            self.recorded = True
        except Forbidden:
            # An AGENT may not say how its own action ended. It stays STARTED until a harness does.
            pass
        except BeliefGraphError as failure:
            if error is None:
                failure.add_note(f"The action {self.id!r} ran. Only recording its outcome failed.")
                raise
            error.add_note(f"The outcome of the action {self.id!r} was not recorded: {failure}")
