"""Writing decisions, actions, outcomes and what the gate knows of tools."""

from datetime import datetime
from typing import Annotated, TypeVar

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.acts import Action, Decision, Tool
from beliefgraph.api.deltas import Delta, Written
from beliefgraph.api.fields import Id, Info, about, resolver
from beliefgraph.api.inputs import (
    ActionInput,
    DecisionInput,
    How,
    Namespace,
    Scope,
    Where,
    Why,
    WriteOptions,
    options_of,
    scope_of,
    write,
)
from beliefgraph.base import tracing
from beliefgraph.base.vocabulary import BlastRadius, OutcomeResult, Reversibility, Verdict
from beliefgraph.kernel.commands.actions import (
    ApproveAction,
    ProposeAction,
    RecordOutcome,
    RejectAction,
    StartAction,
)
from beliefgraph.kernel.commands.base import Command
from beliefgraph.kernel.commands.decisions import AcknowledgeDecision, Decide
from beliefgraph.kernel.commands.tools import DeclareTool, SetPolicy
from beliefgraph.truth import records
from beliefgraph.views.slice import SliceRequest

C = TypeVar("C", Decide, ProposeAction)
ToolName = Annotated[str, about("The name that actions give, or `*`.")]
LeastVerdict = Annotated[Verdict, about("HOLD always wants approval; DENY forbids the tool.")]
SupportedOnly = Annotated[bool, about("Treat reversible actions like compensable ones.")]
MinConfidence = Annotated[float | None, about("Hold on a belief with less confidence.")]
MaxBlastRadius = Annotated[BlastRadius | None, about("Hold if it reaches further, or doesn't say.")]


def _act(info: Info, scope: Scope, command: Command, options: WriteOptions | None) -> Action:
    action = Written(info, write(info, scope, command, options)).subject(Action, records.Action)
    record = action.record
    tracing.note(
        namespace=scope.namespace, action_id=record.id, decision_id=record.decision, verdict=record.verdict
    )
    return action


def _traced(command: C) -> C:
    return command.model_copy(update={"trace_id": tracing.trace_id()})


@strawberry.type
class ActMutations:
    @resolver("Records a decision, the beliefs that it relies on and its slice. AGENT.")
    def decide(
        self,
        info: Info,
        scope: Where,
        decision: Annotated[DecisionInput, about("The decision.")],
        options: How = None,
    ) -> Decision:
        command, seen = _traced(Decide.parse(decision)), decision.slice
        if seen is None:
            receipt = write(info, scope, command, options)
        else:
            request = SliceRequest.parse(seen)
            receipt = info.context.decide(
                scope_of(scope), command, request, seen.seq, options_of(info, options)
            )
        tracing.note(namespace=scope.namespace, decision_id=receipt.result.record)
        return Written(info, receipt).subject(Decision, records.Decision)

    @resolver("Ends the warning of an undermined decision. HARNESS, or the key that made it.")
    def acknowledge_decision(
        self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None
    ) -> Decision:
        receipt = write(info, scope, AcknowledgeDecision.parse(id=id, reason=reason), options)
        return Written(info, receipt).subject(Decision, records.Decision)

    @resolver("Records an action and asks the gate. AGENT.")
    def propose_action(
        self,
        info: Info,
        scope: Where,
        action: Annotated[ActionInput, about("The action.")],
        options: How = None,
    ) -> Action:
        return _act(info, scope, _traced(ProposeAction.parse(action)), options)

    @resolver(
        "Lifts the HOLD that today's grounds put on one action. A new ground holds it again, and it never "
        "overrides DENY. APPROVER."
    )
    def approve_action(
        self,
        info: Info,
        scope: Where,
        id: Id,
        options: How = None,
        until: Annotated[
            datetime | None, about("The approval runs out then, unless the action has started.")
        ] = None,
        reason: Why = None,
        seen_seq: Annotated[int | None, about("CONFLICT if a ground has arisen since this commit.")] = None,
    ) -> Action:
        command = ApproveAction.parse(id=id, until=until, reason=reason, seen_seq=seen_seq)
        return _act(info, scope, command, options)

    @resolver("Denies an action for good. APPROVER.")
    def reject_action(
        self, info: Info, scope: Where, id: Id, reason: Why = None, options: How = None
    ) -> Action:
        return _act(info, scope, RejectAction.parse(id=id, reason=reason), options)

    @resolver(
        "Checks the gate again. The status becomes STARTED only on ALLOW; a second start is a "
        "CONFLICT. AGENT."
    )
    def start_action(
        self,
        info: Info,
        scope: Where,
        id: Id,
        options: How = None,
        arguments: Annotated[JSON | None, about("CONFLICT unless it was proposed with these.")] = None,
    ) -> Action:
        return _act(info, scope, StartAction.parse(id=id, arguments=arguments), options)

    @resolver("Finishes a started action. HARNESS.")
    def record_outcome(
        self,
        info: Info,
        scope: Where,
        action: Id,
        result: Annotated[OutcomeResult, about("How it ended.")],
        options: How = None,
        detail: Annotated[str | None, about("What happened, in words.")] = None,
    ) -> Delta:
        command = RecordOutcome.parse(action=action, result=result, detail=detail)
        return Delta.of(info, write(info, scope, command, options))

    @resolver(
        "Gives a tool's least reversibility. From the first on, undeclared tools are at least "
        "COMPENSABLE, or what `*` is declared as. HARNESS."
    )
    def declare_tool(
        self,
        info: Info,
        namespace: Namespace,
        tool: ToolName,
        reversibility: Annotated[Reversibility, about("The least that its actions count as.")],
        options: How = None,
    ) -> Tool:
        receipt = write(info, namespace, DeclareTool.parse(tool=tool, reversibility=reversibility), options)
        return Written(info, receipt).subject(Tool, records.Tool)

    @resolver("Replaces the policy that tightens the gate for a tool or, with `*`, all. OWNER.")
    def set_policy(
        self,
        info: Info,
        namespace: Namespace,
        tool: ToolName,
        least_verdict: LeastVerdict = Verdict.ALLOW,
        supported_only: SupportedOnly = False,
        min_confidence: MinConfidence = None,
        max_blast_radius: MaxBlastRadius = None,
        options: How = None,
    ) -> Tool:
        command = SetPolicy.parse(
            tool=tool,
            least_verdict=least_verdict,
            supported_only=supported_only,
            min_confidence=min_confidence,
            max_blast_radius=max_blast_radius,
        )
        return Written(info, write(info, namespace, command, options)).subject(Tool, records.Tool)
