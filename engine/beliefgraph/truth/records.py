"""The nodes of the graph.

A field plays one of four parts, and storage, history, the hash chain and erasure all follow from it:

- plain: fixed at creation and covered by the chain;
- `content`: what a person wrote. Covered through a salted digest, so that it can be erased;
- `state`: changes over time. Every Revision holds all of its target's state;
- `derived`: bookkeeping that follows from the rest and has no history.

Edges follow from fields too, through `edges()`. A field added later needs a default, and then leaves the
digests of older records as they were.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, ClassVar, Literal, TypeVar

from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    ConflictKind,
    Coverage,
    Edge,
    ExtractionStatus,
    Freshness,
    Lifecycle,
    NodeKind,
    OutcomeResult,
    Quality,
    RecordClass,
    Retrieval,
    Reversibility,
    Security,
    Sensitivity,
    Stance,
    Tier,
    Truth,
    Verdict,
)

Part = Literal["plain", "content", "state", "derived"]
Arrow = tuple[str, Edge, str]
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def _part(part: Part, default: Any, sparse: bool) -> Any:
    return field(default=default, metadata={"part": part, "sparse": sparse})


def content(default: Any = None) -> Any:
    return _part("content", default, sparse=False)


def state(default: Any = None, *, sparse: bool = False) -> Any:
    """With `sparse`, the default is not stored. A claim's own node has all of its flags even so."""
    return _part("state", default, sparse)


def derived(default: Any = None) -> Any:
    return _part("derived", default, sparse=True)


RECORD_TYPES: dict[str, type["Record"]] = {}
_DEFAULTS: dict[tuple[type["Record"], Part], dict[str, Any]] = {}


def defaults(kind: type["Record"], part: Part) -> dict[str, Any]:
    """The fields of `kind` that play `part`, with their defaults."""
    if (kind, part) not in _DEFAULTS:
        playing = (f for f in fields(kind) if f.metadata.get("part", "plain") == part)
        _DEFAULTS[kind, part] = {f.name: f.default for f in playing}
    return _DEFAULTS[kind, part]


@dataclass(kw_only=True)
class Record:
    NODE: ClassVar[NodeKind]
    # Evidence and warrants are announced by their claim's revision, which keeps a commit small.
    ANNOUNCED: ClassVar[bool] = True

    id: str
    agent: str | None = None
    user: str | None = None
    thread: str | None = None
    sensitivity: Sensitivity = Sensitivity.INTERNAL
    seq: int = 0
    position: int = 0
    recorded_at: datetime = EPOCH
    actor: str = ""
    erased: bool = state(False)
    # Once a person's name is erased from its plain fields: the seal in the chain, and that of what is left.
    resealed: tuple[str, ...] = state((), sparse=True)
    # Today's retrieval level, which also guards history and what is attached to a claim.
    access: Retrieval = derived(Retrieval.NORMAL)
    revised_seq: int = derived(0)
    due_at: datetime | None = derived()
    salt: str | None = derived()
    digest: str | None = derived()

    def __init_subclass__(cls) -> None:
        RECORD_TYPES[cls.__name__] = cls

    @property
    def layer(self) -> Layer:
        return Layer(self.agent, self.thread, self.user)

    def edges(self) -> Iterator[Arrow]:
        return iter(())

    def state(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in defaults(type(self), "state")}


R = TypeVar("R", bound=Record)


def amended(record: R, **changes: Any) -> R:
    """A copy with changes; several times quicker than `dataclasses.replace`, which a cascade feels."""
    copy = object.__new__(type(record))
    copy.__dict__ = record.__dict__ | changes
    return copy


@dataclass(kw_only=True)
class Source(Record):
    NODE = NodeKind.SOURCE
    ANNOUNCED = False

    name: str = ""
    quarantined: bool = state(False)
    # The ids of the sources whose word gives way to its own, or `*` for all.
    outranks: tuple[str, ...] = state(())
    # The source that it is declared a copy of, and each that it ever was.
    copy_of: str | None = state()
    ever_copied: tuple[str, ...] = state(())
    # Handed down from the first source of its lineage: that one's id and group.
    origin: str | None = state()
    voice: str | None = state()
    # It is quarantined only because its original is.
    quarantined_with: bool = state(False, sparse=True)

    def edges(self) -> Iterator[Arrow]:
        for original in self.ever_copied:
            yield self.id, Edge.COPIED_FROM, original


