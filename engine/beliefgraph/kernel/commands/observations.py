"""Storing an artifact, and then what was read in it."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, InstanceOf, StringConstraints

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput
from beliefgraph.base.identity import source_id
from beliefgraph.base.inputs import Input, Masked, Moment, Name, Note, Term
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import ExtractionStatus, Quality, Role, Sensitivity, highest
from beliefgraph.kernel.authority import Key
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claims import identity_of
from beliefgraph.kernel.commands.statements import assert_statements
from beliefgraph.kernel.commands.support import observed_time, require_quality, source_named
from beliefgraph.kernel.commands.unsaying import forget, unsay
from beliefgraph.kernel.draft import Draft, Why
from beliefgraph.kernel.fingerprints import fingerprint, message_digest
from beliefgraph.kernel.reading import Reading
from beliefgraph.kernel.warrant_document import HalfLife
from beliefgraph.truth.records import Action, Claim, Observation

MOST_TAGS = 100

# It may be empty: that a tool printed nothing is an observation too.
Content = Annotated[str, StringConstraints(max_length=limits.CONTENT), Masked]


class MessagePlace(Input):
    id: Name | None = None
    follows: Name | None = None


class ObservationInput(Input):
    content: Content
    source: Term
    quality: Quality
    observed_at: Moment | None = None
    sensitivity: Sensitivity | None = None
    surface: Term | None = None
    kind: Term | None = None
    actor: Term | None = None
    tags: Annotated[tuple[Term, ...], Field(max_length=MOST_TAGS)] = ()
    action: Name | None = None
    group: Term | None = None
    subject: Term | None = None
    based_on: Annotated[tuple[Name, ...], Field(max_length=limits.PAGE)] = ()
    half_life_seconds: HalfLife | None = None
    requires: Annotated[tuple[Name, ...], Field(max_length=limits.PAGE)] = ()
    handles: Annotated[tuple[Name, ...], Field(max_length=limits.PAGE)] = ()
    key: Annotated[tuple[Term, ...], Field(max_length=MOST_TAGS)] = ()
    heard_in: Name | None = None
    message: MessagePlace | None = None
    # It helps to read the content, and is not stored.
    answers: Note | None = None

    # How many minutes the zone of `observed_at` is ahead, which tells the speaker's day.
    utc_offset: int = 0

    @property
    def in_view(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*self.based_on, *self.requires, *self.handles)))


class Observe(Command):
    """With no reading, the observation is left PENDING for `Extract`."""

    ROLE = Role.AGENT
    DEED = "observe"

    observation: ObservationInput
    reading: InstanceOf[Reading] | None = Field(default=None, exclude=True)

    def wanted(self, layer: Layer) -> Wanted:
        given = self.observation
        follows = given.message.follows if given.message else None
        return Wanted([source_id(given.source), *given.in_view, *filter(None, [given.action, follows])])

    def apply(self, draft: Draft) -> Result:
        observation = _store(draft, self.observation)
        if self.reading and observation.extraction is not ExtractionStatus.EXTRACTED:
            _extract(draft, observation, self.reading)
        return Result(observation.yielded, observation.id)


class Extract(Command):
    """With no reading, it only checks that the key may extract the observation."""

    ROLE = Role.AGENT
    DEED = "extract an observation"

    id: Name
    reading: InstanceOf[Reading] | None = Field(default=None, exclude=True)
    # The AGENT that observed it, when another key retries. What is extracted stays that agent's word.
    observer: InstanceOf[Key] | None = Field(default=None, exclude=True)

    def wanted(self, layer: Layer) -> Wanted:
        statements = self.reading.statements if self.reading else ()
        named = [finding.target for statement in statements for finding in statement.findings]
        named += (ref for s in statements if s.premises for ref in (*s.premises.sure, *s.premises.unsure))
        ids = {self.id, *(ref for ref in named if isinstance(ref, str))}
        ids.update([self.reading.source_id] if self.reading and self.reading.source_id else ())
        return Wanted(ids, {identity_of(statement, layer) for statement in statements})

    def apply(self, draft: Draft) -> Result:
        observation = draft.own(self.id, Observation)
        require_quality(draft, observation.quality)
        if observation.actor != draft.key.id:
            draft.key.require(Role.HARNESS, "extract what another key observed")
        if observation.extraction is not ExtractionStatus.EXTRACTED:
            if observation.withdrawn or observation.erased:
                raise BadInput(f"The observation {self.id!r} was withdrawn or erased. Observe the text anew.")
            if self.reading:
                caller = draft.key
                draft.key = replace(self.observer, clearance=caller.clearance) if self.observer else caller
                _extract(draft, observation, self.reading)
                # The commit and its revisions name who asked.
                draft.key = caller
        return Result(observation.yielded, observation.id)


def _store(draft: Draft, given: ObservationInput) -> Observation:
    require_quality(draft, given.quality)
    if given.heard_in is not None and (draft.layer.user is None or draft.layer.thread is not None):
        raise BadInput("heardIn is for a scope with a user and no thread. Name the thread in the scope.")
    action = draft.visible(given.action, Action) if given.action else None
    bases = [draft.visible(id, Claim) for id in given.in_view]
    named = [record.sensitivity for record in (*bases, *filter(None, [action]))]
    sensitivity = given.sensitivity or highest(Sensitivity.INTERNAL, *named)
    draft.key.require_clearance(sensitivity)
    for base in bases:
        if base.sensitivity.rank > sensitivity.rank:
            raise BadInput(
                f"A {sensitivity} observation can't be based on the {base.sensitivity} claim {base.id!r}. "
                "Leave out the sensitivity, or raise it."
            )
    fields = {
        **given.model_dump(include={"source", "quality", "surface", "kind", "tags", "group", "subject"}),
        "text": given.content,
        "fingerprint": fingerprint(given.content),
        "author": given.actor,
        "source_id": source_named(draft, given.source).id,
        "observed_at": observed_time(draft, given.observed_at),
        "half_life_seconds": given.half_life_seconds,
        "sensitivity": sensitivity,
        "action": given.action,
        "based_on": tuple(base.id for base in bases),
        "requires": given.requires,
        "handles": given.handles,
        "known_by": given.key,
        "heard_in": given.heard_in,
        "utc_offset": given.utc_offset,
        "by_agent": not draft.key.has(Role.HARNESS),
    }
    if given.message:
        setting = draft.layer._replace(thread=given.heard_in or draft.layer.thread)
        digest = message_digest(setting, given.quality, given.actor, given.content)
        # A user's words follow a reply in a layer that theirs doesn't see, so this is only a hint.
        before = draft.get(given.message.follows, Observation) if given.message.follows else None
        place = (before.id if before else None, given.message.id)
        # Two callers may have sent one list at the same time.
        for other in draft.find(Observation, "message_digest", [digest]):
            if (other.follows, other.message_id) == place and draft.sees(other):
                return other
        fields |= {"message_digest": digest, "follows": place[0], "message_id": place[1]}
    # Without a time it is a new sighting, whatever it says.
    for other in draft.find(Observation, "fingerprint", [fields["fingerprint"]]) if given.observed_at else ():
        is_own = (other.layer, other.actor) == (draft.layer, draft.key.id) and draft.sees(other)
        if is_own and not other.withdrawn and all(getattr(other, name) == fields[name] for name in fields):
            return other
    observation = Observation(id=draft.new_id(Observation), extraction=ExtractionStatus.PENDING, **fields)
    return draft.add(observation, cause=given.action)


def _extract(draft: Draft, observation: Observation, reading: Reading) -> None:
    if reading.problem:
        status = ExtractionStatus.FAILED
        # A retry that fails in the same way makes no commit.
        if (observation.extraction, observation.problem) != (status, reading.problem):
            draft.update(observation, Why("extraction failed"), extraction=status, problem=reading.problem)
    else:
        draft.update(observation, region_id=reading.region_id)
        yielded = assert_statements(draft, observation, reading)
        unsay(draft, observation, reading.unsaid)
        yielded += forget(draft, observation, reading.forgotten)
        draft.update(observation, Why("extracted"), extraction=ExtractionStatus.EXTRACTED, problem=None)
        draft.update(observation, yielded=yielded, extracted_seq=draft.seq)
    draft.update(observation, extractor=reading.extractor)
