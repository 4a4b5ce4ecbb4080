"""Random histories of challenges, rulings and approvals, checked against a naive evaluator at every step."""

import random
from datetime import datetime, timedelta

import pytest

from beliefgraph.kernel import histories, sightings
from tests.support.api import Refused
from tests.support.dispute_oracle import HOLDING, SLOT, Case, Judge, Word
from tests.support.fuzzing import EFFORT

VALUES = {"v0": "0", "v1": "1", "v2": "2", "v3": "3", "v4": "4", "v4b": "4"}
FACTS, DERIVED, PRIVATE = ["f0", "f1", "f2"], ["d0", "d1", "d2"], ["t0", "t1"]
SOURCES = ["s0", "s1", "s2"]
DAY = 86_400
VIEW = """query($scope: Scope!, $elsewhere: Scope!) {
  beliefs(scope: $scope) { nodes { id truth disputed } }
  elsewhere: beliefs(scope: $elsewhere, filter: {holds: true}) { nodes { id disputed } }
  conflicts(scope: $scope, open: true) { nodes { id kind sides { belief { id } } } }
}"""


class History:
    def __init__(self, api, clock, rng):
        self.owner, self.clock, self.rng = api, clock, rng
        self.thread, self.approver = api.within(thread="mine"), api.as_role("APPROVER")
        self.agents = {name: api.as_role("AGENT") for name in ("a0", "a1")}
        self.actions, self.time = {}, clock() - timedelta(days=1)
        # Some histories are nearly all one feed, so that values retire and come back.
        self.is_feed = rng.random() < 0.5
        plain = [*VALUES, *FACTS]
        warrants = {
            id: [self.warrant([*plain, *DERIVED]) for _ in range(rng.choice([1, 1, 2]))]
            for id in [*DERIVED, "t1"]
        }
        self.case = Case(VALUES, warrants, set(PRIVATE), latest_wins=rng.random() < 0.25)
        api.call("declarePredicate", predicate="p", singleValued=True, latestWins=self.case.latest_wins)
        claims = {id: {"id": id, "text": f"{id} is so"} for id in [*plain, *DERIVED, *PRIVATE]}
        for id, value in VALUES.items():
            claims[id] |= {"subject": "s", "predicate": "p", "value": value}
        for id, ways in warrants.items():
            claims[id]["warrants"] = [
                {"quality": quality, "requires": premises} for quality, premises in ways
            ]
        api.claim(*(claim for id, claim in claims.items() if id not in PRIVATE))
        self.thread.claim(*(claims[id] for id in PRIVATE))
        self.look()

    def warrant(self, ids):
        quality = self.rng.choice(["TOOL_RESULT", "TOOL_RESULT", "MODEL_INFERENCE"])
        return quality, self.rng.sample(ids, self.rng.choice([1, 1, 2]))

    def at(self, api, ids):
        return api.within(thread="mine") if self.case.private.intersection(ids) else api

    def look(self):
        view = self.owner.run(
            VIEW, scope=self.thread.scope, elsewhere=self.owner.within(thread="other").scope
        )
        beliefs = view["beliefs"]["nodes"]
        self.truth = {belief["id"]: belief["truth"] for belief in beliefs}
        self.judge = Judge(self.case, self.truth, self.clock())
        self.disputes, self.ids, found = self.judge.disputes(), {}, {}
        for conflict in view["conflicts"]["nodes"]:
            sides = {side["belief"]["id"] for side in conflict["sides"]}
            name = {"RIVAL_VALUES": SLOT, "SPLIT_VOTE": min(sides)}.get(conflict["kind"], conflict["id"])
            found[name], self.ids[name] = sides, conflict["id"]
        assert found == {name: sides for name, (sides, _) in self.disputes.items()}
        assert {b["id"] for b in beliefs if b["disputed"]} == self.judge.disputed(in_thread=True)
        elsewhere = {belief["id"] for belief in view["elsewhere"]["nodes"] if belief["disputed"]}
        assert elsewhere == self.judge.disputed(in_thread=False) - self.case.private

    def say(self, agent=None):
        rng = self.rng
        is_value = rng.random() < (0.9 if self.is_feed else 0.4)
        claim = rng.choice(list(VALUES) if is_value else [*FACTS, *FACTS, *DERIVED, "t0", "t0"])
        settling = ["TOOL_RESULT"] * 5 + ["HUMAN_ASSERTION", "EXTERNAL_DOCUMENT"]
        self.time = max(self.time, self.clock() - timedelta(minutes=rng.choice([0, 0, 30])))
        word = Word(
            claim,
            SOURCES[0] if self.is_feed and rng.random() < 0.6 else rng.choice(SOURCES),
            "EXTERNAL_DOCUMENT" if agent else rng.choice(settling),
            self.time - timedelta(days=rng.choice([0] * 9 + [1])),
            agent,
            supports=rng.random() < (0.97 if self.is_feed and is_value else 0.75),
            half_life=rng.choice([None] * 5 + [0.3 * DAY, 0.8 * DAY]),
        )
        if is_value and word.supports and rng.random() < 0.15:
            word.replaces = (rng.choice([id for id in VALUES if id != claim]),)
        if any((w.key, w.quality, w.at) == (word.key, word.quality, word.at) for w in self.case.words):
            return
        evidence = {"source": word.source, "quality": word.quality, "observedAt": word.at.isoformat()}
        evidence |= {
            "stance": "SUPPORTS" if word.supports else "CONTRADICTS",
            "replaces": list(word.replaces),
        }
        claims = [{"id": claim, "evidence": [evidence | {"halfLifeSeconds": word.half_life}]}]
        caller = self.at(self.agents.get(agent, self.owner), [claim])
        delta = caller.call("assertClaims", "beliefs { evidence { nodes { id } } }", claims=claims)
        word.id = delta["beliefs"][0]["evidence"]["nodes"][-1]["id"]
        self.case.words.append(word)

    def oppose(self, agent=None):
        members = self.rng.sample([*FACTS, *DERIVED, *PRIVATE, "v0"], self.rng.choice([2, 2, 2, 3]))
        if all(set(members) != set(other) for other, _ in self.case.conflicts.values()):
            caller = self.at(self.agents.get(agent, self.owner), members)
            conflict = caller.call("recordConflict", "conflict { id recordedAt }", claims=members)["conflict"]
            self.case.conflicts[conflict["id"]] = members, datetime.fromisoformat(conflict["recordedAt"])

    def withdraw(self, agent=None):
        if words := [word for word in self.case.words if agent in (None, word.agent)]:
            word = self.rng.choice(words)
            self.at(self.agents.get(agent, self.owner), [word.claim]).call("withdraw", "seq", id=word.id)
            self.case.words.remove(word)

    def meddle(self, agent):
        """An AGENT can't rule."""
        for name, (sides, _) in list(self.disputes.items())[:1]:
            for field, more in (("dismissConflict", {}), ("resolveConflict", {"loser": min(sides)})):
                with pytest.raises(Refused, match="FORBIDDEN"):
                    self.agents[agent].call(field, "__typename", id=self.ids[name], **more)

    def as_agent(self):
        agent, before, truth = self.rng.choice(list(self.agents)), self.disputes, self.truth
        others = {word.key for word in self.case.words if word.agent != agent}
        others -= {word.key for word in self.case.words if word.agent == agent}
        self.rng.choice([self.say] * 5 + [self.oppose, self.withdraw, self.meddle])(agent)
        self.look()
        assert {id for id in truth if truth[id] == "SUPPORTED"} == {
            id for id in truth if self.truth[id] == "SUPPORTED"
        }
        for name, (sides, challenges) in before.items():
            if challenges & others and all(
                truth[side] == "SUPPORTED" or side not in DERIVED for side in sides
            ):
                is_settled = sum(truth[side] == "SUPPORTED" for side in sides) >= max(1, len(sides) - 1)
                assert name in self.disputes or not is_settled or any(not key[2] for key in challenges), name

    def retract(self):
        claim = self.rng.choice([*VALUES, *FACTS, *self.case.retracted, *self.case.retracted])
        field = "reinstate" if claim in self.case.retracted else "retract"
        self.at(self.owner, [claim]).call(field, "seq", id=claim)
        self.case.retracted ^= {claim}
        self.case.overruled.pop(claim, None)

    def quarantine(self):
        source = min(self.case.quarantined, default=self.rng.choice(SOURCES))
        self.owner.call(
            "releaseSource" if self.case.quarantined else "quarantineSource", "seq", source=source
        )
        self.case.quarantined ^= {source}

    def wait(self):
        self.clock.advance(seconds=DAY / 2)

    def rule(self):
        if not self.disputes:
            return
        name = self.rng.choice(sorted(self.disputes, key=lambda name: sorted(self.disputes[name][0])))
        sides, challenges = self.disputes[name]
        if name != SLOT and self.rng.random() < 0.7:
            self.approver.call("dismissConflict", "__typename", id=self.ids[name])
            self.case.dismissed.setdefault(name, set()).update(challenges)
        elif losers := sorted(sides - {"v4", "v4b"}):
            loser = self.rng.choice(losers)
            self.approver.call("resolveConflict", "__typename", id=self.ids[name], loser=loser)
            self.case.retracted.add(loser)
            said = {(w.source, w.settles) for w in self.case.words if w.claim == loser and w.supports}
            self.case.overruled[loser] = said | self.case.overruled.get(loser, set())

    def propose(self):
        in_thread = self.rng.random() < 0.5
        holding = [
            id for id, t in sorted(self.truth.items()) if t in HOLDING and (in_thread or id not in PRIVATE)
        ]
        if holding:
            id, beliefs = f"act{len(self.actions)}", self.rng.sample(holding, min(len(holding), 2))
            caller = self.thread if in_thread else self.owner
            caller.call(
                "decide",
                "id",
                decision={"id": f"for-{id}", "question": "Q", "choice": "C", "reliesOn": beliefs[:1]},
            )
            action = {"id": id, "intent": "Do", "decision": f"for-{id}", "preconditions": beliefs[1:]}
            caller.call("proposeAction", "id", action=action | {"reversibility": "COMPENSABLE"})
            self.actions[id] = {"beliefs": beliefs, "in_thread": in_thread, "seen": set(), "waits": True}

    def unseen(self, action):
        return self.judge.under(action["beliefs"], in_thread=action["in_thread"]) - action["seen"]

    def act(self):
        waiting = [id for id, action in self.actions.items() if action["waits"]]
        if not waiting:
            self.propose()
            return
        id = self.rng.choice(waiting)
        action = self.actions[id]
        if self.rng.random() < 0.5:
            self.approver.call("approveAction", "id", id=id)
            # An approver is also shown the disputes of beliefs that have lost.
            shown = self.thread.call("action", "disputes { conflict { id } }", id=id)["disputes"]
            names = {name for name, known in self.ids.items() if {"conflict": {"id": known}} in shown}
            action["seen"] |= {(name, key) for name in names for key in self.disputes[name][1]}
        elif self.owner.call("startAction", "status", id=id)["status"] == "STARTED":
            assert not self.unseen(action)
            action["waits"] = False

    def check_gate(self):
        for found in self.thread.call("actions", "nodes { id status verdict reasons }")["nodes"]:
            action = self.actions[found["id"]]
            if action["waits"] and all(self.truth[id] in HOLDING for id in action["beliefs"]):
                assert found["verdict"] != "ALLOW" or not self.unseen(action)
                is_named = any("disputed belief" in reason for reason in found["reasons"])
                assert is_named == bool(self.judge.under(action["beliefs"], in_thread=action["in_thread"]))


@pytest.mark.parametrize("seed", range(3 * EFFORT))
def test_a_random_history(api, clock, monkeypatch, seed):
    # So that short histories take the short cuts of long ones.
    monkeypatch.setattr(histories, "LEAST_RETIRED", 1)
    monkeypatch.setattr(sightings, "LEAST_OVERTAKEN", 1)
    history = History(api, clock, random.Random(seed))
    weights = {"say": 20, "as_agent": 6, "oppose": 1, "withdraw": 1, "retract": 1, "quarantine": 0.5}
    weights |= {"wait": 1, "rule": 2, "propose": 1.5, "act": 4}
    for number, step in enumerate(history.rng.choices(list(weights), list(weights.values()), k=45)):
        getattr(history, step)()
        history.look()
        history.check_gate()
        if number % 5 == 4:
            assert api.problems() == [], number
