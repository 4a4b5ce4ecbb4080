"""What each agent's hooks are told, in the words that the agent understands."""

from dataclasses import replace
from typing import Any

from beliefgraph.base.inputs import Scope
from beliefgraph.base.vocabulary import Retrieval
from beliefgraph.engine import Session
from beliefgraph.features.transcripts.logs import (
    Rules,
    State,
    completion_claim,
    gated_action,
    objection_to_command,
    objection_to_stopping,
)
from beliefgraph.features.transcripts.logs.continuing import remembered
from beliefgraph.features.transcripts.logs.formats.calls import read_call
from beliefgraph.features.transcripts.logs.formats.hooks import hook_agent, hook_name, last_message
from beliefgraph.features.transcripts.logs.formats.speakers import SENT_BACK
from beliefgraph.features.transcripts.logs.formats.values import Record, string
from beliefgraph.features.transcripts.logs.operations import operations
from beliefgraph.features.transcripts.logs.shell import absolute
from beliefgraph.features.transcripts.store import latest_transcripts
from beliefgraph.truth.records import Claim
from beliefgraph.views.lines import one_line
from beliefgraph.views.slice import SliceRequest, cut


def answer(session: Session, scope: Scope, fields: Record, rules: Rules) -> dict[str, Any]:
    hook = hook_name(fields)
    if hook in ("SessionStart", "UserPromptSubmit"):
        text = cut(session.read(scope), SliceRequest()).text
        context = f"What holds of this work now, according to beliefgraph:\n{text}"
        return _specific(fields, additionalContext=context) if text else {}
    if hook == "PreToolUse":
        return _before_command(session, scope, fields, rules)
    if hook == "Stop" and not fields.get("stop_hook_active"):
        return _before_stopping(session, scope, fields, rules)
    return {}


def _specific(fields: Record, **output: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": fields["hook_event_name"], **output}}


def _before_command(session: Session, scope: Scope, fields: Record, rules: Rules) -> dict[str, Any]:
    """With no objection there is no decision: "allow" would skip the user's own permission rules."""
    call = read_call(string(fields.get("tool_name")), fields.get("tool_input"), rules)
    action = gated_action(call.command or "", rules)
    if not action:
        return {}
    state, agent, cwd = _believed(session, scope, fields), hook_agent(fields), string(fields.get("cwd"))
    reason = objection_to_command(
        state, call.command or "", rules, absolute(call.cwd, cwd) if call.cwd else cwd
    )
    if not reason:
        return {}
    asking = f"beliefgraph asks before this {action}. {one_line(reason)}"
    if agent == "gemini-cli":
        return {"decision": "ask", "reason": asking, "systemMessage": asking}
    if agent != "codex":
        return _specific(fields, permissionDecision="ask", permissionDecisionReason=asking)
    # Codex can't put a question to the user, so the user's word in the chat is the answer.
    forbidden = any(
        f"approval:{part.action}" in state.beliefs for part in operations(call.command or "", "", rules)
    )
    if state.ordered.get(action) == state.revision and not forbidden:
        return {}
    held = f"beliefgraph held back this {action}. {one_line(reason)}. Settle that, or ask the user first."
    return _specific(fields, permissionDecision="deny", permissionDecisionReason=held)


def _before_stopping(session: Session, scope: Scope, fields: Record, rules: Rules) -> dict[str, Any]:
    message = last_message(fields)
    is_done = completion_claim(message, rules)
    reason = is_done and objection_to_stopping(_believed(session, scope, fields), message, rules)
    if not reason:
        return {}
    text = (
        f"{SENT_BACK} {one_line(reason)}. A passing check would settle it; so would saying what is unchecked."
    )
    # Claude Code shows a block as an error, and context as feedback. Either continues the turn.
    if hook_agent(fields) == "claude-code":
        return _specific(fields, additionalContext=text)
    return {"decision": "block", "reason": text}


def _believed(session: Session, scope: Scope, fields: Record) -> State:
    """The transcript's memory, less the beliefs that an operator has since retracted or restricted."""
    reader = session.read(scope)
    transcript = latest_transcripts(reader.snapshot, [scope.layer]).get(scope.layer)
    state = (transcript and remembered(transcript)) or State(root=string(fields.get("cwd")).rstrip("/"))
    claims = reader.snapshot.get((belief.key for belief in state.beliefs.values()), Claim)
    gone = {id for id, claim in claims.items() if not claim.holds or claim.access is not Retrieval.NORMAL}
    return replace(state, beliefs={slot: b for slot, b in state.beliefs.items() if b.key not in gone})
