"""Random histories through GraphQL and Neo4j, checked against the naive evaluator after every step."""

import random
import uuid
from datetime import datetime

import pytest

from tests.support.api import Api
from tests.support.fuzzing import EFFORT
from tests.support.worlds import World, random_step, random_world, sameness, today

STANDING = "id truth freshness confidence lifecycle disputed"
REPLY = f"""seq changes {{ nodes {{ id before after belief {{ {STANDING} }} }} }}
  beliefs {{ {STANDING} evidence {{ nodes {{ id counts }} }} warrants {{ nodes {{ id valid }} }}
    conflicts {{ nodes {{ id open }} }} dependants {{ nodes {{ id }} }} }}"""
VIEW = f"""query($scope: Scope!, $asOf: AsOf) {{
  beliefs(scope: $scope, asOf: $asOf) {{ nodes {{ {STANDING} warrants {{ nodes {{ id valid }} }} }} }}
  holding: beliefs(scope: $scope, asOf: $asOf, filter: {{holds: true}}) {{ totalCount }}
  conflicts(scope: $scope, asOf: $asOf) {{ nodes {{ id kind open beliefs {{ id }} }} }}
  slice(scope: $scope, asOf: $asOf, budget: 60) {{ seq text omitted }}
}}"""


def stored_ids(api, part, claim_id, record):
    """The ids of the records in force that say what `record` says."""
    if part == "conflicts":
        nodes = api.call("conflicts", "nodes { id weak atMostOne beliefs { id } }", kinds=["RECORDED"])[
            "nodes"
        ]
        said = [
            (
                n,
                {
                    "claims": [b["id"] for b in n["beliefs"]],
                    "by": "AGENT" if n["weak"] else "OWNER",
                    "atMostOne": n["atMostOne"],
                },
            )
            for n in nodes
        ]
    elif part == "warrants":
        selection = "warrants { nodes { id withdrawn quality requires { id } unless { id } } }"
        nodes = api.call("belief", selection, id=claim_id)["warrants"]["nodes"]
        said = [
            (n, {"quality": n["quality"]} | {p: [b["id"] for b in n[p]] for p in ("requires", "unless")})
            for n in nodes
        ]
    else:
        fields = ("source", "quality", "stance", "observedAt", "halfLifeSeconds", "validFrom", "validUntil")
        nodes = api.call("belief", f"evidence {{ nodes {{ id withdrawn {' '.join(fields)} }} }}", id=claim_id)
        record = {name: record.get(name) for name in fields}
        said = [(n, {name: n[name] for name in fields}) for n in nodes["evidence"]["nodes"]]
    return [
        node["id"]
        for node, words in said
        if sameness(words) == sameness(record) and not node.get("withdrawn")
    ]


def begins(piece):
    return piece.get("validFrom") or min(piece["observedAt"], piece.get("validUntil", "9999"))


def request(api, agent, kind, about):
    if kind == "assert":
        return api, "assertClaims", REPLY, {"claims": [about]}
    if kind == "conflict":
        selection = f"conflict {{ id open }} delta {{ {REPLY} }}"
        return (
            agent if about["by"] == "AGENT" else api,
            "recordConflict",
            selection,
            {"claims": about["claims"], "atMostOne": about["atMostOne"]},
        )
    if kind == "withdraw":
        (id,) = stored_ids(api, *about)
        return api, "withdraw", REPLY, {"id": id}
    return api, kind, REPLY, about if kind.endswith("Copy") else {"id": about}


@pytest.mark.parametrize("seed", range(2 * EFFORT))
def test_a_random_history(api, clock, seed):
    rng, world, start, agent = random.Random(seed), World(numeric=seed % 2), today(), api.as_role("AGENT")
    api.call("declarePredicate", **world.declaration)
    before, views = {}, {}
    for _ in range(32):
        kind, about = random_step(rng, world, start)
        if kind == "wait":
            clock.ahead += about
        else:
            caller, field, selection, arguments = request(api, agent, kind, about)
            what_if = caller.call(field, selection, options={"dryRun": True}, **arguments)
            reply = caller.call(field, selection, **arguments)
            assert what_if == reply

        view = api.run(VIEW, scope=api.scope)
        now = {belief["id"]: belief["truth"] for belief in view["beliefs"]["nodes"]}
        assert now == world.expected(clock()), (kind, about)
        if kind != "wait":
            delta = reply.get("delta", reply)
            changes = {
                change["id"]: (change["before"], change["after"]) for change in delta["changes"]["nodes"]
            }
            assert changes == {
                id: (before.get(id), truth) for id, truth in now.items() if before.get(id) != truth
            }
            # What was computed in memory is what was stored.
            for belief in delta["beliefs"]:
                assert belief == api.call("belief", REPLY.partition("  beliefs {")[2][:-1], id=belief["id"])
        before = now
        views.setdefault(view["slice"]["seq"], view)

    # So that the last of them is in the past too.
    api.call("declarePredicate", predicate="size", singleValued=True)
    for seq, view in views.items():
        assert api.run(VIEW, scope=api.scope, asOf={"seq": seq}) == view
    assert api.problems() == []


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_writes_does_not_matter(server, seed):
    rng, start = random.Random(seed), today()
    world = random_world(rng, start, 6)
    steps = [("declarePredicate", world.declaration, "OWNER")]
    steps += [("declareCopy", {"source": source, "of": of}, "OWNER") for source, of in world.copies.items()]
    steps += [
        ("recordConflict", {"claims": conflict["claims"], "atMostOne": conflict["atMostOne"]}, conflict["by"])
        for conflict in world.conflicts
    ]
    steps += [("retract", {"id": id}, "OWNER") for id in world.retracted]
    for claim in world.claims.values():
        for part in ("evidence", "warrants"):
            steps += [
                ("assertClaims", {"claims": [{"id": claim["id"], part: [one]}]}, "OWNER")
                for one in claim[part]
            ]

    results = []
    for _ in range(2):
        api = Api(server, {"namespace": f"order-{uuid.uuid4().hex}"})
        callers = {"OWNER": api, "AGENT": api.as_role("AGENT")}
        api.claim(*({**claim, "evidence": [], "warrants": []} for claim in world.claims.values()))
        for field, arguments, role in rng.sample(steps, len(steps)):
            callers[role].call(field, "__typename", **arguments)
        assert api.truths() == world.expected(start)
        results.append(api.call("beliefs", "nodes { id truth freshness confidence disputed }"))
    assert results[0] == results[1]


@pytest.mark.parametrize("seed", range(5))
def test_valid_at_is_the_program_run_on_the_sightings_made_by_then(api, seed):
    rng, start = random.Random(seed), today()
    world = random_world(rng, start, 8)
    api.call("declarePredicate", **world.declaration)
    api.claim(*world.claims.values())
    for time in {piece["observedAt"] for claim in world.claims.values() for piece in claim["evidence"]}:
        then = World(world.claims.values(), numeric=bool(world.tolerance))
        for claim in then.claims.values():
            claim["evidence"] = [piece for piece in claim["evidence"] if begins(piece) <= time]
        found = api.truths(filter={"ids": list(world.claims)}, asOf={"validAt": time})
        assert found == then.expected(datetime.fromisoformat(time))
