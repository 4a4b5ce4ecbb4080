import json

import pytest

from beliefgraph.base import limits
from tests.support.api import Refused, derived, fact
from tests.support.registries import BELIEFS, NETWORK, NOGOODS, network, node

CHAIN = {"a": node(text="A"), "b": node("IN", "a", text="B"), "c": node("IN", "b", text="C")}
CLASH = [{"id": "nogood-001", "nodes": ["a", "z"]}]


def changes(report):
    return {how: report[how] for how in ("added", "edited", "replaced", "removed") if report[how]}


def causes(report):
    return {each["name"]: each["cause"] for each in report["differences"]}


def conflicts(api):
    found = api.call("conflicts", "nodes { beliefs { id } }")["nodes"]
    return [{belief["id"] for belief in conflict["beliefs"]} for conflict in found]


def test_a_network_keeps_its_ids_labels_and_retractions_in_one_commit(shell, api):
    report = shell.load(NETWORK)
    assert (report["format"], report["seq"], report["differences"]) == ("network.json", 1, [])
    assert api.truths() == {
        "can-bake": "UNVERIFIED",
        "can-sell": "RETRACTED",
        "dough-has-risen": "RETRACTED",
        "is-profitable": "UNSUPPORTED",
        "oven-is-booked": "RETRACTED",
        "oven-is-hot": "UNVERIFIED",
    }
    oven = api.call("belief", "type evidence { nodes { source quality observedAt } }", id="oven-is-hot")
    (evidence,) = oven["evidence"]["nodes"]
    assert (oven["type"], evidence["source"]) == ("axiom", "bakery/logs/oven.md")
    assert (evidence["quality"], evidence["observedAt"][:10]) == ("EXTERNAL_DOCUMENT", "2026-03-02")
    assert api.call("belief", "history { reason }", id="can-sell")["history"] == [{"reason": "No licence"}]
    assert conflicts(api) == [{"can-bake", "oven-is-booked"}]
    assert api.problems() == []


def test_stale_is_a_retraction_and_a_premise_stored_out_can_be_reinstated(shell, api):
    shell.load(BELIEFS)
    assert (api.truth("opens-at-six"), api.truth("can-bake")) == ("RETRACTED", "UNSUPPORTED")
    api.call("reinstate", id="dough-has-risen")
    assert api.truth("can-bake") == "UNVERIFIED"


def test_quality_settles_and_a_later_import_without_it_takes_nothing_back(shell, api):
    shell.load(network(CHAIN))
    assert api.truth("c") == "UNVERIFIED"
    seq = shell.load(network(CHAIN), "--quality", "human_assertion")["seq"]
    assert api.truth("c") == "SUPPORTED"
    assert shell.load(network(CHAIN), "--quality", "HUMAN_ASSERTION")["seq"] == seq
    assert shell.load(network(CHAIN))["seq"] == seq
    shell.load(network(CHAIN | {"b": node("IN", "a", text="Other words")}))
    assert [entry["belief"]["truth"] for entry in shell.entries().values()] == [
        "SUPPORTED",
        *["UNVERIFIED"] * 2,
    ]


def test_only_an_owner_imports(api):
    with pytest.raises(Refused, match="FORBIDDEN"):
        api.as_role("HARNESS").call("importRegistry", "entries", content=NETWORK, fileName="network.json")


def test_an_unknown_antecedent_is_a_placeholder_that_keeps_its_id_when_it_gets_an_entry(shell, api):
    nodes = {"b": node("IN", "a"), "c": node("IN", "b")}
    report = shell.load(network(nodes))
    assert report["placeholders"] == ["a"]
    assert set(api.truths().values()) == {"UNSUPPORTED"}
    assert causes(report) == {
        "b": "it requires 'a', which isn't in the file",
        "c": "it requires 'b', which is UNSUPPORTED",
    }
    report = shell.load(network(nodes | {"a": node(text="Found")}))
    assert (changes(report), report["placeholders"], report["differences"]) == ({"added": ["a"]}, [], [])
    assert api.call("belief", "text holds", id="a") == {"text": "Found", "holds": True}
    assert api.call("belief", "type", id="a", asOf={"seq": 1}) == {"type": "placeholder"}
    assert api.problems() == []


def test_only_json_nogoods_with_two_known_claims_are_conflicts(shell, api):
    nogoods = [{"id": "both", "nodes": ["a", "z", "gone"]}, {"id": "one", "nodes": ["b", "gone"]}]
    report = shell.load(network(CHAIN | {"z": node()}, nogoods=nogoods))
    assert (report["conflicts"], report["notes"], conflicts(api)) == (1, 1, [{"a", "z"}])
    assert causes(report)["a"] == "it is in conflict with 'z'"
    assert shell.load("# Nogoods\n\n### nogood-001: Clash\n- Affects: b, c\n")["notes"] == 1
    kept = api.call("registry", "nogoods { name isConflict }")["nogoods"]
    assert {each["name"]: each["isConflict"] for each in kept} == {
        "both": True,
        "one": False,
        "nogood-001": False,
    }
    assert len(conflicts(api)) == 1