@dataclass(kw_only=True)
class Observation(Record):
    NODE = NodeKind.OBSERVATION

    source: str = ""
    source_id: str = ""
    quality: Quality = Quality.SYNTHETIC
    observed_at: datetime = EPOCH
    action: str | None = None
    group: str | None = None
    half_life_seconds: float | None = None
    based_on: tuple[str, ...] = ()
    # Those of `based_on` that the caller says it rests on, and those that its handles stand for, in order.
    requires: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()
    # For words kept in a user's layer, the thread in which they were said.
    heard_in: str | None = None
    # For a message of a conversation: the one before it, and what it is known again by.
    follows: str | None = None
    message_digest: str | None = content()
    message_id: str | None = content()
    utc_offset: int = _part("plain", 0, sparse=True)
    # The fields by which the records in it are known.
    known_by: tuple[str, ...] = content(())
    by_agent: bool = _part("plain", False, sparse=True)
    text: str | None = content()
    fingerprint: str | None = content()
    subject: str | None = content()
    surface: str | None = content()
    kind: str | None = content()
    author: str | None = content()
    tags: tuple[str, ...] = content(())
    extraction: ExtractionStatus = state(ExtractionStatus.EXTRACTED)
    extractor: str | None = state()
    problem: str | None = state()
    # The commit of its claims, if that is known, and those claims.
    extracted_seq: int = state(0, sparse=True)
    yielded: tuple[str, ...] = state(())
    copy_of: str | None = state()
    withdrawn: bool = state(False)
    progress: float = derived(0.0)
    # The region that its embedding fell in, when it was made or at the latest refit.
    region_id: str | None = derived()

    @property
    def setting(self) -> Layer:
        """The layer whose beliefs its words may bear on."""
        return self.layer._replace(thread=self.heard_in or self.thread)

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.FROM, self.source_id
        if self.action:
            yield self.id, Edge.EFFECT_OF, self.action
        for belief in self.based_on:
            yield self.id, Edge.INFLUENCED_BY, belief


WORDING = ("text", "type", "subject", "predicate", "value")


@dataclass(kw_only=True)
class Claim(Record):
    NODE = NodeKind.CLAIM

    text: str | None = content()
    type: str = content("claim")
    subject: str | None = content()
    predicate: str | None = content()
    value: str | None = content()
    # An AGENT's WORDING, once settling support has replaced it.
    former: tuple[str, ...] = content(())
    # The subject in `former`, for an erasure to find.
    former_subject: str | None = content()
    # The beliefs that its author had in view. They inform, and change no standing.
    influences: tuple[str, ...] = ()
    # Of words that were observed: who said them, and the days that their relative dates mean.
    speaker: str | None = content()
    days: str | None = content()
    # Earlier words that it can't be understood without, such as the question that it answers.
    regarding: str | None = content()

    # When its words were last said, how many minutes the speaker's zone was ahead, and whether by a person.
    said_at: datetime | None = state()
    utc_offset: int = state(0, sparse=True)
    by_person: bool = state(False, sparse=True)
    truth: Truth = state(Truth.UNSUPPORTED)
    holds: bool = state(False)
    # Level S is undefined. Truth alone doesn't show it, and dependants need it.
    undecided: bool = state(False, sparse=True)
    freshness: Freshness = state(Freshness.FRESH)
    confidence: float = state(0.0)
    evidence_count: int = state(0)
    calibrated: bool = state(False, sparse=True)
    # It is suspicious itself, or every way of supporting it passes through a claim that is.
    tainted: bool = state(False, sparse=True)
    # It is SUPPORTED, and every way of supporting it passes through a class that proved overconfident.
    overconfident: bool = state(False, sparse=True)
    disputed: bool = state(False, sparse=True)
    # It has lost, and is still a side of an open dispute.
    challenging: bool = state(False, sparse=True)
    superseded_by: str | None = state()
    # A later word probably replaces it, or every way of supporting it passes through such a claim.
    outdated: bool = state(False, sparse=True)
    outdated_by: str | None = state()
    security: Security = state(Security.CLEAN)
    flag: RecordClass | None = state()
    retrieval: Retrieval = state(Retrieval.NORMAL)
    lifecycle: Lifecycle = state(Lifecycle.BORN)
    retraction: RecordClass | None = state()
    # If a ruling retracted it, the voices that the ruling went against.
    overruled: tuple[str, ...] = state(())
    # Created by an AGENT and not yet given settling support.
    provisional: bool = state(False, sparse=True)
    # What a registry calls it. When its text is edited, the name moves to the claim that replaces it.
    name: str | None = state()
    replaced_by: str | None = state()
    # A goal that was reached, or a gap that was filled.
    closed: bool = state(False, sparse=True)
    tier: Tier | None = state()
    recency: int = state(0)

    identity: str | None = derived()
    # Parts of its words that the full-text index wouldn't find by itself.
    terms: str | None = derived()
    slot_key: str | None = derived()
    slot: str | None = derived()
    # Among its rivals, its `40.0` counts as the `40` that came before it, or the reverse.
    twinned: bool = derived(False)
    # Its slot no longer lists it: see `histories`.
    retired: bool = derived(False)
    # The settling evidence that showed this weak value to be wrong.
    refuted_by: str | None = derived()
    # Seeing it again may answer a challenge to something derived from it.
    awaited: bool = derived(False)
    # It is disputed only by an AGENT's flag, which what rests on it doesn't inherit.
    merely_flagged: bool = derived(False)
    reworded_seq: int = derived(0)
    first_digest: str | None = derived()
    # If it lists any, the only evidence and warrants that a write needs: see `sightings`.
    bearing: tuple[str, ...] = derived(())

    @property
    def left_out(self) -> bool:
        return self.erased or self.security in (Security.QUARANTINED, Security.MALICIOUS)

    def edges(self) -> Iterator[Arrow]:
        for successor in {self.superseded_by, self.replaced_by}:
            if successor:
                yield successor, Edge.SUPERSEDES, self.id
        if self.retired and self.slot:
            yield self.slot, Edge.INVOLVES, self.id
        for belief in self.influences:
            yield self.id, Edge.INFLUENCED_BY, belief


