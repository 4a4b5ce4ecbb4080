"""Writing observations, and ruling on what was suspected in them."""

from datetime import datetime, timedelta
from typing import Annotated

import strawberry

from beliefgraph.api.deltas import ConflictDelta, Delta
from beliefgraph.api.fields import Id, Info, about, described, resolver
from beliefgraph.api.inputs import How, Namespace, Where, Why, many, optional, options_of, scope_of, write
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Quality, Sensitivity
from beliefgraph.features.text import observing
from beliefgraph.features.text.queries import EmbeddingStatus
from beliefgraph.kernel.commands.conflicts import ConfirmConflict
from beliefgraph.kernel.commands.observations import Extract, Observe


@strawberry.input(
    description="A message's place in its conversation, by which `knownMessages` knows it again."
)
class MessagePlace:
    id: str | None = optional("The caller's id for it.")
    follows: strawberry.ID | None = optional("The observation of the message before it.")


@strawberry.input(description="An artifact, and where it came from.")
class ObservationInput:
    content: str = described("Prose, Markdown, a log or JSON, of up to 2,000,000 characters.")
    source: str = described("Who or what produced it: a tool, an address, a person.")
    quality: Quality = described("What kind of sighting it is. Settling qualities need a HARNESS key.")
    observed_at: datetime | None = optional("When it was so in the world, with a zone. Defaults to now.")
    sensitivity: Sensitivity | None = optional(
        "Defaults to INTERNAL, or to the highest among basedOn and the action if that is higher."
    )
    surface: str | None = optional("Where it was seen, such as `chat` or `terminal`.")
    kind: str | None = optional("What sort of artifact it is, such as `message` or `log`.")
    actor: str | None = optional("Who was speaking or acting. It reads back as `author`.")
    tags: list[str] = many("Up to 100 labels.")
    action: strawberry.ID | None = optional("The action whose effect this is.")
    group: str | None = optional("Sources in one group count once. Defaults to the source.")
    subject: str | None = optional(
        'Who or what it is about, and who "I" is. Claims about different subjects are never linked.'
    )
    based_on: list[strawberry.ID] = many(
        "Beliefs that its author had in view. Restating one adds no evidence, and each sentence of a model's "
        "reply rests on those that it drew on."
    )
    requires: list[strawberry.ID] = many("Beliefs that all of its claims rest on, in place of inferred ones.")
    handles: list[strawberry.ID] = many("The beliefs that `[b1]`, `[b2]` and so on in the content stand for.")
    answers: str | None = optional("The message that a model's reply answers. It is not stored.")
    key: list[str] = many("The fields, as dotted paths, by which the records in JSON content are known.")
    heard_in: str | None = optional("With a user's scope, the thread in which they said it.")
    message: MessagePlace | None = optional("The same words in the same place are stored once.")
    half_life_seconds: float | None = optional("Its evidence is STALE after one and EXPIRED after two.")


@strawberry.type
class ObservationMutations:
    @resolver(
        "Stores an artifact and then, in a second commit, the claims in it, linked to those already known. "
        "With dryRun, expectedSeq or expectedPreview it is one commit. "
        "A failed extraction shows in `warnings`. AGENT."
    )
    def observe(
        self,
        info: Info,
        scope: Where,
        observation: Annotated[ObservationInput, about("The artifact.")],
        options: How = None,
    ) -> Delta:
        command = Observe.parse(observation=observation)
        if ahead := observation.observed_at and observation.observed_at.utcoffset():
            zoned = command.observation.model_copy(update={"utc_offset": ahead // timedelta(minutes=1)})
            command = command.model_copy(update={"observation": zoned})
        return Delta.of(
            info, *observing.observe(info.context, scope_of(scope), command, options_of(info, options))
        )

    @resolver("Extracts an observation that is FAILED or PENDING. HARNESS, or the key that observed it.")
    def retry_extraction(self, info: Info, scope: Where, id: Id, options: How = None) -> Delta:
        command = Extract.parse(id=id)
        return Delta.of(
            info, *observing.retry(info.context, scope_of(scope), command, options_of(info, options))
        )

    @resolver(
        "Replaces a suspected conflict with one that is in force, and gives that one. "
        "OWNER, or the key whose observation raised it; an AGENT's is weak."
    )
    def confirm_conflict(
        self,
        info: Info,
        scope: Where,
        id: Id,
        later_wins: Annotated[bool, about("They are values of one attribute, so the later stands.")] = False,
        reason: Why = None,
        options: How = None,
    ) -> ConflictDelta:
        command = ConfirmConflict.parse(id=id, later_wins=later_wins, reason=reason)
        return ConflictDelta.of(info, write(info, scope, command, options))

    @resolver("Embeds claims that are stale or pending, and makes no commit. Repeat it until none is. OWNER.")
    def reindex(
        self,
        info: Info,
        namespace: Namespace,
        limit: Annotated[int, about("The most claims to embed in this call.")] = 1_000,
    ) -> EmbeddingStatus:
        session = info.context
        seq = session.read(scope_of(namespace)).snapshot.seq
        session.key.require_all("reindex")
        if limit < 1:
            raise BadInput("`limit` must be at least 1.")
        session.engine.meanings.reindex(namespace, seq, limit)
        return EmbeddingStatus.of(info, namespace)
