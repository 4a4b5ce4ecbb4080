"""The schema's input types, and the arguments that most operations share."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Any

import strawberry
from strawberry.scalars import JSON

from beliefgraph.api.fields import Info, T, about, described
from beliefgraph.base import inputs
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import (
    ActionStatus,
    BlastRadius,
    Freshness,
    Lifecycle,
    Quality,
    Retrieval,
    Reversibility,
    Security,
    Sensitivity,
    Stance,
    Truth,
    Verdict,
)
from beliefgraph.engine import LayerChoice
from beliefgraph.kernel import supposing as kernel
from beliefgraph.kernel.commands.base import Command
from beliefgraph.store.writes import Receipt
from beliefgraph.views.reader import Reader
from beliefgraph.views.suppositions import supposing


def optional(description: str) -> Any:
    return described(description, default=None)


def many(description: str) -> Any:
    return described(description, default_factory=list)


@strawberry.input(
    description="Writes go to the narrowest layer named. Reads see that layer and the wider ones."
)
class Scope:
    namespace: str = described("The tenant. It comes into being at its first write.")
    agent: str | None = optional("An agent's own layer inside the namespace.")
    user: str | None = optional("One person's layer, which all their threads see and nobody else's do.")
    thread: str | None = optional("One conversation or run, with or without an agent and a user.")


@strawberry.input(
    description="A past moment: seq or recordedAt (not both), and validAt with either or alone."
)
class AsOf:
    seq: int | None = optional("What was believed at this commit.")
    recorded_at: datetime | None = optional("What was believed at this time.")
    turn: int | None = optional(
        "What held at this turn of the scope's transcript, with freshness judged then."
    )
    valid_at: datetime | None = optional(
        "What is believed to have been true at this time. It needs an id, ids or a subject."
    )


@strawberry.input(
    description="A supposition. The answer is what the same writes would give. Nothing is stored."
)
class Assuming:
    holds: list[strawberry.ID] = many("These claims are SUPPORTED by a fresh check, whatever opposes them.")
    fails: list[strawberry.ID] = many("These claims are as if retracted.")
    without_sources: list[str] = many("These sources are as if quarantined.")


@strawberry.input(description="How to carry out a write.")
class WriteOptions:
    dry_run: bool = described("Compute the result and store nothing: the what-if.", default=False)
    idempotency_key: str | None = optional(
        "A repeat by the same API key returns the first result. With other input it is a CONFLICT."
    )
    expected_seq: int | None = optional("CONFLICT if anyone but the clock has written since this commit.")
    expected_preview: str | None = optional(
        "A dry run's `preview`. CONFLICT only if what that showed has changed."
    )


@strawberry.input(description="One sighting for or against a claim.")
class EvidenceInput:
    source: str = described("Who or what said it: a tool, an address, a person.")
    quality: Quality = described("What kind of sighting it is. Settling qualities need a HARNESS key.")
    stance: Stance = described("Which side it is on.", default=Stance.SUPPORTS)
    excerpt: str | None = optional("The words or output that show it.")
    group: str | None = optional("Sources in one group count once. Defaults to the source.")
    observed_at: datetime | None = optional("When it was so in the world, with a zone. Defaults to now.")
    half_life_seconds: float | None = optional("It is STALE after one half-life and EXPIRED after two.")
    valid_from: datetime | None = optional("Before then it is left out, and afterwards that is its time.")
    valid_until: datetime | None = optional("It expires then, as a licence or a quote does.")
    warrant: JSON | None = optional("A `warrant-v0.1` document, which gives the time and the half-life.")
    replaces: list[strawberry.ID] = many(
        "The claims that it announces a change from, which is then no dispute."
    )


@strawberry.input(
    description="Valid while all of requires hold and all of unless fail. It names at least one claim."
)
class WarrantInput:
    requires: list[strawberry.ID] = many("The premises.")
    unless: list[strawberry.ID] = many("The exceptions.")
    quality: Quality = described("Who made the inference.", default=Quality.MODEL_INFERENCE)
    label: str | None = optional("The rule or argument, in words.")


@strawberry.input(description="With the id of an existing claim, adds the evidence and warrants to it.")
class ClaimInput:
    id: strawberry.ID | None = optional(
        "Without one, the same triple or else the same text is the same claim."
    )
    text: str | None = optional("What is claimed. It may be left out for an existing claim.")
    type: str | None = optional("Defaults to claim.")
    subject: str | None = optional("Who or what it is about.")
    predicate: str | None = optional("Which attribute of the subject it gives.")
    value: str | None = optional("The attribute's value.")
    sensitivity: Sensitivity | None = optional(
        "Defaults to INTERNAL, or to the highest among the claims that its warrants name if that is higher."
    )
    evidence: list[EvidenceInput] = many("Sightings for and against.")
    warrants: list[WarrantInput] = many("Derivations from other claims, which may come later in the batch.")


@strawberry.input(
    description="The arguments of the slice that a decider worked from. The slice is kept and they are not, "
    "since no erasure could tell whose words a query holds."
)
class SliceInput:
    query: str | None = optional("The slice's query.")
    budget: int = described("The slice's budget.", default=250)
    supported_only: bool = described("Whether it had SUPPORTED beliefs only.", default=False)
    subjects: list[str] | None = optional("The slice's subjects.")
    speaker: str | None = optional("The slice's speaker.")
    cite: bool = described("Whether its lines had handles.", default=False)
    about: strawberry.ID | None = optional("What the slice was about.")
    seq: int | None = optional("The slice's seq. Defaults to the latest commit.")


@strawberry.input(description="A choice, and the beliefs that it relies on.")
class DecisionInput:
    id: strawberry.ID | None = optional("A repeat with the same id and content returns the first decision.")
    question: str = described("What had to be decided.")
    choice: str = described("What was chosen.")
    rationale: str | None = optional("Why.")
    relies_on: list[strawberry.ID] = described("The claims without which the choice would be different.")
    options: list[str] = many("The options that were considered.")
    slice: SliceInput | None = optional("What the decider saw. Without it, no slice is recorded.")


@strawberry.input(description="Something that an agent means to do because of a decision.")
class ActionInput:
    id: strawberry.ID | None = optional("A repeat with the same id and content returns the first action.")
    intent: str = described("What it will do.")
    tool: str | None = optional("The tool that does it.")
    arguments: JSON | None = optional("What the tool will be called with. An approval is for these alone.")
    decision: strawberry.ID = described("The decision that it carries out.")
    reversibility: Reversibility = described("The tool's declared reversibility applies if it is stricter.")
    blast_radius: BlastRadius | None = optional("How far its effects reach.")
    preconditions: list[strawberry.ID] = many("Claims that must hold when it starts.")
    deadline: datetime | None = optional("It is rejected if it hasn't started by then.")


@strawberry.input(description="Which beliefs to list. All that is given must match.")
class BeliefFilter:
    ids: list[strawberry.ID] | None = optional("Any of these ids.")
    holds: bool | None = optional("Whether it holds.")
    truth: list[Truth] | None = optional("Any of these truths.")
    type: str | None = optional("This type.")
    subject: str | None = optional("This subject.")
    predicate: str | None = optional("This predicate.")
    text: str | None = optional(
        "Search text, taken literally. The list is then ranked, the best match first."
    )
    containing: str | None = optional("Has these characters, in any case, in its text, name or id.")
    source: str | None = optional("Has evidence from this source, on either side.")
    author: str | None = optional("Has evidence or a warrant that this agent answers for.")
    disputed: bool | None = optional("Whether it is disputed in its own layer.")
    freshness: list[Freshness] | None = optional("Any of these.")
    security: list[Security] | None = optional("Any of these.")
    retrieval: list[Retrieval] | None = optional("Any of these.")
    lifecycle: list[Lifecycle] | None = optional("Any of these.")
    closed: bool | None = optional("Whether it is a goal or a gap that was closed.")
    erased: bool | None = optional("Whether it was erased.")


@strawberry.input(description="Which decisions to list. All that is given must match.")
class DecisionFilter:
    ids: list[strawberry.ID] | None = optional("Any of these ids.")
    undermined: bool | None = optional("Whether it is undermined.")
    acknowledged: bool | None = optional("Whether its undermining was acknowledged.")
    relies_on: strawberry.ID | None = optional("Relies directly on this claim.")
    actor: str | None = optional("Made with the key of this id.")
    trace_id: str | None = optional("Made in this OpenTelemetry trace: 32 lower-case hex digits.")


@strawberry.input(description="Which actions to list. All that is given must match.")
class ActionFilter:
    ids: list[strawberry.ID] | None = optional("Any of these ids.")
    status: list[ActionStatus] | None = optional("Any of these.")
    verdict: list[Verdict] | None = optional("Any of these.")
    tool: str | None = optional("Uses this tool.")
    decision: strawberry.ID | None = optional("Carries out this decision.")
    actor: str | None = optional("Proposed with the key of this id.")
    trace_id: str | None = optional("Proposed in this OpenTelemetry trace: 32 lower-case hex digits.")


Where = Annotated[Scope, about("The namespace and layer.")]
Namespace = Annotated[str, about("The namespace.")]
When = Annotated[AsOf | None, about("Read a past moment and not the present.")]
If = Annotated[Assuming | None, about("Read the world as it would be if this were so.")]
Layers = Annotated[list[LayerChoice] | None, about("Read only these layers of the scope, or ALL.")]
How = Annotated[WriteOptions | None, about("Dry run, idempotency key and expected commit.")]
Why = Annotated[str | None, about("Why. It is kept on the revision.")]
SourceName = Annotated[str, about("The source's exact name.")]


def one(value: object) -> list[Any] | None:
    """A filter's single value as the list that a Selection takes."""
    return None if value is None else [value]


