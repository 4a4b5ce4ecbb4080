"""Awkward text is stored as it is, and stays text in every output."""

import csv
import io
import json
import re
import sys
import uuid

import networkx as nx
import pytest

from tests.support.api import Api, derived, fact, seen
from tests.support.ledger import Shell

AWKWARD = {
    "nul": "before\0after",
    "escapes": "\x1b[2J\x1b]8;;x\x07 \x9b31m \x08\x7f",
    "bidi": "\u202egnp.exe \u2066\u200f\u061c",
    "lines": "one\nforged\r\u2028\x85### forged [IN]",
    "quotes": "\"'`\\ \\u0041 ${x} {0} %s",
    "rich": "[bold]loud[/bold] [/none] :smile:",
    "html": "</data><script>alert(1)</script> ]]> &amp; \uffff",
    "mermaid": '"] --> evil["x %%{init: {}}%%',
    "cypher": "'}) DETACH DELETE n // $namespace",
    "lucene": 'text:* AND (a~ OR /b/) -c^2 [1 TO *] "',
    "formula": "=cmd|' /C calc'!A0",
    "hidden-formula": "\t @SUM(1+1)",
}
# Short, so that no output cuts it.
TEXT = "=[bold]x\x1b[2J\u202e\u200f\0\nforged<b>\"'"
# A name may have no control character.
NAME = "=[bold]x\u202e\u200f<b>\"'"
ACTS_ON_A_TERMINAL = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]")
PREMISE, DECISION, HELD, ENTRY = (f"{NAME}{kind}" for kind in ("premise", "decision", "held", "entry"))

COMMANDS = [
    ["slice", "--budget", 2000],
    ["slice", TEXT],
    ["why", PREMISE],
    ["why", "conclusion"],
    ["why", DECISION],
    ["why", HELD],
    ["why", f"{NAME}unknown"],
    ["what-if", PREMISE],
    ["what-if", TEXT, "--source"],
    ["retract", PREMISE, "--dry-run", "--reason", TEXT],
    ["reinstate", f"{NAME}retracted", "--dry-run"],
    ["recall", TEXT, "--dry-run"],
    ["recall", TEXT, "--erase", "--dry-run"],
    ["moves"],
    ["timeline", "--thread", NAME],
    ["approvals", "list"],
    ["keys", "list"],
    ["trust"],
    ["calibrate", "--dry-run"],
    ["policy", "set", f"{NAME}tool"],
    ["observe", "The [bold]x\x1b[2J\u202e is here.", "--source", TEXT, "--dry-run"],
    ["analyze", "single-source-beliefs"],
    ["list"],
    ["show", ENTRY],
    ["nogoods"],
    ["compact", "--budget", 2000],
    ["resolve", ENTRY, PREMISE],
    ["check-refs"],
    ["contradictions"],
    ["deduplicate"],
]


@pytest.fixture(scope="module")
def api(server):
    api = Api(server, {"namespace": f"test-{uuid.uuid4().hex[:12]}"})
    evidence = [seen(TEXT, excerpt=TEXT, group=TEXT)]
    api.claim(
        *(fact(id, f"{text} {id}word", source=text) for id, text in AWKWARD.items()),
        {
            "id": PREMISE,
            "text": TEXT,
            "subject": TEXT,
            "predicate": TEXT,
            "value": TEXT,
            "evidence": evidence,
        },
        derived("conclusion", PREMISE, text=f"{TEXT} follows"),
        *(fact(f"{NAME}{id}", f"{TEXT} {id}", type="goal") for id in ("retracted", "left", "right")),
    )
    api.call("retract", id=f"{NAME}retracted", reason=TEXT)
    api.call("recordConflict", "__typename", claims=[f"{NAME}left", f"{NAME}right"], description=TEXT)
    words = {"question": TEXT, "choice": TEXT, "rationale": TEXT, "options": [TEXT]}
    api.call("decide", decision={"id": DECISION, "reliesOn": ["conclusion"], **words})
    for id, reversibility in ((HELD, "IRREVERSIBLE"), ("done", "REVERSIBLE")):
        action = {
            "id": id,
            "intent": TEXT,
            "tool": NAME,
            "decision": DECISION,
            "reversibility": reversibility,
        }
        api.call("proposeAction", action=action)
    api.call("startAction", id="done")
    api.call("recordOutcome", "seq", action="done", result="FAILURE", detail=TEXT)
    api.call("setTrust", "seq", source=TEXT, confidence=0.9, reason=TEXT)
    entries = [
        {"name": ENTRY, "text": f"{TEXT} is so", "source": TEXT, "assumes": [NAME], "dependsOn": [NAME]},
        {"name": "twin", "text": f"{TEXT} is so too"},
        {"name": "denial", "text": f"{TEXT} is not so"},
    ]
    api.call("addEntries", "seq", entries=entries)
    api.call("addNogood", "name", description=TEXT, affects=[ENTRY], resolution=TEXT)
    event = {
        "key": "1",
        "kind": "TOOL_RESULT",
        "command": f"ls {TEXT}",
        "text": f"error: {TEXT}",
        "exitCode": 1,
    }
    api.within(thread=NAME).call("recordEvents", "added", events=[event], source=NAME)
    api.call("createKey", name=NAME, role="READER", namespaces=[api.namespace], agent=NAME)
    return api


