"""Random worlds and their histories, in the shape that the API and the oracle both take."""

import copy
from datetime import UTC, datetime, timedelta

from beliefgraph.base.identity import source_id
from beliefgraph.base.vocabulary import ConflictKind, Quality, RecordClass, Stance
from beliefgraph.truth.records import Claim, Conflict, Evidence, Slot, Source, Warrant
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
# Each number is within the tolerance of its neighbours alone.
TOLERANCE, NUMBERS = 0.05, ("100", "104", "108", "108.0", "112")
COLOURS = ("red", "green", "blue")
# A sighting with a group has a source of its own, or repeating one without would give it that group.
SOURCES, GROUPED = ("s1", "s2", "s3", "s4"), ("g1", "g2")


def _class(role):
    return RecordClass.WEAK if role == "AGENT" else RecordClass.SETTLING


def _time(text):
    return text and datetime.fromisoformat(text)


class World:
    """What has been said so far. `now` only decides which sightings are possible."""

    def __init__(self, claims=(), conflicts=(), retracted=(), *, numeric=False):
        self.claims = {claim["id"]: copy.deepcopy(claim) for claim in claims}
        self.conflicts = list(conflicts)
        self.retracted = dict.fromkeys(retracted, "OWNER")
        self.copies = {}
        self.tolerance = TOLERANCE if numeric else 0

    @property
    def declaration(self):
        numeric = {"valueType": "NUMBER", "tolerance": self.tolerance} if self.tolerance else {}
        return {"predicate": SINGLE_VALUED, "singleValued": True, **numeric}

    def origin(self, source):
        return self.origin(self.copies[source]) if source in self.copies else source

    def expected(self, now, holds=(), fails=()):
        retracted = self.retracted | dict.fromkeys(fails, "OWNER")
        claims = copy.deepcopy(self.claims)
        for id in holds:
            retracted.pop(id, None)
            check = {"source": "check", "quality": "TOOL_RESULT", "observedAt": now + timedelta(hours=1)}
            claims[id]["evidence"] = [check]
        return oracle.evaluate(
            list(claims.values()),
            self.conflicts,
            retracted,
            {SINGLE_VALUED},
            now,
            holds,
            self.copies,
            self.tolerance,
        )

    def records(self):
        """The world as `core` sees it, with no standing yet."""
        records = [
            Source(id=source_id(name), origin=source_id(self.origin(name)), voice=self.origin(name))
            for name in self.copies
        ]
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
                        valid_from=_time(piece.get("validFrom")),
                        valid_until=_time(piece.get("validUntil")),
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
                Conflict(
                    id=f"k{number}",
                    members=members,
                    bound=members,
                    record_class=_class(conflict["by"]),
                    at_most_one=conflict.get("atMostOne", False),
                )
            )
        for subject in {claim.get("subject") for claim in self.claims.values()} - {None}:
            members = tuple(id for id, claim in self.claims.items() if claim.get("subject") == subject)
            records.append(
                Slot(
                    id=f"slot-{subject}",
                    kind=ConflictKind.RIVAL_VALUES,
                    members=members,
                    bound=members,
                    tolerance=self.tolerance or None,
                )
            )
        return records


def random_evidence(rng, start):
    """Few sources and times, so that ties, repeats and later words are common."""
    piece = {
        "source": rng.choice(SOURCES),
        "quality": rng.choice(QUALITIES),
        "stance": "SUPPORTS" if rng.random() < 0.75 else "CONTRADICTS",
        "observedAt": (start - timedelta(days=rng.randrange(4))).isoformat(),
    }
    if rng.random() < 0.15:
        piece |= {"group": "shared", "source": rng.choice(GROUPED)}
    if rng.random() < 0.25:
        # Those of the past fall where sightings do, and the later ones where the test's clock doesn't stop.
        begins, ends = sorted(rng.sample([-3, -2, -1, 0.5, 1.5, 2.5], 2))
        period = rng.sample([("validFrom", begins), ("validUntil", ends)], rng.choice([1, 2]))
        piece |= {name: (start + timedelta(days=days)).isoformat() for name, days in period}
    if rng.random() < 0.3:
        # Never a whole number of days, so that no due time falls where the test's clock stops.
        piece["halfLifeSeconds"] = rng.choice([0.3, 1.3, 2.3, 4.3]) * DAY
    return piece


def random_warrant(rng, ids):
    requires = rng.sample(ids, min(len(ids), rng.choice([0, 1, 1, 1, 2])))
    unless = rng.sample(ids, 1) if not requires or rng.random() < 0.3 else []
    return {"requires": requires, "unless": unless, "quality": rng.choice(QUALITIES)}


def random_claim(rng, id, ids, start, numeric=False):
    claim = {
        "id": id,
        "text": f"Claim {id} is so.",
        "evidence": [random_evidence(rng, start) for _ in range(rng.choice([0, 1, 1, 2, 3]))],
        "warrants": [random_warrant(rng, ids) for _ in range(rng.choice([0, 0, 1, 1, 2]))],
    }
    if rng.random() < 0.35:
        value = rng.choice(NUMBERS if numeric else COLOURS)
        claim |= {"subject": rng.choice(["lamp", "lamp", "door"]), "predicate": SINGLE_VALUED, "value": value}
    return claim


def random_conflict(rng, ids):
    members = rng.sample(ids, min(len(ids), rng.choice([2, 2, 3, 3, 4])))
    at_most_one = len(members) > 2 and rng.random() < 0.6
    return {"claims": members, "by": rng.choice(["OWNER", "AGENT"]), "atMostOne": at_most_one}


def random_copy(rng, world):
    """Declares a copy or withdraws one, and says which."""
    source, of = rng.sample([*SOURCES, *GROUPED], 2)
    if world.copies.pop(source, None):
        return "withdrawCopy", {"source": source}
    if world.origin(of) == source:
        return random_copy(rng, world)
    world.copies[source] = of
    return "declareCopy", {"source": source, "of": of}


def random_world(rng, start, size):
    ids = [f"c{number}" for number in range(size)]
    numeric = rng.random() < 0.4
    world = World(
        [random_claim(rng, id, ids, start, numeric) for id in ids],
        [random_conflict(rng, ids) for _ in range(rng.randrange(3))],
        [id for id in ids if rng.random() < 0.08],
        numeric=numeric,
    )
    for _ in range(rng.randrange(4)):
        random_copy(rng, world)
    return world


def random_step(rng, world, start):
    """Changes the world, and says how: the kind of step, and what it is about."""
    ids = list(world.claims)
    kind = rng.choice(
        [
            "claim",
            "claim",
            "evidence",
            "evidence",
            "warrant",
            "conflict",
            "retract",
            "withdraw",
            "wait",
            "copy",
        ]
    )
    if len(ids) < 2 or (kind == "claim" and len(ids) < 9):
        id = f"c{len(ids)}"
        world.claims[id] = random_claim(rng, id, [*ids, id], start, bool(world.tolerance))
        return "assert", copy.deepcopy(world.claims[id])
    claim = world.claims[rng.choice(ids)]
    if kind in ("claim", "evidence"):
        claim["evidence"].append(random_evidence(rng, start))
        return "assert", {"id": claim["id"], "evidence": claim["evidence"][-1:]}
    if kind == "warrant":
        claim["warrants"].append(random_warrant(rng, ids))
        return "assert", {"id": claim["id"], "warrants": claim["warrants"][-1:]}
    if kind == "copy":
        return random_copy(rng, world)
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