def scope_of(place: Scope | str) -> inputs.Scope:
    return inputs.Scope.parse(namespace=place) if isinstance(place, str) else inputs.Scope.parse(place)


def options_of(info: Info, options: WriteOptions | None) -> inputs.WriteOptions | None:
    """With no idempotency key of its own, each field of a request gets one from the request's."""
    parsed, request = inputs.WriteOptions.parse(options) if options else None, info.context.request_key
    if request is None or (parsed and (parsed.idempotency_key or parsed.dry_run)):
        return parsed
    key = fingerprint(request, str(info.path.key))
    return (parsed or inputs.WriteOptions()).model_copy(update={"idempotency_key": key})


def read(
    info: Info, scope: Scope, as_of: AsOf | None = None, layers: list[LayerChoice] | None = None
) -> Reader:
    return info.context.read(scope_of(scope), inputs.AsOf.parse(as_of) if as_of else None, layers)


def view(
    info: Info, scope: Scope, as_of: AsOf | None, layers: list[LayerChoice] | None, see: Callable[[Reader], T]
) -> T:
    return info.context.view(scope_of(scope), inputs.AsOf.parse(as_of) if as_of else None, layers, see)


def assume(reader: Reader, assuming: Assuming | None) -> Reader:
    return supposing(reader, kernel.Assuming.parse(assuming)) if assuming else reader


def write(info: Info, place: Scope | str, command: Command, options: WriteOptions | None) -> Receipt:
    return info.context.write(scope_of(place), command, options_of(info, options))


Containing = Annotated[str | None, about("Only those that have these characters, in any case.")]
Speaker = Annotated[str | None, about('Who "I" is in the query.')]
Cite = Annotated[bool, about("End each belief's line with a handle: `[b1]` is the first of `beliefs`.")]
