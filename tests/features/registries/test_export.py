import json
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from prov.model import ProvActivity, ProvAgent, ProvDerivation, ProvDocument, ProvEntity

from beliefgraph.features.registries.files import parse_registry, read_registry
from tests.support.api import derived, fact, seen
from tests.support.registries import BELIEFS, NETWORK, NOGOODS, recomputed

HOSTILE = 'Say "hi" <b>&amp; `x` \x01 --> [y]\n### forged [IN]'


@pytest.fixture
def lived_in(shell, api):
    """A namespace that no registry made, with each kind of standing. Gives the names that hold."""
    against = seen("auditor", stance="CONTRADICTS")
    api.claim(
        fact("up", HOSTILE, type="assumption"),
        fact("wrong"),
        fact("left"),
        fact("right"),
        fact("reworded"),
        {"id": "bare", "text": "Nobody said so."},
        {"id": "outvoted", "text": "Denied.", "warrants": [{"requires": ["up"]}], "evidence": [against]},
        derived("fell", "wrong", "up"),
        derived("either", "wrong") | {"warrants": [{"requires": ["wrong"]}, {"requires": ["reworded"]}]},
        derived("both", "wrong") | {"evidence": [seen()]},
        derived("default", "up", unless=["wrong"]),
    )
    api.call("decide", decision={"id": "go", "question": "Go?", "choice": "Go", "reliesOn": ["up"]})
    api.call("retract", id="wrong", reason="Misread")
    api.call("recordConflict", "conflict { id }", claims=["left", "right"], description="One or the other")
    api.call("updateEntries", entries=[{"name": "reworded", "text": "Better words."}])
    return {"up", "reworded", "either", "both", "default"}


def peer(program, *arguments):
    command = [Path(sys.executable).with_name(program), *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [("network.json", NETWORK), ("beliefs.md", BELIEFS), ("nogoods.md", NOGOODS)],
    ids=["network", "beliefs", "nogoods"],
)
def test_an_imported_file_is_given_back(shell, name, text):
    shell.load(text)
    assert shell.json("export", name)["format"] == name
    given, back = parse_registry(text, name), read_registry(name)
    assert (back.entries, back.nogoods, back.repos) == (given.entries, given.nogoods, given.repos)
    assert back.meta.get("project_name") == given.meta.get("project_name")
    again = shell.json("import", name)
    assert (again["edited"], again["replaced"], again["differences"]) == ([], [], [])


@pytest.mark.parametrize("name", ["network.json", "beliefs.md"])
def test_any_namespace_becomes_a_registry_with_the_same_labels(shell, api, lived_in, name):
    losses = " ".join(shell.json("export", name)["losses"])
    for lost in ("SUPPORTED is written", "Contested", "Replaced claims", "Evidence is reduced", "decisions"):
        assert lost in losses
    registry = read_registry(name)
    entries = {entry.name: entry for entry in registry.entries}
    assert {id for id, entry in entries.items() if entry.status == "IN"} == recomputed(registry) == lived_in
    assert (entries["reworded"].text, entries["wrong"].reason) == ("Better words.", "Misread")
    assert not entries["fell"].retracted
    assert "forged" not in entries

    before = api.truths()
    shell.ok("import", name)
    assert api.truths() == before
    assert not shell.json("import", name)["changed"]
    shell.write(name, Path(name).read_text().replace("Better words.", "Best words."))
    assert shell.json("import", name)["replaced"] == ["reworded"]
    assert shell.holding() == lived_in


def test_ftl_reasons_and_ftl_beliefs_read_the_same_labels(shell, lived_in):
    for name in ("network.json", "beliefs.md", "nogoods.md"):
        shell.ok("export", name)
    every = set(shell.entries())
    for number, arguments in enumerate((["import-json", "network.json"], ["import-beliefs", "beliefs.md"])):
        database = ("--db", f"{number}.db")
        for step in (["init"], arguments, ["propagate"], ["export", "-o", "theirs.json"]):
            peer("reasons", *database, *step)
        nodes = json.loads(Path("theirs.json").read_text())["nodes"]
        assert {id: node["truth_value"] == "IN" for id, node in nodes.items()} == {
            n: n in lived_in for n in every
        }
    listed = {
        line.split()[-1]: "[IN]" in line for line in peer("beliefs", "list").splitlines() if "]" in line
    }
    assert listed == {name: name in lived_in for name in every}
    assert "One or the other" in peer("beliefs", "nogoods")


