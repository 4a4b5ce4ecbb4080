import json
import random

import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.files import (
    QuirkKind,
    RegistryFormat,
    is_registry,
    parse_registry,
    read_registry,
)
from beliefgraph.features.registries.records import EntryStatus
from tests.support.registries import BELIEFS, NETWORK, NOGOODS, network, node, recomputed

EXPORT = """\
---
schema_version: "1.0"
project_name: "bakery"
node_count: 3
generator: ftl-reasons/0.57.0
---

# Belief Registry

## Claims

### bob:Oven.v2 [IN] OBSERVATION
The **new** oven works
- Source URL: https://example.org/oven
- Source type: document

### too-small [IN] OBSERVATION
The oven is too small

### can-bake [OUT] DERIVED
Baking can start
- Depends on: bob:Oven.v2
- Unless: strike
- Defeated by: too-small (undercut, scope)
- Defeated by: flood (rebuttal)

## Nogoods

### nogood-bob:Oven.v2-too-small
- Discovered: 2026-03-03T08:00:00
- Affects: bob:Oven.v2, too-small
"""


def parse(text):
    return parse_registry(text, "f")


def entries(text):
    return {entry.name: entry for entry in parse(text).entries}


def quirks(text):
    return {(quirk.kind, quirk.place) for quirk in parse(text).quirks}


def test_beliefs_md_is_read_whole():
    registry = parse(BELIEFS)
    assert (registry.format, registry.repos) == (RegistryFormat.BELIEFS, {"bakery": "~/git/bakery"})
    assert registry.quirks == ()
    assert registry.entries[0] == Entry(
        "oven-is-hot",
        "The oven is at 230 °C",
        premise=True,
        type="OBSERVATION",
        source="bakery/logs/oven.md",
        source_hash="00112233aabbccdd",
        date="2026-03-02",
        assumes=("one-oven", "probe-is-accurate"),
    )
    assert {e.name: (e.retracted, e.reason) for e in registry.entries if e.status != EntryStatus.IN} == {
        "dough-has-risen": (True, "Retracted by yeast-is-dead (2026-03-03)"),
        "can-bake": (False, ""),
        "opens-at-six": (True, "Winter hours"),
    }
    assert registry.entries[4].metadata == {"stale_reason": "Winter hours", "superseded_by": "opens-at-seven"}


def test_the_dialect_of_ftl_reasons_is_read_whole():
    registry = parse(EXPORT)
    oven, small, bake = registry.entries
    assert (oven.name, oven.text, oven.source_url) == (
        "bob:Oven.v2",
        "The **new** oven works",
        "https://example.org/oven",
    )
    assert bake.justifications == (Justification(("bob:Oven.v2",), ("strike", "too-small", "flood")),)
    assert not bake.retracted
    assert small.metadata == {
        "defeats_node": "can-bake",
        "defeater_type": "undercut",
        "defeat_reason_type": "scope",
    }
    assert registry.meta["project_name"] == "bakery"
    assert registry.unknown_ids == ("strike", "flood")
    assert registry.nogoods == (
        NogoodEntry(
            "nogood-bob:Oven.v2-too-small", ("bob:Oven.v2", "too-small"), discovered="2026-03-03T08:00:00"
        ),
    )
    assert (QuirkKind.MERGED_JUSTIFICATIONS, "line 1") in quirks(EXPORT)


def test_nogoods_md_holds_only_notes():
    registry = parse(NOGOODS)
    assert registry.format == RegistryFormat.NOGOODS
    assert registry.nogoods == (
        NogoodEntry(
            "nogood-001",
            ("yeast-is-dead", "dough-has-risen"),
            description="Dead yeast can't raise dough",
            discovered="2026-03-03",
            discovered_by="the morning shift",
            resolution="Buy yeast weekly",
        ),
        NogoodEntry("nogood-002", description="The flag [IN] was set by hand"),
    )


def test_a_nogood_that_mentions_a_label_is_no_claim_whatever_its_blanks():
    registry = parse("###\u00a0nogood-001:\u00a0Flag\u00a0[IN]\n")
    assert (registry.entries, registry.nogoods[0].name) == ((), "nogood-001")


