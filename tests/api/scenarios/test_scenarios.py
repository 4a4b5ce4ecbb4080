"""Runs each scenario of the YAML files here through GraphQL, in a new namespace that must then pass `audit`.

A scenario has a `name`, `steps`, and perhaps `keys`: createKey's arguments by name. A step is one of:

    FIELD: arguments    any root field, with the scope or namespace filled in
    claims: [...]       assertClaims, in the short form of `claim_input`
    truth: {id: TRUTH}  what those beliefs now are
    lines: [...]        the slice's lines, in any order
    wait: seconds       moves the server's clock
    nowhere: TOKEN      the token is in no property in Neo4j and in no cache

Beside it may stand `as` (a role or a key's name), `in` (the layer; a namespace here is a second one), `times`
(repeat, with `{n}` counting), and `error` (a code, then words of the message) or `expect`. What `expect`
names is what is selected. In it, `!has` and `!lacks` test for parts, `!any` ignores order, and `!keep NAME`
stores a value for `$NAME`. `!in SECONDS` is a time from now.
"""

import functools
import gc
import json
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple

import pytest
import yaml

from tests.support.api import Api, Refused

MODIFIERS = {"as", "in", "times", "error", "expect"}
OF_EVIDENCE = ("stance", "excerpt", "group", "observedAt", "halfLifeSeconds", "warrant", "replaces")
OF_WARRANT = ("requires", "unless", "label")


class Tagged(NamedTuple):
    tag: str
    value: Any


class Loader(yaml.SafeLoader):
    def tagged(self, tag, node):
        is_list = isinstance(node, yaml.SequenceNode)
        return Tagged(tag, self.construct_sequence(node, deep=True) if is_list else node.value)


Loader.add_multi_constructor("!", Loader.tagged)


def scenarios():
    for path in sorted(Path(__file__).parent.glob("*.yaml")):
        for scenario in yaml.load(path.read_text(), Loader):
            yield pytest.param(scenario, id=f"{path.stem}: {scenario['name']}")


def claim_input(short):
    """`source` (one or several) gives evidence, and `requires` or `unless` a warrant, both of `quality`."""
    claim = {"text": f"{short.get('id')} is so", **short}
    quality, sources = claim.pop("quality", "TOOL_RESULT"), claim.pop("source", [])
    evidence, warrant = ({k: claim.pop(k) for k in keys if k in claim} for keys in (OF_EVIDENCE, OF_WARRANT))
    claim |= zip(("subject", "predicate", "value"), claim.pop("triple", ()), strict=False)
    sources = [sources] if isinstance(sources, str) else sources
    claim["evidence"] = [{"source": source, "quality": quality, **evidence} for source in sources]
    return claim | {"warrants": [{"quality": quality, **warrant}] if warrant else []}


def selection(expected):
    if isinstance(expected, Tagged):
        return selection(expected.value)
    if isinstance(expected, list):
        return " ".join(dict.fromkeys(filter(None, map(selection, expected))))
    if not isinstance(expected, dict):
        return ""
    inner = {
        name: "" if name in ("document", "arguments", "rows") else selection(value)
        for name, value in expected.items()
    }
    return " ".join(f"{name} {{ {fields} }}" if fields else name for name, fields in inner.items())


def cached_strings():
    wrapper = type(functools.cache(id))
    caches = [o for o in gc.get_objects() if type(o) is wrapper and o.__module__.startswith("beliefgraph")]
    # A wrapper also refers to its function, which leads to everything.
    reached = [o for cache in caches for o in gc.get_referents(cache) if type(o) in (dict, tuple, str)]
    for item in reached:
        if type(item) in (dict, tuple, list):
            reached += [*item, *item.values()] if type(item) is dict else item
    return [item for item in reached if type(item) is str]


