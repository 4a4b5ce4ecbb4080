"""The one rule for what is open. It reads truth and changes none.

A *word* is one piece of evidence. A dispute is open while a word on the losing side is unanswered:

- a weak word, until the winner has a later settling sighting;
- a settling word that lost a vote, until its group comes round;
- an earlier value, until one of its own groups moves on, or a later word is entitled to replace it.

It is also open while a member is CONTESTED, or all members of a conflict hold. A word that is withdrawn,
retracted, quarantined, expired or ruled on challenges nothing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from beliefgraph.base.identity import EVERY_SOURCE, fingerprint, is_field
from beliefgraph.base.vocabulary import HOLDING, SETTLING, ConflictKind, Freshness, Quality, Stance, Truth
from beliefgraph.truth.logic import FALSE, TRUE
from beliefgraph.truth.program import Program
from beliefgraph.truth.records import Claim, Conflict, Evidence, Slot, amended
from beliefgraph.truth.values import any_differ, differ, tolerance_of, value_in
from beliefgraph.truth.votes import OLDEST, H, S, decay, groups, value_time

# The challenge that a conflict is by itself, apart from any word on its members.
_ITSELF = "itself"
_IN_PLAY = HOLDING | {Truth.CONTESTED}


class Dispute(NamedTuple):
    """An open conflict."""

    # The members that are at issue, and those of them that outrank the rest and so get no mark.
    sides: tuple[str, ...]
    spared: tuple[str, ...]
    # One key for each voice that keeps it open. A repeat has the same key.
    challenges: frozenset[str]


def settles(word: Evidence) -> bool:
    return word.quality in SETTLING


def speaker(word: Evidence) -> object:
    """Of one speaker's words on a claim, only the latest can matter."""
    actor = word.actor if word.relayed else None
    return word.source_id, word.counts_in, word.copied_from, word.quality, word.stance, actor


def voice(word: Evidence) -> str:
    """What a ruling goes against."""
    return fingerprint(word.counts_in, "settling" if settles(word) else "weak")


def challenge(word: Evidence) -> str:
    return fingerprint(word.claim, word.stance, voice(word))


def _is_tool(word: Evidence) -> bool:
    if settles(word):
        return word.quality is not Quality.HUMAN_ASSERTION
    fetched = word.quality is Quality.EXTERNAL_DOCUMENT and word.observation is not None
    return fetched or word.source.startswith("tool:")


def person_and_tool(one: Evidence, other: Evidence) -> bool:
    pairs = ((one, other), (other, one))
    return one.group != other.group and any(
        a.quality is Quality.HUMAN_ASSERTION and _is_tool(b) for a, b in pairs
    )


def is_reply(word: Evidence) -> bool:
    """A model's own words, as intake took them."""
    return word.quality is Quality.MODEL_INFERENCE and word.observation is not None and not _is_tool(word)


def _may_answer(word: Evidence, earlier: Evidence) -> bool:
    """A weak word never answers a settling one, and an AGENT's answers only that key's own."""
    if settles(earlier) and not settles(word):
        return False
    return not word.relayed or word.actor == earlier.actor


def _expired(word: Evidence, time: datetime) -> bool:
    return decay(word, time)[0] is Freshness.EXPIRED


def _as_value(word: Evidence) -> Evidence:
    return amended(word, observed_at=value_time(word), sighted_at=word.seen) if word.valid_until else word


def _of(words: Iterable[Evidence], stance: Stance) -> list[Evidence]:
    return [word for word in words if word.stance is stance]


