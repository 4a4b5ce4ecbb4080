"""Seeded nonsense for every way in. Each gets a result or a clear error, and never meets a bug.

BELIEFGRAPH_FUZZ=N runs N times as many cases, with other seeds.
"""

import json
import os
import random

import pytest
from graphql import (
    get_named_type,
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
)
from websockets.exceptions import ConnectionClosed

from beliefgraph.base import shipped
from beliefgraph.base.transport import operation
from tests.api.authority.test_every_field import World
from tests.support.feed import REVISIONS, signed_in
from tests.support.probes import ROOTS

SEEDS = range(int(os.environ.get("BELIEFGRAPH_FUZZ", "1")))
CLEAR = {"BAD_INPUT", "NOT_FOUND", "FORBIDDEN", "CONFLICT", "LIMIT_EXCEEDED"}
# Most fields take these, and one piece of code reads each.
SHARED = {"scope", "namespace", "options", "layers", "reason", "first"}
TEXTS = [
    *(
        "",
        " ",
        "\n",
        "\0",
        "a\0b",
        "\x1b[2J",
        "\u202e",
        "\ufeff",
        "\uffff",
        "İ\u0301ß",
        "😀" * 256,
        "😀" * 1_500,
    ),
    *(
        "x" * 20_000,
        "x" * 20_001,
        "*",
        "`",
        "\\",
        "'\"",
        "$namespace",
        "' OR 1=1 //",
        "}) DETACH DELETE n //",
    ),
    *(
        "a AND",
        "OR NOT",
        "a:(b",
        "/[/",
        "a~9^",
        '"a',
        "{0}",
        "%s",
        ":",
        "verify_premise:",
        "revision_1_",
        "[[",
    ),
    *("c0x0", "c1x0", "c1xfffffffffffffff", "cfffffffffx0", "c1x-1", "0000-00-00", "9999-12-31", "shared"),
]
MOMENTS = [
    *(
        "0001-01-01T00:00:00Z",
        "0001-01-01T00:00:00+23:59",
        "9999-12-31T23:59:59.999999Z",
        "1969-12-31T23:59Z",
    ),
    *("9999-12-31T23:59:59-23:59", "2020-01-01", "2020-01-01T00:00:00", "2020-02-30T00:00:00Z", "now", "", 5),
    *("2020-01-01T24:00:00Z", "2020-01-01T00:00:00+99:00", "2020-01-01T00:00:00.1234567891+00:00:01"),
]
NUMBERS = [0, -1, 1, 2, 1_000, 1_001, 2**31 - 1, -(2**31)]
FLOATS = [0, -1, 1, 1e-320, 1e308, -1e308, 0.9999999999999999, 2**63]
# Words that the JSON arguments know.
KEYS = ["hook_event_name", "session_id", "tool_name", "tool_input", "tool_response", "prompt", "cwd", "limit"]
KEYS += ["tool_use_id", "command", "namespace", "days", "value", "confidence", "provenance", "valid_at"]
HOOKS = [
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "UserPromptSubmit",
    "Stop",
    "SessionStart",
    "Bash",
]
SCALARS = {"String": TEXTS, "ID": TEXTS, "DateTime": MOMENTS, "Int": NUMBERS, "Float": FLOATS}


def any_json(rng, depth=0):
    kind = rng.randrange(0 if depth < 3 else 2, 6)
    if kind == 0:
        return {rng.choice(KEYS): any_json(rng, depth + 1) for _ in range(rng.randrange(5))}
    if kind == 1:
        return [any_json(rng, depth + 1) for _ in range(rng.randrange(3))]
    return rng.choice([TEXTS, NUMBERS + FLOATS, [None, True], HOOKS][kind - 2])


def spoiled(rng, kind, sound=None):
    """`sound` with one part changed, mostly to something of the right type, so that it gets past GraphQL."""
    if rng.random() < 0.03:
        return any_json(rng)
    kind = get_nullable_type(kind)
    if is_list_type(kind):
        item = spoiled(rng, kind.of_type, sound[0] if sound else None)
        return rng.choice([[item], [item], [item], [item, item], [*(sound or ()), item], []])
    if is_input_object_type(kind):
        name = rng.choice(list(kind.fields))
        return (sound or {}) | {name: spoiled(rng, kind.fields[name].type, (sound or {}).get(name))}
    if is_enum_type(kind):
        return rng.choice(list(kind.values))
    if kind.name == "JSON":
        changes = {rng.choice(KEYS): any_json(rng) for _ in range(3)}
        return (sound or {}) | {"hook_event_name": rng.choice(HOOKS)} | changes if sound else any_json(rng)
    return rng.choice(SCALARS.get(kind.name, [True, False]))


