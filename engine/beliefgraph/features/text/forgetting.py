"""What a request to forget names, among the speaker's own words."""

import re
from dataclasses import replace

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.english.words import Word, stems
from beliefgraph.base.vocabulary import Edge, Truth
from beliefgraph.features.text import restatements
from beliefgraph.features.text.extraction import Extracted
from beliefgraph.features.text.memory import Memory, Near
from beliefgraph.kernel.reading import Statement
from beliefgraph.truth.records import Claim

# The words of asking, as opposed to those of what is asked about.
_ASKING = stems(
    """forget delete remove erase wipe drop scrub clear stop remember keep store save memory record note
    please tell say mention share give earlier before just thing info information detail anything
    everything want actually sorry ignore disregard last message ever all now rather like out"""
)
_AFTERTHOUGHT = re.compile(r"(?<=\w{3})[,;] (?=(?:I|it|that|we)\b)")
_NEAR, _AS_NEAR, _LEAST = 0.6, 0.08, 0.3


def set_apart(extracted: list[Extracted]) -> tuple[list[Extracted], list[Extracted]]:
    """The requests, and the rest. A bare "forget that" is about the sentence before it, if there is one."""
    requests: list[Extracted] = []
    rest: list[Extracted] = []
    for claim in extracted:
        if claim.forgets and rest and not _naming(claim.text):
            requests.append(replace(claim, regarding=rest.pop().text))
        else:
            (requests if claim.forgets else rest).append(claim)
    return requests, rest


def _naming(text: str) -> list[Word]:
    words = (w for w in clause(_AFTERTHOUGHT.split(text)[0]).words if restatements.keys([w]) - _ASKING)
    return [word for word in words if word.lower != "i" and "'" not in word.lower]


def named_by(request: Extracted, speaker: str, memory: Memory) -> list[str]:
    words = _naming(request.text) or _naming(request.regarding or "")
    about = f"my {' '.join(word.text for word in words)}"
    (near,) = memory.near([Statement(about, "claim", 0, 0, speaker=speaker)], with_recent=True)
    own = [n for n in near if n.claim.speaker in (speaker, None) and n.claim.truth is not Truth.RETRACTED]
    own = [each for each in own if each.claim.speaker or each.claim.subject == speaker]
    if not words and request.regarding:
        return []
    if not words:
        # "Forget that" names the speaker's last turn.
        last = min((each.turns_ago for each in own if each.turns_ago), default=None)
        chosen = [each for each in own if last and each.turns_ago == last]
    else:
        wanted = {word.key for word in words}
        chosen = [each for each in own if wanted <= _keys(each) or each.cosine >= _NEAR]
        nearest = [each for each in own if each.cosine >= max(own[0].cosine - _AS_NEAR, _LEAST)]
        # What was said in this very message may never have been stored before.
        chosen = chosen or [each for each in nearest if _naming(request.text) or wanted & _keys(each)]
    return _with_other_values([each.claim for each in chosen], speaker, memory)


def _keys(near: Near) -> frozenset[str]:
    return restatements.keys(clause(f"{near.claim.regarding or ''} {near.text}").words)


def _with_other_values(claims: list[Claim], speaker: str, memory: Memory) -> list[str]:
    """Forgetting today's salary must not bring last year's back, nor the reverse."""
    found, frontier = {claim.id for claim in claims}, [claim.id for claim in claims]
    while frontier:
        pairs = memory.reader.snapshot.pointing_at(frontier, (Edge.INVOLVES,)).values()
        rivals = {id for group in pairs for pair in group for id in getattr(pair, "members", ())} - found
        frontier = [c.id for c in memory.reader.get(rivals, Claim).values() if c.speaker == speaker]
        found.update(frontier)
    return sorted(found)
