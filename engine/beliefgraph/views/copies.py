"""What was copied from a source, by declaration or as detected."""

from collections.abc import Collection

from beliefgraph.base.vocabulary import Edge
from beliefgraph.store.catalogue import Selection
from beliefgraph.store.locked import UNLIMITED
from beliefgraph.store.snapshot import Snapshot
from beliefgraph.truth.lineage import copied_source
from beliefgraph.truth.records import Evidence, Source
from beliefgraph.views.reader import Reader


def lineage(snapshot: Snapshot, source_id: str) -> tuple[list[str], list[Evidence]]:
    """The source and its declared copies at any remove, and the sightings that repeat one of theirs."""
    sources, frontier = [source_id], [source_id]
    sightings: list[Evidence] = []
    while frontier:
        found = [
            (id, r) for id, rs in snapshot.pointing_at(frontier, (Edge.COPIED_FROM,)).items() for r in rs
        ]
        sightings += (record for _, record in found if isinstance(record, Evidence))
        frontier = [record.id for id, record in found if isinstance(record, Source) and record.copy_of == id]
        sources += frontier
    return sources, sightings


def known(reader: Reader, ids: Collection[str]) -> dict[str, Source]:
    """Those of the sources that the key sees, which is through what came from them."""
    found = reader.catalogue.page(Selection(Source, ids=ids), UNLIMITED) if ids else []
    return {source.id: source for source in found}


def copies_of(reader: Reader, source_id: str) -> list[Source]:
    sources, sightings = lineage(reader.snapshot, source_id)
    ids = {*sources, *(piece.source_id for piece in reader.shown(sightings))} - {source_id}
    # Not one that this very write made: its absence would tell a key that hidden records come from it.
    return list(known(reader, ids).values())


def groups(reader: Reader, evidence: Collection[Evidence]) -> dict[str, str]:
    """The group that each piece counts in, with no name of a source that the key doesn't see."""
    sources = reader.snapshot.get((id for p in evidence for id in (p.source_id, *p.copied_from)), Source)
    declared = {piece.id: source for piece in evidence if (source := copied_source(piece, sources))}
    origins = known(reader, {source.origin or "" for source in declared.values()})
    return {
        piece.id: origin.name
        if (origin := piece.id in declared and origins.get(declared[piece.id].origin or ""))
        else piece.counts_in
        for piece in evidence
    }


def first_sources(reader: Reader, evidence: Collection[Evidence]) -> dict[str, str]:
    """For each piece, the first source of its lineage that the key sees."""
    sources = reader.snapshot.get((id for p in evidence for id in (p.source_id, *p.copied_from)), Source)
    earlier = {
        piece.id: [copy.origin if (copy := copied_source(piece, sources)) else None, *piece.copied_from[-1:]]
        for piece in evidence
    }
    seen = known(reader, {id for ids in earlier.values() for id in ids if id})
    return {p.id: next((id for id in earlier[p.id] if id and id in seen), p.source_id) for p in evidence}