def at_commit(record: R, state: dict[str, Any], seq: int) -> R:
    """The record with the state that it had at a commit and, if it was reworded since, the words."""
    past = amended(record, **defaults(type(record), "state") | state)
    if isinstance(past, Claim) and past.former and seq < past.reworded_seq:
        past.__dict__.update(zip(WORDING, (part or None for part in past.former), strict=True))
    return past


@dataclass(kw_only=True)
class Evidence(Record):
    NODE = NodeKind.EVIDENCE
    ANNOUNCED = False

    claim: str = ""
    source: str = ""
    source_id: str = ""
    observation: str | None = None
    quality: Quality = Quality.SYNTHETIC
    stance: Stance = Stance.SUPPORTS
    group: str = ""
    observed_at: datetime = EPOCH
    half_life_seconds: float | None = None
    # The agent that answers for it, and whether that is all there is to show that the source said so.
    author: str | None = None
    relayed: bool = _part("plain", False, sparse=True)
    # The claims that it announces a change from.
    replaces: tuple[str, ...] = ()
    # It casts no vote, and supports its claim only through the warrants that were `said_in` it.
    conditional: bool = _part("plain", False, sparse=True)
    # It repeats what a ruling went against, and counts for nothing.
    set_aside: bool = _part("plain", False, sparse=True)
    # The sources of the sightings that it was found to repeat.
    copied_from: tuple[str, ...] = ()
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    # Where the excerpt stands in the observation.
    start: int | None = None
    end: int | None = None
    excerpt: str | None = content()
    # The sentence that was extracted, where it isn't the excerpt. Undoing a merge makes it a claim.
    wording: str | None = content()
    # On the first sighting of a page or of a long excerpt, what later ones find it by: see `originals`.
    excerpt_mark: str | None = content()
    page_mark: str | None = derived()
    # The group that it was given afterwards.
    regrouped: str | None = state()
    withdrawn: bool = state(False)
    # Its source has changed since it was seen, so it is STALE whatever its age.
    outdated: bool = state(False, sparse=True)
    region_id: str | None = derived()
    # Never stored. In a `Network`, `observed_at` is its time, and this is when it was seen, if that differs.
    sighted_at: datetime | None = derived()

    @property
    def counts_in(self) -> str:
        return self.regrouped or self.group

    @property
    def seen(self) -> datetime:
        return self.sighted_at or self.observed_at

    def edges(self) -> Iterator[Arrow]:
        for source in self.copied_from:
            yield self.id, Edge.COPIED_FROM, source
        yield self.id, Edge.SUPPORTS if self.stance is Stance.SUPPORTS else Edge.CONTRADICTS, self.claim
        yield self.id, Edge.FROM, self.source_id
        if self.observation:
            yield self.id, Edge.EXTRACTED_FROM, self.observation