def test_network_json_is_read_whole():
    registry = parse(NETWORK)
    assert (registry.format, registry.quirks) == (RegistryFormat.NETWORK, ())
    assert registry.entries[0].justifications == (
        Justification(("oven-is-hot", "dough-has-risen")),
        Justification(("oven-is-hot",), ("oven-is-booked",)),
    )
    assert registry.entries[-1] == Entry(
        "oven-is-hot",
        "The oven is at 230 °C",
        premise=True,
        type="AXIOM",
        source="bakery/logs/oven.md",
        source_url="https://example.org/oven",
        source_hash="00112233aabbccdd",
        date="2026-03-02",
        metadata={"access_tags": ["staff"], "review_result": "pass"},
        extra={"created_at": "2026-03-02T05:00:00+00:00"},
    )
    assert registry.nogoods == (
        NogoodEntry(
            "nogood-001",
            ("can-bake", "oven-is-booked"),
            ("can-bake", "oven-is-booked"),
            discovered="2026-03-03",
        ),
    )


@pytest.mark.parametrize("text", [BELIEFS, EXPORT, NETWORK], ids=["beliefs", "export", "network"])
def test_recomputed_labels_equal_the_stored_ones(text):
    registry = parse(text)
    assert recomputed(registry) == {
        entry.name for entry in registry.entries if entry.status == EntryStatus.IN
    }


@pytest.mark.parametrize(
    ("subject", "sign"),
    [
        (node("OUT"), "plain"),
        (node("OUT", "down"), None),
        (node("OUT", "missing"), None),
        (node("OUT", "up !up"), None),
        (node("OUT", "down", retracted_at=""), None),
        (node("OUT", "down", metadata={"superseded_by": "up"}), None),
        (node("OUT", "down", retracted_at="2026-03-03T08:00:00+00:00"), "plain"),
        (node("OUT", "down", metadata={"retract_reason": "wrong"}), "plain"),
        (node("OUT", "down", metadata={"stale_reason": "old"}), "plain"),
        (node("OUT", "down", "up !missing"), "unmarked"),
        (node("IN", "up", metadata={"retract_reason": "once"}, retracted_at="2026-01-01"), None),
    ],
)
def test_signs_of_retraction_in_json(subject, sign):
    entry = entries(network({"up": node(), "down": node("OUT"), "it": subject}))["it"]
    assert (entry.retracted, entry.unmarked) == (sign is not None, sign == "unmarked")


@pytest.mark.parametrize(
    ("label", "fields", "sign"),
    [
        ("OUT", "Depends on: down", None),
        ("OUT", "Unless: up\n- Superseded by: up", None),
        ("OUT", "Depends on: down\n- Ref check: OK", None),
        ("STALE", "Depends on: down", "plain"),
        ("OUT", "Depends on: up", "unmarked"),
        ("OUT", "Depends on: down\n- Superseded By: up", "plain"),
        ("OUT", "Depends on: down\n- Retracted by: up", "plain"),
        ("OUT", "Depends on: down\n- Ref check: FAILED", "plain"),
        ("IN", "Depends on: up\n- Stale reason: once", None),
    ],
)
def test_signs_of_retraction_in_markdown(label, fields, sign):
    entry = entries(f"### up [IN]\nU\n### down [OUT]\nD\n### it [{label}]\nI\n- {fields}\n")["it"]
    assert (entry.retracted, entry.unmarked) == (sign is not None, sign == "unmarked")


def test_labels_without_foundation_are_reported_with_the_cause():
    registry = parse(
        network(
            {
                "up": node(),
                "down": node("OUT"),
                "loop": node("IN", "loop up"),
                "on-loop": node("IN", "loop"),
                "rescued": node("IN", "rescued", "up"),
                "on-down": node("IN", "down"),
                "on-missing": node("IN", "missing"),
                "defeated": node("IN", "!up"),
            }
        )
    )
    causes = {quirk.id: quirk.message for quirk in registry.quirks if quirk.kind == QuirkKind.UNFOUNDED}
    assert causes.keys() == {"loop", "on-loop", "on-down", "on-missing", "defeated"}
    assert recomputed(registry) == {"up", "rescued"}
    assert "'loop', which rests on a circle" in causes["on-loop"]
    assert "'down', which is not IN" in causes["on-down"]
    assert "'missing', which is not in the file" in causes["on-missing"]
    assert "unless 'up'" in causes["defeated"]