def test_the_report_gives_quirks_and_each_differing_label_with_its_cause(shell):
    nodes = {"loop": node("IN", "loop"), "out": node("OUT"), "up": node("IN", "out out"), "in": node()}
    nodes |= {"beaten": node("IN", "!in"), "freed": node("OUT", "!loop"), "\u202eodd": node("IN", "out")}
    text = shell.ok("import", shell.write("x", network(nodes)))
    assert "loop: stored IN, now UNSUPPORTED: it requires itself." in text
    assert "up: stored IN, now UNSUPPORTED: it requires 'out', which is RETRACTED." in text
    assert "beaten: stored IN, now UNSUPPORTED: it holds only unless 'in', which is UNVERIFIED." in text
    assert "freed: stored OUT, now UNVERIFIED: one of its justifications is now valid." in text
    assert "$.nodes.up: 'up' names 'out' 2 times in one list" in text
    assert "\u202e" not in text


@pytest.mark.parametrize(
    "text", [NETWORK, BELIEFS, NOGOODS, "# Belief Registry\n"], ids=["network", "beliefs", "nogoods", "empty"]
)
def test_importing_twice_changes_nothing_even_from_a_moved_copy(shell, text):
    assert shell.load(text)["seq"] == 1
    again = shell.load(text.replace("\n", "\r\n"), name="elsewhere/copy.txt")
    assert (again["seq"], again["changed"], changes(again)) == (1, False, {})


def test_a_dry_run_reports_the_same_and_stores_nothing(shell):
    shell.load(network(CHAIN))
    edited = network(CHAIN | {"a": node("OUT", text="A2"), "d": node("IN", "x")})
    tried = shell.load(edited, "--dry-run")
    assert shell.seq() == 1
    assert tried == shell.load(edited) | {"dryRun": True}


def test_what_was_done_here_stays_unless_the_file_changed_on_that_point(shell, api):
    nodes = CHAIN | {"y": node("OUT"), "z": node("OUT")}
    shell.load(network(nodes, nogoods=CLASH))
    api.call("retract", id="b")
    api.call("reinstate", id="y")
    api.call("withdraw", id=api.call("conflicts", "nodes { id }")["nodes"][0]["id"])
    api.call("updateEntries", entries=[{"name": "a", "text": "Mine", "source": "mine.md"}])
    seq = shell.seq()
    report = shell.load(network(nodes, nogoods=CLASH))
    assert report["seq"] == seq
    assert causes(report)["b"].startswith("it was retracted here")
    assert causes(report)["y"].startswith("it was reinstated here")

    nodes |= {"a": node(text="A", date="2026-01-01"), "b": node("IN", "a", text="B2")}
    assert changes(shell.load(network(nodes, nogoods=CLASH))) == {"edited": ["a"], "replaced": ["b"]}
    assert not shell.load(network(nodes, nogoods=CLASH))["changed"]
    entries = shell.entries()
    assert (entries["a"]["text"], entries["a"]["source"]) == ("Mine", "mine.md")
    assert (shell.holding(), conflicts(api)) == ({"a", "y"}, [])

    assert shell.load(network(nodes, nogoods=CLASH), "--overwrite")["differences"] == []
    assert (shell.entries()["a"]["text"], conflicts(api)) == ("A", [{"a", "z"}])
    assert api.problems() == []


def test_a_changed_text_is_a_replacement_that_takes_the_name_dependants_and_conflicts(shell, api):
    def version(text):
        return network(CHAIN | {"a": node(text=text), "z": node("OUT")}, nogoods=CLASH)

    shell.load(version("A"))
    api.claim(derived("mine", "a"), derived("unless", unless=["a"]))
    decision = {"question": "Go?", "choice": "Go", "reliesOn": ["a"]}
    api.call("decide", decision=decision)
    for text, old, new in (("B", "a", "a@2"), ("A", "a@2", "a"), ("C", "a", "a@3"), ("B", "a@3", "a@2")):
        report = shell.load(version(text))
        assert changes(report) == {"replaced": ["a"]}
        assert bool(report["undermined"]) == (old == "a")
        was = api.call("belief", "name truth supersededBy { id } dependants { totalCount }", id=old)
        assert was == {
            "name": None,
            "truth": "RETRACTED",
            "supersededBy": {"id": new},
            "dependants": {"totalCount": 0},
        }
        now = api.call("belief", "name text dependants { nodes { id } }", id=new)
        assert (now["name"], now["text"]) == ("a", text)
        assert {each["id"] for each in now["dependants"]["nodes"]} == {"b", "mine", "unless"}
        assert (shell.holding(), conflicts(api)) == ({"a", "b", "c", "mine"}, [{new, "z"}])
    assert not shell.load(version("B"))["changed"]
    assert api.problems() == []


