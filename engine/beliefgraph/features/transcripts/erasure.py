"""What erasure does to transcripts."""

from collections.abc import Collection

from beliefgraph.base.vocabulary import Stance
from beliefgraph.features.transcripts.records import (
    Transcript,
    TranscriptEvent,
    gist_of,
    place_of,
    tombstone_of,
)
from beliefgraph.kernel.draft import Draft
from beliefgraph.truth.records import Evidence, Record, amended


def forget_events(draft: Draft, erased: Collection[Record]) -> None:
    for event in erased:
        if isinstance(event, TranscriptEvent) and event.key is not None:
            gist = gist_of(event.text, event.command)
            draft.update(event, tombstone=tombstone_of(event.layer, event.key), gist=gist)
    _wipe_memories(draft, erased)


def _wipe_memories(draft: Draft, erased: Collection[Record]) -> None:
    """Wipes the memory of each transcript that may quote one of the records. Its next write rebuilds it."""
    gone = {record.id for record in erased}
    evidence = [record for record in erased if isinstance(record, Evidence)]
    touched = gone | {piece.group for piece in evidence}
    touched.update(record.transcript for record in erased if isinstance(record, TranscriptEvent))
    places = {place_of(layer) for layer in {record.layer for record in erased}}
    transcripts = draft.find(Transcript, "place", places)
    for transcript in transcripts:
        if transcript.memory is not None and not touched.isdisjoint((transcript.id, *transcript.holding)):
            draft.update(transcript, memory=None)

    # An ending loses its words and keeps its force, or checks that passed before an edit would hold again.
    sources = {(t.id, t.source_id) for t in transcripts if t.id not in gone and not t.erased}
    for piece in evidence:
        ends = piece.stance is Stance.CONTRADICTS and (piece.group, piece.source_id) in sources
        if ends and piece.claim not in gone and not piece.erased and not piece.withdrawn:
            blank = amended(piece, id=draft.new_id(Evidence), excerpt=None, salt=None, digest=None)
            draft.add(blank, piece.layer)