def test_a_deep_chain_needs_no_recursion():
    chain = {f"n{at}": node("IN", f"n{at + 1}") for at in range(5000)}
    assert parse(network({**chain, "n5000": node()})).quirks == ()


@pytest.mark.parametrize(
    ("text", "kind", "place"),
    [
        (network({"a": node("OUT", "b")}), QuirkKind.UNKNOWN_ID, "$.nodes.a"),
        (network({"a.1": node("IN", "b b"), "b": node()}), QuirkKind.REPEATED_ID, '$.nodes["a.1"]'),
        (network({"a": node("OUT", "a")}), QuirkKind.SELF_SUPPORT, "$.nodes.a"),
        (network({"a": node("IN", "")}), QuirkKind.EMPTY_JUSTIFICATION, "$.nodes.a"),
        (network({"a": node("OUT", "b"), "b": node()}), QuirkKind.UNMARKED_RETRACTION, "$.nodes.a"),
        (network({"a": node(metadata={"retract_reason": "x"})}), QuirkKind.LEFTOVER_REASON, "$.nodes.a"),
        (network({"a": {"text": "A"}}), QuirkKind.MISSING_LABEL, "$.nodes.a"),
        (network({"a": node(), "b": node()}).replace('"b"', '"a"'), QuirkKind.DUPLICATE_ID, "$.nodes.a"),
        (network({"a": node()}, meta={"schema_version": "2.0"}), QuirkKind.UNKNOWN_VERSION, "$.meta"),
        (network({"a": node()}, meta={"node_count": 2}), QuirkKind.MAYBE_INCOMPLETE, "$.meta"),
        (network({}, repos={"r": "C:\\git\\r"}), QuirkKind.ABSOLUTE_REPO_PATH, "$.repos"),
        (network({"a": node()}, layout=[1]), QuirkKind.SKIPPED, "$.layout"),
        (network({"a": node()}, nogoods=[{"nodes": ["a", "a"]}]), QuirkKind.NOGOOD_AS_NOTE, "$.nogoods[0]"),
        (
            network({"a": node(), "b": node()}, nogoods=[{"nodes": ["a", "b"]}]),
            QuirkKind.VIOLATED_NOGOOD,
            "$.nogoods[0]",
        ),
        ("### a [IN]\nA\n\n### a [OUT]\nB\n", QuirkKind.DUPLICATE_ID, "line 4"),
        ("### two words [IN]\nA\n", QuirkKind.UNUSUAL_ID, "line 1"),
        ("### a [IN]\n- Date: 2026-01-01\n", QuirkKind.MISSING_TEXT, "line 1"),
        ("### a [IN]\nA\nand more\n", QuirkKind.MULTILINE_TEXT, "line 1"),
        ("### a [IN]\nA\n- Source: 1\n- Source: 2\n", QuirkKind.REPEATED_FIELD, "line 4"),
        ("### a [IN]\nA\n- Date: March\n", QuirkKind.UNREADABLE_DATE, "line 1"),
        ("### a [IN]\nA\n- Source Hash: 00\n", QuirkKind.UNUSUAL_LAYOUT, "line 3"),
        ("### a [IN]\nA\n### b [MAYBE]\nB\n", QuirkKind.SKIPPED, "line 3"),
        ("### a [IN]\nA\n- Source: doc", QuirkKind.MAYBE_INCOMPLETE, "line 3"),
    ],
    ids=lambda value: value.name if isinstance(value, QuirkKind) else "",
)
def test_each_quirk_is_reported_with_its_place(text, kind, place):
    assert quirks(text) == {(kind, place)}


