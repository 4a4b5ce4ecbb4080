import hashlib
import json
from datetime import UTC, datetime

import pytest

from beliefgraph.cli.registries.wording import Wording, opposition
from beliefgraph.views.models import Models
from tests.support.api import Refused, derived, fact
from tests.support.registries import BELIEFS, NOGOODS
from tests.support.text_models import MODELS

TODAY = datetime.now(UTC).astimezone().date().isoformat()


def batch(shell, *rows):
    return shell.ok("add-batch", stdin="".join(json.dumps(row) + "\n" for row in rows))


def row(id, text=None, *depends_on, **more):
    return {"id": id, "text": text or f"Claim {id}", "depends_on": depends_on, **more}


def test_a_ledger_is_started_filled_listed_and_shown(shell):
    assert "is empty" in shell.refusal("list")
    notes = shell.write("shop/notes.md", "Prices change daily")
    repos = shell.json("init", "--repos", "shop:shop", "other")["repos"]
    assert [repo["path"] for repo in repos] == [str(notes.parent), "~/git/other"]
    assert "already has a registry" in shell.refusal("init")
    assert "already a repo 'shop'" in shell.refusal("add-repo", "shop:/elsewhere")
    shell.ok("add-repo", "other:other", "--replace")

    shell.ok(
        "add",
        "--id",
        "daily",
        "--text",
        "Prices\x1b[2J change",
        "--source",
        "shop:notes.md",
        "--type",
        "axiom",
    )
    shell.ok("add", "--id", "clock", "--text", "Synced", "--status", "STALE", "--stale-reason", "Drift")
    arguments = ("--depends-on", "daily", "clock", "--assumes", "one-region", "utc", "-q")
    assert shell.ok("add", "--id", "cache", "--text", "Safe", *arguments) == ""
    assert "already exists" in shell.refusal("add", "--id", "cache", "--text", "Safe")
    assert shell.ok("list").splitlines() == ["[IN] AXIOM  daily", "[STALE]     clock", "[OUT]       cache"]
    assert shell.ok("list", "--status", "stale").split() == ["[STALE]", "clock"]
    assert shell.json("show", "daily")["sourceHash"] == hashlib.sha256(notes.read_bytes()).hexdigest()[:16]
    assert shell.ok("show", "daily").splitlines()[:5] == [
        "### daily [IN] AXIOM",
        "Prices\\x1b[2J change",
        "- Source: shop:notes.md",
        f"- Date: {TODAY}",
        "- Needed by: cache",
    ]
    assert "- Assumes: one-region, utc\n- Depends on: daily, clock" in shell.ok("show", "cache")
    assert "no claim 'nope'" in shell.refusal("show", "nope")


@pytest.mark.parametrize(
    "arguments", [("add", "--id", "a"), ("list", "--status", "MAYBE"), ("update", "a", "--date", "soon")]
)
def test_a_usage_error_exits_with_2(shell, arguments):
    ran = shell.run(*arguments)
    assert (ran.status, "--help" in ran.err) == (2, True)


def test_a_batch_reports_each_line_and_is_one_commit(shell):
    shell.ok("add", "--id", "old", "--text", "Old")
    lines = [row("b", "B", "a"), row("a"), row("a"), row("old"), {"text": "No id"}, row("c", status="?")]
    ran = shell.run("add-batch", stdin="\n".join([*map(json.dumps, lines), "{", '{"id": "d", "assumes": 3}']))
    assert ran.out.splitlines() == [
        "ADD b",
        "ADD a",
        "DUP a",
        "EXISTS old",
        "Batch: 2 added, 2 skipped, 4 failed",
    ]
    assert (ran.status, ran.err.count("FAIL line"), shell.seq()) == (0, 4, 2)
    assert shell.holding() == {"old", "a", "b"}
    assert "is empty" in shell.refusal("add-batch")


