"""Reading transcripts."""

from typing import Annotated, Any

import strawberry

from beliefgraph.api.fields import Info, about, resolver
from beliefgraph.api.inputs import AsOf, Layers, Scope, When, Where, one, read, scope_of
from beliefgraph.api.paging import After, First, NewestFirst, Page, Window, listing, page_of
from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts import records as kinds
from beliefgraph.features.transcripts.records import EventKind, EventRegion
from beliefgraph.features.transcripts.schema import Spell, Transcript, TranscriptEvent
from beliefgraph.features.transcripts.timeline import timeline
from beliefgraph.features.transcripts.turns import AtTurn, current_transcript
from beliefgraph.store.catalogue import Selection
from beliefgraph.truth.records import amended
from beliefgraph.views.reader import Reader


def _open(
    info: Info, scope: Scope, as_of: AsOf | None, window: Window | None = None
) -> tuple[Reader, kinds.Transcript | None]:
    if as_of is not None and as_of.valid_at is not None:
        raise BadInput(
            "A transcript is read at a turn or a commit. Use turn, seq or recordedAt, not validAt."
        )
    reader = read(info, scope, as_of)
    reader = window.pin(reader) if window else reader
    return reader, current_transcript(reader, scope_of(scope).layer)


def _selection(
    transcript: kinds.Transcript | None, **where: list[Any] | None
) -> Selection[kinds.TranscriptEvent]:
    return Selection(kinds.TranscriptEvent, {"transcript": [transcript.id] if transcript else [], **where})


@strawberry.type
class TranscriptQueries:
    @resolver("The scope's current transcript: its own layer's, or else the nearest wider one's.")
    def transcript(self, info: Info, scope: Where, as_of: When = None) -> Transcript | None:
        reader, transcript = _open(info, scope, as_of)
        if transcript is not None and isinstance(reader.snapshot, AtTurn):
            turn, events = reader.snapshot.turn, _selection(transcript)
            (latest,) = reader.catalogue.page(events, 1, newest_first=True)
            count = reader.catalogue.count(events)
            transcript = amended(
                transcript, turns=turn.number, holding=turn.holding, latest=latest.id, event_count=count
            )
        return Transcript.optional(reader, transcript)

    @resolver("The transcripts of the layers, newest first, with those that later ones have replaced.")
    def transcripts(
        self,
        info: Info,
        scope: Where,
        ids: Annotated[list[strawberry.ID] | None, about("Only these.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
        layers: Layers = None,
    ) -> Page[Transcript]:
        window = Window.of(first, after)
        reader = window.pin(read(info, scope, as_of, layers))
        return listing(
            reader, Selection(kinds.Transcript, {"erased": [False]}, ids), Transcript, window, True
        )

    @resolver("The events of the scope's transcript, in order.")
    def events(
        self,
        info: Info,
        scope: Where,
        turn: Annotated[int | None, about("Only those of this turn.")] = None,
        regions: Annotated[list[EventRegion] | None, about("Only those in these regions.")] = None,
        kinds: Annotated[list[EventKind] | None, about("Only those of these kinds.")] = None,
        first: First = 100,
        after: After = None,
        newest_first: NewestFirst = False,
        as_of: When = None,
    ) -> Page[TranscriptEvent]:
        window = Window.of(first, after)
        reader, transcript = _open(info, scope, as_of, window)
        selection = _selection(transcript, turn=one(turn), region=regions, kind=kinds)
        return listing(reader, selection, TranscriptEvent, window, newest_first)

    @resolver("The beliefs of the scope's transcript, with the turns at which they rose and fell.")
    def timeline(
        self,
        info: Info,
        scope: Where,
        types: Annotated[list[str] | None, about("Only beliefs of these types.")] = None,
        first: First = 100,
        after: After = None,
        as_of: When = None,
    ) -> Page[Spell]:
        window = Window.of(first, after)
        reader, transcript = _open(info, scope, as_of, window)
        spells = timeline(reader, transcript) if transcript else []
        spells = [spell for spell in spells if types is None or spell.claim.type in types]
        return page_of(spells, window, reader.snapshot.seq, lambda chosen: Spell.wrap(reader, chosen))
