"""Erasure: content goes for good, from history too. Ids, structure and the hash chain stay."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import ClassVar

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.identity import PERSON, RESERVED_ID, source_id
from beliefgraph.base.inputs import Sought
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Role, Stance
from beliefgraph.kernel.chain import content_of
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import Ids
from beliefgraph.kernel.commands.names import forget_name
from beliefgraph.kernel.commands.sources import SourceCommand, with_copies
from beliefgraph.kernel.draft import SUPPORT, Draft
from beliefgraph.kernel.links import Link
from beliefgraph.truth.records import (
    Action,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Observation,
    Outcome,
    Predicate,
    Record,
    Source,
    Tool,
    Warrant,
)
from beliefgraph.truth.trust import Calibration, Learned

_ATTACHED = (*SUPPORT, Edge.DESCRIBES)
# Names and numbers of the whole namespace, with nobody's words in them.
_WORDLESS = (Predicate, Tool, Learned, Calibration)


class Erasure(Command):
    ROLE: ClassVar[Role] = Role.OWNER
    DEED: ClassVar[str] = "erase"
    ANY_SIZE: ClassVar[bool] = True


class EraseSource(Erasure, SourceCommand):
    def apply(self, draft: Draft) -> Result:
        source = self.known_source(draft)
        sources = with_copies(draft, source)
        taken, claims = _from_sources(draft, [member.id for member in sources])
        return _erase(draft, [*sources, *taken, *claims], source.id)


class Erase(Erasure):
    """Erases claims with the messages that they were read in, or the echoes that an erasure listed."""

    ids: Ids
    # The observations about this subject, and this person's own, go too. Their other claims stay.
    observations_of: Sought | None = None

    def wanted(self, layer: Layer) -> Wanted:
        return Wanted(self.ids)

    def apply(self, draft: Draft) -> Result:
        for id in filter(RESERVED_ID.fullmatch, self.ids):
            raise BadInput(
                f"{id!r} has no content of its own. For what came from a source, use eraseSource; "
                "for a revision's reason, erase its target."
            )
        records = [draft.reachable(id, Record) for id in self.ids]
        for record in records:
            is_users = record.user is not None and record.layer == draft.layer.without_thread
            if not is_users and not record.layer.sees(draft.layer):
                draft.own(record.id, Record)
        told = _told_in(draft, [record for record in records if isinstance(record, Claim)])
        if self.observations_of is not None:
            layers = {draft.layer, draft.layer.without_thread} if draft.layer.user else {draft.layer}
            found = _observations_of(draft, self.observations_of)
            told += (observation for observation in found if observation.layer in layers)
        return _erase(draft, records, told=told)


class EraseSubject(Erasure):
    """For a person's request: every claim about them, all that they said, and whatever may echo it."""

    subject: Sought

    def apply(self, draft: Draft) -> Result:
        about = draft.find(Claim, "subject", [self.subject])
        said, said_alone = _from_sources(draft, [source_id(PERSON + self.subject)])
        about += said_alone
        claims = _with_conclusions(draft, about)
        ids = [claim.id for claim in claims]
        evidence = draft.pointing_at([claim.id for claim in about], SUPPORT, Evidence)
        observations = draft.all([piece.observation for piece in evidence if piece.observation], Observation)
        observations += _observations_of(draft, self.subject)
        around = _around(draft, ids)
        actions = [record.id for record in around if isinstance(record, Action)]
        effects = draft.pointing_at(actions, [Edge.EFFECT_OF], Observation)
        result = _erase(draft, [*claims, *said, *observations, *around, *effects])
        # Only listed, or an AGENT could have a settled claim erased by the words that it put there first.
        once_about = [c.id for c in draft.find(Claim, "former_subject", [self.subject])]
        # Only listed too, since someone else may have the same name.
        name = re.compile(rf"(?i)(?<!\w){re.escape(self.subject)}(?!\w)")
        found = draft.take(draft.stored.mentioning(self.subject))
        naming = [r.id for r in found if isinstance(r, Claim | Observation) and name.search(r.text or "")]
        return replace(result, echoes=tuple(dict.fromkeys((*result.echoes, *once_about, *naming))))


