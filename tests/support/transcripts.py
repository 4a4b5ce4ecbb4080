"""Builds small transcripts, and folds them."""

import json
import re
from dataclasses import replace

from beliefgraph.features.transcripts.logs import (
    CallStatus,
    Event,
    EventKind,
    State,
    TranscriptReader,
    load_rules,
    step,
)

RULES = load_rules()


def user(text):
    return Event(key="k", kind=EventKind.USER_MESSAGE, text=text)


def assistant(text):
    return Event(key="k", kind=EventKind.ASSISTANT_MESSAGE, text=text)


def result(tool, text="", **fields):
    return Event(key="k", kind=EventKind.TOOL_RESULT, tool=tool, text=text, cwd="/app", **fields)


def edit(path="src/shop/cart.py", text=""):
    return result("Edit", text, paths=(path,), status=CallStatus.OK)


def edit_for(command):
    """An edit in the language that a command checks."""
    suffixes = {
        "js": "node",
        "ts": "npm|npx|pnpm|yarn|bun|turbo|ng",
        "go": "go|gofmt|golangci-lint",
        "rs": "cargo",
        "java": "mvnw?|gradlew|sbt|javac",
        "c": "gcc|ctest",
        "ex": "mix",
    }
    found = (suffix for suffix, programs in suffixes.items() if re.search(rf"\b({programs})\b", command))
    return edit(f"src/shop/cart.{next(found, 'py')}")


def shell(command, text="", code=0, **fields):
    return result("Bash", text, command=command, exit_code=code, **fields)


def steps(*events, rules=RULES):
    """Every step of the fold, with the state and each event sent through JSON as a server would get them."""
    state, taken = State(), []
    for number, event in enumerate(events):
        sent = Event.from_json(json.loads(json.dumps(replace(event, key=f"e{number}").to_json())))
        before = state.to_json()
        taken.append(step(state, sent, rules))
        assert state.to_json() == before
        state = State.from_json(taken[-1].state.to_json())
        assert state == taken[-1].state
    return taken


def folded(*events, rules=RULES):
    return steps(*events, rules=rules)[-1].state


def validation(*events, rules=RULES):
    return (folded(*events, rules=rules).validation or "none").removeprefix("validation_")


def held(*events):
    return {belief.type: belief for belief in folded(*events).beliefs.values()}


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    reader = TranscriptReader(path, RULES)
    return list(reader.read()), reader.report
