"""A person's "because" finds its premise, and their rules take effect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from beliefgraph.base.english.clauses import clause
from beliefgraph.base.vocabulary import Edge, Truth
from beliefgraph.features.text import restatements, stated
from beliefgraph.features.text.extraction import ClaimType
from beliefgraph.features.text.judges import Judge
from beliefgraph.features.text.memory import Memory, Near, is_about_its_speaker
from beliefgraph.features.text.parts import POINTING, is_personal, with_verbs
from beliefgraph.features.text.tasks import Task
from beliefgraph.kernel.reading import Premises, Statement
from beliefgraph.truth.records import Observation

BECAUSE = "stated: because"
_JUDGED = 8
_SAME_REASON = 0.6
_LEAST_SCORE = 0.5
_RULES = 4


def can_bear(near: Near, observation: Observation) -> bool:
    """Only what is SUPPORTED, so that no AGENT can move what a person's word rests on."""
    claim = near.claim
    is_in_reach = (
        observation.layer.sees(claim.layer) and claim.sensitivity.rank <= observation.sensitivity.rank
    )
    return (
        claim.truth is Truth.SUPPORTED and is_in_reach and claim.type != ClaimType.RULE and not claim.closed
    )


def premise_of(
    statement: Statement, because: stated.Because, candidates: Sequence[Near], memory: Memory, judge: Judge
) -> Near | None:
    """The earlier statement that the reason refers to: "my employer" to "I work at Monzo"."""
    own = [n for n in candidates if not is_about_its_speaker(n.claim) or n.claim.speaker == statement.speaker]
    texts, words = [near.text for near in own], restatements.keys(clause(because.reason).words)
    by_reason, by_main = memory.cosines(because.reason, texts), memory.cosines(because.main, texts)
    # What merely says the same as the main clause is no reason for it.
    scored = [
        (c, near) for c, main, near in zip(by_reason, by_main, own, strict=True) if main < 0.75 or c > main
    ]
    scored = sorted(scored, key=lambda pair: -pair[0])[:_JUDGED]
    chances = judge.chances(Task.RESTS_ON, [(near.text, statement.text) for _, near in scored])
    best, best_score = None, _LEAST_SCORE
    for (cosine, near), chance in zip(scored, chances, strict=True):
        shared = len(words & restatements.keys(clause(near.text).words)) / max(len(words), 1)
        score = cosine + 0.4 * chance + 0.3 * shared + (0.1 if near.turns_ago is not None else 0)
        is_named = shared or near.turns_ago is not None or cosine >= _SAME_REASON or chance >= 0.5
        if score > best_score and is_named and (cosine >= 0.45 or not _is_clause(because.reason)):
            best, best_score = near, score
    return best


def own_reason(statement: Statement, because: stated.Because) -> Statement | None:
    """A reason that is news becomes a claim of its own, for later words to replace."""
    if not _is_clause(because.reason):
        return None
    subject = (
        statement.subject if is_personal(because.reason) or not is_about_its_speaker(statement) else None
    )
    return replace(
        statement, text=because.reason, type=ClaimType.CLAIM.value, subject=subject, days=None, findings=()
    )


def _is_clause(reason: str) -> bool:
    said = clause(with_verbs(reason))
    return bool(said.subject) and said.subject[0].lower not in POINTING and len(said.predicate) > 1


def results(
    message: str, triggers: Sequence[tuple[int, Statement, Sequence[Near]]], memory: Memory, judge: Judge
) -> Iterator[tuple[Statement, str]]:
    """What the stored rules whose condition has now come true say, each with its words in the present."""
    nearest: dict[str, tuple[Near, int, Statement]] = {}
    for place, trigger, candidates in triggers:
        for each in candidates:
            claim = each.claim
            is_rule = claim.type == ClaimType.RULE and claim.truth is Truth.SUPPORTED and not each.is_drafted
            # Somebody else's "I passed" is not the rule's.
            is_anothers = is_about_its_speaker(trigger) and trigger.speaker != claim.speaker
            if (
                is_rule
                and not is_anothers
                and (claim.id not in nearest or each.cosine > nearest[claim.id][0].cosine)
            ):
                nearest[claim.id] = each, place, trigger
    chosen = sorted(nearest.values(), key=lambda found: -found[0].cosine)[:_RULES]
    used = memory.reader.snapshot.pointing_at([near.claim.id for near, _, _ in chosen], (Edge.REQUIRES,))
    for near, place, trigger in chosen:
        rule = stated.rule(near.text)
        if rule is None or any(
            getattr(w, "method", None) == "stated: rule" and not getattr(w, "withdrawn", False)
            for w in used.get(near.claim.id, ())
        ):
            continue
        task = Task.REPLACES if rule.unless else Task.FULFILS
        if judge.chances(task, [(rule.condition, message)])[0] < judge.bars(task).sure:
            continue
        if len(triggers) > 1:
            chances = judge.chances(task, [(rule.condition, each.text) for _, each, _ in triggers])
            place, trigger, _ = triggers[chances.index(max(chances))]
        claim = near.claim
        result = Statement(
            f"{rule.result[0].upper()}{rule.result[1:]}.",
            ClaimType.CLAIM.value,
            trigger.start,
            trigger.end,
            subject=claim.subject,
            speaker=claim.speaker,
            regarding=f"in effect, {'as it is not so' if rule.unless else 'now'} that {rule.condition}",
            premises=Premises("stated: rule", (claim.id, place), rule=claim.id),
        )
        yield result, rule.present
