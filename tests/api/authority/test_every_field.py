"""What a key may not see is absent from every field of the schema, those added later too.

A key makes every probe, then records that it may not see are written, and it makes them all again. Apart from
commit numbers and what a dry run invents, its replies must be the same: data, counts and errors. Mutations
are dry runs.
"""

import json
import re
import uuid
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from beliefgraph.store.analytics import analyses
from tests.support.api import Api, derived, fact, seen
from tests.support.probes import ROOTS, Arguments

# In every hidden text, and the name of the hidden source, subject, tool, agent and thread.
WORD = "zanzibar"
# Stands for each hidden id, and is sent as it is while there is none.
UNSEEN = "unseen-id"
GENERATED = re.compile(r"[a-z]+_[0-9a-f]{20}\b|revision_\d+_\d+|\d{4}-\d\d-\d\dT[\d:.]+\+00:00")
# A report says in prose at which commit it was made.
REPORTED_AT = re.compile(r"\d{4}.?-\d\d.?-\d\d[ T][\d:]+ ?\w* .{0,2}\(commit \d+.{0,2}\)|\b[0-9a-f]{64}\b")
OBSERVABLE = re.compile(r"(?i)(seq|cursor)$|^head$")
NETWORK = json.dumps({"nodes": {"imported": {"text": "An imported premise", "truth_value": "IN"}}})
# These act on records that only a model's doubt or failure makes, so here they reach their refusal alone.
REFUSING = {"retryExtraction", "confirmConflict", "dismissConflict"}
# A score is as sensitive as all that went into it, so hidden outcomes take some away. Its words are checked.
NARROWING = {"calibrate"}


def write_records(api, name, **level):
    """One of everything, all called `name`, and all resting on or touching the claim `shared`."""
    weak = [seen(name, "EXTERNAL_DOCUMENT", excerpt=name, observedAt="2020-01-01T00:00:00Z")]
    triple = {"subject": name, "predicate": "is", "value": name}
    claims = api.call(
        "assertClaims",
        "beliefs { evidence { nodes { id } } }",
        claims=[
            {"id": f"{name}-claim", "text": f"The {name} is up", "evidence": weak, **triple, **level},
            fact(f"{name}-goal", f"Reach {name}", type="goal", source="probe", **level),
            derived(f"{name}-conclusion", f"{name}-claim", "shared", **level),
            {"id": f"{name}-bare", "text": f"No {name}", **level},
        ],
    )["beliefs"]
    members = ["shared", f"{name}-bare"]
    conflict = api.call("recordConflict", "conflict { id }", claims=members, description=name)["conflict"]
    for id, belief in (("decision", "conclusion"), ("undermined", "bare")):
        words = {"question": name, "choice": name, "rationale": name}
        api.call(
            "decide", decision={"id": f"{name}-{id}", "reliesOn": [f"{name}-{belief}", "shared"], **words}
        )
    for id, reversibility in (("held", "IRREVERSIBLE"), ("started", "REVERSIBLE"), ("done", "REVERSIBLE")):
        action = {"id": f"{name}-{id}", "intent": name, "tool": name, "reversibility": reversibility}
        api.call("proposeAction", "id", action=action | {"decision": f"{name}-decision"})
        api.call("startAction", "id", id=action["id"])
    api.call("recordOutcome", "seq", action=f"{name}-done", result="FAILURE", detail=name)
    content = f"The {name} ferry leaves at noon. The bridge is open."
    observation = {"content": content, "source": name, "quality": "TOOL_RESULT", "subject": name, **level}
    observed = api.call("observe", "observation { id }", observation=observation | {"action": f"{name}-done"})
    api.call("snoozeMove", id=f"verify_premise:{name}-claim")
    # Transcripts and registries have no sensitivity of their own.
    if not level:
        event = {
            "key": name,
            "kind": "TOOL_RESULT",
            "command": f"pytest {name}",
            "text": "1 failed",
            "exitCode": 1,
        }
        api.call("recordEvents", "added", events=[event], source=f"{name}-log")
        api.call("addEntries", "seq", entries=[{"name": f"{name}-entry", "text": name, "source": name}])
        api.call("addNogood", "name", description=name, affects=[f"{name}-entry"])
    named = [f"{name}-{kind}" for kind in ("claim", "goal", "decision", "undermined", "held", "started")]
    return [*named, conflict["id"], observed["observation"]["id"], claims[0]["evidence"]["nodes"][0]["id"]]