def garbled(rng, text):
    at, scraps = (
        rng.randrange(len(text)),
        [*'{}[]()"\\$@!:,#\0', "...", '"""', "\\ud800", "9" * 5_000, "1e999"],
    )
    return (
        text[:at] + rng.choice(["", rng.choice(scraps), text[at // 2 : at]]) + text[at + rng.randrange(4) :]
    )


def faults(reply):
    if reply.status_code >= 500:
        return [reply.status_code]
    return [error for error in reply.json().get("errors", ()) if error["extensions"]["code"] not in CLEAR]


def document(root, field, arguments):
    """It selects the result's own plain fields."""
    definition = ROOTS[root].fields[field]
    declared = ", ".join(f"${name}: {definition.args[name].type}" for name in arguments)
    passed = ", ".join(f"{name}: ${name}" for name in arguments)
    below = get_named_type(definition.type).fields
    plain = (
        name for name, each in below.items() if is_leaf_type(get_named_type(each.type)) and not each.args
    )
    return f"{root}({declared}) {{ {field}({passed}) {{ __typename {' '.join(plain)} }} }}"


@pytest.fixture(scope="module")
def world(server):
    return World(server)


@pytest.fixture(autouse=True)
def _no_traceback_is_logged(caplog):
    yield
    # Background tasks also work on other tests' namespaces.
    records = (record for record in caplog.get_records("call") if record.threadName != "chores")
    assert [
        record.getMessage() for record in records if record.levelname == "ERROR" and record.name != "neo4j.io"
    ] == []


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.thorough
def test_any_argument_of_any_field(world, seed):
    rng, found = random.Random(seed), []
    # A key that reaches nothing but this namespace, whatever its arguments become.
    api = world.space.as_role("OWNER", clearance="SECRET")
    for root, fields in ROOTS.items():
        for field, definition in fields.fields.items():
            sound = [probe.arguments for probe in world.probes if probe[:2] == (root, field)]
            for name, argument in definition.args.items():
                if name in SHARED and rng.random() < 0.8:
                    continue
                given = rng.choice(sound)
                arguments = given | {name: spoiled(rng, argument.type, given.get(name))}
                # Real writes reach the database's own limits. These would leave nothing to write about.
                if field.startswith(("erase", "retract", "quarantine")):
                    arguments["options"] = {"dryRun": True}
                elif name != "options":
                    arguments.pop("options", None)
                if fault := faults(api.post(document(root, field, arguments), **arguments)):
                    found.append(f"{field}({name}: {arguments[name]!r:.200}): {fault[0]}")
    assert not found, "\n".join(found)
    assert world.space.problems() == []


@pytest.mark.parametrize("seed", SEEDS)
def test_any_body_or_document(api, seed):
    rng, reader = random.Random(seed), api.as_role("READER")
    names = sorted(file.stem for file in (shipped.folder("graphql") / "operations").glob("*.graphql"))
    for _ in range(100):
        request = {
            "query": operation(rng.choice(names)),
            "variables": {"scope": api.scope, "first": 1, "id": "a"},
        }
        part = rng.choice(["query", "query", "variables", "operationName", "body"])
        request[part] = garbled(rng, request["query"]) if part == "query" else any_json(rng)
        body = garbled(rng, json.dumps(request)) if part == "body" else json.dumps(request)
        reply = api.server.http.post(
            "/graphql", content=body, headers={"Authorization": f"Bearer {reader.key}"}
        )
        assert not faults(reply), body


@pytest.mark.parametrize("seed", SEEDS)
def test_any_message_on_a_socket(api, seed):
    """It is answered, or the socket is closed with a reason."""
    rng, reader = random.Random(seed), api.as_role("READER")
    arguments = ROOTS["query"].fields["revisions"].args
    for _ in range(40):
        variables = {"scope": api.scope}
        name = rng.choice(["scope", "afterSeq", "after", "layers"])
        variables[name] = spoiled(rng, arguments[name].type, variables.get(name))
        message = {
            "id": "1",
            "type": "subscribe",
            "payload": {"query": REVISIONS % "seq", "variables": variables},
        }
        part = rng.choice([None, None, "id", "type", "payload", "query", "operationName", "text"])
        if part in ("query", "operationName"):
            message["payload"][part] = garbled(rng, message["payload"]["query"])
        elif part in message:
            message[part] = any_json(rng)
        text = garbled(rng, json.dumps(message)) if part == "text" else json.dumps(message)
        with signed_in(reader) as socket:
            try:
                socket.connection.send(text)
                socket.send(id="last", type="subscribe", payload={"query": "{ me { id } }"})
                while (reply := socket.receive()).get("id") != "last":
                    errors = (
                        reply["payload"]
                        if reply["type"] == "error"
                        else reply.get("payload", {}).get("errors", ())
                    )
                    assert {error["extensions"]["code"] for error in errors} <= CLEAR, text
                code = None
            except ConnectionClosed as closed:
                code = closed.rcvd and closed.rcvd.reason and closed.rcvd.code
        assert code in (None, 4400), text
