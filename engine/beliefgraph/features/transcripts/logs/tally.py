"""Begins, refreshes and ends the beliefs of a state at one event."""

from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from beliefgraph.base.vocabulary import Quality
from beliefgraph.features.transcripts.logs.events import Event, brief, fingerprint
from beliefgraph.features.transcripts.logs.rules import Rules
from beliefgraph.features.transcripts.logs.state import Belief, State
from beliefgraph.features.transcripts.records import BeliefType, EventKind

_CLOCK_SLACK = timedelta(seconds=5)
UNVALIDATED = (BeliefType.VALIDATION_PENDING, BeliefType.VALIDATION_FAILED)
_QUALITIES = {
    EventKind.USER_MESSAGE: Quality.HUMAN_ASSERTION,
    EventKind.ASSISTANT_MESSAGE: Quality.MODEL_INFERENCE,
}


def quality_of(event: Event) -> Quality:
    return _QUALITIES.get(event.kind, Quality.TOOL_RESULT)


class ChangeKind(StrEnum):
    BEGINS = "BEGINS"
    SEEN_AGAIN = "SEEN_AGAIN"
    ENDS = "ENDS"


@dataclass(frozen=True, slots=True)
class Change:
    """What one event does to one belief.

    Attributes:
        quality: Of this event as evidence. It is never weaker than the belief's own when the belief ends.
        conflicts_with: On a beginning, the keys of beliefs that can't hold together with this one. It pairs
            `completion_claimed` with each pending or failed validation, on whichever begins later.
    """

    kind: ChangeKind
    belief: Belief
    quality: Quality
    excerpt: str
    conflicts_with: tuple[str, ...] = ()


class Tally:
    def __init__(self, state: State, event: Event, rules: Rules) -> None:
        self.state, self.event, self.rules = state, event, rules
        self.excerpt = brief(event.text or event.command or " ".join(event.paths), 200)
        self._quality = quality_of(event)
        self._before = dict(state.beliefs)
        self._seen: set[str] = set()

    @property
    def is_late(self) -> bool:
        """The event was delivered after an edit that it came before, so it says nothing of that edit."""
        at, changed_at = self.event.at, self.state.changed_at
        return bool(at and changed_at and changed_at - at > _CLOCK_SLACK)

    def hold(self, slot: str, kind: BeliefType, text: str, rests_on: tuple[Belief, ...] = ()) -> None:
        """Puts a belief in a slot, ending any other that was there."""
        keys = tuple(premise.key for premise in rests_on)
        held = self._before.get(slot)
        if held and (held.type, held.text, held.rests_on) == (kind, text, keys):
            self.state.beliefs[slot] = held
            if not keys:
                self._seen.add(slot)
            return
        quality = self._quality
        if rests_on:
            weak = any(premise.quality is Quality.MODEL_INFERENCE for premise in rests_on)
            quality = Quality.MODEL_INFERENCE if weak else rests_on[0].quality
        key = f"{kind}:{fingerprint(self.event.key, slot)}"
        half_life = getattr(self.rules.half_lives, kind.value, None)
        self.state.beliefs[slot] = Belief(key, slot, kind, text, quality, half_life, keys)

    def end(self, *slots: str) -> None:
        for slot in slots:
            self.state.beliefs.pop(slot, None)

    def changes(self) -> tuple[Change, ...]:
        """Endings first, then the rest with premises before what rests on them."""
        now = self.state.beliefs
        changes = []
        for slot, belief in self._before.items():
            if now.get(slot) is not belief:
                quality = belief.quality if self._quality is Quality.MODEL_INFERENCE else self._quality
                changes.append(Change(ChangeKind.ENDS, belief, quality, self.excerpt))
        standing = {slot for slot, belief in now.items() if self._before.get(slot) is belief}
        for belief in sorted(now.values(), key=lambda each: (bool(each.rests_on), each.slot)):
            if belief.slot not in standing:
                standing.add(belief.slot)
                rivals = self._rivals(belief, standing)
                changes.append(Change(ChangeKind.BEGINS, belief, belief.quality, self.excerpt, rivals))
            elif belief.slot in self._seen:
                changes.append(Change(ChangeKind.SEEN_AGAIN, belief, self._quality, self.excerpt))
        return tuple(changes)

    def _rivals(self, belief: Belief, standing: set[str]) -> tuple[str, ...]:
        pair = {"validation", "completion"}
        if belief.slot in pair <= standing and self.state.validation in UNVALIDATED:
            return tuple(self.state.beliefs[slot].key for slot in pair - {belief.slot})
        return ()