def test_a_status_edited_by_hand_cascades_both_ways(shell):
    shell.load(BELIEFS)
    risen = BELIEFS.replace("dough-has-risen [OUT]", "dough-has-risen [IN]")
    assert causes(shell.load(risen)) == {"can-bake": "one of its justifications is now valid"}
    assert "can-bake" in shell.holding()
    assert not shell.load(risen)["changed"]
    shell.load(risen.replace("oven-is-hot [IN]", "oven-is-hot [STALE]"))
    assert shell.holding() == {"dough-has-risen", "yeast-is-dead"}


def test_edited_dependencies_type_and_source_are_applied(shell, api):
    shell.load(network(CHAIN | {"z": node("OUT")}))
    edited = {
        "a": node(text="A", source="new.md"),
        "b": node("OUT", "z", text="B"),
        "c": node(text="C", metadata={"beliefs_type": "AXIOM"}),
        "z": node("OUT"),
    }
    report = shell.load(network(edited))
    assert (changes(report), report["differences"]) == ({"edited": ["a", "b"], "replaced": ["c"]}, [])
    evidence = api.call("belief", "evidence { nodes { source counts } }", id="a")["evidence"]["nodes"]
    assert evidence == [{"source": "registry", "counts": False}, {"source": "new.md", "counts": True}]
    assert shell.entries()["c"]["belief"]["type"] == "axiom"
    shell.load(network(edited | {"a": node("IN", "z", text="A")}))
    assert shell.holding() == {"c"}


def test_a_removed_entry_loses_its_support_and_may_come_back(shell, api):
    whole = network(CHAIN | {"z": node("OUT")}, nogoods=CLASH)
    shell.load(whole)
    without = network({"b": CHAIN["b"], "c": CHAIN["c"], "z": node("OUT")})
    assert changes(shell.load(without)) == {"removed": ["a"]}
    assert (api.truth("a"), api.truth("c"), conflicts(api)) == ("UNSUPPORTED", "UNSUPPORTED", [])
    assert "a" not in shell.entries()
    assert not shell.load(without)["changed"]
    assert changes(shell.load(whole)) == {"added": ["a"]}
    assert (shell.holding(), conflicts(api)) == ({"a", "b", "c"}, [{"a", "z"}])


def test_an_excerpt_of_a_registry_removes_nothing(shell):
    shell.load(network({f"n{number}": node() for number in range(14)}))
    report = shell.load(network({"n1": node()}))
    assert (report["changed"], "lacks 13" in report["notices"][0]) == (False, True)
    assert len(shell.load(network({"n1": node()}), "--overwrite")["removed"]) == 13


def test_markdown_after_its_network_loses_nothing_and_still_takes_edits(shell):
    nodes = {"p": node(text="P"), "q": node("OUT", text="Q", metadata={"retract_reason": "No"})}
    shell.load(
        network(nodes | {"r": node("IN", "p", "q", text="R")}, nogoods=[{"id": "n", "nodes": ["p", "q"]}])
    )
    markdown = (
        "### p [IN] OBSERVATION\nP\n\n### r [IN] DERIVED\nR\n- Depends on: p, q\n\n"
        "### q [STALE] OBSERVATION\nQ\n- Stale reason: No\n\n## Nogoods\n\n### n\n- Affects: p, q\n"
    )
    report = shell.load(markdown)
    assert (report["changed"], report["differences"]) == (False, [])
    assert "came from a network.json" in report["notices"][0]
    assert changes(shell.load(markdown.replace("\nR\n", "\nR2\n"))) == {"replaced": ["r"]}
    assert len(shell.entries()["r"]["justifications"]) == 2


def test_a_network_after_its_markdown_restores_the_alternatives(shell):
    shell.load("### p [IN] OBSERVATION\nP\n\n### q [OUT]\nQ\n\n### r [IN] DERIVED\nR\n- Depends on: p, q\n")
    nodes = {"p": node(text="P"), "q": node("OUT", text="Q"), "r": node("IN", "p", "q", text="R")}
    assert changes(shell.load(network(nodes))) == {"edited": ["r"]}
    assert shell.holding() == {"p", "r"}


