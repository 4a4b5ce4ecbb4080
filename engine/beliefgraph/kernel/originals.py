"""Finds the earlier sighting that a weak one copies: the same long excerpt, or the same page.

Only the first sighting of each carries its mark, so a look-up costs the same however often a page is cited.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from beliefgraph.base.addresses import page_at
from beliefgraph.base.identity import fingerprint, normalised
from beliefgraph.base.vocabulary import Quality
from beliefgraph.kernel.commands.claim_inputs import EvidenceInput
from beliefgraph.kernel.draft import Draft
from beliefgraph.truth.records import Claim, Evidence, Observation

WEAK = (Quality.EXTERNAL_DOCUMENT, Quality.MODEL_INFERENCE)
# Two writers may well agree on a shorter run of words by chance.
LEAST_WORDS = 12
# A script that has no spaces counts two of its characters as a word.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+"
)


def _marks(claim: Claim, entry: EvidenceInput) -> dict[str, str]:
    if entry.quality not in WEAK:
        return {}
    within, marks = (*claim.layer, claim.sensitivity), {}
    if page := page_at(entry.source):
        marks["page_mark"] = fingerprint(*within, page)
    # Intake compares whole texts. Who quotes a passage in order to deny it is no copy of it.
    words = _WORD.findall(normalised(entry.excerpt)) if entry.excerpt and not entry.observation else []
    if len(words) >= LEAST_WORDS:
        marks["excerpt_mark"] = fingerprint(*within, entry.stance, " ".join(words))
    return marks


class Originals:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._marked: dict[str, list[Evidence]] = {}

    def read(self, entries: Iterable[tuple[Claim, EvidenceInput]]) -> None:
        """Call it with a whole batch first, which then takes one look-up for each kind of mark."""
        wanted: defaultdict[str, set[str]] = defaultdict(set)
        for claim, entry in entries:
            for field, mark in _marks(claim, entry).items():
                if mark not in self._marked:
                    self._marked[mark] = []
                    wanted[field].add(mark)
        for field, marks in wanted.items():
            for piece in self._draft.find(Evidence, field, marks):
                self._marked[getattr(piece, field)].append(piece)

    def trace(self, claim: Claim, entry: EvidenceInput, piece: Evidence) -> None:
        """Gives a new sighting its original's group, unless it has one of its own, and its marks."""
        self.read([(claim, entry)])
        group = piece.group
        sources: list[str] = []
        for field, mark in _marks(claim, entry).items():
            usable = filter(self._may_be_original, self._marked[mark])
            first = min(usable, key=lambda original: original.position, default=None)
            if first is None:
                setattr(piece, field, mark)
                self._marked[mark].append(piece)
            elif field == "excerpt_mark" and (first.copied_from or first.source_id != piece.source_id):
                group, sources = first.counts_in, [*sources, first.source_id, *first.copied_from]
            elif first.source_id != piece.source_id:
                # What the page copied in that sighting, it needn't have copied in this one.
                group, sources = first.source if first.copied_from else first.counts_in, [first.source_id]
        if not entry.group:
            piece.group = group
        found = () if entry.group else dict.fromkeys(id for id in sources if id != piece.source_id)
        piece.copied_from = tuple(found) or self._through_text(piece)

    def _may_be_original(self, piece: Evidence) -> bool:
        """A copy shows its original's group, so that has to be in the writer's sight."""
        is_anothers = piece.relayed and piece.actor != self._draft.key.id
        return not (is_anothers or piece.erased) and self._draft.sees(piece)

    def _through_text(self, piece: Evidence) -> tuple[str, ...]:
        """The source of the text that intake found its observation to be a copy of."""
        draft = self._draft
        observation = draft.get(piece.observation, Observation) if piece.observation else None
        if observation is None or observation.copy_of is None or piece.quality not in WEAK:
            return ()
        original = draft.get(observation.copy_of, Observation)
        if original is None or (original.by_agent and original.actor != observation.actor):
            return ()
        return (original.source_id,)