@dataclass
class Backing:
    """The words that nothing has replaced, once a conflict's rival values have been heard in order."""

    words: dict[str, dict[object, Evidence]] = field(default_factory=dict)
    heard: datetime = OLDEST
    # Each weak value that a settling word showed to be wrong, with that word.
    refuted: dict[str, str] = field(default_factory=dict)
    # Which claims to look at for a new word, so that a long history costs no more than its length.
    _by_group: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _weak: set[str] = field(default_factory=set)

    def __iter__(self) -> Iterator[Evidence]:
        return (word for words in self.words.values() for word in words.values())

    def __contains__(self, word: Evidence) -> bool:
        return speaker(word) in self.words.get(word.claim, ())

    def add(self, word: Evidence) -> None:
        self.words.setdefault(word.claim, {})[speaker(word)] = word
        self._by_group[word.group].add(word.claim)
        if not settles(word):
            self._weak.add(word.claim)

    def end(self, claim_id: str, ended: Iterable[Evidence]) -> None:
        left = self.words[claim_id]
        gone = {left.pop(speaker(word)).group for word in ended}
        for group in gone - {word.group for word in left.values()}:
            self._by_group[group].discard(claim_id)
        if all(map(settles, left.values())):
            self._weak.discard(claim_id)
        if not left:
            del self.words[claim_id]

    def within_reach(self, word: Evidence, *, of_all: bool) -> list[str]:
        if of_all:
            return list(self.words)
        own = self._by_group[word.group] | self._by_group[""] | (self.words.keys() & word.replaces)
        return list(own | self._weak if settles(word) else own)

    @property
    def is_weak(self) -> bool:
        return not any(map(settles, self))


