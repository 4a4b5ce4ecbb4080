import random
from dataclasses import replace

import pytest
from beliefs_lib import parser as ftl_beliefs
from reasons import api as ftl_reasons

from beliefgraph.features.registries.entries import Entry, Justification, NogoodEntry
from beliefgraph.features.registries.files import Registry, RegistryFormat, parse_registry, write_registry
from beliefgraph.features.registries.records import EntryStatus
from tests.support.registries import BELIEFS, NETWORK, NOGOODS, network, node, recomputed

WITH_CLAIMS = [RegistryFormat.NETWORK, RegistryFormat.BELIEFS]


def parse(text):
    return parse_registry(text, "f")


def again(registry, format):
    return parse(write_registry(registry, format).text)


def holding(registry):
    return {entry.name for entry in registry.entries if entry.status == EntryStatus.IN}


def retractions(registry):
    return {entry.name: entry.reason for entry in registry.entries if entry.retracted}


@pytest.fixture
def saved(tmp_path):
    def save(registry, format):
        path = tmp_path / format
        path.write_text(write_registry(registry, format).text, encoding="utf-8")
        return path

    return save


@pytest.mark.parametrize("text", [BELIEFS, NOGOODS, NETWORK], ids=range(3))
def test_a_format_loses_nothing_of_its_own(text):
    registry = parse(text)
    written = write_registry(registry, registry.format)
    assert written.losses == ()
    assert replace(parse(written.text), meta={}) == replace(registry, meta={})


def test_markdown_survives_json_but_for_the_stale_label():
    registry = parse(BELIEFS)
    written = write_registry(registry, RegistryFormat.NETWORK)
    assert written.losses == ("STALE is written as a retracted OUT: 'opens-at-six'.",)
    changed = [entry.name for entry in parse(written.text).entries if entry not in registry.entries]
    assert changed == ["opens-at-six"]
    assert retractions(parse(written.text)) == retractions(registry)


def test_markdown_says_what_it_lost():
    assert write_registry(parse(NETWORK), RegistryFormat.BELIEFS).losses == (
        "Of alternative justifications only one is kept: 'can-bake'.",
        "Timestamps and other details of claims are left out: 'oven-is-booked', 'oven-is-hot'.",
        "The field 'access_tags' has no Markdown form and is left out: 'oven-is-hot'.",
        "Nogoods are left out, since they belong in nogoods.md: 'nogood-001'.",
    )


def test_a_note_never_comes_back_as_a_conflict():
    written = write_registry(replace(parse(BELIEFS), nogoods=parse(NOGOODS).nogoods), RegistryFormat.NETWORK)
    assert parse(written.text).nogoods == parse(NOGOODS).nogoods[1:]
    assert "would be read as conflicts: 'nogood-001'" in written.losses[0]


def test_the_justification_kept_in_markdown_is_not_a_circular_one():
    registry = parse(network({"a": node("IN", "b"), "b": node("IN", "a", "p"), "p": node()}))
    assert recomputed(again(registry, RegistryFormat.BELIEFS)) == {"a", "b", "p"}


@pytest.mark.parametrize("format", WITH_CLAIMS)
def test_retractions_are_marked_and_leftover_marks_dropped(format):
    on_down = (Justification(("down",)),)
    leftover = {"metadata": {"retract_reason": "once"}, "extra": {"retracted_at": "2026-01-01"}}
    entries = (
        Entry("down", "D", EntryStatus.OUT, retracted=True, reason="wrong"),
        Entry("retracted", "R", EntryStatus.OUT, justifications=on_down, retracted=True),
        Entry("fallen", "F", EntryStatus.OUT, justifications=on_down, **leftover),
    )
    assert retractions(again(Registry(format, entries), format)) == {
        "down": "wrong",
        "retracted": "Retracted",
    }


def random_registry(rng):
    ids = [f"c{number}" for number in range(7)]
    nodes = {
        id: node(
            rng.choice(["IN", "IN", "OUT"]),
            *(
                " ".join(rng.sample([*ids, "gone"], rng.randint(1, 2)) + [f"!{x}" for x in ids[:1] if at > 3])
                for _ in range(rng.randrange(3) if at else 0)
            ),
        )
        for at, id in enumerate(ids)
    }
    registry = parse(network(nodes))
    holds = recomputed(registry)
    relabelled = (
        replace(each, status=EntryStatus.IN if each.name in holds else EntryStatus.OUT)
        for each in registry.entries
    )
    return replace(registry, entries=tuple(relabelled))