class EraseLayer(Erasure):
    """Erases the scope's layer and those inside it. The space has the whole namespace inside it."""

    recursive: bool = True

    def takes(self, layer: Layer, scope: Layer) -> bool:
        return layer.sees(scope)

    def apply(self, draft: Draft) -> Result:
        layers = [layer for layer in draft.stored.layers() if self.takes(layer, draft.layer)]
        records = draft.take(draft.stored.within(layers))
        if not any(map(draft.sees, records)):
            raise NotFound(
                f"There is nothing in {draft.layer} of this namespace. "
                "Check the names with `scopes`: a thread that has an agent or a user needs those too."
            )
        if not self.recursive and any(not r.erased and r.layer != draft.layer for r in records):
            raise BadInput(
                f"Nothing was erased: {draft.layer} has narrower layers that hold something. "
                "Name the user or thread that you mean or, to erase them all, set recursive."
            )
        return _erase(draft, [record for record in records if not isinstance(record, _WORDLESS)])


class EraseNamespace(EraseLayer):
    """Erases the space. Its commit has a name of its own, by which `purge` knows what it may drop."""


class EraseUser(EraseLayer):
    """Erases the layers of the scope's user, under every agent."""

    def takes(self, layer: Layer, scope: Layer) -> bool:
        return layer.user == scope.user


def _from_sources(draft: Draft, sources: list[str]) -> tuple[list[Record], list[Claim]]:
    """What came from the sources or repeats them, and the claims that have their words from that alone."""
    found = draft.pointing_at(sources, [Edge.FROM, Edge.COPIED_FROM], Record)
    taken = [record for record in found if not isinstance(record, Source)]
    ids = {record.id for record in taken}
    spoken_on = dict.fromkeys(record.claim for record in taken if isinstance(record, Evidence))
    sourced_elsewhere, supported, derived = set(), set(), set()
    for record in draft.pointing_at(spoken_on, SUPPORT, Record):
        if isinstance(record, Warrant) and record.evidence is None:
            derived.add(record.claim)
        elif isinstance(record, Evidence) and record.id not in ids and not record.erased:
            sourced_elsewhere.add(record.claim)
        elif isinstance(record, Evidence) and record.stance is Stance.SUPPORTS:
            supported.add(record.claim)
    # A conclusion that the source only spoke against didn't get its words there.
    kept = sourced_elsewhere | (derived - supported)
    return taken, draft.all([id for id in spoken_on if id not in kept], Claim)


def _observations_of(draft: Draft, subject: str) -> list[Observation]:
    own = draft.pointing_at([source_id(PERSON + subject)], [Edge.FROM], Observation)
    return [*draft.find(Observation, "subject", [subject]), *own]


def _told_in(draft: Draft, claims: Collection[Claim]) -> list[Observation]:
    """The observations that state the claims, whether or not they gave evidence for them."""
    ids = {claim.id for claim in claims}
    read_in = {piece.observation for piece in draft.pointing_at(ids, SUPPORT, Evidence)}
    read_in |= {link.observation for link in draft.pointing_at(ids, [Edge.LINKS], Link) if link.origin in ids}
    repeating = draft.pointing_at(ids, [Edge.INFLUENCED_BY], Observation)
    return [
        *draft.all(sorted(filter(None, read_in)), Observation),
        *(observation for observation in repeating if not ids.isdisjoint(observation.yielded)),
    ]


def _with_conclusions(draft: Draft, claims: Collection[Claim]) -> list[Claim]:
    """The claims and all that was ever derived from them, by withdrawn warrants too."""
    found = {claim.id: claim for claim in claims}
    frontier = list(found)
    while frontier:
        # The cone brings every warrant in force at once, so a deep chain costs one round and not one a level.
        cone = draft.cone(frontier, None)
        users: dict[str, list[str]] = {}
        for warrant in (*cone, *draft.pointing_at(frontier, [Edge.REQUIRES], Warrant)):
            if isinstance(warrant, Warrant):
                for premise in warrant.requires:
                    users.setdefault(premise, []).append(warrant.claim)
        reached, seen = list(frontier), set(found)
        for premise in reached:
            for user in users.get(premise, ()):
                if user not in seen:
                    seen.add(user)
                    reached.append(user)
        frontier = reached[len(frontier) :]
        found.update((claim.id, claim) for claim in draft.all(frontier, Claim))
    return list(found.values())


def _around(draft: Draft, claim_ids: Collection[str]) -> list[Record]:
    """What was written with these claims in view, from warrants and observations to outcomes."""
    edges = [Edge.REQUIRES, Edge.UNLESS, Edge.INVOLVES, Edge.RELIES_ON, Edge.NEEDS, Edge.INFLUENCED_BY]
    around = draft.pointing_at(claim_ids, edges, Record)
    around += draft.pointing_at([r.id for r in around if isinstance(r, Decision)], [Edge.EXECUTES], Action)
    around += draft.pointing_at([r.id for r in around if isinstance(r, Action)], [Edge.RESULT_OF], Outcome)
    return around