def test_a_conclusion_with_an_unknown_premise_stays_a_conclusion():
    entry = entries("### a [IN]\nA\n- Depends on: gone, gone\n")["a"]
    assert (entry.stands_alone, entry.justifications) == (False, (Justification(("gone",)),))


def test_fields_are_not_taken_for_repos_when_the_claims_heading_is_missing():
    text = BELIEFS.replace("## Claims\n", "").replace("Belief Registry", "Beliefs Registry")
    assert parse(text) == parse(BELIEFS)
    assert quirks(text) == {(QuirkKind.UNUSUAL_LAYOUT, "line 8")}


def test_of_duplicate_claims_the_first_counts_and_the_other_is_shown():
    registry = parse("### a [IN]\nFirst\n\n### a [OUT]\nSecond\n")
    assert registry.entries == (Entry("a", "First", premise=True),)
    assert "'Second'" in registry.quirks[0].message


def test_wrapped_text_later_prose_and_unknown_fields_are_kept():
    entry = entries("### a [IN] NOTE see below\nIt is\nnot safe\n\nAsk Kim\n- Checked by: Kim\n---\n")["a"]
    assert (entry.text, entry.type) == ("It is\nnot safe", "NOTE")
    assert entry.metadata == {"checked_by": "Kim", "notes": "see below\nAsk Kim"}


@pytest.mark.parametrize(
    ("clean", "slip"),
    [
        ("- Depends on:", "- Depends On:"),
        ("- Depends on:", "  * depends-on :"),
        ("- Depends on:", "- **Depends on:**"),
        ("- Depends on: ", "- Depends on:"),
        ("- Depends on: ", "- Depends on:\u00a0"),
        (" [OUT]", "[out]"),
        ("### can", "##can"),
        ("### can-bake [OUT]", "  ###\u00a0can-bake\u00a0[OUT]"),
        ("### can-bake [OUT]", "\x1b[32m### can-bake [OUT]\x1b[0m"),
        ("\n", "  \n\n"),
    ],
)
def test_slips_of_hand_editing_change_nothing(clean, slip):
    assert parse(BELIEFS.replace(clean, slip)) == parse(BELIEFS)


def test_letter_case_and_nulls_in_json_change_nothing():
    text = NETWORK.replace("justifications", "Justifications").replace("truth_value", "truthValue")
    assert parse(text.replace('"OUT"', '"out"').replace('""', "null")) == parse(NETWORK)


@pytest.mark.parametrize("text", [BELIEFS[BELIEFS.index("###") :], NETWORK, NOGOODS], ids=range(3))
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_files_from_windows_are_recognised_under_any_name(tmp_path, text, encoding):
    path = tmp_path / "download.txt"
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert read_registry(path) == parse(text)
    assert is_registry(text[:200])


@pytest.mark.parametrize(
    ("text", "format"),
    [
        (BELIEFS[: BELIEFS.index("###")], RegistryFormat.BELIEFS),
        ("# Nogoods\n<!-- Append-only. -->\n", RegistryFormat.NOGOODS),
        (network({}, nogoods=[], repos={}), RegistryFormat.NETWORK),
    ],
    ids=range(3),
)
def test_a_new_registry_is_empty_and_valid(text, format):
    registry = parse(text)
    assert (registry.format, registry.entries, registry.nogoods) == (format, (), ())


