"""Takes a transcript's events through a session: from an import, or from one of a coding agent's hooks."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import Field, StringConstraints

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.inputs import Input, Scope, Term, WriteOptions
from beliefgraph.base.vocabulary import Sensitivity
from beliefgraph.engine import Session
from beliefgraph.features.transcripts.answers import answer
from beliefgraph.features.transcripts.logs import (
    Event,
    Rules,
    hook_events,
    load_rules,
)
from beliefgraph.features.transcripts.logs.continuing import Continuation
from beliefgraph.features.transcripts.logs.formats.hooks import hook_agent
from beliefgraph.features.transcripts.logs.formats.values import string, table
from beliefgraph.features.transcripts.logs.recording import Overtaken, RecordEvents
from beliefgraph.features.transcripts.logs.tally import UNVALIDATED
from beliefgraph.features.transcripts.logs.validation import in_checkout
from beliefgraph.store.writes import Receipt

T = TypeVar("T")
MOST_EVENTS = 2_000
_MOST_RULES = 100_000
# Each round has a winner, so this many writers may race for one transcript.
_ROUNDS = 64


class _Settings(Input):
    source: Term | None = None
    rules: Annotated[str, StringConstraints(max_length=_MOST_RULES)] | None = None
    results: Annotated[tuple[Term, ...], Field(max_length=limits.BATCH_CLAIMS)] = ()


class HookReply(NamedTuple):
    output: dict[str, Any]
    behind: bool = False
    checked: bool | None = None


def record_events(
    session: Session,
    scope: Scope,
    events: Sequence[Event],
    *,
    source: str | None = None,
    restart: bool = False,
    rules: str | None = None,
    options: WriteOptions | None = None,
) -> Receipt:
    _Settings.parse(source=source, rules=rules)
    if len(events) > MOST_EVENTS:
        raise LimitExceeded(f"One call takes up to {MOST_EVENTS:,} events. Send the rest in the next.")
    if restart and not events:
        raise BadInput("A new transcript begins with an event. Give at least one, or leave out restart.")
    asked = ""
    if options and options.idempotency_key:
        asked = json.dumps([[event.to_json() for event in events], source, restart, rules])

    def write(continuation: Continuation) -> Receipt:
        command = continuation.command(events, source, restart)
        return session.write(scope, command.model_copy(update={"asked": asked}), options)

    return _racing(session, scope, _rules(session, scope, rules), write)


def answer_hook(
    session: Session, scope: Scope, payload: object, results: Sequence[str], rules: str | None
) -> HookReply:
    """Stores what a hook reports and answers it, unless one of the tool `results` is not stored yet."""
    _Settings.parse(rules=rules, results=results)
    loaded, fields = _rules(session, scope, rules), table(payload)

    def write(continuation: Continuation) -> HookReply:
        def is_taken(key: str) -> bool:
            # A message that is the latest event came from the transcript a moment ago, and is this one.
            return bool(continuation.stored([key])) and key != continuation.latest_key()

        events = hook_events(payload, session.engine.clock(), is_taken, loaded)
        keys = [event.key for event in events]
        if set(results).difference(keys, continuation.stored([*results, *keys])):
            return HookReply({}, behind=True)
        source = f"{hook_agent(fields)}:{string(fields.get('session_id'))}"[: limits.NAME]
        command = continuation.command(events, None if continuation.transcript else source)
        if not command.steps:
            return HookReply({})
        session.write(scope, command)
        here = in_checkout(command.steps[-1].state, string(fields.get("cwd")), loaded)
        return HookReply({}, checked=here.validation not in UNVALIDATED)

    reply = _racing(session, scope, loaded, write)
    return reply if reply.behind else reply._replace(output=answer(session, scope, fields, loaded))


def _rules(session: Session, scope: Scope, text: str | None) -> Rules:
    """A project's rules are regular expressions that the server runs, so authority is checked first."""
    session.key.require_write(scope.namespace, scope.layer)
    session.key.require(RecordEvents.ROLE, RecordEvents.DEED)
    session.key.require_clearance(Sensitivity.INTERNAL)
    if text:
        session.verify()
    return load_rules(text or "")


def _racing(session: Session, scope: Scope, rules: Rules, write: Callable[[Continuation], T]) -> T:
    rounds = 0
    while True:
        try:
            return write(Continuation(session.read(scope).snapshot, scope.layer, rules))
        except Overtaken:
            rounds += 1
            if rounds == _ROUNDS:
                raise
            # A session keeps to the commit that it first read.
            session = Session(session.engine, session.key)