def test_graphml_has_the_whole_graph(shell, lived_in):
    assert any("U+FFFD" in loss for loss in shell.json("export", "all.graphml")["losses"])
    graph = nx.read_graphml("all.graphml")
    assert graph.nodes["up"]["text"] == HOSTILE.replace("\x01", "\ufffd")
    assert (graph.nodes["up"]["holds"], graph.nodes["left"]["truth"]) == (True, "CONTESTED")
    kinds = {"CLAIM", "EVIDENCE", "WARRANT", "SOURCE", "CONFLICT", "DECISION"}
    assert {kind for _, kind in graph.nodes(data="nodeKind")} == kinds
    edges = set(graph.edges(data="edgeKind"))
    assert {("go", "up", "RELIES_ON"), ("reworded@2", "reworded", "SUPERSEDES")} <= edges


def test_mermaid_keeps_text_inside_its_labels(shell, lived_in):
    ran = shell.run("export", "-", "--format", "mermaid")
    lines = ran.out.splitlines()
    assert (lines[0], "Evidence" in ran.err) == ("flowchart BT", True)
    assert lines[1] == (
        '    n0["up<br>Say #34;hi#34; #60;b#62;#38;amp#59; #96;x#96; #65533; --#62; #91;y#93; '
        '#35;#35;#35; forged #91;IN#93;<br>SUPPORTED"]:::holds'
    )
    assert sum(line.startswith("    n1 -. unless .-> ") for line in lines) == 1


def test_the_prov_package_reads_the_prov_file(shell, lived_in):
    assert shell.json("export", "run.prov.json")["format"] == "prov-json"
    document = ProvDocument.deserialize("run.prov.json", format="json")
    entities = {record.identifier.localpart: record for record in document.get_records(ProvEntity)}
    assert entities["up"].get_attribute("bg:text") == {HOSTILE}
    assert entities["wrong"].get_attribute("bg:truth") == {"RETRACTED"}
    assert {str(agent.label) for agent in document.get_records(ProvAgent)} == {"probe", "auditor"}
    assert "go" in {record.identifier.localpart for record in document.get_records(ProvActivity)}
    derivations = {tuple(end.localpart for end in d.args[:2]) for d in document.get_records(ProvDerivation)}
    assert {("fell", "wrong"), ("reworded%402", "reworded")} <= derivations


def test_an_export_has_only_what_the_key_may_see_at_the_moment_asked(shell, api):
    api.claim(fact("open"), fact("classified", "Codeword", source="informer", sensitivity="SECRET"))
    api.call("addNogood", "name", description="Codeword leaked", affects=["classified"])
    api.call("retract", id="open")
    reader = api.as_role("READER", clearance="INTERNAL")
    for format in ("NETWORK_JSON", "BELIEFS_MD", "NOGOODS_MD", "GRAPHML", "MERMAID", "PROV_JSON"):
        assert "Codeword" in api.call("export", "text", format=format)["text"]
        shown = str(reader.call("export", "text losses", format=format))
        assert not any(word in shown for word in ("Codeword", "classified", "informer", "Sensitivity"))
    assert "### open [IN]" in shell.ok("export", "-", "--format", "beliefs", "--seq", "1")


def test_a_failed_export_leaves_the_file_alone(shell):
    kept = shell.write("beliefs.md", "Mine")
    assert "nothing to export" in shell.refusal("export", kept)
    assert "gives no format" in shell.refusal("export", "graph.xyz")
    assert "--format takes" in shell.refusal("export", kept, "--format", "pdf")
    assert kept.read_text() == "Mine"