@dataclass(kw_only=True)
class Warrant(Record):
    """Either cites one piece of evidence, or derives its claim from others."""

    NODE = NodeKind.WARRANT
    ANNOUNCED = False

    claim: str = ""
    quality: Quality = Quality.MODEL_INFERENCE
    evidence: str | None = None
    requires: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    author: str | None = None
    # The conditional evidence that gave its words. It has force only while that does.
    said_in: str | None = None
    # How intake found its premises.
    method: str | None = None
    # It leaves out premises that intake was unsure of, so what it alone holds up may be outdated.
    last_resort: bool = _part("plain", False, sparse=True)
    # What a `warrant-v0.1` document said of the evidence. It is reported and changes no standing.
    support_n: int | None = None
    coverage_status: Coverage | None = None
    distance_to_centroid: float | None = None
    coverage_threshold: float | None = None
    stated_confidence: float | None = None
    validation_status: str | None = None
    evidence_refs: tuple[str, ...] = content(())
    label: str | None = content()
    withdrawn: bool = state(False)

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.WARRANTS, self.claim
        if cited := self.evidence or self.said_in:
            yield self.id, Edge.CITES, cited
        for premise in self.requires:
            yield self.id, Edge.REQUIRES, premise
        for exception in self.unless:
            yield self.id, Edge.UNLESS, exception

    def mirrors(self) -> Iterator[Arrow]:
        """Single-hop edges between claims, which Neo4j can search without listing paths."""
        if not self.withdrawn:
            for premise in self.requires:
                yield self.claim, Edge.DERIVED_FROM, premise
            for exception in self.unless:
                yield self.claim, Edge.DEFEATED_BY, exception


@dataclass(kw_only=True)
class Conflict(Record):
    """Claims in dispute. With the kind RIVAL_VALUES, each member is a value of one inferred slot."""

    NODE = NodeKind.CONFLICT

    kind: ConflictKind = ConflictKind.RECORDED
    record_class: RecordClass = RecordClass.SETTLING
    members: tuple[str, ...] = ()
    # The members in the narrowest layer: the only ones whose standing it touches.
    bound: tuple[str, ...] = ()
    # Where a link made by intake came from. It lapses while that source is quarantined.
    source_id: str | None = None
    observation: str | None = None
    # The agent that answers for it, if an AGENT wrote it.
    author: str | None = None
    # It adds no rule to the truth program, and only gives a dispute a record.
    advisory: bool = _part("plain", False, sparse=True)
    # It stands for a conflict on each pair of its members.
    at_most_one: bool = _part("plain", False, sparse=True)
    description: str | None = content()
    open: bool = state(False)
    # While it is open: the members at issue, unless that is all of them, and those that get no mark.
    sides: tuple[str, ...] = state(())
    spared: tuple[str, ...] = state(())
    # The commit of the latest challenge that was no repeat. An approval covers those up to one.
    raised_seq: int = state(0, sparse=True)
    # The challenges that rulings have set aside, and the key that made the latest ruling.
    ruled: tuple[str, ...] = state(())
    ruled_by: str | None = state()
    tier: Tier | None = state()
    recency: int = state(0)
    withdrawn: bool = state(False)
    # Intake made it and someone withdrew it as mistaken, so it isn't made again.
    dismissed: bool = state(False, sparse=True)
    challenges: tuple[str, ...] = derived(())
    # The time up to which its words have been heard, and those that nothing had replaced by then.
    heard: datetime | None = derived()
    backers: tuple[str, ...] = derived(())

    @property
    def at_issue(self) -> tuple[str, ...]:
        return self.sides or self.members

    @property
    def marked(self) -> list[str]:
        return [side for side in self.at_issue if side not in self.spared]

    def edges(self) -> Iterator[Arrow]:
        for member in self.members:
            yield self.id, Edge.INVOLVES, member
        if self.source_id:
            yield self.id, Edge.FROM, self.source_id
        if self.observation:
            yield self.id, Edge.EXTRACTED_FROM, self.observation
        if not self.withdrawn:
            for member in self.bound:
                yield member, Edge.BOUND_BY, self.id
            if self.kind is ConflictKind.RECORDED and len(self.members) == 2:
                yield self.members[0], Edge.CONTRADICTS, self.members[1]


@dataclass(kw_only=True)
class Slot(Conflict):
    """The rival values of one declared (layer, subject, predicate). It grows with each new value."""

    sensitivity: Sensitivity = _part("derived", Sensitivity.INTERNAL, sparse=False)
    members: tuple[str, ...] = derived(())
    bound: tuple[str, ...] = derived(())
    # How many more members it has, which are found by their `slot`.
    retired: int = derived(0)
    latest_wins: bool = state(False, sparse=True)
    tolerance: float | None = state()