def test_an_overwritten_export_is_explained_and_the_advice_works():
    sound = json.dumps({"meta": {"schema_version": "1.0"}, "nodes": {"a": node()}}, indent=2)
    damaged = "Written to network.json\n" + sound[24:]
    assert is_registry(damaged)
    with pytest.raises(BadInput, match=r"line 1, column 1: .*reasons export > network\.json") as refusal:
        parse(damaged)
    assert parse(str(refusal.value).rpartition(" with ")[2] + damaged[24:]) == parse(sound)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "f is empty"),
        (NETWORK[:300], r"f, line \d+, column \d+: the JSON is cut off"),
        ("warning: old version\n" + NETWORK, "line 1, column 1: a title or other text"),
        (network({"a.b": node("MAYBE")}), r'\$.nodes\["a.b"\].truth_value: expected "IN" or "OUT"'),
        (network({"a": node(), "b": 3}), r"\$.nodes.b: expected an object, but found 3"),
        (network({" ": node()}), "an id that isn't blank"),
        (network({"a": node(text=["x"])}), r"\$.nodes.a.text: expected a string"),
        (
            network({"a": {"justifications": [{"antecedents": "b"}]}}),
            r"\$.nodes.a.justifications\[0\].antecedents: expected a list",
        ),
        (network({"a": {"justifications": [{"premises": ["b"]}]}}), 'with "antecedents" or "outlist"'),
        (BELIEFS + "<<<<<<< HEAD\n", "line 35, column 1: .*merge conflict"),
        (BELIEFS + "\n### next [I", "line 36, column 12: the file is cut off"),
        (BELIEFS[: BELIEFS.rindex("ends on")], "cut off after '- Dep'"),
        (BELIEFS[: BELIEFS.rindex("dough-has-risen")], "cut off"),
        (EXPORT[: EXPORT.index(" too small")], "cut off after 'The oven is'"),
    ],
    ids=range(14),
)
def test_damage_is_refused_with_the_place_and_the_cause(text, message):
    with pytest.raises(BadInput, match=message):
        parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"nodes": [{"id": "a"}], "links": []}', "not a belief network"),
        ('{"nodes": {"db": {"ip": "10.0.0.1"}}}', "not a belief network"),
        ('{"chainId": 1}', "not a belief network"),
        ("[1, 2]", "not a belief network"),
        ("# My beliefs\n\n### Kindness\nIt matters.\n", "not a belief registry.*Line 3"),
        ("# Belief Registry\n\nWe believe in open source.\n", "not a belief registry"),
        ("# Manual\n```\n### an-example [IN]\nText\n```\n", "not a belief registry"),
        ("### How to log [in] and out\n", "not a belief registry"),
        ("# Proposed Beliefs\n\n### [ACCEPT/REJECT] oven-is-hot\nThe oven is hot\n", "proposed beliefs"),
    ],
    ids=range(9),
)
def test_other_content_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        parse(text)


@pytest.mark.parametrize(
    "text",
    ['{"role": "user", "result": {"nodes": {}}}', '{"id": "a", "text": "### a [IN]"}', "id,text\na,A\n"],
)
def test_other_formats_are_not_claimed(text):
    assert not is_registry(text)


def outcome(text):
    try:
        registry = parse(text)
    except BadInput as error:
        assert str(error).startswith("f")  # noqa: PT017
        return "refused"
    assert all(entry.name.strip() and entry.text.strip() for entry in registry.entries)
    assert len({entry.name for entry in registry.entries}) == len(registry.entries)
    return "read"


@pytest.mark.parametrize("sound", [BELIEFS, EXPORT, NOGOODS, NETWORK], ids=range(4))
def test_mangled_text_gives_a_registry_or_a_clear_error(sound):
    rng = random.Random(0)
    scraps = [*'\n#-:,[]{}"\\ (\x00\x1c\u2028İ²', "### ", "[IN]", "---\n", "```", "\\ud800", "null", ""]
    outcomes = set()
    for _ in range(500):
        text = sound
        for _ in range(rng.randint(1, 4)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 0, 1, 9, 80, 9000]) :]
        outcomes.add(outcome(text))
    assert outcomes == {"read", "refused"}


def test_any_value_anywhere_in_the_json_gives_a_registry_or_a_clear_error():
    def slots(value):
        for key, child in list(value.items() if isinstance(value, dict) else enumerate(value)):
            yield value, key, child
            if isinstance(child, dict | list):
                yield from slots(child)

    document = json.loads(NETWORK)
    document["nodes"]["can-sell"]["metadata"] |= {"superseded_by": "x", "assumes": ["y"], "ref_check": "z"}
    outcomes = set()
    for parent, key, original in slots(document):
        for parent[key] in (None, True, -1, float("nan"), "", [], [[1]], {"a": {}}, original):
            outcomes.add(outcome(json.dumps(document)))
    assert outcomes == {"read", "refused"}
