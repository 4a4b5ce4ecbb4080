"""What is open and disputed, straight from the manual, by brute force. It shares no code with the engine.

Truth is an input: `oracle` checks that. A dispute is a set of challenges, each a word's `key`.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

SETTLING = ("TOOL_RESULT", "HUMAN_ASSERTION")
HOLDING = ("SUPPORTED", "UNVERIFIED")
IN_PLAY = (*HOLDING, "CONTESTED")
NEVER = datetime.min.replace(tzinfo=UTC)
SLOT, ITSELF = "slot", "itself"


@dataclass(eq=False)
class Word:
    claim: str
    source: str
    quality: str
    at: datetime
    # The AGENT key that relayed it, if one did.
    agent: str | None = None
    supports: bool = True
    half_life: float | None = None
    replaces: tuple = ()
    id: str = ""

    @property
    def settles(self):
        return self.quality in SETTLING

    @property
    def key(self):
        return self.claim, self.supports, self.source, self.settles

    def expired(self, at):
        return self.half_life is not None and at >= self.at + timedelta(seconds=2 * self.half_life)

    def may_answer(self, other):
        return (self.settles or not other.settles) and self.agent in (None, other.agent)

    def at_odds(self, other):
        return self.source != other.source and {self.quality, other.quality} == set(SETTLING)


@dataclass
class Case:
    values: dict
    # Claim: [(quality, premises)].
    warrants: dict
    # The claims of the one thread. The rest are the space's.
    private: set
    latest_wins: bool = False
    words: list = field(default_factory=list)
    # Id: (members, when it was recorded).
    conflicts: dict = field(default_factory=dict)
    quarantined: set = field(default_factory=set)
    retracted: set = field(default_factory=set)
    # Of a claim that lost a ruling, the (source, class) that it went against.
    overruled: dict = field(default_factory=dict)
    dismissed: dict = field(default_factory=dict)


class Judge:
    def __init__(self, case, truth, now):
        self.case, self.truth, self.now = case, truth, now
        self.live = [word for word in case.words if word.source not in case.quarantined]
        self._ends, self._said = {}, None

    def latest(self, claim, *, anyone):
        """With `anyone`, as the vote counts: any key can speak over a group's word."""
        said = [word for word in self.live if word.claim == claim]
        return [
            word
            for word in said
            if not word.expired(self.now)
            and not any(
                (later.source, later.settles) == (word.source, word.settles)
                and later.at > word.at
                and (anyone or later.may_answer(word))
                for later in said
            )
        ]

    def support(self, claim):
        return [word for word in self.latest(claim, anyone=False) if word.supports] + [
            Word(claim, "", quality, NEVER)
            for quality, premises in self.case.warrants.get(claim, ())
            if all(self.truth[premise] in IN_PLAY for premise in premises)
        ]

    def against(self, claim):
        return [word for word in self.latest(claim, anyone=False) if not word.supports]

    def outvoted(self, claim):
        words = self.latest(claim, anyone=True)
        words = [word for word in words if word.settles] or words
        return len({w.source for w in words if not w.supports}) > len({w.source for w in words if w.supports})

    def stands(self, claim):
        if claim in self.case.retracted:
            return False
        if not self.outvoted(claim):
            return True
        support, against = [w for w in self.support(claim) if w.source], self.against(claim)
        entitled = {word.source for word in against if all(word.may_answer(own) for own in support)}
        return not any(w.settles for w in against) and len(entitled) <= len({w.source for w in support})

    def seen_through(self, claim, path=()):
        ways = [
            premises
            for quality, premises in self.case.warrants.get(claim, ())
            if quality in SETTLING and all(self.truth[p] == "SUPPORTED" and p not in path for p in premises)
        ]
        return max((min(self.seen(p, (*path, claim)) for p in way) for way in ways), default=NEVER)

    def seen(self, claim, path):
        own = [word.at for word in self.live if word.claim == claim and word.settles and word.supports]
        return max([self.seen_through(claim, path), *own])

    def answered(self, word, winner):
        times = [own.at for own in self.support(winner) if own.settles]
        return not word.settles and max([self.seen_through(winner), *times]) > word.at

    def end_of(self, word):
        """When a later word for another value replaced this one, if any did."""
        if word not in self._ends:
            later = sorted((w for w in self.said() if w.at > word.at), key=lambda w: w.at)
            self._ends[word] = next((w.at for w in later if self.ends(w, word)), None)
        return self._ends[word]

    def said(self):
        if self._said is None:
            standing = set(filter(self.stands, self.case.values))
            self._said = [word for word in self.live if word.claim in standing and word.supports]
        return self._said

    def backs(self, word, at):
        """Whether, just before `at`, it was its speaker's latest word on its claim and not yet replaced."""
        before = [w for w in self.said() if word.at < w.at < at]
        is_repeated = any((w.key, w.quality, w.agent) == (word.key, word.quality, word.agent) for w in before)
        return word.at < at and not is_repeated and not any(self.ends(w, word) for w in before)

    def ends(self, new, old):
        if (new, old) not in self._ends:
            self._ends[new, old] = self._entitled(new, old)
        return self._ends[new, old]

    def _entitled(self, new, old):
        if self.case.values[new.claim] == self.case.values[old.claim]:
            return False
        backers = [w for w in self.said() if w.claim == old.claim and self.backs(w, new.at)]
        moved_on = any(
            w.source == new.source and new.may_answer(w) and not w.expired(new.at) for w in backers
        )
        if new.at_odds(old):
            return moved_on and new.quality == "TOOL_RESULT"
        if new.settles and not old.settles:
            return True
        if (
            self.case.latest_wins
            and new.agent
            and not any(w.settles and self.backs(w, new.at) for w in self.said())
        ):
            return True
        is_feed = self.case.latest_wins and not new.agent
        return new.may_answer(old) and (moved_on or is_feed or old.claim in new.replaces)

    def losing(self, claim):
        if claim in self.case.retracted:
            ruled = self.case.overruled.get(claim)
            words = [] if ruled is None else self.support(claim)
            return [w for w in words if w.source and (w.source, w.settles) not in ruled]
        words = self.support(claim) if self.stands(claim) else []
        return [word for word in words if claim not in self.case.values or self.end_of(word) is None]

    def vote(self, claim):
        support, against, truth = self.support(claim), self.against(claim), self.truth[claim]
        if not against or not (support or claim in self.case.warrants):
            return []
        if truth in HOLDING:
            return [word for word in against if not self.answered(word, claim)]
        if truth == "CONTESTED":
            return support + against
        is_beaten = self.outvoted(claim) and (any(word.settles for word in against) or self.stands(claim))
        words = self.losing(claim) if truth == "RETRACTED" else support if is_beaten else []
        return [w for w in words if w.settles or not any(own.settles and own.at > w.at for own in against)]

    def recorded(self, members, at):
        losers = [member for member in members if self.truth[member] not in IN_PLAY]
        if not losers:
            return {ITSELF, *(word.key for member in members for word in self.support(member))}
        is_own_layer = losers[0] in self.case.private or not self.case.private.intersection(members)
        words = self.losing(losers[0]) if len(losers) == 1 and is_own_layer else []
        if words and losers[0] not in self.case.retracted:
            words.append(Word("", "", "", at))
        winners = set(members) - set(losers)
        left = [word for word in words if not all(self.answered(word, winner) for winner in winners)]
        return {word.key if word.claim else ITSELF for word in left}

    def slot(self):
        values = self.case.values
        holders = [claim for claim in values if self.truth[claim] in IN_PLAY]
        held = {values[claim] for claim in holders}
        words = [word for claim in holders for word in self.support(claim)] if len(held) > 1 else []
        for claim in values if holders else ():
            if values[claim] not in held:
                losing = self.losing(claim)
                words += [w for w in losing if len(held) > 1 or not any(self.answered(w, h) for h in holders)]
        return holders, {word.key for word in words}

    def disputes(self):
        """Each open conflict's sides and challenges. A split vote goes by its claim's id."""
        found = {}

        def add(name, members, sides_of, challenges):
            dismissed = self.case.dismissed.get(name, set())
            contested = {member for member in members if self.truth[member] == "CONTESTED"}
            if left := challenges - dismissed:
                found[name] = sides_of(left), left
            elif contested and not challenges and ITSELF not in dismissed:
                found[name] = contested, {ITSELF}

        for claim in self.truth:
            add(claim, (), lambda _, claim=claim: {claim}, {word.key for word in self.vote(claim)})
        for id, (members, at) in self.case.conflicts.items():
            add(id, members, lambda _, members=members: set(members), self.recorded(members, at))
        holders, challenges = self.slot()
        add(SLOT, self.case.values, lambda left: {*holders, *(key[0] for key in left)}, challenges)
        return found

    def ways(self, claim):
        """The premises of each support. Evidence has none."""
        settled = self.truth[claim] == "SUPPORTED"
        enough = ("SUPPORTED",) if settled else HOLDING
        words = [w for w in self.latest(claim, anyone=True) if w.supports and (w.settles or not settled)]
        return [()] * len(words) + [
            premises
            for quality, premises in self.case.warrants.get(claim, ())
            if (quality in SETTLING or not settled) and all(self.truth[p] in enough for p in premises)
        ]

    def in_sight(self, *, in_thread):
        disputes = self.disputes().items()
        return {name: each for name, each in disputes if in_thread or not self.case.private & each[0]}

    def disputed(self, *, in_thread):
        marked = {side for sides, _ in self.in_sight(in_thread=in_thread).values() for side in sides}
        holding, clear = {claim for claim, truth in self.truth.items() if truth in HOLDING}, set()
        for _ in holding:
            clear |= {c for c in holding - marked if any(clear.issuperset(way) for way in self.ways(c))}
        return holding - clear

    def under(self, beliefs, *, in_thread):
        """The challenges that cast doubt on beliefs that hold."""
        disputed = self.disputed(in_thread=in_thread)
        reached = disputed.intersection(beliefs)
        for _ in disputed:
            reached |= disputed.intersection(
                p for c in reached for way in self.ways(c) if () not in self.ways(c) for p in way
            )
        return {
            (name, challenge)
            for name, (sides, challenges) in self.in_sight(in_thread=in_thread).items()
            if sides & reached
            for challenge in challenges
        }