def test_an_update_cascades_replaces_and_clears(shell, api):
    batch(shell, row("a", source="a.md", assumes=["x", "y"]), row("b", "B", "a"), row("c"))
    stale = ("--status", "STALE", "--stale-reason", "Old", "--superseded-by", "c")
    assert "Would update" in shell.ok("update", "a", *stale, "--dry-run")
    assert "Fell with it (1): b" in shell.ok("update", "a", *stale)
    assert shell.entries()["a"]["metadata"] == {"stale_reason": "Old", "superseded_by": "c"}
    assert "Came back with it (1): b" in shell.ok("update", "a", "--status", "IN")

    edit = ("--text", "New", "--source", "", "--add-assumes", "z", "--drop-assumes", "x")
    assert shell.ok("update", "a", *edit) == "Updated a [IN], as the claim a@2\n"
    entry = shell.entries()["a"]
    assert (entry["text"], entry["source"], entry["assumes"], entry["metadata"]) == (
        "New",
        None,
        ["y", "z"],
        {},
    )
    assert "Nothing changed" in shell.ok("update", "a", "--text", "New")
    shell.ok("update", "c", "--add-depends-on", "b")
    shell.ok("update", "a", "--status", "OUT")
    assert shell.holding() == set()
    shell.ok("update", "c", "--drop-depends-on", "b", "--quality", "HUMAN_ASSERTION")
    assert api.truth("c") == "SUPPORTED"
    assert "no claim 'nope'" in shell.refusal("update", "nope", "--status", "IN")
    assert "Say what to change" in shell.refusal("update", "a")
    assert api.problems() == []


def test_the_ledger_works_on_claims_from_anywhere(shell, api):
    api.claim(fact("a", type="assumption"), derived("b", "a"))
    assert shell.ok("list").splitlines() == ["[IN] ASSUMPTION  a", "[IN]             b"]
    shell.ok("update", "a", "--text", "Better", "--quality", "TOOL_RESULT")
    assert api.truths() == {"a": "RETRACTED", "a@2": "SUPPORTED", "b": "SUPPORTED"}


def test_an_agent_keeps_its_own_entries_and_touches_no_others(api):
    api.claim(fact("settled"))
    agent = api.as_role("AGENT")
    agent.call("addEntries", entries=[{"name": "mine", "text": "A"}, {"name": "used", "text": "U"}])
    for text in "BA":
        agent.call("updateEntries", entries=[{"name": "mine", "text": text}])
    api.claim(derived("theirs", unless=["used"]))
    api.call("retract", id="mine")
    before = api.truths()
    for edit in (
        {"name": "settled", "text": "Other"},
        {"name": "settled", "status": "OUT"},
        {"name": "settled", "dependsOn": ["mine"]},
        {"name": "settled", "sourceHash": "00"},
        {"name": "used", "text": "Other"},
        {"name": "used", "supersededBy": "settled", "handOver": True},
        {"name": "mine", "status": "IN"},
    ):
        with pytest.raises(Refused, match="FORBIDDEN"):
            agent.call("updateEntries", entries=[edit])
    with pytest.raises(Refused, match="FORBIDDEN"):
        agent.call("addEntries", entries=[{"name": "new", "text": "N"}], quality="TOOL_RESULT")
    with pytest.raises(Refused, match="FORBIDDEN"):
        agent.call("recordSourceChecks", checks=[{"name": "settled", "staleBecause": "I say so"}])
    with pytest.raises(Refused, match="must give the text"):
        api.call("updateEntries", entries=[{"name": "used"}], quality="TOOL_RESULT")
    assert api.truths() == before


def test_nogoods_are_numbered_on_and_change_nothing(shell, api):
    shell.load(BELIEFS)
    shell.load(NOGOODS)
    holding = shell.holding()
    arguments = ("--affects", "oven-is-hot", "yeast-is-dead", "--discovered-by", "Ann")
    assert shell.ok("add-nogood", "--description", "Too hot", *arguments) == "Added nogood-003: Too hot\n"
    assert shell.holding() == holding
    assert [line.split()[1] for line in shell.ok("nogoods").splitlines()] == [
        "[Resolved]",
        "[Open]",
        "[Open]",
    ]
    assert "Discovered by: Ann" in shell.ok("nogoods", "--affecting", "oven-is-hot")
    assert len(shell.json("nogoods", "--affecting", "yeast-is-dead")["nogoods"]) == 2


def test_entrenchment_adds_source_recency_and_type(shell):
    old = {"date": "2001-01-01"}
    batch(
        shell,
        row("axiom", type="AXIOM", source="r/a.md"),
        row("checked", type="NOTE", source="verifier/README.md", **old),
        row("readme", source="speculation/README.md", **old),
        row("later", source="x/README.md", date="2002-01-01"),
    )
    assert "Resolution: axiom wins (160 vs 120)" in shell.ok("resolve", "checked", "axiom")
    assert "later wins (20 vs 20)" in shell.ok("resolve", "later", "readme")
    assert "later wins" in shell.ok("resolve", "readme", "later")
    assert shell.seq() == 1


