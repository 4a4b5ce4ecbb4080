"""Copies are one voice. A detected one has its original's group already, and a declared one gets it here."""

from collections.abc import Mapping, Sequence

from beliefgraph.truth.records import Evidence, Source, amended


def copied_source(piece: Evidence, sources: Mapping[str, Source]) -> Source | None:
    """The declared copy that a sighting came from, directly or through the sighting that it repeats."""
    named = (sources.get(id) for id in (*reversed(piece.copied_from), piece.source_id))
    return next((source for source in named if source and source.origin), None)


def in_voices(evidence: Sequence[Evidence], sources: Mapping[str, Source]) -> list[Evidence]:
    """One claim's evidence, each piece in the group that it counts in.

    A lineage takes in the groups that its members were given, unless an AGENT gave them, who could otherwise
    join any two voices.
    """
    copies = {piece.id: source for piece in evidence if (source := copied_source(piece, sources))}
    if not copies:
        return list(evidence)
    names = {source.origin: source.voice or "" for source in copies.values()}
    lineages = {
        piece.id: name
        for piece in evidence
        for origin in (*piece.copied_from, copies[piece.id].origin if piece.id in copies else piece.source_id)
        if (name := names.get(origin))
    }
    joined: dict[str, str] = {}

    def voice(group: str) -> str:
        while group in joined:
            group = joined[group]
        return group

    # The original's own groups are joined last, so that one of them names the voice.
    vouched = (piece for piece in evidence if piece.id in lineages and not piece.relayed)
    for is_original, group, name in sorted((p.id not in copies, p.group, lineages[p.id]) for p in vouched):
        loser, winner = (voice(name), voice(group)) if is_original else (voice(group), voice(name))
        if loser != winner:
            joined[loser] = winner
    groups = (voice(lineages.get(piece.id) or piece.group) for piece in evidence)
    return [
        p if p.group == group else amended(p, group=group) for p, group in zip(evidence, groups, strict=True)
    ]