def _erase(
    draft: Draft, records: Iterable[Record], cause: str | None = None, told: Collection[Observation] = ()
) -> Result:
    """`told` go only because they state something else that does, so their other claims are no echoes."""
    gone = {record.id: record for record in records}
    claims = [record for record in gone.values() if isinstance(record, Claim)]
    observations = [record.id for record in gone.values() if isinstance(record, Observation)]
    gone.update((r.id, r) for r in draft.pointing_at([claim.id for claim in claims], _ATTACHED, Record))
    evidence = [record.id for record in gone.values() if isinstance(record, Evidence)]
    gone.update((r.id, r) for r in draft.pointing_at(evidence, [Edge.CITES], Warrant))
    gone.update((observation.id, observation) for observation in told)
    echoes = _echoes(draft, claims, observations, gone)
    gone.update((source.id, source) for source in _silenced(draft, gone))

    for erasing in draft.erasing:
        erasing(draft, gone.values())
    for record in gone.values():
        draft.erase(record, cause if cause != record.id else None)
        forget_name(draft, record, *(["name"] if isinstance(record, Source) else ["source", "group"]))
        if isinstance(record, Claim):
            draft.stir([record.id])
        elif isinstance(record, Evidence):
            draft.stir([record.claim], cause or record.id)
    return Result(tuple(claim.id for claim in claims), cause, echoes)


def _silenced(draft: Draft, gone: dict[str, Record]) -> list[Source]:
    """The people of whose words nothing will be left."""
    said = [r for r in gone.values() if isinstance(r, Evidence | Observation) and r.source.startswith(PERSON)]
    people = {record.source_id for record in said}
    if people:
        people.difference_update(draft.stored.still_speaking(people, [record.id for record in said]))
    return draft.all(sorted(people), Source)


def _overlapping(draft: Draft, evidence: list[Evidence]) -> list[Evidence]:
    """Evidence whose excerpt shares words of an observation with one of these."""
    spans: defaultdict[str, list[range]] = defaultdict(list)
    for piece in evidence:
        if piece.observation and piece.end:
            spans[piece.observation].append(range(piece.start or 0, piece.end))
    return [
        other
        for other in draft.pointing_at(spans, [Edge.EXTRACTED_FROM], Evidence)
        for start, end in [(other.start or 0, other.end or 0)]
        if any(start < span.stop and span.start < end for span in spans[other.observation or ""])
    ]


def _answers(draft: Draft, turns: list[Observation]) -> list[Claim]:
    """Claims that quote one of these turns, as a short answer does its question."""
    if not turns:
        return []
    layers = {layer for turn in turns for layer in (turn.layer, turn.layer.without_thread)}
    found = draft.stored.answering(layers, min(turn.position for turn in turns))
    said = "\n".join(turn.text or "" for turn in turns)
    return draft.take(claim for claim in found if claim.regarding and claim.regarding in said)


def _echoes(
    draft: Draft, claims: list[Claim], observations: list[str], gone: dict[str, Record]
) -> tuple[str, ...]:
    """What stays and may repeat the erased words."""
    conclusions = _with_conclusions(draft, claims)
    around = _around(draft, [claim.id for claim in conclusions])
    near: list[Record] = [*conclusions, *around]
    # A claim that held unless an erased one did was worded with it in view.
    near += draft.all([record.claim for record in around if isinstance(record, Warrant)], Claim)
    evidence = [record for record in gone.values() if isinstance(record, Evidence)]
    near += draft.all([piece.claim for piece in evidence], Claim)
    near += draft.all([piece.observation for piece in evidence if piece.observation], Observation)
    extracted = draft.pointing_at(observations, [Edge.EXTRACTED_FROM], Evidence)
    # Where the observation goes by its own right, all of its evidence is listed already.
    whole = set(observations)
    extracted += _overlapping(draft, [piece for piece in evidence if piece.observation not in whole])
    near += [*extracted, *draft.all([piece.claim for piece in extracted], Claim)]
    near += _answers(draft, [r for r in gone.values() if isinstance(r, Observation) and r.text])
    worded = {record.id for record in near if content_of(record)}
    # The reason for resolving a conflict is kept on its loser, and may speak of any member.
    near += draft.all([id for r in around if isinstance(r, Conflict) for id in r.members], Claim)
    left = {record.id: None for record in near if record.id not in gone and not record.erased}
    annotated = set(draft.stored.annotated(left))
    return tuple(id for id in left if id in worded or id in annotated)