def test_compact_orders_by_entrenchment_within_a_budget(shell):
    shell.load(BELIEFS.replace("- Stale reason", "- Source: hours.md\n- Stale reason"))
    shell.load(NOGOODS)
    lines = shell.ok("compact").splitlines()
    assert lines[1] == "# 6 claims tracked | 2 nogoods recorded | 1 STALE flags pending"
    assert "- Dead yeast can't raise dough (2 claims affected)" in lines
    assert "- opens-at-six: The shop opens at six -> superseded by opens-at-seven" in lines
    assert "- Update hours.md (stale: Winter hours)" in lines
    assert lines[lines.index("## Active Claims (IN)") + 1 :][:2] == [
        "- yeast-is-dead: The yeast is dead (WARNING)",
        "- opens-at-seven: The shop opens at seven (DERIVED) <- oven-is-hot",
    ]
    assert lines[-1] == f"Token count: {len(' '.join(lines[:-1]).split())} / 500 budget"
    assert "... (2 more claims omitted)" in shell.ok("compact", "--budget", "10")


def test_check_refs_finds_missing_sources_and_dependencies(shell):
    shell.write("a.md", "The cache is warm")
    batch(shell, row("cache-warm", "Cache is warm", source="a.md", assumes=["cache-hot"]))
    assert shell.ok("check-refs").endswith("Summary: 1 OK, 1 WARN, 0 FAIL\n")
    batch(
        shell,
        row("off", "Invoices are signed", source="a.md", status="OUT"),
        row("lost", "Lost", "off", "unknown", source="\0" + "x" * 400),
    )
    found = [
        (f["name"], f["level"], f["message"][:18]) for f in shell.json("check-refs", status=1)["findings"]
    ]
    assert found[2:] == [
        ("off", "WARN", "keywords not in th"),
        ("lost", "FAIL", "source not found: "),
        ("lost", "WARN", "depends on off, wh"),
        ("lost", "FAIL", "depends on unknown"),
    ]


def test_a_changed_or_deleted_source_makes_its_evidence_stale_until_it_is_confirmed(shell, api):
    changed, deleted = shell.write("r/a.md", "A"), shell.write("r/d.md", "D")
    shell.ok("init", "--repos", "r:r", "away:nowhere")
    batch(shell, row("a", source="r/a.md"), row("b", "B", "a"), row("c", "C", "b"), row("d", source="r/d.md"))
    api.call(
        "addEntries", entries=[{"name": "far", "text": "Far", "source": "away/x.md", "sourceHash": "00"}]
    )
    assert shell.ok("check-stale").endswith("not checked: 1.\nSummary: 4 OK, 0 newly STALE\n")

    changed.write_text("A, revised")
    deleted.unlink()
    seq = shell.seq()
    assert (len(shell.json("check-stale", "--dry-run", status=1)["findings"]), shell.seq()) == (2, seq)
    ran = shell.run("check-stale")
    assert ran.status == 1
    assert "STALE a\n  The source file changed." in ran.out
    assert "  Dependants: b, c\nSTALE d\n  The source file was deleted." in ran.out
    assert sum("(stale)" in line for line in api.lines()) == 4
    assert "c (stale evidence)" in shell.ok("list")

    assert shell.json("hash-sources")["hashed"] == []
    assert [each["name"] for each in shell.json("hash-sources", "--force")["hashed"]] == ["a"]
    deleted.write_text("D")
    shell.ok("check-stale")
    assert not any("(stale)" in line for line in api.lines())
    assert api.problems() == []


def test_a_newer_entry_that_contradicts_a_claim_makes_it_stale(shell, api):
    shell.ok("init", "--repos", "r:r")
    text = "The damping term is not derived from the lattice model"
    batch(shell, row("open", text, date="2026-02-01"), row("next", "Next", "open", date="2026-02-01"))
    shell.write("r/entries/2026/01/31/before.md", "The damping term is derived from the lattice model.")
    shell.write("r/entries/2026/02/02/agrees.md", f"{text}. Lunch is derived from leftovers.")
    shell.ok("check-stale")
    shell.write("r/entries/2026/02/03/done.md", "# Damping term\nWe derived it today.\n")
    (finding,) = shell.json("check-stale", status=1)["findings"]
    assert finding["evidence"] == "r/entries/2026/02/03/done.md: We derived it today."
    assert finding["dependants"] == ["next"]
    assert shell.entries()["next"]["belief"]["freshness"] == "STALE"


