"""Erasure: content goes for good, from history too. Ids, structure and the hash chain stay."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import ClassVar

from beliefgraph.base.errors import BadInput, NotFound
from beliefgraph.base.identity import RESERVED_ID
from beliefgraph.base.inputs import Term
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Edge, Role, Stance
from beliefgraph.kernel.chain import content_of
from beliefgraph.kernel.commands.base import Command, Result, Wanted
from beliefgraph.kernel.commands.claim_inputs import Ids
from beliefgraph.kernel.commands.sources import SourceCommand
from beliefgraph.kernel.draft import SUPPORT, Draft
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
        taken = draft.pointing_at([source.id], [Edge.FROM], Record)
        spoken_on = dict.fromkeys(record.claim for record in taken if isinstance(record, Evidence))
        sourced_elsewhere, supported, derived = set(), set(), set()
        for record in draft.pointing_at(spoken_on, SUPPORT, Record):
            if isinstance(record, Warrant) and record.evidence is None:
                derived.add(record.claim)
            elif isinstance(record, Evidence) and record.source_id != source.id and not record.erased:
                sourced_elsewhere.add(record.claim)
            elif isinstance(record, Evidence) and record.stance is Stance.SUPPORTS:
                supported.add(record.claim)
        # A conclusion that the source only spoke against didn't get its words there.
        kept = sourced_elsewhere | (derived - supported)
        claims = draft.all([id for id in spoken_on if id not in kept], Claim)
        return _erase(draft, [source, *taken, *claims], source.id)


class Erase(Erasure):
    """Erases claims, or the echoes that an earlier erasure listed."""

    ids: Ids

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
        return _erase(draft, records)


class EraseSubject(Erasure):
    """For a person's request: every claim about them, and everything that may echo one."""

    subject: Term

    def apply(self, draft: Draft) -> Result:
        about = draft.find(Claim, "subject", [self.subject])
        claims = _with_conclusions(draft, about)
        ids = [claim.id for claim in claims]
        evidence = draft.pointing_at([claim.id for claim in about], SUPPORT, Evidence)
        observations = draft.all([piece.observation for piece in evidence if piece.observation], Observation)
        observations += draft.find(Observation, "subject", [self.subject])
        around = _around(draft, ids)
        actions = [record.id for record in around if isinstance(record, Action)]
        effects = draft.pointing_at(actions, [Edge.EFFECT_OF], Observation)
        result = _erase(draft, [*claims, *observations, *around, *effects])
        # Only listed, or an AGENT could have a settled claim erased by the words that it put there first.
        once_about = [c.id for c in draft.find(Claim, "former_subject", [self.subject])]
        return replace(result, echoes=tuple(dict.fromkeys((*result.echoes, *once_about))))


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


class EraseUser(EraseLayer):
    """Erases the layers of the scope's user, under every agent."""

    def takes(self, layer: Layer, scope: Layer) -> bool:
        return layer.user == scope.user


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


def _erase(draft: Draft, records: Iterable[Record], cause: str | None = None) -> Result:
    gone = {record.id: record for record in records}
    claims = [record for record in gone.values() if isinstance(record, Claim)]
    observations = [record.id for record in gone.values() if isinstance(record, Observation)]
    gone.update((r.id, r) for r in draft.pointing_at([claim.id for claim in claims], _ATTACHED, Record))
    evidence = [record.id for record in gone.values() if isinstance(record, Evidence)]
    gone.update((r.id, r) for r in draft.pointing_at(evidence, [Edge.CITES], Warrant))
    echoes = _echoes(draft, claims, observations, gone)

    for erasing in draft.erasing:
        erasing(draft, gone.values())
    for record in gone.values():
        draft.erase(record, cause if cause != record.id else None)
        if isinstance(record, Claim):
            draft.stir([record.id])
        elif isinstance(record, Evidence):
            draft.stir([record.claim], cause or record.id)
    return Result(tuple(claim.id for claim in claims), cause, echoes)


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
    near += [*extracted, *draft.all([piece.claim for piece in extracted], Claim)]
    worded = {record.id for record in near if content_of(record)}
    # The reason for resolving a conflict is kept on its loser, and may speak of any member.
    near += draft.all([id for r in around if isinstance(r, Conflict) for id in r.members], Claim)
    left = {record.id: None for record in near if record.id not in gone and not record.erased}
    annotated = set(draft.stored.annotated(left))
    return tuple(id for id in left if id in worded or id in annotated)
