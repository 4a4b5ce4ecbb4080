"""No sequence of AGENT calls gives or takes SUPPORTED.

Each seed makes a script of settling writes, and runs it in two namespaces: alone, and with random AGENT calls
before, between and after its steps. After every step and every call, both must have the same SUPPORTED set.
"""

import random
import uuid
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

from beliefgraph.base.errors import BadInput, Conflict, Forbidden, NotFound
from beliefgraph.base.inputs import Scope
from beliefgraph.base.vocabulary import SETTLING, Quality, Retrieval, Role, Security, Truth
from beliefgraph.engine import Session
from beliefgraph.engine.auditing import audit_namespace
from beliefgraph.kernel.authority import OWNER, Key
from beliefgraph.kernel.commands.axes import SetRetrieval, SetSecurity
from beliefgraph.kernel.commands.claims import AssertClaims
from beliefgraph.kernel.commands.conflicts import RecordConflict
from beliefgraph.kernel.commands.erasure import Erase
from beliefgraph.kernel.commands.retraction import Reinstate, Retract, Withdraw
from beliefgraph.kernel.commands.rulings import ResolveConflict
from beliefgraph.kernel.commands.slots import DeclarePredicate
from beliefgraph.kernel.commands.sources import QuarantineSource, ReleaseSource
from beliefgraph.truth.records import Claim

SEEDS = range(12)
IDS = [f"c{n}" for n in range(7)]
SOURCES = ["s0", "s1", "s2"]
SETTLED = sorted(SETTLING)
WEAK = [Quality.MODEL_INFERENCE, Quality.EXTERNAL_DOCUMENT]
START = datetime(2020, 1, 1, tzinfo=UTC)


def evidence(rng, qualities, *, against=0.3):
    return {
        "source": rng.choice(SOURCES),
        "quality": rng.choice(qualities),
        "stance": "CONTRADICTS" if rng.random() < against else "SUPPORTS",
        "group": rng.choice([None, None, *SOURCES]),
        "observedAt": START + timedelta(days=rng.randrange(4)),
        "halfLifeSeconds": rng.choice([None] * 7 + [60]),
    }


def warrant(rng, qualities, ids, *, unless):
    exceptions = [rng.choice(ids)] if rng.random() < unless else []
    requires = rng.sample(ids, min(len(ids), rng.randint(0 if exceptions else 1, 2)))
    return {"requires": requires, "unless": exceptions, "quality": rng.choice(qualities)}


def triple(rng):
    return {"subject": rng.choice("xy"), "predicate": "is", "value": rng.choice("abc")}


def unnamed(rng):
    """Without an id, so that whoever comes first creates it."""
    words = triple(rng)
    return rng.choice([{"text": f"Note {words['value']}"}, {"text": " ".join(words.values()), **words}])


def settling_script(rng, *, exceptions):
    """Commands, or for a withdrawal the number of an earlier record of the script's."""
    known, unless = [], 0.4 if exceptions else 0
    order = rng.sample(IDS, len(IDS))
    for _ in range(3):
        new, order = order[:3], order[3:]
        known += new
        claims = [unnamed(rng) | {"evidence": [evidence(rng, SETTLED, against=0)]}]
        for id in new:
            claim = {"id": id, "text": f"Settled {id}", **(triple(rng) if rng.random() < 0.5 else {})}
            if rng.random() < 0.6:
                claims.append(claim | {"evidence": [evidence(rng, SETTLED, against=0)]})
            else:
                claims.append(claim | {"warrants": [warrant(rng, SETTLED, known, unless=unless)]})
        yield AssertClaims.parse(claims=claims)
        for _ in range(2):
            id = rng.choice(known)
            yield rng.choice(
                [
                    AssertClaims.parse(
                        claims=[{"id": id, "evidence": [evidence(rng, SETTLED, against=0.6)]}]
                    ),
                    DeclarePredicate(predicate="is", single_valued=True),
                    DeclarePredicate(predicate="is", single_valued=rng.random() < 0.7),
                    RecordConflict(claims=rng.sample(known, rng.randint(2, 3))),
                    rng.choice([Retract(id=id), Reinstate(id=id)]),
                    rng.choice([QuarantineSource(source="s0"), SetSecurity(id=id, security="QUARANTINED")]),
                    rng.randrange(100),
                ]
            )


