"""Judges an artifact's statements in order: what each repeats, rests on, confirms and replaces."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from beliefgraph.base.identity import is_field
from beliefgraph.base.vocabulary import SETTLING, Edge, Truth
from beliefgraph.features.text import premises, reasons, stated
from beliefgraph.features.text.ellipses import is_elliptical, topic
from beliefgraph.features.text.extraction import ClaimType, Voice
from beliefgraph.features.text.judges import Remembering
from beliefgraph.features.text.memory import Memory, Near, drafted, is_about_its_speaker
from beliefgraph.features.text.merging import sameness
from beliefgraph.features.text.replacing import Clash, Later, Replacing, meets
from beliefgraph.features.text.snapshots import is_pack
from beliefgraph.kernel.reading import Finding, Premises, Relation, Statement
from beliefgraph.truth.records import Claim, Observation, Warrant

_CHUNK = 32
# Of a long artifact's earlier statements, only the last so many are candidates.
_EARLIER = 200
_JUDGED_FIELDS = 24
_CONFIRMING_COSINE = 0.4


class Said(NamedTuple):
    statement: Statement
    # The words that it is judged by: its own, or the whole of a short message.
    window: str
    asserted: bool = True


class Linking:
    """With no `judge`, only the same words link."""

    def __init__(
        self, observation: Observation, memory: Memory, judge: Remembering | None, asked: str
    ) -> None:
        self._observation, self._memory, self._judge, self._asked = observation, memory, judge, asked
        self._voice = Voice.of(observation)
        self._done: list[Statement] = []
        # Those that become claims of their own.
        self._drafted: list[Claim] = []

    def link(self, said: Sequence[Said], report: Callable[[float], None]) -> list[Statement]:
        fields = [each for each in said if is_field(each.statement.predicate)]
        prose = said[len(fields) :]
        judged = [each for each in fields if not (each.statement.closed or is_pack(each.statement))][
            :_JUDGED_FIELDS
        ]
        chosen = set(map(id, judged))
        self._done += (each.statement for each in fields if id(each) not in chosen)
        chunks = [judged, *(prose[at : at + _CHUNK] for at in range(0, len(prose), _CHUNK))]
        for number, chunk in enumerate(chunks, 1):
            if chunk:
                self._link(chunk)
            report(number / len(chunks))
        return self._done

    def _link(self, chunk: Sequence[Said]) -> None:
        is_person = self._voice is Voice.PERSON
        stored = self._memory.near([each.statement for each in chunk], with_recent=is_person)
        laters = [later for each, near in zip(chunk, stored, strict=True) if (later := self._add(each, near))]
        if self._judge is None:
            return
        if self._observation.quality in SETTLING:
            laters = self._with_results(laters, self._judge)
        clashes = Replacing(self._observation, self._judge).clashes(laters)
        for later, earlier, finding in self._without_fallen(clashes):
            statement = self._done[later.place]
            if any(f.target == finding.target for f in statement.findings if f.relation is Relation.RESTATES):
                continue
            others = tuple(other for other in statement.findings if other.target != finding.target)
            statement = replace(statement, findings=(*others, finding))
            if not statement.regarding and is_person and is_elliptical(statement.text, earlier.text):
                statement = replace(
                    statement, regarding=earlier.claim.regarding or topic(earlier.text) or None
                )
            if statement.premises and statement.premises.method.startswith(("inferred", reasons.BECAUSE)):
                statement = replace(statement, premises=statement.premises.without(finding.target))
            self._done[later.place] = statement

    def _add(self, said: Said, stored: list[Near]) -> Later | None:
        statement, observation = said.statement, self._observation
        near = stored if is_field(statement.predicate) else self._with_drafted(statement, stored)
        if not statement.predicate:
            statement = replace(statement, findings=self._sameness(statement, near))
        is_repeat = bool(statement.findings) and statement.findings[0].relation is Relation.RESTATES
        if statement.premises is None and not statement.predicate:
            if self._voice is Voice.MODEL:
                repeated = statement.findings[0].target if is_repeat else None
                others = [each for each in near if each.ref != repeated]
                statement = replace(statement, premises=self._inferred(statement.text, others))
            elif self._voice is Voice.PERSON and said.asserted and statement.quoted:
                statement = self._with_reason(statement, near)
        if observation.quality in SETTLING and said.asserted and statement.quoted:
            statement = replace(statement, confirms=self._confirmed(statement, near))
        place = self._append(statement, is_new=not is_repeat)
        if statement.suspicious and observation.quality not in SETTLING:
            return None
        if not said.asserted and statement.type != ClaimType.RULE:
            return None
        # Neither what it repeats nor what it rests on is something that it replaces.
        spared = {f.target for f in statement.findings if f.relation in (Relation.RESTATES, Relation.ENTAILS)}
        spared.update(statement.confirms)
        if statement.premises and statement.premises.method != "inferred: closeness":
            spared |= {*statement.premises.sure}
        return Later(place, statement, statement.text, said.window, [n for n in near if n.ref not in spared])

    def _inferred(self, sentence: str, near: list[Near]) -> Premises | None:
        shown = [each for each in near if each.is_drafted or each.claim.id in self._memory.in_view]
        found = premises.inferred(sentence, self._asked, shown, self._judge)
        if found or not self._asked:
            return found
        # Its prompt explains none of it, so a value that it repeats came from the chat's history.
        values, clearance = premises.specifics(sentence), self._observation.sensitivity.rank
        unshown = [
            each
            for each in near
            if each.claim.holds and each.claim.speaker and each.claim.sensitivity.rank <= clearance
            if each not in shown and values & premises.specifics(each.text)
        ]
        found = premises.inferred(sentence, self._asked, unshown, self._judge)
        return found if found and found.sure else None

    def _append(self, statement: Statement, *, is_new: bool = True) -> int:
        if is_new and not statement.predicate:
            self._drafted.append(drafted(len(self._done), statement, self._observation))
        self._done.append(statement)
        return len(self._done) - 1

    def _with_drafted(self, statement: Statement, stored: list[Near]) -> list[Near]:
        earlier = self._drafted[-_EARLIER:]
        cosines = self._memory.cosines(statement.text, [claim.text or "" for claim in earlier])
        own = [Near(claim, cosine, 0) for claim, cosine in zip(earlier, cosines, strict=True)]
        return sorted([*stored, *own], key=lambda near: -near.cosine)

    def _sameness(self, statement: Statement, near: list[Near]) -> tuple[Finding, ...]:
        observation, in_view = self._observation, self._memory.in_view
        peers = [
            each
            for each in near
            if (each.claim.type == ClaimType.QUOTE) == (statement.type == ClaimType.QUOTE)
            and not each.claim.closed
            and (
                each.claim.subject == statement.subject
                or (each.claim.id in in_view and statement.subject is None)
                or (
                    each.claim.predicate
                    and not is_about_its_speaker(statement)
                    and meets(each.claim, statement, observation)
                )
            )
        ]
        settles, own = observation.quality in SETTLING, (observation.layer, observation.sensitivity)
        peers.sort(
            key=lambda each: (
                each.claim.id not in in_view,
                settles and each.claim.provisional,
                (each.claim.layer, each.claim.sensitivity) != own,
                each.claim.truth is Truth.SUPERSEDED,
            )
        )
        return tuple(sameness(statement, peers, self._judge.entailing() if self._judge else None))

    def _with_reason(self, statement: Statement, near: list[Near]) -> Statement:
        because = stated.because(statement.text)
        if because is None or self._judge is None:
            return statement
        reason = replace(statement, text=because.reason)
        (by_reason,) = self._memory.near([reason], with_recent=True)
        candidates = {
            each.claim.id: each for each in (*near, *by_reason) if reasons.can_bear(each, self._observation)
        }
        found = reasons.premise_of(statement, because, list(candidates.values()), self._memory, self._judge)
        if found is not None and not self._judge.is_replaced(found.text, statement.text):
            return replace(statement, premises=Premises(reasons.BECAUSE, (found.ref,)))
        if found is None and (own := reasons.own_reason(statement, because)):
            return replace(statement, premises=Premises(reasons.BECAUSE, (self._append(own),)))
        return statement

    def _confirmed(self, statement: Statement, near: list[Near]) -> tuple[str, ...]:
        """The model's conclusions that these words bear out, though they don't repeat them."""
        linked = {finding.target for finding in statement.findings}
        conclusions = [
            each
            for each in near
            if each.claim.influences and each.claim.truth is not Truth.SUPPORTED and each.ref not in linked
            if each.cosine >= _CONFIRMING_COSINE
            and premises.specifics(each.text) & premises.specifics(statement.text)
        ][:3]
        bases = self._memory.reader.get((id for each in conclusions for id in each.claim.influences), Claim)
        borne_out = [
            each
            for each in conclusions
            if premises.confirms(
                statement.text,
                each.text,
                [bases[id].text or "" for id in each.claim.influences if id in bases],
            )
        ]
        judge = self._judge
        return tuple(
            n.claim.id for n in borne_out if not (judge and judge.is_replaced(n.text, statement.text))
        )

    def _with_results(self, laters: list[Later], judge: Remembering) -> list[Later]:
        """Adds the results of the rules that these statements set off. No trigger replaces its rule."""
        triggers = [
            (each.place, each.statement, each.near)
            for each in laters
            if each.statement.type != ClaimType.RULE
        ]
        message = " ".join(dict.fromkeys(each.window for each in laters))
        for result, present in list(reasons.results(message, triggers, self._memory, judge)):
            (near,) = self._memory.near([replace(result, text=present)], with_recent=False)
            laters.append(Later(self._append(result), result, present, present, near))
            rule = result.premises.rule if result.premises else None
            laters = [replace(each, near=[n for n in each.near if n.ref != rule]) for each in laters]
        return laters

    def _without_fallen(self, clashes: list[Clash]) -> list[Clash]:
        """A conclusion whose premise is replaced falls with that, and needs no judgement of its own."""
        replaced = {c.earlier.claim.id for c in clashes if c.finding.relation is Relation.UPDATES}
        stored = [clash.earlier.claim.id for clash in clashes if not clash.earlier.is_drafted]
        if not replaced or len(stored) < 2:
            return clashes
        warrants = self._memory.reader.snapshot.pointing_at(stored, (Edge.WARRANTS,))
        falling = {
            id
            for id, found in warrants.items()
            if (
                said := [
                    w
                    for w in found
                    if isinstance(w, Warrant) and not w.withdrawn and (w.said_in or w.evidence)
                ]
            )
            and all(replaced.intersection(warrant.requires) for warrant in said)
        }
        return [clash for clash in clashes if clash.earlier.claim.id not in falling]