class World:
    def __init__(self, server, **layer):
        self.space = Api(server, {"namespace": f"test-{uuid.uuid4().hex[:12]}"})
        self.owner = self.space.within(**layer)
        self.space.call("declarePredicate", "seq", predicate="is", singleValued=True)
        self.space.claim(fact("shared", "The bridge is open", subject="bridge", predicate="is", value="open"))
        for name in ("agent", "user", "thread"):
            self.space.within(**{name: "aside"}).claim(fact(f"{name}-aside"))
        guess = fact("guess", quality="MODEL_INFERENCE")
        self.space.within(agent="aside").as_role("AGENT", agent="aside").claim(guess)
        self.space.call("declareCopy", "seq", source="mirror", of="wire")
        ids = write_records(self.owner, "open")
        self.embed()
        self.probes = list(self._arguments(["shared", *ids]).probes())
        self.known = set(self._stored())

    def _arguments(self, ids):
        names, claims, scope = ["open", WORD], ["open-claim", UNSEEN], self.owner.scope
        moves = [f"verify_premise:{id}" for id in claims]
        spare = self.space.as_role("READER", namespaces=["*"]).key_id
        others = [scope | {name: WORD} for name in ("agent", "user") if name in scope]
        values = {
            "ID": [*ids, UNSEEN],
            "String": names,
            "scope": [scope, *([self.space.scope, *others] if others else [])],
            "namespace": [self.space.namespace],
            "options": [{"dryRun": True}],
            "DecisionInput.options": [["Wait"]],
            "eraseThread.thread": ["aside", WORD],
            "eraseAgent.agent": ["aside", *names],
            "recallAgent.agent": ["aside", *names],
            "withdrawCopy.source": ["mirror", WORD],
            "eraseUser.user": ["aside", *names],
            "eraseLayer.recursive": [True],
            "revisions.asOf": [{"seq": 2}],
            "layers": ["ALL", "READABLE"],
            "asOf": [{"validAt": "2100-01-01T00:00:00Z"}],
            "quality": ["EXTERNAL_DOCUMENT", "TOOL_RESULT"],
            "source": ["open", "probe", WORD],
            **dict.fromkeys(("subject", "subjects", "tool", "agent", "prefix", "query", "text"), names),
            **dict.fromkeys(("containing", "person"), names),
            **dict.fromkeys(("requires", "unless", "reliesOn", "preconditions", "basedOn", "loser"), claims),
            **{f"{verb}Move.id": moves for verb in ("accept", "snooze", "dismiss")},
            # That a caller's id is taken stays observable.
            **{f"{kind}Input.id": [] for kind in ("Claim", "Decision", "Action")},
            "ClaimInput.text": ["The bridge is open", f"The {WORD} is up"],
            "ActionInput.decision": ["open-decision", UNSEEN],
            "ObservationInput.action": ["open-done", UNSEEN],
            "ObservationInput.content": ["The bridge is not open.", f"The {WORD} ferry leaves at noon."],
            "recordConflict.claims": [["open-goal", id] for id in claims],
            "resolveConflict.loser": ["open-bare", UNSEEN],
            "declarePredicate.predicate": ["is"],
            "declarePredicate.singleValued": [False],
            "setSecurity.security": ["QUARANTINED"],
            "setRetrieval.retrieval": ["RESTRICTED"],
            "export.format": list(ROOTS["query"].fields["export"].args["format"].type.of_type.values),
            "analyze.name": list(analyses()),
            "importRegistry.content": [NETWORK],
            "addEntries.entries": [[{"name": "new", "text": "New"}]],
            "updateEntries.entries": [[{"name": id, "date": "2020-01-01"}] for id in ("open-entry", *claims)],
            "recordSourceChecks.checks": [[{"name": id}] for id in ("open-entry", *claims)],
            "claudeCodeHook.payload": [
                {"hook_event_name": "SessionStart", "session_id": "s", "source": "resume"}
            ],
            "createKey.namespaces": [["*"]],
            "revokeKey.id": [spare],
        }
        return Arguments(
            values, always={"options", "ClaimInput.text", "setTrust.source", "clearTrust.source"}
        )

    def embed(self):
        self.space.call("reindex", "pending")

    def _stored(self):
        rows = self.space.cypher(
            "MATCH (n:Record) WHERE n.namespace = $namespace AND n.id IS NOT NULL RETURN n.id "
            "UNION MATCH (n:Revision) WHERE n.namespace = $namespace AND n.position > 0 RETURN n.id"
        )
        return [row[0] for row in rows]

    def hide(self, scopes, **level):
        ids = [
            write_records(self.space.within(**scope), WORD + "2" * n, **level)
            for n, scope in enumerate(scopes)
        ]
        self.embed()
        self.known |= {id for id in self._stored() if not id.startswith("revision")}
        return [id for id in ids[0] if not id.endswith(("-goal", "-undermined", "-started"))]

    def reply(self, api, probe, hidden_id=UNSEEN):
        arguments = json.loads(json.dumps(probe.arguments).replace(UNSEEN, hidden_id))
        text = api.post(probe.document, **arguments).text.replace(hidden_id, UNSEEN)
        text = GENERATED.sub(lambda found: found[0] if found[0] in self.known else "<new>", text)
        text = REPORTED_AT.sub("<now>", text)
        reply = json.loads(
            text, object_hook=lambda d: {k: v for k, v in d.items() if not OBSERVABLE.search(k)}
        )
        assert "INTERNAL" not in codes(reply), probe
        return reply

    def replies(self, api, probes, *hidden_ids):
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(partial(self.reply, api), probes, *hidden_ids))


