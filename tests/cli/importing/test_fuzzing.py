"""Whatever a file or a document holds, it gives a result that can be stored, or a clear error."""

import csv
import io
import json
from contextlib import suppress
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefgraph.base.dates import Dates
from beliefgraph.base.decoding import decode
from beliefgraph.base.errors import BadInput, LimitExceeded
from beliefgraph.base.json_text import parse_json
from beliefgraph.cli.importing import claim_import
from beliefgraph.cli.importing.claim_files import is_claim_file, read_claims
from beliefgraph.cli.importing.memories.mcp_server import read_mcp_memory
from beliefgraph.cli.importing.memories.mem0 import read_mem0
from beliefgraph.features.registries.files import is_registry, parse_registry, write_registry
from beliefgraph.features.text import json_records
from beliefgraph.features.text.extraction import Setting, Voice
from beliefgraph.features.text.judges import LearnedJudge
from beliefgraph.features.text.local_extractor import LocalExtractor
from beliefgraph.kernel.warrant_document import WarrantDocument
from tests.support.fuzzing import as_json, damaged, examples, mutated, soup
from tests.support.registries import BELIEFS, NETWORK, NOGOODS

ROWS = [
    {"id": "a", "text": "Oil is dear", "source": "s", "observedAt": "2026-03-02T09:30:00Z", "value": 1.1},
    {"id": "b", "text": "Walk", "requires": "a", "halfLifeSeconds": 60, "quality": "TOOL_RESULT"},
    {"text": "Ride", "evidence": [{"source": "s", "stance": "SUPPORTS"}], "warrants": [{"unless": ["b"]}]},
]
WARRANT = {
    "schema_version": "warrant-v0.1",
    "warrant_type": "decaying",
    "birth_timestamp": "2026-03-02T09:30:00Z",
    "support_n": 3,
    "coverage_status": "UNCLASSIFIED",
    "relaxation_half_life_seconds": 60,
    "evidence_refs": ["a"],
    "confidence": 0.5,
    "distance_to_centroid": 0.1,
}
MARKDOWN = [
    *(BELIEFS + NOGOODS).split("\n"),
    *("---", "node_count: 9", "```", "### [IN]", "### a b [out] (x)", "### nogood-", "## Nogoods", "- :"),
    *("- Defeated by: x (rebuts, (y", "- Unless: can-bake", "- Depends on: ,", "* **Source**: x", "<!--"),
]
PROSE = [
    *(
        "I ",
        "am ",
        "my ",
        "The port is 80",
        ". ",
        "? ",
        "\n",
        "\n\n",
        "# Risks",
        "- ",
        "> ",
        "| a ",
        "|\n",
        "```",
    ),
    *(
        "claim :: ",
        '"',
        "'",
        "**",
        "[a](",
        ")",
        "ERROR ",
        "10:00:00 ",
        'a=1 msg="',
        "Dr. ",
        "Hi, ",
        "\r",
        "\t",
    ),
]


def assert_storable(value):
    written = json.dumps(value, ensure_ascii=False, default=str)
    assert written.encode(errors="replace").decode() == written


def as_csv(rows):
    rows = [row for row in rows if isinstance(row, dict)]
    table = csv.DictWriter(text := io.StringIO(), dict.fromkeys(key for row in rows for key in row))
    table.writeheader()
    table.writerows({k: v if isinstance(v, str) else as_json(v) for k, v in row.items()} for row in rows)
    return text.getvalue()


def as_lines(rows):
    return "".join(as_json(row) + "\n" for row in rows)


def saved(texts):
    return texts.map(lambda text: text.encode(errors="surrogatepass"))


@examples(100)
@given(st.binary() | damaged("é,中\r\n😀\r\ufeffz\n"))
def test_decoding(data):
    with suppress(BadInput):
        text = decode(data, "f")
        assert_storable(text)
        assert "\r" not in text
        assert not text.startswith("\ufeff")


@examples(100)
@given(mutated(ROWS).map(as_json) | soup(*'{}[]":,\\', "\\ud83d", "\\ude00", "1", "e", "null", "\n"))
def test_json_text(text):
    try:
        outcome = parse_json(text, "f")
    except BadInput as error:
        outcome = str(error)
        assert outcome.startswith(("f, line ", "f, from line "))
    assert_storable(outcome)


@examples(200)
@given(
    saved(mutated(json.loads(NETWORK)).map(as_json) | soup(*MARKDOWN, separator="\n"))
    | st.sampled_from([NETWORK, BELIEFS, NOGOODS]).flatmap(damaged)
)
def test_registries(data):
    try:
        text = decode(data, "f")
        is_registry(text)
        registry = parse_registry(text, "f")
    except BadInput:
        return
    assert_storable(asdict(registry))
    assert len({entry.name for entry in registry.entries}) == len(registry.entries)
    again = parse_registry(write_registry(registry, registry.format).text, "f")
    assert len(again.entries) == len(registry.entries)


@pytest.mark.parametrize("written", [as_lines, as_csv])
@examples(100)
@given(st.data())
def test_claim_files(written, data):
    content = data.draw(saved(mutated(ROWS).map(written)) | damaged(written(ROWS)))
    with suppress(BadInput, LimitExceeded):
        is_claim_file(text := decode(content, "f"))
        claims = read_claims(text, "f", source="f", warn=assert_storable)
        claim_import.check(("f", claim) for claim in claims)
        assert_storable(claims)


MEMORIES = [
    {"id": "1", "memory": "A", "user_id": "u", "created_at": "2026-01-02", "expiration_date": "9999-12-31"},
    {"memory_id": "1", "event": "DELETE", "old_memory": "A", "updated_at": "2026-01-03T00:00:00Z"},
    {"source": "a", "relationship": "likes", "target": "b"},
]
ENTITIES = [
    {"name": "a", "entityType": "t", "observations": ["o"]},
    {"from": "a", "to": "b", "relationType": "r"},
]


@examples(100)
@given(mutated(MEMORIES).map(as_json), mutated(ENTITIES).map(as_json))
def test_memories(mem0, mcp):
    for memories in (
        read_mem0(mem0, "f", Dates(), assert_storable, names_layer=True),
        read_mcp_memory(mcp, "f"),
    ):
        with suppress(BadInput):
            for memory in memories:
                assert memory.text.strip()
                assert_storable(memory.text)


@examples(100)
@given(mutated(WARRANT))
def test_warrant_documents(document):
    with suppress(BadInput, LimitExceeded):
        warrant = WarrantDocument.parse(document)
        assert WarrantDocument.parse(json.loads(warrant.model_dump_json())) == warrant


@examples(150)
@given(soup(*PROSE) | mutated([*ROWS, {"message": 'It is "up".\nclaim :: So 😀 is.'}]).map(as_json))
def test_the_local_extractor(artifact):
    artifact = artifact.encode(errors="replace").decode()
    for claim in LocalExtractor(LearnedJudge(off=True)).extract(artifact, Setting(Voice.PERSON)):
        assert 0 <= claim.start < claim.end <= len(artifact)
        assert claim.text.strip()
        assert_storable(claim.text)
    if (documents := json_records.parsed(artifact)) is not None:
        reader = json_records.RecordReader((), "tool")
        reader.read(documents)
        for record in reader.records:
            assert_storable(" ".join([record.label, *record.fields.values(), *map(" ".join, record.fields)]))