@dataclass(kw_only=True)
class Predicate(Record):
    NODE = NodeKind.PREDICATE

    name: str = ""
    single_valued: bool = state(False)
    latest_wins: bool = state(False, sparse=True)
    # Set, if only to 0, once its values are declared numbers.
    tolerance: float | None = state()
    # A person may have given it a value, so that values in other layers have to be looked at.
    spoken: bool = derived(False)


@dataclass(kw_only=True)
class Tool(Record):
    """What the gate knows of one tool. The tool named `*` stands for all of them."""

    NODE = NodeKind.TOOL

    name: str = ""
    reversibility: Reversibility | None = state()
    least_verdict: Verdict = state(Verdict.ALLOW)
    supported_only: bool = state(False)
    min_confidence: float | None = state()
    max_blast_radius: BlastRadius | None = state()


@dataclass(kw_only=True)
class Decision(Record):
    NODE = NodeKind.DECISION

    relies_on: tuple[str, ...] = ()
    # Those of `relies_on` that were SUPPORTED when it was made.
    supported_then: tuple[str, ...] = ()
    # The decider's slice: the ids behind its lines, and the commit that it was cut at.
    slice_ids: tuple[str, ...] = ()
    slice_seq: int = 0
    slice_omitted: int = 0
    trace_id: str | None = None
    # The decider named that slice. The first release stored one even if it didn't, and kept no such mark.
    slice_given: bool = _part("plain", False, sparse=True)
    question: str | None = content()
    choice: str | None = content()
    rationale: str | None = content()
    options: tuple[str, ...] = content(())
    undermined: bool = state(False)
    undermined_by: tuple[str, ...] = state(())
    # Nothing that it relied on was wrong: values were superseded, or evidence expired.
    moved_on: bool = state(False)
    acknowledged: bool = state(False)
    tier: Tier | None = state()
    recency: int = state(0)

    def edges(self) -> Iterator[Arrow]:
        for belief in self.relies_on:
            yield self.id, Edge.RELIES_ON, belief


@dataclass(kw_only=True)
class Action(Record):
    NODE = NodeKind.ACTION

    decision: str = ""
    tool: str | None = None
    stated_reversibility: Reversibility = Reversibility.IRREVERSIBLE
    blast_radius: BlastRadius | None = None
    preconditions: tuple[str, ...] = ()
    deadline: datetime | None = None
    trace_id: str | None = None
    by_agent: bool = _part("plain", False, sparse=True)
    intent: str | None = content()
    # JSON, in canonical form.
    arguments: str | None = content()
    status: ActionStatus = state(ActionStatus.PROPOSED)
    # The gate's word. It follows the beliefs until the action starts, and then stays as it was.
    verdict: Verdict = state(Verdict.HOLD)
    grounds: tuple[str, ...] = state(())
    reversibility: Reversibility = state(Reversibility.IRREVERSIBLE)
    # The commit since which each of the grounds has stood.
    arisen: tuple[int, ...] = derived(())
    # The keys of the grounds that its approver saw.
    covered: tuple[str, ...] = state(())
    tier: Tier | None = state()
    recency: int = state(0)
    reviewed_by: str | None = state()
    approved_until: datetime | None = state()
    started_at: datetime | None = state()
    result: OutcomeResult | None = state()

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.EXECUTES, self.decision
        for belief in self.preconditions:
            yield self.id, Edge.NEEDS, belief


@dataclass(kw_only=True)
class Outcome(Record):
    NODE = NodeKind.OUTCOME

    action: str = ""
    result: OutcomeResult = OutcomeResult.UNKNOWN
    detail: str | None = content()

    def edges(self) -> Iterator[Arrow]:
        yield self.id, Edge.RESULT_OF, self.action


@dataclass(kw_only=True, slots=True)
class Revision:
    """One change of one record, with all of the state that resulted."""

    seq: int
    position: int
    recorded_at: datetime
    actor: str
    target: str
    target_type: type[Record]
    event: str
    state: dict[str, Any]
    before: Truth | None = None
    after: Truth | None = None
    cause: str | None = None
    # Where the cascade that reached the target began.
    root: str | None = None
    # The target's new content digest, when its wording was replaced.
    reworded: str | None = None
    # The caller's reason: content, so it is salted and can be erased.
    note: str | None = None
    salt: str | None = None
    digest: str | None = None

    @property
    def id(self) -> str:
        return revision_id(self.position)


# A position orders everything in a namespace: the commit number, then the place inside the commit.
_PLACES = 1 << 24


def position(seq: int, place: int = 0) -> int:
    return seq * _PLACES + place


def last_position(seq: int) -> int:
    return position(seq + 1) - 1


def revision_id(at: int) -> str:
    return "revision_{}_{}".format(*divmod(at, _PLACES))