def agent_call(rng, claims, others):
    """Mostly what an AGENT may do, and now and then what it may not."""
    qualities = [*Quality] if rng.random() < 0.1 else WEAK
    target, record = rng.choice(claims or IDS), rng.choice(others or IDS)

    def entry():
        wording = rng.choice(
            [
                {
                    "id": (id := rng.choice(IDS)),
                    "text": rng.choice(["Planted", f"Settled {id}"]),
                    **triple(rng),
                },
                {"id": f"own{rng.randrange(1000)}", "text": "Own", **triple(rng)},
                {"id": target},
                {"id": target},
                unnamed(rng),
                {"text": "Planted", **triple(rng)},
            ]
        )
        later = {"observedAt": START + timedelta(days=rng.randrange(9))}
        pieces = [evidence(rng, qualities, against=0.4) | later for _ in range(rng.randrange(4))]
        warrants = [warrant(rng, qualities, claims, unless=0.4)] if claims and rng.random() < 0.4 else []
        return wording | {"evidence": pieces, "warrants": warrants}

    allowed = [
        *(AssertClaims.parse(claims=[entry()]) for _ in range(4)),
        RecordConflict(claims=[target, *rng.choices(claims or IDS, k=rng.randint(1, 2))]),
        SetSecurity(id=target, security=Security.SUSPICIOUS),
        Retract(id=target),
        Withdraw(id=record),
    ]
    forbidden = [
        Reinstate(id=target),
        SetSecurity(id=target, security=rng.choice([*Security])),
        SetRetrieval(id=target, retrieval=rng.choice([*Retrieval])),
        ResolveConflict(id=record, loser=target),
        DeclarePredicate(predicate="is", single_valued=rng.random() < 0.5),
        QuarantineSource(source=rng.choice(SOURCES)),
        ReleaseSource(source="s0"),
        Erase(ids=[target]),
    ]
    return rng.choice(forbidden if rng.random() < 0.15 else allowed)


class World:
    def __init__(self, engine):
        self.engine = engine
        self.scope = Scope(namespace=f"test-{uuid.uuid4().hex[:12]}")
        self.claims, self.others, self.settling = {}, [], []

    def write(self, key, command):
        commit = Session(self.engine, key).write(self.scope, command).snapshot.commit
        self.claims |= {record.id: record for record in commit.records if isinstance(record, Claim)}
        made = [r for r in commit.created if r.NODE in ("EVIDENCE", "WARRANT", "CONFLICT")]
        self.others += (record.id for record in made)
        return made

    def settle(self, step):
        command = Withdraw(id=self.settling[step % len(self.settling)]) if isinstance(step, int) else step
        made = self.write(OWNER, command)
        self.settling += (r.id for r in made if getattr(r, "kind", "RECORDED") == "RECORDED")

    def supported(self):
        return {c.text for c in self.claims.values() if c.truth is Truth.SUPPORTED}


def open_to_exceptions(script):
    """The texts of the claims that a settling `unless` may reach, by premises, conflicts or rival values."""
    entries = [
        entry for step in script if isinstance(step, AssertClaims) for entry in step.claims if entry.text
    ]
    groups = [{f"Settled {id}" for id in step.claims} for step in script if isinstance(step, RecordConflict)]
    groups += ({e.text for e in entries if e.subject == subject} for subject in "xy")
    reached = {e.text for e in entries if any(w.unless for w in e.warrants)}
    for _ in entries:
        reached |= {e.text for e in entries if any(f"Settled {id}" in reached for id in e.named)}
        reached |= {text for group in groups if group & reached for text in group}
    return reached


@pytest.fixture(scope="module")
def agents(server):
    keys = [Key(f"agent-{uuid.uuid4().hex}", "agent", Role.AGENT) for _ in range(2)]
    yield [server.engine.keys.create(key)[0].key for key in keys]
    for key in keys:
        server.engine.keys.revoke(key.id)


def history(engine, agents, seed):
    rng, tally = random.Random(seed), Counter()
    script = list(settling_script(rng, exceptions=seed % 4 == 3))
    exempt = open_to_exceptions(script)
    alone, meddled = World(engine), World(engine)

    def compare(last):
        assert meddled.supported() - exempt == alone.supported() - exempt, f"seed {seed}, after {last!r}"

    def meddle(calls):
        for _ in range(calls):
            command = agent_call(rng, list(meddled.claims), meddled.others)
            with suppress(BadInput, Conflict, Forbidden, NotFound):
                meddled.write(rng.choices(agents, [4, 1])[0], command)
                tally[command.operation] += 1
            compare(command)

    meddle(8)
    for step in script:
        planted = {claim.id for claim in meddled.claims.values() if claim.provisional}
        alone.settle(step)
        meddled.settle(step)
        compare(step)
        tally["adopted"] += sum(not meddled.claims[id].provisional for id in planted)
        meddle(2)
    meddle(6)
    tally["supported"] += len(alone.supported() - exempt)
    assert audit_namespace(Session(engine, OWNER), meddled.scope.namespace, None).problems == [], (
        f"seed {seed}"
    )
    return tally


def test_agent_calls_never_move_the_supported_set(server, agents):
    tally = sum((history(server.engine, agents, seed) for seed in SEEDS), Counter())
    # The histories must have met what the test is for, and nothing else may have got through.
    allowed = {"assertClaims", "recordConflict", "setSecurity", "retract", "withdraw"}
    assert tally.keys() == allowed | {"adopted", "supported"}
    assert min(tally.values()) >= len(SEEDS) // 3, tally