def test_hashing_sources_keeps_every_other_field(shell):
    shell.write("bakery.md", "Yeast")
    shell.load(BELIEFS.replace("is dead\n", "is dead\n- Source: bakery.md\n- Colour: grey\n"))
    assert [each["name"] for each in shell.json("hash-sources")["hashed"]] == ["yeast-is-dead"]
    entry = shell.entries()["yeast-is-dead"]
    assert (entry["metadata"], entry["belief"]["id"]) == ({"colour": "grey"}, "yeast-is-dead")


def test_circles_are_found_and_flagged(shell):
    batch(
        shell,
        row("a", "A", "b"),
        row("b", "B", "a"),
        row("self", "S", "self"),
        row("fine"),
        row("on", "O", "a"),
    )
    ran = shell.run("check-circular")
    assert (ran.status, ran.out.splitlines()[:2]) == (1, ["CYCLE a -> b -> a", "CYCLE self -> self"])
    assert shell.json("check-circular", "--flag", status=1)["flagged"] == ["a", "b", "self"]
    assert shell.entries()["a"]["status"] == "STALE"
    shell.ok("check-circular")


@pytest.mark.parametrize(
    ("a", "b", "opposed"),
    [
        ("Writes are always logged to disk", "Writes are never logged to disk", True),
        ("The reader blocks on a full queue", "The reader doesn't block on a full queue", True),
        ("The cache keeps prices 60 seconds", "The cache keeps prices 300 seconds", True),
        ("Token refresh is an open problem", "The token refresh problem is resolved", True),
        ("The retry path is not yet tested", "We completed the retry path", True),
        ("Queue writes are asynchronous", "Queue writes are asynchronous and batched", False),
        ("Queue writes must not block", "Queue writes must not block readers", False),
        ("The login bug is unresolved", "The login bug is still unresolved", False),
        (
            "A node is IN if valid, and never goes OUT",
            "A node is IN if valid: all premises IN, all defeaters OUT, rules met",
            False,
        ),
        ("Hooks run before and after saves", "Hooks run after saves", False),
    ],
)
def test_opposed_words(a, b, opposed):
    assert bool(opposition(Wording.of(a), Wording.of(b))) is opposed


def test_contradictions_lists_opposed_claims_and_open_conflicts(shell, api):
    batch(shell, row("on", "Writes are always logged to disk"), row("x"), row("y"))
    shell.ok("contradictions")
    batch(shell, row("off", "Writes are never logged to disk"))
    api.call("recordConflict", "conflict { id }", claims=["x", "y"])
    found = shell.json("contradictions", status=1)
    assert [[each["claims"] for each in found[part]] for part in ("conflicts", "pairs")] == [
        [["x", "y"]],
        [["on", "off"]],
    ]
    assert "Add --verify" in shell.refusal("contradictions", "--model", "other")


def test_duplicates_go_and_their_dependants_move(shell):
    batch(
        shell,
        row("copy", "The price cache expires hourly, always"),
        row("kept", "The price cache expires hourly", type="AXIOM"),
        row("denial", "The price cache does not expire hourly"),
        row("five", "The pool has 5 workers"),
        row("nine", "The pool has 9 workers"),
        row("user", "Reloads are rare", "copy"),
    )
    assert shell.json("deduplicate")["groups"] == [{"keep": "kept", "others": ["copy"]}]
    assert shell.seq() == 1
    shell.ok("deduplicate", "--apply")
    entries = shell.entries()
    assert (entries["copy"]["status"], entries["copy"]["metadata"]) == ("OUT", {"superseded_by": "kept"})
    assert (entries["user"]["status"], entries["user"]["justifications"][0]["requires"]) == ("IN", ["kept"])


def test_models_verify_contradictions_and_find_duplicates_by_meaning(shell, monkeypatch):
    monkeypatch.setattr(Models, "from_environment", lambda *_: MODELS)
    batch(
        shell,
        row("open", "The shop is open on Sundays"),
        row("shut", "The shop is not open on Sundays"),
        row("pre", "Tests run before the nightly build starts"),
        row("post", "The nightly build starts after tests run"),
        row("car", "The car is very fast"),
        row("auto", "The automobile is really quick"),
    )
    assert len(shell.json("contradictions", status=1)["pairs"]) == 2
    assert [each["claims"] for each in shell.json("contradictions", "--verify", status=1)["pairs"]] == [
        ["open", "shut"]
    ]
    assert {"keep": "car", "others": ["auto"]} in shell.json("deduplicate", "--threshold", "0.7")["groups"]
