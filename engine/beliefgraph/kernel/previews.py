"""What a write does to actions, and the digest by which a confirmation knows that its preview still holds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from beliefgraph.base.errors import Conflict
from beliefgraph.base.identity import fingerprint
from beliefgraph.base.vocabulary import ActionStatus, Stance, Truth, Verdict
from beliefgraph.kernel.commands.base import Result
from beliefgraph.kernel.consequences import BEGUN
from beliefgraph.kernel.draft import Draft
from beliefgraph.truth import records
from beliefgraph.truth.network import in_force
from beliefgraph.truth.records import Action, Claim, Decision, Evidence, Source, Warrant, position

TAKEN, DENIED, HELD, ARMED = "taken", "denied", "held", "armed"
_NOW = {Verdict.DENY: DENIED, Verdict.HOLD: HELD, Verdict.ALLOW: ARMED}


def with_actions(draft: Draft, result: Result) -> Result:
    """Call it after the cascade, which has read every action that the write reaches."""
    actions = [r for r in draft.records.values() if isinstance(r, Action) and r.id != result.record]
    if not actions:
        return result
    actions.sort(key=lambda action: action.position)
    found = [f"{TAKEN} {action.id}" for action in _taken(draft, [a for a in actions if a.status in BEGUN])]
    for action in actions:
        was = draft.original(action)
        if (
            was is not None
            and was.verdict is not action.verdict
            and action.status is not ActionStatus.REJECTED
        ):
            found.append(f"{_NOW[action.verdict]} {action.id}")
    return replace(result, actions=tuple(found))


def actions_in(result: Result, fate: str) -> list[str]:
    return [id for kind, _, id in (entry.partition(" ") for entry in result.actions) if kind == fate]


def _taken(draft: Draft, actions: list[Action]) -> Iterator[Action]:
    """Those with a belief that fails, and that this write brought down or took a support from."""
    recalled = _recalled(draft) if actions else set()
    for action in actions:
        (decision,) = draft.all([action.decision], Decision)
        for id in (*decision.undermined_by, *action.preconditions):
            claim = draft.records.get(id)
            if isinstance(claim, Claim) and (not claim.holds or id in decision.undermined_by):
                was = draft.original(claim) or claim
                fell = was.holds > claim.holds or (
                    was.truth is Truth.SUPPORTED and claim.truth is not was.truth
                )
                if fell or id in recalled:
                    yield action
                    break


def _recalled(draft: Draft) -> set[str]:
    """The claims that rest on something which the write took back, whether or not they still held."""
    found: list[str] = []
    sources = set()
    for id, was in draft.originals.items():
        now = draft.records[id]
        if isinstance(was, Source) and isinstance(now, Source) and now.quarantined > was.quarantined:
            sources.add(id)
        elif isinstance(was, Claim) and isinstance(now, Claim):
            found += [id] if now.left_out > was.left_out or (now.retraction and not was.retraction) else []
        elif isinstance(was, Evidence | Warrant) and in_force(was) > in_force(now):
            found += [was.claim] if getattr(was, "stance", None) is not Stance.CONTRADICTS else []
    users: defaultdict[str, list[str]] = defaultdict(list)
    for record in draft.records.values() if found or sources else ():
        if isinstance(record, Evidence) and record.source_id in sources and record.stance is Stance.SUPPORTS:
            found.append(record.claim)
        elif isinstance(record, Warrant) and not record.withdrawn:
            for premise in record.requires:
                users[premise].append(record.claim)
    reached = set()
    for id in found:
        if id not in reached:
            reached.add(id)
            found += users[id]
    return reached


def digest(draft: Draft, result: Result) -> str:
    """Covers what the reply shows its key, and no more, so that other writes leave it as it is."""

    def named(id: str) -> str | None:
        record = draft.records.get(id)
        return None if record is None or not draft.sees(record) else "new" if id in draft.created else id

    shown = [
        f"{name} {part}"
        for part in ("beliefs", "echoes")
        for id in getattr(result, part)
        if (name := named(id))
    ]
    shown += (entry for entry in result.actions if named(entry.partition(" ")[2]))
    for id in filter(named, draft.whys):
        now = draft.records[id]
        was = draft.original(now)
        if isinstance(now, Claim) and (before := getattr(was, "truth", None)) is not now.truth:
            shown.append(f"{named(id)} {before} {now.truth}")
        elif isinstance(now, Decision) and now.recency == position(draft.seq):
            shown.append(f"{named(id)} undermined")
    # A ruling and an approval are given in view of their subject, which mustn't have gained a challenge.
    subject = draft.records.get(result.record or "")
    if isinstance(subject, records.Conflict) and (stored := draft.original(subject)):
        shown.append(f"{stored.raised_seq} raised")
    elif isinstance(subject, Action) and subject.id not in draft.created:
        shown += subject.grounds
    return fingerprint(*sorted(shown))


def require_same(expected: str | None, found: str | None) -> None:
    if expected is not None and expected != found:
        raise Conflict(
            "What this write would do has changed since its preview. Nothing was written. "
            "Make the dry run again, and confirm with its `preview`."
        )
