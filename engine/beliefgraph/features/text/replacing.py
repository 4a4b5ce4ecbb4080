"""What a message does to the statements that it makes untrue: it replaces when sure, and else marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from beliefgraph.base.english.clauses import Clause, clause
from beliefgraph.base.english.persons import in_third_person, is_first_person, names
from beliefgraph.base.identity import is_field
from beliefgraph.base.vocabulary import SETTLING, Truth
from beliefgraph.features.text import restatements, substance
from beliefgraph.features.text.days import relative_dates
from beliefgraph.features.text.ellipses import is_elliptical, leans_back, nouns_in
from beliefgraph.features.text.extraction import ClaimType, Voice
from beliefgraph.features.text.judges import Bars, Judge
from beliefgraph.features.text.memory import Near, is_about_its_speaker
from beliefgraph.features.text.premises import figures_in, specifics
from beliefgraph.features.text.stated import tells_of_past
from beliefgraph.features.text.tasks import Task
from beliefgraph.kernel.reading import Finding, Relation, Statement
from beliefgraph.truth.records import Claim, Observation

_JUDGED, _JUDGED_PAST = 6, 2
_LEAST_COSINE = 0.22
# Pages, logs and replies say many like things, and announce little. A change to them keeps its words.
_LEAST_COSINE_WRITTEN, _LEAST_COSINE_NEWS = 0.5, 0.35
_LEAST_COSINE_SAME_TEXT = 0.7
_LEAST_COSINE_PAST = 0.6
_BEATEN = (Truth.SUPERSEDED, Truth.CONTRADICTED)
_MY = re.compile(r"\b[Mm]y\b")
_LONG_MESSAGE = 24
_MOST_APART, _MOST_APART_SPOKEN = 4, 6
_TALKING = (Voice.PERSON, Voice.MODEL)
_STANDING = (Truth.SUPPORTED, Truth.UNVERIFIED, Truth.CONTESTED)


@dataclass(frozen=True)
class Later:
    """A statement that may replace others, with the words that it is judged by."""

    place: int
    statement: Statement
    # It alone, and it with the words around it.
    words: str
    window: str
    near: Sequence[Near]

    @property
    def is_result(self) -> bool:
        return self.statement.premises is not None and self.statement.premises.rule is not None


class Clash(NamedTuple):
    later: Later
    earlier: Near
    finding: Finding


def meets(claim: Claim, statement: Statement, observation: Observation) -> bool:
    """Whether the two could be about the same thing, as far as subjects and speakers tell."""
    if claim.subject == statement.subject or is_field(claim.predicate) != is_field(statement.predicate):
        return not (is_field(claim.predicate) and is_field(statement.predicate))
    if observation.subject or is_field(claim.predicate):
        return False
    if claim.subject and not is_about_its_speaker(claim) and claim.subject != statement.speaker:
        # A triple's subject is no speaker: its claim meets the sentences that name it.
        return bool(claim.predicate) and names(statement.text, claim.subject)
    if claim.speaker in (None, statement.speaker) or not is_about_its_speaker(claim):
        return True
    return Voice.of(observation) in (Voice.TOOL, Voice.MODEL) or names(statement.text, claim.speaker)


class Replacing:
    def __init__(self, observation: Observation, judge: Judge) -> None:
        self._observation, self._judge, self._voice = observation, judge, Voice.of(observation)

    def clashes(self, laters: Sequence[Later]) -> list[Clash]:
        """Each earlier claim is judged once for each window, and goes to the statement that says it best."""
        bars = self._judge.bars(Task.REPLACES)
        asked: dict[tuple[str, str], tuple[Later, Near]] = {}
        candidates = [(later, near) for later in laters for near in self._candidates(later)]
        if self._voice in _TALKING:
            # In one batch, for `_weight` to find.
            talk = [near.text for _, near in candidates if _is_talk(near.claim)]
            self._judge.chances(Task.ACT, [*talk, *(later.words for later, _ in candidates)])
        for later, near in candidates:
            key = near.claim.id, later.words if near.is_drafted else later.window
            if self._weight(later, near) and (key not in asked or near.cosine > asked[key][1].cosine):
                asked[key] = later, near
        pairs = [self._pair(near, later, words) for (_, words), (later, near) in asked.items()]
        best: dict[str, tuple[float, Later, Near]] = {}
        for chance, (later, near) in zip(
            self._judge.chances(Task.REPLACES, pairs), asked.values(), strict=True
        ):
            chance = chance if chance >= bars.sure else max(chance, self._by_itself(later, near))
            chance = substance.weighted(chance, self._weight(later, near))
            # A rule that has taken effect was given in order to replace something.
            chance = max(chance, bars.sure) if later.is_result and chance >= bars.likely / 2 else chance
            if chance >= max(bars.likely, best.get(near.claim.id, (0.0,))[0]):
                best[near.claim.id] = chance, later, near
        clashes = (
            self._clash(chance, author, near)
            for chance, later, near in _explained_away(list(best.values()), bars)
            if (author := self._author(later, near, laters))
        )
        return list(_only_the_latest([clash for clash in clashes if clash]))

    def _by_itself(self, later: Later, near: Near) -> float:
        """A plain announcement counts, though the other sentences of its message distract the judge."""
        if (
            later.words == later.window
            or near.cosine < _LEAST_COSINE_WRITTEN
            or not self._announces(later.words)
        ):
            return 0.0
        (chance,) = self._judge.chances(Task.REPLACES, [self._pair(near, later, later.words)])
        return chance if chance >= self._judge.bars(Task.REPLACES).sure else 0.0

    def _weight(self, later: Later, near: Near) -> float:
        if later.is_result:
            return 1.0
        if self._voice not in _TALKING:
            return substance.written_weight(nouns_in(near.text), nouns_in(later.words))
        claim, speaker = near.claim, later.statement.speaker
        (new,) = self._judge.chances(Task.ACT, [later.words])
        (old,) = self._judge.chances(Task.ACT, [near.text]) if _is_talk(claim) else [0.0]
        speakers = {
            name.lower() for each in later.near if (name := each.claim.speaker) and each.claim.by_person
        }
        # What happened stays so, unless its teller corrects it at once.
        is_event = tells_of_past(near.text) and not (near.turns_ago and claim.speaker == speaker)
        earlier = substance.Sentence(near.text, old)
        return substance.weight(earlier, substance.Sentence(later.words, new), speakers, is_event=is_event)

    def _candidates(self, later: Later) -> Iterator[Near]:
        is_person = self._voice is Voice.PERSON
        least = _LEAST_COSINE if is_person or later.is_result else _LEAST_COSINE_WRITTEN
        near = [each for each in later.near if self._may_replace(later, each)]
        named = specifics(later.words) if self._voice is not Voice.MODEL else frozenset()
        farther = (n for n in near if _LEAST_COSINE_NEWS <= n.cosine < least and named & specifics(n.text))
        if any(farther) and self._announces(later.words):
            least = _LEAST_COSINE_NEWS
        # In rounds, so that an AGENT's claims never crowd out those that a settling sentence bears on.
        for provisional in (False, True):
            standing = [n for n in near if n.claim.truth in _STANDING and n.claim.provisional is provisional]
            yield from [
                n for n in standing if n.cosine >= (_LEAST_COSINE_SAME_TEXT if n.is_drafted else least)
            ][:_JUDGED]
            if is_person:
                far, nouns = (n for n in standing if n.cosine < least), nouns_in(later.words)
                leans = leans_back(later.words)
                yield from [
                    n
                    for n in far
                    if (n.turns_ago and leans)
                    or nouns & nouns_in(n.text)
                    or (
                        n.turns_ago == 1
                        and n.claim.speaker == later.statement.speaker
                        and self._announces(later.words)
                    )
                ][:_JUDGED]
        # Otherwise they would come back beside it, should the value that beat them fall.
        past = [n for n in near if n.claim.truth in _BEATEN and n.cosine >= _LEAST_COSINE_PAST]
        yield from sorted(past, key=lambda each: -each.claim.recency)[:_JUDGED_PAST]

    def _may_replace(self, later: Later, near: Near) -> bool:
        claim, statement = near.claim, later.statement
        if claim.closed or claim.type == ClaimType.QUOTE or not meets(claim, statement, self._observation):
            return False
        if statement.type == ClaimType.RULE:
            return claim.type == ClaimType.RULE and claim.speaker == statement.speaker
        # A reply yields to what is settled, and corrects only the model's own words.
        if (
            self._voice is Voice.MODEL
            and claim.speaker != statement.speaker
            and claim.truth is not Truth.SUPPORTED
        ):
            return False
        # Two sentences that each say much that the other doesn't are not rival values of one thing.
        old, new = nouns_in(near.text), nouns_in(statement.text)
        if min(len(old - new), len(new - old)) > (
            _MOST_APART_SPOKEN if self._voice is Voice.PERSON else _MOST_APART
        ):
            return False
        # "Today" on two days tells of two events.
        if claim.days != statement.days and set(relative_dates(near.text)) & set(
            relative_dates(statement.text)
        ):
            return False
        if self._voice is not Voice.PERSON or later.is_result:
            return True
        # A short answer is about its question, and not about the turns before that.
        is_adrift = (
            leans_back(later.words)
            if statement.regarding
            else near.turns_ago is None and leans_back(later.window)
        )
        return not is_adrift or bool(old & nouns_in(later.window))

    def _pair(self, near: Near, later: Later, words: str) -> tuple[str, str]:
        claim, statement = near.claim, later.statement
        earlier = f"{claim.regarding} {near.text}" if claim.regarding else near.text
        if claim.speaker != statement.speaker:
            # Each "I" is someone else. A tool knows no "I", and speaks of whoever is being served.
            earlier = in_third_person(earlier, claim.speaker) if names(words, claim.speaker) else earlier
            words = in_third_person(words, statement.speaker) if names(earlier, statement.speaker) else words
        if claim.by_person and self._voice is Voice.TOOL:
            earlier = _MY.sub("the", earlier)
        elif self._voice is Voice.PERSON and not claim.by_person and claim.truth is Truth.SUPPORTED:
            # Or "my limit is 5000" would slip past a tool's limit of 50.
            words = words if is_first_person(earlier) else _MY.sub("the", words)
        is_backdated = claim.said_at is not None and claim.said_at > self._observation.observed_at
        return (later.words, earlier) if is_backdated else (earlier, words)

    def _author(self, later: Later, near: Near, laters: Sequence[Later]) -> Later | None:
        """The statement that says it best. In a long message, one must say it by itself."""
        rivals = [each for each in laters if each.window == later.window and not near.is_drafted]
        is_long = later.window.count(" ") >= _LONG_MESSAGE and later.window != later.words
        rivals = [each for each in rivals if self._weight(each, near)] or [later]
        if len(rivals) < 2 and not is_long:
            return later
        chances = self._judge.chances(Task.REPLACES, [self._pair(near, each, each.words) for each in rivals])
        bars = self._judge.bars(Task.REPLACES)
        return None if is_long and max(chances) < bars.likely else rivals[chances.index(max(chances))]

    def _clash(self, chance: float, later: Later, near: Near) -> Clash | None:
        claim, statement, observation = near.claim, later.statement, self._observation
        bars = self._judge.bars(Task.REPLACES)
        announced = self._announces(later.window)
        is_own = claim.speaker in (statement.speaker, None)
        is_personal = is_about_its_speaker(statement) and is_first_person(statement.text)
        # "My standup is at 10" says nothing of somebody else's standup.
        if is_personal and not is_own and not announced and claim.seq and self._is_persons(claim, statement):
            return None
        if not announced and _differ_in_subject(near.text, later.words):
            return None
        # A person's word about themselves announces a change, though never against a tool.
        announced = announced or (is_personal and names(near.text, statement.speaker))
        # Words that announce nothing, and are unlike the earlier ones, must leave less doubt.
        is_alike = near.cosine >= _LEAST_COSINE_PAST and self._voice is not Voice.MODEL
        is_plain = later.is_result or is_alike or (announced and not statement.regarding)
        if chance >= (bars.sure if is_plain else (3 + bars.sure) / 4):
            is_anothers = observation.by_agent and claim.actor != observation.actor
            relation = (
                Relation.SUSPECTED if is_anothers and claim.truth is not Truth.SUPPORTED else Relation.UPDATES
            )
        elif claim.truth not in _STANDING or near.is_drafted or self._voice is Voice.MODEL:
            return None
        elif is_own or (
            announced and self._voice is Voice.PERSON and self._is_persons(claim, statement, named=True)
        ):
            relation = Relation.OUTDATES
        elif 2 * chance >= bars.sure + bars.likely and (
            observation.quality in SETTLING or claim.truth is not Truth.SUPPORTED
        ):
            relation = Relation.SUSPECTED
        else:
            return None
        scores = {"cosine": near.cosine, "replacement": chance}
        return Clash(later, near, Finding(near.ref, relation, self._judge.name, scores, announced))

    def _announces(self, words: str) -> bool:
        return self._judge.chances(Task.ANNOUNCES, [words])[0] >= self._judge.bars(Task.ANNOUNCES).likely

    @staticmethod
    def _is_persons(claim: Claim, statement: Statement, *, named: bool = False) -> bool:
        """Whether another person said it, and with `named`, even if it names this speaker."""
        return claim.by_person and (named or not names(claim.text or "", statement.speaker))


def _is_talk(claim: Claim) -> bool:
    """Whether it could be small talk."""
    return (claim.by_person or claim.truth is not Truth.SUPPORTED) and not claim.regarding


def _explained_away(
    judged: list[tuple[float, Later, Near]], bars: Bars
) -> Iterator[tuple[float, Later, Near]]:
    """Words that surely replace one statement cast less doubt on its neighbours."""
    for chance, later, near in judged:
        rivals = [(c, n) for c, each, n in judged if each.window == later.window and n.claim.holds]
        best, replaced = max(rivals, key=lambda rival: rival[0], default=(chance, near))
        if replaced is not near and near.cosine < _LEAST_COSINE and chance < bars.sure:
            continue
        if best < bars.sure or replaced is near or not near.claim.holds:
            yield chance, later, near
        elif chance >= bars.sure:
            # One new figure takes the place of one old one.
            old, other = set(figures_in(replaced.text)), set(figures_in(near.text))
            is_second = len(figures_in(later.window)) == 1 and old and other and old.isdisjoint(other)
            yield (bars.likely if is_second and 1 - chance > 4 * (1 - best) else chance), later, near
        elif 2 * chance >= bars.sure + bars.likely:
            yield chance, later, near


def _differ_in_subject(earlier: str, later: str) -> bool:
    """Two bare statements, each about a named thing that the other doesn't mention."""
    old, new = clause(earlier), clause(later)
    for said, other in ((old, new), (new, old)):
        named = {word.key for word in said.subject if word.is_specific}
        if not named or named <= {word.key for word in other.words}:
            return False
    # In "Priya is my manager" the name is the value.
    return not (len(old.predicate) > 2 and old.predicate[1].lower in ("the", "my", "our") and _role(old, new))


def _role(old: Clause, new: Clause) -> bool:
    return restatements.keys(old.predicate) == restatements.keys(new.predicate)


def _only_the_latest(clashes: list[Clash]) -> Iterator[Clash]:
    """ "Sorry, I meant Thursday" corrects one turn, however many have a weekday in them."""
    for clash in clashes:
        ago, window = clash.earlier.turns_ago, clash.later.window
        if ago and is_elliptical(window, clash.earlier.text):
            rivals = (
                c.earlier
                for c in clashes
                if c.later is clash.later and c.earlier.claim.by_person == clash.earlier.claim.by_person
            )
            if any(rival.turns_ago and rival.turns_ago < ago for rival in rivals):
                continue
        yield clash