class Disputes:
    """Judges the conflicts of a solved program.

    A conflict in `resumed` goes on from the backing that it has stored. That is right only if all that has
    happened to its members since is that later words were added, or old ones expired.
    """

    def __init__(self, program: Program, resumed: Collection[str] = ()) -> None:
        self._program, self._network, self._resumed = program, program.network, resumed
        self._current: dict[str, list[Evidence]] = {}
        self._backings: dict[str, Backing] = {}
        self._seen_again: dict[str, datetime] = {}
        # The premises whose next sighting may answer a challenge to what is derived from them.
        self.awaited: set[str] = set()

    def of(self, conflict: Conflict) -> Dispute | None:
        members = self._network.members(conflict)
        if conflict.kind is ConflictKind.OUTDATED or not members:
            return None
        if conflict.kind is ConflictKind.SPLIT_VOTE:
            return self.of_vote(members[0], conflict.ruled)
        if conflict.observation and any(self._is_only_reply(member) for member in members):
            return None
        judge = self._rivals if conflict.kind is ConflictKind.RIVAL_VALUES else self._recorded
        judge = self._pairwise if conflict.at_most_one else judge
        sides, spared, challenges = judge(conflict, members)
        if unanswered := challenges.difference(conflict.ruled):
            return Dispute(sides, spared, unanswered)
        contested = tuple(member.id for member in members if self._truth(member) is Truth.CONTESTED)
        if contested and not challenges and _ITSELF not in conflict.ruled:
            return Dispute(contested, (), frozenset([_ITSELF]))
        return None

    # Words

    def current(self, claim_id: str) -> list[Evidence]:
        """The words that count, and those that only another key's AGENT has spoken over."""
        if claim_id not in self._current:
            latest: dict[object, datetime] = {}
            evidence = self._network.evidence.get(claim_id, ())
            for word in evidence:
                key = settles(word), word.group, word.actor if word.relayed else None
                latest[key] = max(word.observed_at, latest.get(key, OLDEST))
            self._current[claim_id] = [
                word
                for word in evidence
                if not _expired(word, self._program.now)
                and all(
                    word.observed_at >= latest.get((settles(word), word.group, actor), OLDEST)
                    for actor in (None, word.actor)
                )
            ]
        return self._current[claim_id]

    def due_at(self, claim_id: str) -> datetime | None:
        times = (decay(word, self._program.now)[1] for word in self._current.get(claim_id, ()))
        return min(
            filter(None, (self._program.tally(claim_id).due_at, self._network.pending.get(claim_id), *times)),
            default=None,
        )

    def _truth(self, claim: Claim) -> Truth:
        return self._program.truth.get(claim.id, claim.truth)

    def _derivations(self, claim: Claim) -> list[Evidence]:
        """A warrant that carries no words speaks for no group, and is older than any sighting."""
        return [
            Evidence(id=w.id, claim=claim.id, quality=w.quality, observed_at=OLDEST, actor=w.actor)
            for w in self._network.warrants.get(claim.id, ())
            if not w.said_in and self._program.validity(w, H) != FALSE
        ]

    def _support(self, claim: Claim) -> list[Evidence]:
        warrants = self._network.warrants.get(claim.id, ())
        valid = {w.said_in for w in warrants if w.said_in and self._program.validity(w, H) != FALSE}
        words = _of(self.current(claim.id), Stance.SUPPORTS)
        return [word for word in words if not word.conditional or word.id in valid] + self._derivations(claim)

    def _is_only_reply(self, claim: Claim) -> bool:
        words = self._support(claim)
        return bool(words) and all(is_reply(w) or (not w.group and not settles(w)) for w in words)

    def _outranks(self, word: Evidence, other: Evidence) -> bool:
        source = self._network.sources.get(word.source_id)
        if source is None or not source.outranks or word.relayed or word.source_id == other.source_id:
            return False
        rival = self._network.sources.get(other.source_id)
        if rival is not None and word.source_id in rival.outranks:
            return False
        return other.source_id in source.outranks or EVERY_SOURCE in source.outranks

    def _is_answered(self, word: Evidence, by: Iterable[Evidence]) -> bool:
        """Whether the winning side's words leave nothing of a losing one."""
        return any(
            self._outranks(other, word)
            or (
                settles(other)
                and not settles(word)
                and other.seen > word.seen
                and not person_and_tool(word, other)
            )
            for other in by
        )

    def _unanswered(self, words: Iterable[Evidence], winners: Sequence[Claim]) -> list[Evidence]:
        """Those of the losing `words` that some winner has no answer to."""
        support = {winner.id: self._support(winner) for winner in winners}
        return [
            word
            for word in words
            if not winners
            or not all(
                self._is_answered(word, support[winner.id])
                or (not settles(word) and word.seen < self._seen_through_premises(winner))
                for winner in winners
            )
        ]

    def _seen_through_premises(self, claim: Claim) -> datetime:
        """The time by which all the premises of one of its settling warrants had been seen."""
        if claim.id not in self._seen_again:
            program = self._program
            ways: dict[str, list[tuple[str, ...]]] = {}
            users: defaultdict[str, set[str]] = defaultdict(set)
            reached = [claim.id]
            for id in reached:
                if id not in ways:
                    warrants = self._network.warrants.get(id, ())
                    ways[id] = [w.requires for w in warrants if w.requires and program.validity(w, S) == TRUE]
                    for premise in (premise for way in ways[id] for premise in way):
                        users[premise].add(id)
                        reached.append(premise)
            self.awaited.update(users)
            seen = {id: program.tally(id).votes[S].time for id in ways} | {claim.id: OLDEST}
            # It rises from the claims' own sightings, so a circle lends itself no time.
            rising = list(reversed(ways))
            for id in rising:
                time = max((min(seen[premise] for premise in way) for way in ways[id]), default=OLDEST)
                if time > seen[id]:
                    seen[id] = time
                    rising += users[id]
            self._seen_again[claim.id] = seen[claim.id]
        return self._seen_again[claim.id]

    def _stands(self, claim: Claim) -> bool:
        """Neither retracted nor outvoted. AGENTs can't vote down what another has said."""
        if claim.retraction is not None and self._truth(claim) is not Truth.SUPPORTED:
            return False
        if self._program.tally(claim.id).votes[H].lost != TRUE:
            return True
        words = self.current(claim.id)
        support, against = _of(words, Stance.SUPPORTS), _of(words, Stance.CONTRADICTS)
        if any(map(settles, against)):
            return False
        return groups([w for w in against if all(_may_answer(w, s) for s in support)]) <= groups(support)

    def _losing(self, claim: Claim) -> list[Evidence]:
        """The words that still speak for a claim that doesn't hold."""
        if claim.retraction is not None:
            # Only a ruling can be appealed, and only by a group that it didn't go against.
            words = self._support(claim) if claim.overruled else []
            return [word for word in words if word.group and voice(word) not in claim.overruled]
        if not self._stands(claim):
            return []
        rivalries = (
            c for c in self._network.binding.get(claim.id, ()) if c.kind is ConflictKind.RIVAL_VALUES
        )
        backings = [self.backing(conflict) for conflict in rivalries]
        return [word for word in self._support(claim) if all(word in backing for backing in backings)]

    def challenges_for(self, claims: Iterable[Claim]) -> set[str]:
        return {challenge(word) for claim in claims for word in self._support(claim)}

    # Votes

    def is_split(self, claim_id: str) -> bool:
        evidence = self._network.evidence.get(claim_id, ())
        if not any(word.stance is Stance.CONTRADICTS for word in evidence):
            return False
        stances = {word.stance for word in self.current(claim_id)}
        return Stance.CONTRADICTS in stances and (len(stances) > 1 or claim_id in self._network.warrants)

    def of_vote(self, claim: Claim, ruled: Collection[str] = ()) -> Dispute | None:
        if not self.is_split(claim.id):
            return None
        truth, support = self._truth(claim), self._support(claim)
        against = _of(self.current(claim.id), Stance.CONTRADICTS)
        words: list[Evidence] = []
        if truth in HOLDING:
            words = self._unanswered((word for word in against if not is_reply(word)), [claim])
        elif truth is Truth.CONTESTED:
            words = [*support, *against]
        elif truth is Truth.RETRACTED:
            words = [word for word in self._losing(claim) if not self._is_answered(word, against)]
        elif self._program.tally(claim.id).votes[H].lost == TRUE and (
            any(map(settles, against)) or self._stands(claim)
        ):
            words = [w for w in support if not is_reply(w) and not self._is_answered(w, against)]
        challenges = frozenset(map(challenge, words)).difference(ruled)
        return Dispute((claim.id,), (), challenges) if challenges else None

    # Recorded conflicts

    def _recorded(self, conflict: Conflict, members: list[Claim]) -> Dispute:
        sides = tuple(member.id for member in members)
        losers = [member for member in members if self._truth(member) not in _IN_PLAY]
        challenges: set[str] = set()
        if not losers:
            challenges = {_ITSELF, *(challenge(word) for member in members for word in self._support(member))}
        elif (
            len(losers) == 1 and losers[0].layer == conflict.layer and conflict.kind is ConflictKind.RECORDED
        ):
            (loser,) = losers
            words = self._losing(loser)
            if words and loser.retraction is None and conflict.observation is None:
                # Someone's own statement is seen when it is recorded. Intake's is as old as its words.
                words.append(Evidence(id=_ITSELF, observed_at=conflict.recorded_at))
            left = self._unanswered(words, [member for member in members if member is not loser])
            challenges = {_ITSELF if word.id == _ITSELF else challenge(word) for word in left}
        return Dispute(sides, (), frozenset(challenges))

    def _pairwise(self, conflict: Conflict, members: list[Claim]) -> Dispute:
        """As a conflict on each pair would be. The pairs of members that are in play are judged at once."""
        playing = [member for member in members if self._truth(member) in _IN_PLAY]
        is_clash = len(playing) > 1 and any(member.layer == conflict.layer for member in playing)
        parts = [playing] if is_clash else []
        parts += ([m, other] for m in members if self._truth(m) not in _IN_PLAY for other in playing)
        judged = [self._recorded(conflict, part) for part in parts]
        at_issue = {id for part in judged if part.challenges.difference(conflict.ruled) for id in part.sides}
        challenges = frozenset(challenge for part in judged for challenge in part.challenges)
        return Dispute(tuple(member.id for member in members if member.id in at_issue), (), challenges)

    # Rival values

    def _rivals(self, conflict: Conflict, members: list[Claim]) -> Dispute:
        holders = [member for member in members if self._truth(member) in _IN_PLAY]
        held, tolerance = {value_in(conflict, member) for member in holders}, tolerance_of(conflict)
        is_split = any_differ(held, tolerance)
        wider = [member for member in members if member.layer != conflict.layer]
        backing = self.backing(conflict)
        if not holders or any(member not in holders for member in wider):
            return Dispute((), (), frozenset())
        words: list[Evidence] = []
        spared: list[Claim] = []
        if is_split:
            # A narrower value that was entitled to replace a wider one hides it, and is no dispute.
            if wider and not any(word in backing for member in wider for word in self._support(member)):
                return Dispute((), (), frozenset())
            words = [word for member in holders if member not in wider for word in self._support(member)]
            spared = [
                member
                for member in wider
                if all(any(self._outranks(own, word) for own in self._support(member)) for word in words)
            ]
        # Claims with one value are one winner, so an answer from any of them will do.
        winners = [] if is_split else holders
        for member in members:
            value = value_in(conflict, member)
            is_rival = value not in held and any(differ(value, other, tolerance) for other in held)
            if is_rival and (member.id in backing.words or member.overruled):
                losing = [w for w in self._losing(member) if member.overruled or w in backing]
                for winner in winners:
                    losing = self._unanswered(losing, [winner])
                words += losing
        at_issue = {word.claim for word in words if challenge(word) not in conflict.ruled}
        at_issue.update(member.id for member in holders)
        return Dispute(
            tuple(member.id for member in members if member.id in at_issue),
            tuple(member.id for member in spared),
            frozenset(map(challenge, words)),
        )

    def backing(self, conflict: Conflict) -> Backing:
        if conflict.id not in self._backings:
            self._backings[conflict.id] = self._hear(conflict)
        return self._backings[conflict.id]

    def _hear(self, conflict: Conflict) -> Backing:
        members = self._network.members(conflict)
        said = {m.id: _of(self._network.evidence.get(m.id, ()), Stance.SUPPORTS) for m in members}
        said = {id: [_as_value(word) for word in words] for id, words in said.items()}
        words = [w for m in members if self._stands(m) for w in (*said[m.id], *self._derivations(m))]
        backing = Backing(heard=max((w.observed_at for some in said.values() for w in some), default=OLDEST))
        if conflict.id in self._resumed and conflict.heard is not None:
            backers = set(conflict.backers)
            for word in words:
                if word.id in backers:
                    backing.add(word)
            words = [word for word in words if word.observed_at > conflict.heard]
            backing.heard = max(backing.heard, conflict.heard)

        values = {member.id: value_in(conflict, member) for member in members}
        declared = isinstance(conflict, Slot) and conflict.latest_wins
        is_feed = declared or (isinstance(conflict, Slot) and any(is_field(m.predicate) for m in members))
        words.sort(key=lambda word: (word.observed_at, word.id))
        # Words of one instant don't replace each other.
        for _, instant in groupby(words, key=lambda word: word.observed_at):
            together = list(instant)
            for word in together if backing.words else ():
                source = self._network.sources.get(word.source_id)
                # Among weak words alone, nothing is kept open that an AGENT's report could close.
                latest_wins = is_feed and (not word.relayed or backing.is_weak)
                for id in backing.within_reach(word, of_all=latest_wins or bool(source and source.outranks)):
                    if differ(values[id], values[word.claim], tolerance_of(conflict)):
                        self._replace(backing, id, word, latest_wins=latest_wins, declared=declared)
            for word in together:
                backing.add(word)
        for id, left in list(backing.words.items()):
            backing.end(id, [word for word in left.values() if _expired(word, backing.heard)])
        return backing

    def _replace(
        self, backing: Backing, claim_id: str, word: Evidence, *, latest_wins: bool, declared: bool
    ) -> None:
        """Ends those words for an earlier value that `word`, for another value, is entitled to replace."""
        earlier = list(backing.words[claim_id].values())
        fresh = [other for other in earlier if not _expired(other, word.observed_at)]
        moved_on = any(
            _may_answer(word, other)
            and (other.group == word.group if other.group else not settles(other) and not settles(word))
            for other in fresh
        )
        announced = claim_id in word.replaces and (
            word.observation is None or groups([other for other in fresh if settles(other)]) < 2
        )
        ended, refuted = [], False
        for other in earlier:
            entitled = moved_on or announced or latest_wins
            if person_and_tool(word, other):
                # A person who had only agreed with a tool has no quarrel with that tool's next word.
                entitled = moved_on and _is_tool(word)
            elif settles(word) and not settles(other):
                refuted |= other in fresh and not (moved_on or announced or declared)
                entitled = True
            within_authority = _may_answer(word, other) or (latest_wins and not settles(other))
            if within_authority and (entitled or self._outranks(word, other)):
                ended.append(other)
        backing.end(claim_id, ended)
        if refuted and not any(map(settles, earlier)):
            backing.refuted[claim_id] = word.id
