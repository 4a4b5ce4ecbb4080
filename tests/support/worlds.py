"""Random worlds and their histories, in the shape that the API and the oracle both take."""

import copy
from datetime import UTC, datetime, timedelta

from beliefgraph.base.identity import source_id
from beliefgraph.base.vocabulary import ConflictKind, Quality, RecordClass, Stance
from beliefgraph.truth.records import Claim, Conflict, Evidence, Slot, Warrant
from tests.support import oracle

QUALITIES = [
    "TOOL_RESULT",
    "TOOL_RESULT",
    "HUMAN_ASSERTION",
    "MODEL_INFERENCE",
    "EXTERNAL_DOCUMENT",
    "SYNTHETIC",
]
SINGLE_VALUED = "colour"
DAY = 86_400


def _class(role):
    return RecordClass.WEAK if role == "AGENT" else RecordClass.SETTLING


class World:
    """What has been said so far. `now` only decides which sightings are possible."""

    def __init__(self, claims=(), conflicts=(), retracted=()):
        self.claims = {claim["id"]: copy.deepcopy(claim) for claim in claims}
        self.conflicts = list(conflicts)
        self.retracted = dict.fromkeys(retracted, "OWNER")

    def expected(self, now, holds=(), fails=()):
        retracted = self.retracted | dict.fromkeys(fails, "OWNER")
        claims = copy.deepcopy(self.claims)
        for id in holds:
            retracted.pop(id, None)
            check = {"source": "check", "quality": "TOOL_RESULT", "observedAt": now + timedelta(hours=1)}
            claims[id]["evidence"] = [check]
        return oracle.evaluate(list(claims.values()), self.conflicts, retracted, {SINGLE_VALUED}, now, holds)

    def records(self):
        """The world as `core` sees it, with no standing yet."""
        records = []
        for id, claim in self.claims.items():
            retraction = _class(self.retracted[id]) if id in self.retracted else None
            records.append(Claim(id=id, text=claim["text"], value=claim.get("value"), retraction=retraction))
            for number, piece in enumerate(claim["evidence"]):
                records.append(
                    Evidence(
                        id=f"{id}-e{number}",
                        claim=id,
                        source=piece["source"],
                        source_id=source_id(piece["source"]),
                        quality=Quality(piece["quality"]),
                        stance=Stance(piece["stance"]),
                        group=piece.get("group") or piece["source"],
                        observed_at=datetime.fromisoformat(piece["observedAt"]),
                        half_life_seconds=piece.get("halfLifeSeconds"),
                    )
                )
            for number, warrant in enumerate(claim["warrants"]):
                named = {"requires": tuple(warrant["requires"]), "unless": tuple(warrant["unless"])}
                records.append(
                    Warrant(id=f"{id}-w{number}", claim=id, quality=Quality(warrant["quality"]), **named)
                )
        for number, conflict in enumerate(self.conflicts):
            members = tuple(conflict["claims"])
            records.append(
                Conflict(id=f"k{number}", members=members, bound=members, record_class=_class(conflict["by"]))
            )
        for subject in {claim.get("subject") for claim in self.claims.values()} - {None}:
            members = tuple(id for id, claim in self.claims.items() if claim.get("subject") == subject)
            records.append(
                Slot(id=f"slot-{subject}", kind=ConflictKind.RIVAL_VALUES, members=members, bound=members)
            )
        return records


def random_evidence(rng, start):
    """Few sources and times, so that ties, repeats and later words are common."""
    piece = {
        "source": rng.choice(["s1", "s2", "s3", "s4"]),
        "quality": rng.choice(QUALITIES),
        "stance": "SUPPORTS" if rng.random() < 0.75 else "CONTRADICTS",
        "observedAt": (start - timedelta(days=rng.randrange(4))).isoformat(),
    }
    if rng.random() < 0.15:
        piece["group"] = "shared"
    if rng.random() < 0.3:
        # Never a whole number of days, so that no due time falls where the test's clock stops.
        piece["halfLifeSeconds"] = rng.choice([0.3, 1.3, 2.3, 4.3]) * DAY
    return piece


def random_warrant(rng, ids):
    requires = rng.sample(ids, min(len(ids), rng.choice([0, 1, 1, 1, 2])))
    unless = rng.sample(ids, 1) if not requires or rng.random() < 0.3 else []
    return {"requires": requires, "unless": unless, "quality": rng.choice(QUALITIES)}


def random_claim(rng, id, ids, start):
    claim = {
        "id": id,
        "text": f"Claim {id} is so.",
        "evidence": [random_evidence(rng, start) for _ in range(rng.choice([0, 1, 1, 2, 3]))],
        "warrants": [random_warrant(rng, ids) for _ in range(rng.choice([0, 0, 1, 1, 2]))],
    }
    if rng.random() < 0.35:
        value = rng.choice(["red", "green", "blue"])
        claim |= {"subject": rng.choice(["lamp", "lamp", "door"]), "predicate": SINGLE_VALUED, "value": value}
    return claim


def random_conflict(rng, ids):
    return {
        "claims": rng.sample(ids, min(len(ids), rng.choice([2, 2, 3]))),
        "by": rng.choice(["OWNER", "AGENT"]),
    }


def random_world(rng, start, size):
    ids = [f"c{number}" for number in range(size)]
    return World(
        [random_claim(rng, id, ids, start) for id in ids],
        [random_conflict(rng, ids) for _ in range(rng.randrange(3))],
        [id for id in ids if rng.random() < 0.08],
    )


def random_step(rng, world, start):
    """Changes the world, and says how: the kind of step, and what it is about."""
    ids = list(world.claims)
    kind = rng.choice(
        ["claim", "claim", "evidence", "evidence", "warrant", "conflict", "retract", "withdraw", "wait"]
    )
    if len(ids) < 2 or (kind == "claim" and len(ids) < 9):
        id = f"c{len(ids)}"
        world.claims[id] = random_claim(rng, id, [*ids, id], start)
        return "assert", copy.deepcopy(world.claims[id])
    claim = world.claims[rng.choice(ids)]
    if kind in ("claim", "evidence"):
        claim["evidence"].append(random_evidence(rng, start))
        return "assert", {"id": claim["id"], "evidence": claim["evidence"][-1:]}
    if kind == "warrant":
        claim["warrants"].append(random_warrant(rng, ids))
        return "assert", {"id": claim["id"], "warrants": claim["warrants"][-1:]}
    if kind == "conflict":
        world.conflicts.append(random_conflict(rng, ids))
        return "conflict", world.conflicts[-1]
    if kind == "retract":
        id = rng.choice([claim["id"], *world.retracted])
        if world.retracted.pop(id, None):
            return "reinstate", id
        world.retracted[id] = "OWNER"
        return "retract", id
    if kind == "withdraw":
        part = rng.choice(["evidence", "warrants", "conflicts"])
        held = world.conflicts if part == "conflicts" else claim[part]
        if held:
            gone = rng.choice(held)
            # The engine stores a repeat once, so withdrawing it takes all the copies.
            held[:] = [record for record in held if sameness(record) != sameness(gone)]
            return "withdraw", (part, claim["id"], gone)
    return "wait", timedelta(days=1)


def sameness(record):
    return {name: frozenset(value) if isinstance(value, list) else value for name, value in record.items()}


def today():
    return datetime.now(UTC).replace(microsecond=0)