class Run:
    def __init__(self, api, clock, keys):
        self.owner, self.clock, self.key_arguments = api, clock, keys
        self.keys, self.kept = {"OWNER": api}, {}

    def filled(self, value, n):
        if isinstance(value, Tagged) and value.tag == "in":
            return (self.clock() + timedelta(seconds=float(value.value))).isoformat()
        if isinstance(value, Tagged):
            return value._replace(value=self.filled(value.value, n))
        if isinstance(value, dict):
            return {name: self.filled(item, n) for name, item in value.items()}
        if isinstance(value, list):
            return [self.filled(item, n) for item in value]
        if isinstance(value, str):
            return (
                self.kept[value[1:]]
                if value[:1] == "$" and value[1:2] != "."
                else value.replace("{n}", str(n))
            )
        return value

    def matches(self, actual, expected):
        match expected:
            case Tagged("keep", name):
                self.kept[name] = actual
                return actual is not None
            case Tagged("has" | "lacks" as tag, parts):
                parts = parts if isinstance(parts, list) else [parts]
                return all(self.contains(actual, part) == (tag == "has") for part in parts)
            case Tagged("any", items):
                return len(actual) == len(items) and all(self.one_matches(actual, item) for item in items)
            case dict():
                fields = {name.partition("(")[0]: value for name, value in expected.items()}
                return actual is not None and all(self.matches(actual.get(n), v) for n, v in fields.items())
            case list():
                return len(actual) == len(expected) and all(map(self.matches, actual, expected))
        return actual == expected

    def one_matches(self, actual, expected):
        return any(self.matches(item, expected) for item in actual)

    def contains(self, actual, part):
        if isinstance(part, str):
            return part in (actual if isinstance(actual, str) else json.dumps(actual).replace('\\"', '"'))
        return self.one_matches(actual, part)

    def caller(self, step):
        name, layer = step.get("as", "OWNER"), dict(step.get("in", {}))
        if name not in self.keys:
            self.keys[name] = self.owner.as_role(**self.key_arguments.get(name, {"role": name}))
        layer["namespace"] = self.owner.namespace + layer.get("namespace", "")
        return Api(self.owner.server, layer, self.keys[name].key)

    def take(self, step):
        (verb,) = step.keys() - MODIFIERS
        api, given, expected = self.caller(step), step[verb], step.get("expect")
        if verb == "wait":
            self.clock.advance(seconds=given)
        elif verb == "truth":
            assert api.truths(filter={"ids": list(given)}) == given
        elif verb == "lines":
            assert sorted(api.lines()) == sorted(given)
        elif verb == "nowhere":
            nodes = [str(row[0]) for row in api.cypher(EVERY_NODE)]
            assert nodes
            assert not [text for text in (*nodes, *cached_strings()) if given.lower() in text.lower()]
        else:
            if verb == "claims":
                verb, given = "assertClaims", {"claims": [claim_input(short) for short in given]}
            if "error" in step:
                with pytest.raises(Refused, match=step["error"].replace(" ", ".*")):
                    api.call(verb, "__typename", **given or {})
                return
            actual = api.call(verb, selection(expected) or "__typename", **given or {})
            assert "expect" not in step or self.matches(actual, expected), json.dumps(actual, indent=1)


# By index, since the database may be large. Whatever hangs on a record, such as its embedding, comes with it.
EVERY_NODE = """
CALL () {
  MATCH (r:Record) WHERE r.namespace = $namespace AND r.id IS NOT NULL MATCH (r)-[*0..1]-(n) RETURN n
  UNION MATCH (n:Commit) WHERE n.namespace = $namespace AND n.seq IS NOT NULL RETURN n
  UNION MATCH (n:Receipt&!Commit {namespace: $namespace}) RETURN n
  UNION MATCH (n:Stage {namespace: $namespace}) RETURN n
  UNION MATCH (n:Layer {namespace: $namespace}) RETURN n
  UNION MATCH (n:Namespace {name: $namespace}) RETURN n
}
RETURN properties(n)
"""


@pytest.mark.parametrize("scenario", list(scenarios()))
def test_scenario(api, clock, scenario):
    run = Run(api, clock, scenario.get("keys", {}))
    for number, step in enumerate(scenario["steps"], 1):
        try:
            for n in range(step.get("times", 1)):
                run.take(run.filled(step, n))
        except (AssertionError, Refused, pytest.fail.Exception) as error:
            error.add_note(f"At step {number}: {step}")
            raise
    assert api.problems() == []