@pytest.fixture
def shell(api, tmp_path, monkeypatch, capsys):
    return Shell(api, tmp_path, monkeypatch, capsys)


@pytest.mark.parametrize("id", AWKWARD)
def test_it_is_stored_whole_and_searched_for_literally(api, id):
    text = f"{AWKWARD[id]} {id}word"
    assert api.call("belief", "text", id=id)["text"] == text
    assert api.call("beliefs", "nodes { id }", filter={"source": AWKWARD[id]})["nodes"] == [{"id": id}]
    assert api.call("beliefs", "nodes { id }", filter={"text": text})["nodes"][0] == {"id": id}


def test_a_search_has_no_operators(api, monkeypatch):
    # By meaning, a piece of a word may well find the word.
    monkeypatch.setattr(api.server.engine.meanings, "available", lambda: False)
    for query in ("*", "*:*", "nulw*", "nulwork~", "/nul.*/", "[a TO z]"):
        assert {"id": "nul"} not in api.call("beliefs", "nodes { id }", filter={"text": query})["nodes"]
    assert {"id": "nul"} in api.call("beliefs", "nodes { id }", filter={"text": "NOT nulword"})["nodes"]


def test_half_a_surrogate_pair_is_refused(api, shell):
    body = json.dumps({"query": "{ me { id } }", "variables": {"text": "\ud800"}})
    reply = api.server.http.post("/graphql", content=body, headers={"Authorization": f"Bearer {api.key}"})
    assert (reply.status_code, reply.json()["errors"][0]["extensions"]["code"]) == (400, "BAD_INPUT")
    # What an argument that is not UTF-8 becomes.
    ran = shell.run("slice", "caf\udce9", "--json")
    assert (ran.status, json.loads(ran.out)["error"]["code"]) == (1, "BAD_INPUT")


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_no_command_lets_it_act_on_the_terminal(shell, command):
    ran = shell.run(*command)
    shown = ran.out + ran.err
    assert "[bold]x" in shown
    assert not ACTS_ON_A_TERMINAL.findall(shown)
    assert not re.search("(?m)^(### )?forged", shown)


def test_no_cell_of_a_csv_file_is_a_formula(shell):
    cells = []
    for name in ("single-source-beliefs", "source-reliability", "load-bearing-premises"):
        ran = shell.run("analyze", name, "--csv")
        assert (ran.status, ACTS_ON_A_TERMINAL.findall(ran.out)) == (0, [])
        cells += (
            cell for row in csv.reader(io.StringIO(ran.out), quoting=csv.QUOTE_NONNUMERIC) for cell in row
        )
    assert f"'{AWKWARD['formula']}" in cells
    assert [cell for cell in cells if isinstance(cell, str) and re.match(r"\s*[=+@-]", cell)] == []


def exported(api, format):
    return api.call("export", "text", format=format)["text"]


def test_it_adds_no_structure_to_an_export(api):
    graph = nx.parse_graphml(exported(api, "GRAPHML"))
    for id in ("quotes", "html", "mermaid"):
        assert graph.nodes[id]["text"] == f"{AWKWARD[id]} {id}word".replace("\uffff", "\ufffd")

    caption = r"""(?:[\w ,.'()/?!=+-]|#\d+;|<br>)*"""
    statement = re.compile(
        rf'    (n\d+[\[({{]+"{caption}"[\])}}]+(:::\w+)?|n\d+ [-=.>a-z ]+ n\d+|classDef .*)'
    )
    assert [line for line in exported(api, "MERMAID").splitlines()[1:] if not statement.fullmatch(line)] == []

    nodes = json.loads(exported(api, "NETWORK_JSON"))["nodes"]
    assert [nodes[id]["text"] for id in AWKWARD] == [f"{text} {id}word" for id, text in AWKWARD.items()]
    assert json.dumps(f"{AWKWARD['html']} htmlword") in json.dumps(json.loads(exported(api, "PROV_JSON")))

    headings = [line for line in exported(api, "BELIEFS_MD").splitlines() if line.startswith("### ")]
    assert len(headings) == len(nodes)
    for format in ("BELIEFS_MD", "NOGOODS_MD"):
        assert not re.search("(?m)^(### )?forged", "\n".join(exported(api, format).splitlines()))


@pytest.mark.parametrize("format", ["network.json", "beliefs.md", "nogoods.md", "graphml", "prov-json"])
def test_an_export_to_a_terminal_cannot_act_on_it(shell, monkeypatch, format):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    ran = shell.run("export", "-", "--format", format)
    assert "[bold]x" in ran.out
    assert not ACTS_ON_A_TERMINAL.findall(ran.out + ran.err)