def codes(reply):
    return {error["extensions"]["code"] for error in reply.get("errors", ())}


def difference(before, after, path=""):
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        return next(
            (difference(v, after[k], f"{path}.{k}") for k, v in before.items() if v != after[k]), None
        )
    if isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        return next((difference(a, b, path) for a, b in zip(before, after, strict=True) if a != b), None)
    return None if before == after else f"{path}: {str(before)[:300]} became {str(after)[:300]}"


def leaks(world, outsider, hide):
    before = world.replies(outsider, world.probes)
    hidden_ids, found = hide(), defaultdict(list)
    again = []
    for probe, reply in zip(world.probes, before, strict=True):
        asked = str(probe.arguments)
        if UNSEEN in asked:
            again += ((probe, id, reply) for id in hidden_ids)
        elif WORD in asked or not codes(reply):
            again.append((probe, UNSEEN, reply))
    probes, ids, expected = zip(*again, strict=True)
    for probe, id, was, now in zip(probes, ids, expected, world.replies(outsider, probes, ids), strict=True):
        if was != now and (probe.field not in NARROWING or WORD in str(now)):
            found[probe.field].append(f"{difference(was, now)}, with {probe.arguments} and {id}")

    # Learning makes visible commits, so it comes last, and only its words are checked.
    world.space.call("setTrust", "seq", source=WORD, confidence=0.3)
    world.space.call("calibrate", "throughSeq")
    for probe in world.probes:
        asked = str(probe.arguments)
        summary = probe.operation == "query" and (
            "namespace" in probe.arguments or probe.field == "revisions"
        )
        if summary and WORD not in asked and WORD in str(reply := world.reply(outsider, probe)):
            found[probe.field].append(f"{asked} names it after calibration: {str(reply)[:300]}")
    return "\n".join(f"{field}{faults[0]} ({len(faults)} in all)" for field, faults in found.items())


@pytest.fixture(scope="module")
def world(server):
    """For the tests that add nothing to it."""
    return World(server)


@pytest.mark.thorough
def test_every_root_field_is_really_called(world):
    called, reached = set(), {}
    for probe in world.probes:
        if probe.field not in called:
            errors = world.reply(world.owner, probe).get("errors")
            if not errors or (probe.field in REFUSING and "path" in errors[0]):
                called.add(probe.field)
            reached.setdefault(probe.field, errors)
    missing = {name: reached[name] for root in ROOTS.values() for name in root.fields if name not in called}
    assert not missing, "Give these fields arguments that work, in World._arguments."


def test_a_key_for_another_namespace_is_refused_everywhere(world):
    outsider = world.space.as_role("OWNER", namespaces=[f"{world.space.namespace}-other"], clearance="SECRET")
    for probe in {(p.field, "layers" in p.arguments): p for p in reversed(world.probes)}.values():
        reply = world.reply(outsider, probe)
        if probe.arguments.keys() & {"scope", "namespace"}:
            assert codes(reply) == {"FORBIDDEN"}, probe
            assert "not for the namespace" in reply["errors"][0]["message"], probe
        else:
            assert f"{world.space.namespace}'" not in str(reply), probe


def test_a_reader_is_refused_every_mutation(world):
    reader = world.owner.as_role("READER")
    for probe in {
        probe.field: probe for probe in reversed(world.probes) if probe.operation == "mutation"
    }.values():
        assert codes(world.reply(reader, probe)) == {"FORBIDDEN"}, probe


@pytest.mark.thorough
def test_no_mutation_lets_an_agent_move_supported(world):
    agent, changes = world.owner.as_role("AGENT"), []
    for probe in world.probes:
        if probe.operation == "mutation" and UNSEEN not in str(probe.arguments):
            result = (world.reply(agent, probe)["data"] or {}).get(probe.field) or {}
            delta = result.get("delta", result)
            changes += ((probe, c["before"], c["after"]) for c in delta.get("changes", {}).get("nodes", ()))
    assert changes
    assert [change for change in changes if "SUPPORTED" in change] == []


@pytest.mark.parametrize("whole", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_a_key_with_too_little_clearance_learns_nothing(server, whole):
    world = World(server)
    if not whole:
        # One call of each query: one that names something hidden, where there is one.
        queries = [probe for probe in world.probes if probe.operation == "query"]
        queries.sort(key=lambda probe: any(word in str(probe.arguments) for word in (WORD, UNSEEN)))
        world.probes = list({probe.field: probe for probe in queries}.values())
    outsider = world.owner.as_role("OWNER", clearance="CONFIDENTIAL")
    found = leaks(world, outsider, lambda: world.hide([{}], sensitivity="SECRET"))
    assert not found, found


@pytest.mark.thorough
@pytest.mark.parametrize("pin", ["agent", "user"])
def test_a_key_that_is_pinned_to_another_learns_nothing(server, pin):
    world = World(server, **{pin: "open"})
    outsider = world.owner.as_role("OWNER", clearance="SECRET", **{pin: "open"})
    found = leaks(world, outsider, lambda: world.hide([{pin: WORD}, {"thread": WORD}]))
    assert not found, found