def test_unrelated_registries_sit_side_by_side_unless_their_ids_clash(shell, api):
    shell.load(network(CHAIN))
    report = shell.load(BELIEFS)
    assert (list(changes(report)), "beside" in report["notices"][0]) == (["added"], True)
    shell.load(NOGOODS)
    shell.load("# Nogoods\n\n### nogood-001: Another project's\n- Affects: a\n")
    assert len(api.call("registry", "nogoods { name }")["nogoods"]) == 3
    seq = shell.seq()
    assert [shell.load(text)["seq"] for text in (network(CHAIN), BELIEFS, NOGOODS)] == [seq] * 3

    clashing = shell.write("other", network({"a": node(text="Not A"), "x": node(), "y": node()}))
    assert "such as 'a'" in shell.refusal("import", clashing)
    api.claim(fact("taken"))
    assert "such as 'taken'" in shell.refusal("import", shell.write("other", network({"taken": node()})))
    assert shell.seq() == seq + 1


def test_erased_words_leave_the_entry_too_and_are_not_imported_again(shell, api):
    text = network(CHAIN | {"a": node(text="Ann is ill", source="ward", metadata={"example": "Ann"})})
    shell.load(text)
    api.call("eraseSource", "seq", source="ward")
    report = shell.load(text)
    assert (report["changed"], causes(report)["a"]) == (False, "it was erased here")
    assert "Ann" not in str(
        api.cypher("MATCH (n:Record {namespace: $namespace}) WHERE n.id > '' RETURN n {.*}")
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (NETWORK[:400], "line "),
        ("Written to network.json\n" + NETWORK[24:], "line 1, column 1"),
        (network(CHAIN | {"z": node("MAYBE")}), "$.nodes.z.truth_value"),
        (network(CHAIN | {"z": node(text="x" * 20_001)}), "$.nodes.z: a text has more"),
        (network(CHAIN | {"z": node("IN", "x" * 300)}), "$.nodes.z: the id"),
        (BELIEFS + "\n### cut [I", "cut off"),
        ("Dear diary\n", "Nor is it a transcript"),
        ("", "is empty"),
        ('{"text": "Fine"}\n{"text": \n', "line 2"),
        ("id,text,requires\na,Fine,\nb,Lost,nowhere\n", "nowhere"),
    ],
    ids=range(10),
)
def test_a_damaged_file_gets_its_place_and_cause_and_stores_nothing(shell, text, message):
    assert message in shell.refusal("import", shell.write("file", text))
    assert shell.seq() == 0


def test_options_of_other_formats_are_refused(shell):
    assert "no --follow" in shell.refusal("import", shell.write("a", NETWORK), "--follow")
    assert "no --zone" in shell.refusal("import", "a", "--zone", "UTC")
    assert "no --follow" in shell.refusal("import", shell.write("b", "id,text\na,A\n"), "--follow")
    assert "--zone takes" in shell.refusal("import", "b", "--zone", "Mars/Olympus")
    assert "no such file" in shell.refusal("import", "missing")


def test_claims_come_from_csv_with_a_source_a_zone_and_warnings_and_only_once(shell, api):
    rows = "id,text,requires,observedAt,colour\nb,B,a,,\na,A,,2026-01-05 12:00,red\n"
    arguments = ("--source", "survey", "--zone", "Asia/Tokyo", "--quality", "TOOL_RESULT")
    report = shell.load(rows, *arguments)
    assert (report["claims"], report["seq"], "colour" in report["warnings"][0]) == (2, 1, True)
    (evidence,) = api.call("belief", "evidence { nodes { source observedAt } }", id="a")["evidence"]["nodes"]
    assert (evidence["source"], evidence["observedAt"][:16]) == ("survey", "2026-01-05T03:00")
    assert api.truth("a") == "SUPPORTED"
    assert not shell.load(rows, *arguments)["changed"]


def test_more_claims_than_a_commit_takes_are_stored_premises_first(shell, api, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_CLAIMS", 2)
    rows = [derived("c", "b"), derived("b", "a"), fact("x"), derived("d", "c"), fact("a")]
    assert shell.load("".join(json.dumps(row) + "\n" for row in rows))["seq"] == 3
    assert set(api.truths().values()) == {"SUPPORTED"}


def test_a_transcript_goes_to_its_own_importer(shell, api):
    call = {"id": "1", "type": "function", "function": {"name": "bash", "arguments": '{"command": "pytest"}'}}
    messages = [
        {"role": "user", "content": "Run the tests"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "1", "content": "=== 1 failed in 0.1s ==="},
    ]
    path = shell.write("log", "".join(json.dumps(message) + "\n" for message in messages))
    assert "is a transcript" in shell.refusal("import", path, "--dry-run")
    shell.ok("import", path)
    assert any("pytest" in line for line in api.lines())
