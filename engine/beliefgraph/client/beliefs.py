"""`Beliefs`: one scope of one namespace, as one key sees it."""

import builtins
import copy
import json
import os
import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.handles import HANDLES
from beliefgraph.base.vocabulary import Quality, Reversibility
from beliefgraph.client import graphs, ingesting
from beliefgraph.client.actions import ActionRun
from beliefgraph.client.connection import Connection, Reply, given, listed
from beliefgraph.client.feed import Feed, follow
from beliefgraph.client.messages import read_messages
from beliefgraph.client.results import (
    Action,
    Belief,
    Context,
    Delta,
    Explanation,
    Forecast,
    Reading,
    Report,
    Revision,
    Snapshot,
    Subgraph,
    Traced,
    Update,
    load,
    load_guided,
)
from beliefgraph.client.sections import Disputes, Moves, Trusts
from beliefgraph.client.sources import Sources
from beliefgraph.client.supposing import Assuming, Comparison, as_input
from beliefgraph.client.turns import Turn, Turns

if TYPE_CHECKING:
    from networkx import MultiDiGraph

Ids = str | Iterable[str]
_MOVES = 3


class Beliefs:
    """Writes go to the narrowest layer named. Reads see that layer and the wider ones.

    Without `url` and `key` it uses BELIEFGRAPH_URL and BELIEFGRAPH_KEY, and without those it finds or starts
    the local server, at its first request.
    """

    def __init__(
        self,
        namespace: str | None = None,
        *,
        agent: str | None = None,
        user: str | None = None,
        thread: str | None = None,
        url: str | None = None,
        key: str | None = None,
        data_dir: str | os.PathLike[str] | None = None,
        timeout: float = 600,
        retries: int = 3,
    ) -> None:
        if namespace is None:
            namespace = os.environ.get("BELIEFGRAPH_NAMESPACE") or "default"
        self.namespace = namespace
        self.agent = agent
        self.user = user
        self.thread = thread
        self._connection = Connection(url, key, data_dir, timeout, retries)
        self._turns = Turns()

    def with_user(self, user: str | None) -> Self:
        """A client for another user, in no thread, over the same connection."""
        other = self.with_thread(None)
        other.user = user
        return other

    def with_thread(self, thread: str | None) -> Self:
        """A client for another thread, over the same connection."""
        other = copy.copy(self)
        other.thread, other._turns = thread, Turns()
        return other

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def scope(self) -> Reply:
        """The API's `Scope`, for `execute`."""
        return given(namespace=self.namespace, agent=self.agent, user=self.user, thread=self.thread)

    @property
    def moves(self) -> Moves:
        return Moves(self._connection, self.scope)

    @property
    def disputes(self) -> Disputes:
        return Disputes(self._connection, self.scope)

    @property
    def sources(self) -> Sources:
        return Sources(self._connection, self.namespace)

    @property
    def trust(self) -> Trusts:
        return Trusts(self._connection, self.namespace)

    def execute(self, document: str, variables: Mapping[str, object] | None = None) -> dict[str, Any]:
        """Runs any GraphQL document, once, and returns its `data`."""
        return self._connection.execute(document, variables)

    def _read(self, name: str, /, **variables: object) -> Any:
        return self._connection.read(name, scope=self.scope, **variables)

    def _write(self, name: str, /, **variables: object) -> Reply:
        return self._connection.write(name, scope=self.scope, **variables)

    def _scope_of(self, id: str) -> Reply:
        """Where to retract or reinstate a claim: the user's layer if it lies there, or else the client's."""
        if self.user is not None and self.thread is not None:
            belief = self.get(id)
            if belief is not None and (belief.user, belief.thread) == (self.user, None):
                return self.with_thread(None).scope
        return self.scope

    # The loop

    def before(
        self,
        text: str | None = None,
        *,
        budget: int = 250,
        moves: int = _MOVES,
        speaker: str | None = None,
        cite: bool = False,
    ) -> Context:
        """What holds and bears on `text`, within `budget` tokens. It stores nothing, and begins a turn.

        `speaker` is who "I" is: by default the client's user, or else the last one heard. With `cite`, each
        line ends in a handle such as [b3], for the model to cite.
        """
        turn = self._turns.begin()
        reply, turn.slice = self._prompt(text, budget, moves, speaker, cite=cite)
        context = load_guided(Context, reply, partial(self._read, "guidance", moves=moves))
        # A goal or a gap is a reason to act, and no premise.
        turn.shown = tuple(belief.id for belief in context.beliefs if belief.type not in ("goal", "gap"))
        turn.message, turn.handles = text, tuple(belief.id for belief in context.beliefs if cite)
        context.__dict__["_turn"] = turn
        return context

    def after(
        self,
        text: str | Mapping[str, object] | Sequence[object],
        *,
        tool: str | None = None,
        source: str | None = None,
        action: str | None = None,
        quality: str = Quality.MODEL_INFERENCE,
        at: datetime | None = None,
        key: Ids = (),
        requires: Ids = (),
        context: Context | None = None,
    ) -> Update:
        """Observes what a turn produced: a model's reply, or a tool's result as text, JSON or values.

        A reply rests on `requires`, or on the handles that it cites, or on what it seems to have drawn on in
        the turn of `context`, by default this thread's or task's. `key` names what identifies records.
        """
        if source is None and tool is not None:
            source = f"tool:{tool}"
        if not isinstance(text, str) and source is None:
            raise BadInput("A model's reply is a string. For a tool's result, name the tool.")
        content = text if isinstance(text, str) else json.dumps(text, ensure_ascii=False, default=str)
        turn, fields = self._turn_of(context), given(tags=tool and [f"tool:{tool}"])
        is_reply = quality == Quality.MODEL_INFERENCE and tool is None
        if turn and quality == Quality.MODEL_INFERENCE:
            fields["basedOn"] = turn.in_view
        if turn and is_reply:
            turn.answered = True
            fields |= given(
                answers=turn.message and turn.message[-limits.NAME :], handles=turn.handles[: limits.PAGE]
            )
        fields |= given(action=action, observedAt=at or None, key=listed(key), requires=listed(requires))
        delta = self._observe(content, source, quality, **fields)
        if is_reply and turn is None and self._turns.overlapped and not fields["requires"]:
            delta["warnings"].append(
                "Turns overlap on this client, and this call began none. Pass `context`."
            )
        return self._update(delta, HANDLES.sub("", content) if fields.get("handles") else content, context)

    def heard(
        self,
        text: str,
        *,
        speaker: str = "user",
        subject: str | None = None,
        at: datetime | None = None,
        context: Context | None = None,
    ) -> Update:
        """Records a person's words as their assertion. A speaker has one vote on a claim. HARNESS.

        The client's user is the default speaker. Their words go to their own layer, and outlast the thread.
        """
        if not isinstance(text, str):
            raise BadInput("heard takes one message as a string. For a list of messages, use ingest.")
        writer, fields = self._voice(speaker)
        self._turns.note_speaker(fields["actor"])
        delta = writer._observe(text, **fields, subject=subject, observedAt=at or None)
        return self._update(delta, text, context)

    def ingest(
        self,
        messages: Iterable[object],
        *,
        tools: Mapping[str, str | None] | None = None,
        context: Context | None = None,
    ) -> builtins.list[Update]:
        """Stores what is new in a list of OpenAI, Anthropic or LangChain messages, each in its role's class.

        `tools` gives a tool's results another class than TOOL_RESULT or, with None, leaves them out. HARNESS.
        """
        return ingesting.ingest(self, read_messages(messages), tools or {}, context)

    def _voice(self, speaker: str) -> tuple[Self, Reply]:
        """The client that stores a person's words, and the fields that make them that person's."""
        own = self.user is not None and speaker in ("user", self.user)
        if own:
            speaker = self.user or speaker
        source = f"person:{speaker}"
        fields = given(source=source, quality=Quality.HUMAN_ASSERTION, group=source, actor=speaker)
        return (self.with_thread(None), fields | given(heardIn=self.thread)) if own else (self, fields)

    def _prompt(
        self, text: str | None, budget: int, moves: int, speaker: str | None, *, cite: bool = False
    ) -> tuple[Reply, Reply]:
        """The start of a context, and the arguments that give its slice again."""
        asked = given(query=text, speaker=speaker or self.user or self._turns.speaker, cite=cite)
        prompt = self._read("context", **asked, budget=budget, moves=moves)
        again = asked | {"budget": prompt["sliceBudget"], "seq": prompt["slice"]["seq"]}
        return prompt["slice"] | {"prompt": prompt["text"]}, again

    def _turn_of(self, context: Context | None) -> Turn | None:
        if context is None:
            return self._turns.current
        # One from `read`, or from another process, has its beliefs to go by.
        shown = tuple(belief.id for belief in context.beliefs if belief.type not in ("goal", "gap"))
        turn: Turn = context.__dict__.setdefault("_turn", Turn(shown=shown))
        return turn

    def _update(self, delta: Reply, text: str, context: Context | None) -> Update:
        if turn := self._turn_of(context) if context else self._turns.own:
            turn.since += (belief["id"] for belief in delta["beliefs"] if belief["holds"])
        return load_guided(Update, delta | {"text": text}, partial(self._read, "moves", first=_MOVES))

    def _observe(self, text: str, source: str | None, quality: str, **fields: object) -> Reply:
        observation = given(content=text, source=self._source(source), quality=quality, **fields)
        return self._write("observe", observation=observation)

    def _source(self, source: str | None) -> str:
        if source is not None:
            return source
        return "agent" if self.agent is None else f"agent:{self.agent}"

    # Writing

    def observe(
        self,
        text: str,
        *,
        source: str | None = None,
        quality: str = Quality.MODEL_INFERENCE,
        subject: str | None = None,
        group: str | None = None,
        action: str | None = None,
        based_on: Ids = (),
        observed_at: datetime | None = None,
        half_life_seconds: float | None = None,
        sensitivity: str | None = None,
        at: datetime | None = None,
        key: Ids = (),
    ) -> Delta:
        """Stores a text, and the claims that are extracted from it. `at` is short for `observed_at`."""
        if at and observed_at and at != observed_at:
            raise BadInput("at and observed_at are the same argument. Give one.")
        reply = self._observe(
            text,
            source,
            quality,
            subject=subject,
            group=group,
            action=action,
            basedOn=listed(based_on),
            observedAt=at or observed_at,
            halfLifeSeconds=half_life_seconds,
            sensitivity=sensitivity,
            key=listed(key),
        )
        self._update(reply, text, None)
        return load(Delta, reply)

    def add(
        self,
        text: str,
        *,
        type: str | None = None,
        id: str | None = None,
        source: str | None = None,
        quality: str = Quality.MODEL_INFERENCE,
        requires: Ids = (),
        unless: Ids = (),
        triple: tuple[str | None, str | None, str | None] = (None, None, None),
        half_life_seconds: float | None = None,
        sensitivity: str | None = None,
        excerpt: str | None = None,
        group: str | None = None,
        stance: str | None = None,
        observed_at: datetime | None = None,
        valid_from: datetime | None = None,
        valid_until: datetime | None = None,
        replaces: Ids = (),
    ) -> Belief:
        """Stores one belief as it is written or, with `type`, opens a "goal" or a "gap".

        With `requires` or `unless` it is a conclusion, and has evidence of its own only if `source` is given.
        With `stance="CONTRADICTS"` the source speaks against it. `replaces` announces a change.
        """
        warrant = {"requires": listed(requires), "unless": listed(unless), "quality": quality}
        derived = bool(warrant["requires"] or warrant["unless"])
        evidence = given(excerpt=excerpt, group=group, stance=stance, halfLifeSeconds=half_life_seconds)
        evidence |= given(observedAt=observed_at, validFrom=valid_from, validUntil=valid_until)
        evidence |= given(replaces=listed(replaces) or None)
        if derived and source is None and evidence:
            raise BadInput(
                "Only evidence ages, or has an excerpt, a group, a stance or dates. "
                "Give a source too, or put those on the premises."
            )
        evidence |= {"source": self._source(source), "quality": quality}
        subject, predicate, value = triple
        claim = given(id=id, text=text, type=type, sensitivity=sensitivity)
        claim |= given(subject=subject, predicate=predicate, value=value)
        claim["warrants"] = [warrant] if derived else []
        claim["evidence"] = [] if derived and source is None else [evidence]
        delta = self._write("assert", claims=[claim])
        (belief,) = delta["beliefs"]
        if belief["closed"]:
            (belief,) = self._write("reopen", id=belief["id"])["beliefs"]
        return replace(load(Belief, belief), warnings=tuple(delta["warnings"]))

    def add_evidence(
        self,
        id: str,
        *,
        stance: str = "SUPPORTS",
        source: str | None = None,
        quality: str = Quality.MODEL_INFERENCE,
        excerpt: str | None = None,
        group: str | None = None,
        observed_at: datetime | None = None,
    ) -> Delta:
        """Records that a source speaks for or against a stored belief."""
        evidence = given(source=self._source(source), quality=quality, stance=stance, excerpt=excerpt)
        evidence |= given(group=group, observedAt=observed_at)
        claims = [{"id": id, "evidence": [evidence]}]
        return load(Delta, self._connection.write("assert", scope=self._scope_of(id), claims=claims))

    def declare_predicate(
        self,
        predicate: str,
        *,
        single_valued: bool = True,
        latest_wins: bool = False,
        value_type: str = "TEXT",
        tolerance: float | None = None,
    ) -> Delta:
        """Says whether a predicate's values are rivals, and how they are compared. HARNESS."""
        rules = given(
            singleValued=single_valued, latestWins=latest_wins, valueType=value_type, tolerance=tolerance
        )
        reply = self._connection.write(
            "declare_predicate", namespace=self.namespace, predicate=predicate, **rules
        )
        return load(Delta, reply)

    def resolve(self, id: str, reason: str | None = None) -> Belief:
        """Closes a goal that was reached or a gap that was filled."""
        return load(Delta, self._write("close", id=id, reason=reason)).beliefs[0]

    def record_conflict(
        self, ids: Iterable[str], description: str | None = None, *, at_most_one: bool = False
    ) -> Delta:
        """Records that beliefs can't all hold or, with `at_most_one`, that no two can."""
        return load(
            Delta, self._write("conflict", claims=listed(ids), description=description, atMostOne=at_most_one)
        )

    def retract(self, id: str, reason: str | None = None) -> Delta:
        """Withdraws a belief as wrong, with whatever rested on it alone. It stays in history."""
        return load(Delta, self._connection.write("retract", scope=self._scope_of(id), id=id, reason=reason))

    def reinstate(self, id: str, reason: str | None = None) -> Delta:
        """Undoes a retraction, and brings back what fell with it. OWNER."""
        return load(
            Delta, self._connection.write("reinstate", scope=self._scope_of(id), id=id, reason=reason)
        )

    def what_if(self, id: str) -> Delta:
        """What `retract` would do. It stores nothing, and needs the same authority."""
        scope = self._scope_of(id)
        return load(Delta, self._connection.read("retract", scope=scope, id=id, options={"dryRun": True}))

    def remove(self, ids: Ids) -> Delta:
        """Erases claims for good, from history too, with the messages that they were read in. OWNER."""
        return load(Delta, self._write("erase", ids=listed(ids)))

    def remove_where(
        self,
        *,
        source: str | None = None,
        type: str | None = None,
        subject: str | None = None,
        predicate: str | None = None,
        truth: Ids | None = None,
    ) -> Delta:
        """Erases the claims of the client's own layer, and its user's, that match every filter. OWNER."""
        filter = given(source=source, type=type, subject=subject, predicate=predicate)
        filter |= {} if truth is None else {"truth": listed(truth)}
        if not filter:
            raise BadInput("Give remove_where a filter. To erase the whole layer, use reset.")
        layers = [name.upper() for name in ("user", "thread") if name in self.scope]
        layers = layers or ["SPACE" if self.agent is None else "AGENT"]
        most = limits.BATCH_CLAIMS
        rows = self._connection.rows(
            "beliefs", most + 1, scope=self.scope, filter=filter | {"erased": False}, layers=layers
        )
        ids = [row["id"] for row in rows]
        if len(ids) > most:
            raise LimitExceeded(f"More than {most:,} claims match, and none was erased. Narrow the filter.")
        # A filter on the subject alone is a person's request, and takes messages that yielded nothing too.
        person = subject if filter.keys() == {"subject"} else None
        return load(Delta, self._write("erase", ids=ids, observationsOf=person))

    def reset(self, *, recursive: bool = False) -> Delta:
        """Erases the client's layer. If narrower ones hold anything, it takes `recursive=True`. OWNER."""
        delta = load(Delta, self._write("erase_layer", recursive=recursive))
        self._turns = Turns()
        return delta

    def erase_user(self, name: str) -> Delta:
        """Erases a user's layer under every agent, with their threads. OWNER."""
        return load(Delta, self._connection.write("erase_user", namespace=self.namespace, user=name))

    # Acting

    def action(
        self,
        intent: str,
        *,
        id: str | None = None,
        tool: str | None = None,
        reversibility: str = Reversibility.IRREVERSIBLE,
        relies_on: Ids | None = None,
        question: str = "What should be done next?",
        rationale: str | None = None,
        blast_radius: str | None = None,
        arguments: object = None,
        preconditions: Ids = (),
        deadline: datetime | None = None,
        context: Context | None = None,
    ) -> ActionRun:
        """A context manager whose block runs only if the gate allows it, and otherwise raises Held or Denied.

        The decision relies on `relies_on`, or else on the beliefs that the turn's `before` showed. The
        same `id` resumes the same action, and is refused with other `arguments`.
        """
        turn = self._turn_of(context) or Turn()
        decision = given(question=question, choice=intent, rationale=rationale, slice=turn.slice)
        decision |= {} if relies_on is None else {"reliesOn": listed(relies_on)}
        action = given(id=id, intent=intent, tool=tool, reversibility=reversibility, blastRadius=blast_radius)
        action |= given(arguments=arguments, preconditions=listed(preconditions), deadline=deadline)
        return ActionRun(self._connection, self.scope, decision, action, [*turn.shown])

    def approve(self, action: str | Action, reason: str | None = None) -> Action:
        """Lets a held action start. Given as it was read, it is refused if it has a new ground. APPROVER."""
        seen = {"id": action} if isinstance(action, str) else {"id": action.id, "seenSeq": action.seen_seq}
        return load(Action, self._write("approve", **seen, reason=reason))

    def reject(self, action: str, reason: str | None = None) -> Action:
        """Denies an action for good. APPROVER."""
        return load(Action, self._write("reject", id=action, reason=reason))

    def record_outcome(self, action: str, result: str, detail: str | None = None) -> Delta:
        """Says how an action that was started elsewhere ended. HARNESS."""
        return load(Delta, self._write("outcome", action=action, result=result, detail=detail))

    def acknowledge(self, decision: str, reason: str | None = None) -> None:
        """Ends the warning about an undermined decision."""
        self._write("acknowledge", id=decision, reason=reason)

    def traced(self, trace_id: str | int) -> Traced:
        """The decisions and actions of an OpenTelemetry trace, in every layer that the key sees."""
        digits = f"{trace_id:032x}" if isinstance(trace_id, int) else trace_id.lower()
        if not re.fullmatch("[0-9a-f]{32}", digits):
            raise BadInput("A trace's id has 32 hex digits.")
        return load(Traced, self._connection.ask("traced", scope=self.scope, traceId=digits))

    def forecast(self, tool: str) -> Forecast:
        """How this tool's actions have ended so far, and which beliefs they changed."""
        return load(Forecast, self._connection.read("forecast", namespace=self.namespace, tool=tool))

    # Reading

    def read(self, text: str | None = None, *, budget: int = 250, moves: int = _MOVES) -> Reading:
        """What `before` gives, plus the open conflicts. The next `after` isn't based on it.

        Without `text` it has them all. With it, it has those that bear on it and then the latest others.
        """
        context = self._prompt(text, budget, moves, None)[0] | self._read(
            "guidance", moves=moves, conflicts=True
        )
        asked = {
            "scope": self.scope,
            "asOf": {"seq": context["seq"]},
            "text": (text or "")[-limits.TEXT :] or None,
        }
        rows = (*self._connection.rows("open_conflicts", **asked), *context["conflicts"])
        return load(Reading, context | {"conflicts": [*{row["id"]: row for row in rows}.values()]})

    def get(self, id: str, *, assuming: Assuming | None = None) -> Belief | None:
        found = self._read("belief", id=id, assuming=as_input(assuming))
        return None if found is None else load(Belief, found)

    def get_action(self, id: str, *, assuming: Assuming | None = None) -> Action | None:
        found = self._read("action", id=id, assuming=as_input(assuming))
        return None if found is None else load(Action, found)

    def slice(
        self,
        text: str | None = None,
        *,
        budget: int = 250,
        assuming: Assuming | None = None,
        about: str | None = None,
    ) -> str:
        """The lines of what holds and bears on `text`, or on the record `about`, with no guidance."""
        found = self._read("slice", query=text, budget=budget, assuming=as_input(assuming), about=about)
        return str(found["text"])

    def suppose(self, *, holds: Ids = (), fails: Ids = (), without_sources: Ids = ()) -> Comparison:
        """The real world, `a`, against the one where all of this is so, `b`. Any key may ask."""
        return self.compare(None, Assuming(holds=holds, fails=fails, without_sources=without_sources))

    def compare(self, a: Assuming | None, b: Assuming | None) -> Comparison:
        """The beliefs, decisions and actions that differ between two worlds. None is the real one."""
        return load(Comparison, self._read("compare", a=as_input(a), b=as_input(b)))

    def report(self, id: str) -> Report:
        """The auditor's page on a decision or an action."""
        return load(Report, self._read("report", id=id))

    def list(
        self,
        text: str | None = None,
        *,
        type: str | None = None,
        subject: str | None = None,
        source: str | None = None,
        truth: Ids | None = None,
        holds: bool | None = None,
        closed: bool | None = None,
        limit: int | None = None,
        assuming: Assuming | None = None,
    ) -> builtins.list[Belief]:
        """Beliefs whether or not they hold: oldest first or, with `text`, the most relevant first."""
        filter = given(text=text, type=type, subject=subject, source=source, holds=holds, closed=closed)
        filter |= given(erased=False, truth=None if truth is None else listed(truth))
        rows = self._connection.rows(
            "beliefs", limit, scope=self.scope, filter=filter, assuming=as_input(assuming)
        )
        return [load(Belief, row) for row in rows]

    def snapshot(self) -> Snapshot:
        """All visible beliefs, conflicts and edges, from one commit."""
        return graphs.read_snapshot(self._connection, self.scope)

    def graph(self, id: str | None = None) -> "MultiDiGraph[str]":
        """As a networkx graph: the snapshot, or the provenance of one claim, decision or action."""
        part = self.snapshot() if id is None else load(Subgraph, self._read("provenance", id=id))
        return graphs.to_networkx(part)

    def trace(self, id: str | None = None, *, limit: int | None = 100) -> builtins.list[Revision]:
        """The latest revisions of one record or of the whole scope, oldest first."""
        rows = self._connection.rows("revisions", limit, scope=self.scope, target=id)
        return [load(Revision, row) for row in rows][::-1]

    def why(self, id: str, *, assuming: Assuming | None = None) -> Explanation:
        """Why a belief holds or doesn't, down to the root cause."""
        return load(Explanation, self._read("why", id=id, assuming=as_input(assuming)))

    def impact(self, id: str) -> Subgraph:
        """The conclusions, decisions and actions that rest on a belief or a source."""
        return load(Subgraph, self._read("impact", id=id))

    def subscribe(
        self, after_seq: int | None = None, *, idle_seconds: float | None = None
    ) -> Generator[Revision, None, None]:
        """Revisions in order, from this call or after a commit, with no gap or repeat across reconnections.

        It ends once nothing has come for `idle_seconds`, if that is given.
        """
        return follow(self._feed(after_seq), idle_seconds)

    def _feed(self, after_seq: int | None) -> Feed:
        return Feed(self._connection, self.scope, after_seq)
