"""Writing transcripts."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.deltas import Delta
from beliefgraph.api.fields import Info, about, described, resolver
from beliefgraph.api.inputs import How, Where, many, optional, options_of, scope_of
from beliefgraph.features.transcripts import intake as transcripts
from beliefgraph.features.transcripts import records as kinds
from beliefgraph.features.transcripts.logs import Event
from beliefgraph.features.transcripts.records import CallStatus, EventKind
from beliefgraph.features.transcripts.schema import Transcript

ProjectRules = Annotated[str | None, about("The TOML text of a project's additions to the rules.")]


@strawberry.input(description="One thing that happened in an agent's work. A tool result carries its call.")
class TranscriptEventInput:
    key: str = described("Names it in its transcript. An event whose key is stored already is passed over.")
    kind: EventKind = described("Who speaks.")
    at: datetime | None = optional("When it happened. Without a zone it is UTC. Missing or ahead, it is now.")
    began: datetime | None = optional("When the call began. A check says nothing of edits made since.")
    text: str = described("The message, or the tool's output.", default="")
    text_digest: str | None = optional("The SHA-256 of the whole text, if the sender clipped it.")
    tool: str | None = optional("The tool's name. On an assistant message, the tool that it spoke through.")
    command: str | None = optional("The shell command.")
    cwd: str | None = optional("The folder that it ran in.")
    paths: list[str] = many("The files that a file tool was given.")
    removed_paths: list[str] = many("The files that a patch deletes.")
    status: CallStatus = described("How the call ended.", default=CallStatus.UNKNOWN)
    exit_code: int | None = optional("The command's exit code.")
    process: str | None = optional("Joins a command that is still running to later reports of it.")

    def event(self) -> Event:
        fields = dict(vars(self))
        fields.update(paths=tuple(self.paths), removed_paths=tuple(self.removed_paths))
        return Event(digest=fields.pop("text_digest"), **fields)


@strawberry.type(description="A transcript, and what a write to it did.")
class TranscriptDelta:
    delta: Delta = described("What the write did. Its beliefs are those that the events began.")

    def _after(self) -> Transcript | None:
        written = self.delta.written
        found = Transcript.by_id(written.reader, [written.receipt.result.record or ""], kinds.Transcript)
        return next(iter(found.values()), None)

    @resolver("The transcript after the write. Null if there was none, and no event to begin one.")
    def transcript(self) -> Transcript | None:
        return self._after()

    @resolver("How many events were new.")
    def added(self) -> int:
        receipt, after = self.delta.written.receipt, self._after()
        if after is None or not receipt.changed:
            return 0
        before = receipt.snapshot.at(receipt.seq - 1).get([after.record.id], kinds.Transcript)
        return after.record.event_count - sum(transcript.event_count for transcript in before.values())


@strawberry.type(description="The answer to one of a coding agent's hooks.")
class HookReply:
    output: JSON = described("What the hook should print. It is empty when there is nothing to say.")
    behind: bool = described("One of `results` is not stored, so nothing was done. Catch up, then ask again.")
    checked: bool | None = described(
        "No change in the hook's checkout is unchecked. Null if nothing was stored."
    )


@strawberry.type
class TranscriptMutations:
    @resolver("Adds events to the layer's transcript, and derives what they say of the work. HARNESS.")
    def record_events(
        self,
        info: Info,
        scope: Where,
        events: Annotated[list[TranscriptEventInput], about("Up to 2,000, in the order that they happened.")],
        source: Annotated[
            str | None, about("Names a new transcript's source. If the current one has another: CONFLICT.")
        ] = None,
        restart: Annotated[bool, about("End the current transcript's beliefs, and begin a new one.")] = False,
        rules: ProjectRules = None,
        options: How = None,
    ) -> TranscriptDelta:
        receipt = transcripts.record_events(
            info.context,
            scope_of(scope),
            [entry.event() for entry in events],
            source=source,
            restart=restart,
            rules=rules,
            options=options_of(info, options),
        )
        return TranscriptDelta(delta=Delta.of(info, receipt))

    @resolver(
        "Stores what a hook of Claude Code, Codex or Gemini CLI reports, and gives its output. HARNESS."
    )
    def claude_code_hook(
        self,
        info: Info,
        scope: Where,
        payload: Annotated[JSON, about("The hook's input, as the agent gives it.")],
        results: Annotated[
            list[str] | None, about("The tool_use_id of results that should be stored by now.")
        ] = None,
        rules: ProjectRules = None,
    ) -> HookReply:
        reply = transcripts.answer_hook(info.context, scope_of(scope), payload, results or (), rules)
        return HookReply(output=JSON(reply.output), behind=reply.behind, checked=reply.checked)