@pytest.mark.parametrize("format", WITH_CLAIMS)
def test_random_registries_keep_their_labels_and_retractions(format):
    rng = random.Random(0)
    for _ in range(200):
        registry = random_registry(rng)
        reread = again(registry, format)
        assert recomputed(reread) == holding(reread) == holding(registry)
        assert retractions(reread).keys() == retractions(registry).keys()


def test_no_text_can_forge_a_claim_or_a_field():
    rng = random.Random(0)
    scraps = [
        "### x [OUT]",
        "- Depends on: x",
        "Unless: x",
        "## Repos",
        "<<<<<<< x",
        "---",
        "```",
        "<!-- x -->",
    ]
    scraps += ["\n", "\r", "\u2028", "\ufeff", "\x1b[0m", ",", " ", "a", "*", ":"]

    def anything():
        return "".join(rng.choices(scraps, k=rng.randrange(3))) + rng.choice(scraps[:8])

    for _ in range(500):
        first, second = anything(), anything() + "2"
        entries = (
            Entry(
                first,
                anything(),
                type=anything(),
                source=anything(),
                metadata={"unless": "x", "k": anything()},
            ),
            Entry(second, anything(), justifications=(Justification((first,)),)),
        )
        nogoods = (NogoodEntry(anything(), (first, second), description=anything(), resolution=anything()),)
        registry = Registry(
            RegistryFormat.NETWORK, entries, nogoods, repos={anything(): "p", "r": anything()}
        )
        premise, conclusion = again(registry, RegistryFormat.BELIEFS).entries
        assert (premise.status, premise.justifications) == (EntryStatus.IN, ())
        assert conclusion.justifications == (Justification((premise.name,)),)
        assert premise.text.split()[-1].endswith(entries[0].text.split()[-1][-1])
        (nogood,) = again(registry, RegistryFormat.NOGOODS).nogoods
        assert nogood.affects == (premise.name, conclusion.name)


@pytest.mark.parametrize("text", [BELIEFS, NETWORK], ids=range(2))
@pytest.mark.parametrize("format", WITH_CLAIMS)
def test_ftl_reasons_reads_the_same_labels(saved, tmp_path, text, format):
    registry, database = parse(text), str(tmp_path / "reasons.db")
    load = ftl_reasons.import_json if format == RegistryFormat.NETWORK else ftl_reasons.import_beliefs
    ftl_reasons.init_db(db_path=database)
    load(str(saved(registry, format)), db_path=database)
    nodes = ftl_reasons.export_network(db_path=database)["nodes"]
    assert {id: (each["text"], each["truth_value"] == "IN") for id, each in nodes.items()} == {
        entry.name: (entry.text, entry.status == EntryStatus.IN) for entry in registry.entries
    }
    assert recomputed(parse(ftl_reasons.export_markdown(db_path=database))) <= holding(registry)


@pytest.mark.parametrize("text", [BELIEFS, NETWORK], ids=range(2))
def test_ftl_beliefs_reads_the_same_claims(saved, text):
    registry = parse(text)
    repos, claims = ftl_beliefs.parse_registry(saved(registry, RegistryFormat.BELIEFS))
    assert repos == registry.repos
    assert [(claim.id, claim.text, claim.status, claim.source) for claim in claims] == [
        (entry.name, entry.text, entry.status, entry.source) for entry in registry.entries
    ]


def test_ftl_beliefs_reads_conflicts_as_numbered_nogoods(saved):
    nogoods = (NogoodEntry("nogood-a-b", ("a", "b"), ("a", "b")), *parse(NOGOODS).nogoods)
    read = ftl_beliefs.parse_nogoods(
        saved(Registry(RegistryFormat.NETWORK, nogoods=nogoods), RegistryFormat.NOGOODS)
    )
    assert [(each.id, each.affects) for each in read] == [
        ("nogood-003", ["a", "b"]),
        ("nogood-001", ["yeast-is-dead", "dough-has-risen"]),
        ("nogood-002", []),
    ]
