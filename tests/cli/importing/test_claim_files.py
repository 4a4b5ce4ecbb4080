import json
import random
from datetime import timedelta, timezone

import pytest

from beliefgraph.base.dates import Dates
from beliefgraph.base.decoding import decode
from beliefgraph.base.errors import BadInput
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli.importing.claim_files import is_claim_file, read_claims

CSV = """\
id,text,subject,predicate,value,source,quality,observedAt,halfLifeSeconds,requires,unless
hot,"Oven at 230 °C, says ""Probe 1"" now",oven,heat,230.0,probe,TOOL_RESULT,2026-03-02T05:00:00Z,3600,,
bake,Baking can start,,,,,HUMAN_ASSERTION,,,hot|risen,strike
"""
CLAIMS = [
    {
        "id": "hot",
        "text": 'Oven at 230 °C, says "Probe 1" now',
        "subject": "oven",
        "predicate": "heat",
        "value": "230.0",
        "evidence": [
            {
                "source": "probe",
                "quality": "TOOL_RESULT",
                "observedAt": "2026-03-02T05:00:00+00:00",
                "halfLifeSeconds": 3600,
            }
        ],
        "warrants": [],
    },
    {
        "id": "bake",
        "text": "Baking can start",
        "evidence": [],
        "warrants": [{"requires": ["hot", "risen"], "unless": ["strike"], "quality": "HUMAN_ASSERTION"}],
    },
]
JSONL = "".join(json.dumps(claim) + "\n" for claim in CLAIMS)
HEADER, BODY = CSV.split("\n", 1)


def with_delimiter(delimiter):
    return CSV.replace(",", delimiter).replace(f"°C{delimiter}", "°C,")


def read(text, encoding="utf-8", **settings):
    return read_claims(decode(text.encode(encoding), "claims"), "claims", **settings)


TABLE = """\
# Claims

| id | text |subject|predicate|value|source|quality|observedAt|halfLifeSeconds|requires|unless|
|:--|---|---|---|--:|---|---|---|---|---|---|
| `hot` | Oven at 230 °C, says "Probe 1" now |oven|heat|230.0|probe|TOOL_RESULT|2 Mar 2026 5:00|3600|||

Some are derived, as A | B is:

id | text | quality | requires | unless
---|---|---|---|---
bake | Baking can start | HUMAN_ASSERTION | hot\\|risen | strike

That is all.
"""
SAME = {
    "csv": CSV,
    "semicolons": "sep=;\n" + with_delimiter(";"),
    "tabs": with_delimiter("\t"),
    "padded": with_delimiter(", "),
    "title rows": 'Claim\n"Exported, by Kim",,\n\n' + CSV,
    "blank lines": "\n" * 80 + CSV.replace("\n", "\n\n,,,\n"),
    "capitals": HEADER.upper() + "\n" + BODY.replace("TOOL_RESULT", "Tool result"),
    "other headings": CSV.replace("observedAt", "Observed at").replace("requires", "depends_on"),
    "short rows": CSV.replace("3600,,", "3600"),
    "header again": CSV.replace("\nbake", f"\n{HEADER}\nbake"),
    "no last line break": CSV.rstrip(),
    "list as JSON": CSV.replace("hot|risen", '"[""hot"", ""risen""]"'),
    "spreadsheet date": CSV.replace("2026-03-02T05:00:00Z", "2026/3/2 05:00 UTC"),
    "another zone": CSV.replace("05:00:00Z", "10:30:00+05:30"),
    "thousands": CSV.replace("3600", "3\u00a0600"),
    "no zone": CSV.replace("00Z", "00"),
    "German date": CSV.replace("2026-03-02T05:00:00Z", "02.03.2026 05:00"),
    "markdown": TABLE,
    "json": json.dumps(CLAIMS, indent=2),
    "jsonl": JSONL,
    "jsonl with blank lines": "\n" + JSONL.replace("\n", "\n \n").rstrip(),
    "jsonl with a number": JSONL.replace('"230.0"', "230.0"),
    "jsonl in snake case": JSONL.replace("observedAt", "observed_at").replace('"id"', '"type": null, "ID"'),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_every_spelling_gives_the_same_claims(text):
    assert read(text) == CLAIMS
    assert read(text.replace("\n", "\r\n"), "utf-16") == CLAIMS
    assert read(text, "cp1252") == CLAIMS
    assert is_claim_file(text)


def test_flat_fields_join_nested_ones():
    row = {
        "text": "A\u2028B",
        "value": True,
        "sensitivity": "secret",
        "evidence": {"source": "a", "stance": "contradicts", "halfLifeSeconds": 1.125},
        "source": "b",
        "excerpt": "so it is",
        "group": "g",
        "requires": [7],
        "warrantQuality": "human-assertion",
        "warrantLabel": "because",
    }
    assert read(json.dumps(row, ensure_ascii=False), quality=Quality.TOOL_RESULT) == [
        {
            "text": "A\u2028B",
            "value": "true",
            "sensitivity": "SECRET",
            "evidence": [
                {"source": "a", "quality": "TOOL_RESULT", "stance": "CONTRADICTS", "halfLifeSeconds": 1.125},
                {"source": "b", "quality": "TOOL_RESULT", "excerpt": "so it is", "group": "g"},
            ],
            "warrants": [{"requires": ["7"], "unless": [], "quality": "HUMAN_ASSERTION", "label": "because"}],
        }
    ]


def test_the_default_source_supports_only_bare_claims():
    lines = '{"text": "A"}\n{"text": "B", "requires": "a"}\n{"text": "C", "evidence": []}\n'
    assert [claim["evidence"] for claim in read(lines, source="file")] == [
        [{"source": "file", "quality": "EXTERNAL_DOCUMENT"}],
        [],
        [],
    ]
    assert read(lines)[0]["evidence"] == []


def test_empty_flat_lists_make_no_warrant():
    (claim,) = read('{"text": "A", "requires": [], "unless": []}', source="file")
    assert (len(claim["evidence"]), claim["warrants"]) == (1, [])


def test_one_column_keeps_its_commas_and_quoted_line_breaks():
    assert [claim["text"] for claim in read('Text\nOne, two\n"Three\nfour"\n')] == ["One, two", "Three\nfour"]


def test_a_zone_for_the_file_serves_times_without_one():
    text = "text;source;observedAt\nA;s;2026-03-02\nB;s;2026-03-02T10:00Z\n"
    claims = read(text, dates=Dates(zone=timezone(timedelta(hours=2))))
    assert [claim["evidence"][0]["observedAt"] for claim in claims] == [
        "2026-03-01T22:00:00+00:00",
        "2026-03-02T10:00:00+00:00",
    ]


def test_unknown_fields_are_reported_once_but_misspelt_ones_refused():
    warnings = []
    assert len(read(",text,owner\n0,A,Kim\n1,B,Lee\n", warn=warnings.append)) == 2
    assert [warning.split(": ")[1] for warning in warnings] == [
        "'column 1' is not a field, and is ignored from here on.",
        "'owner' is not a field, and is ignored from here on.",
    ]
    with pytest.raises(BadInput, match="Rename it to 'requires'"):
        read("text,requries\nA,b\n", warn=warnings.append)


def test_a_row_of_totals_is_no_claim():
    warnings = []
    text = "text,halfLifeSeconds\nTotal sales rose,60\nTotal,60\n"
    assert [claim["text"] for claim in read(text, source="f", warn=warnings.append)] == ["Total sales rose"]
    assert warnings == ["claims, line 3: this row of totals is ignored."]


REFUSED = [
    (CSV.replace("2026-03-02T05:00:00Z", "02/03/2026"), "line 2: .*'02/03/2026'.*--dates day-first"),
    (CSV.replace("03-02", "02-30"), "no valid date"),
    (CSV.replace("2026-03-02T05:00:00Z", "0001-01-01T00:00+05:00"), "line 2: .* is no valid date"),
    (JSONL.replace("3600", "NaN"), "is 'NaN'. Write a positive number"),
    ("// claims\n" + JSONL, "line 1, column 1: JSON allows no comments"),
    (CSV.replace("3600", "3.600"), "thousands or a fraction"),
    (CSV.replace("3600", "nan"), "positive number"),
    ("Title\n\n" + CSV.replace("HUMAN_ASSERTION", "good"), "line 5: quality is 'good'. Use one of"),
    (CSV.replace(",probe,", ",,"), "needs a source"),
    (CSV[:-20], "line 3: the file is cut off"),
    (CSV[: CSV.index("says")], "line 2: a double quote opens"),
    (JSONL[:-20], r"line 2, column \d+: the JSON is cut off"),
    ("id,text\na,One, two\n", "3 cells under 2 headings"),
    ('id,text\na,"One" two\n', "follows a closing quote"),
    ("id,text\na," + "x" * 200_000, "characters long"),
    ("id,text\nTotal: 2\n", "needs a text"),
    ("text,Text\nA,B\n", "text is given twice"),
    ("text,owner\nA,Kim\n", "'owner' is not a field"),
    ("text,evidence\nA,the log\n", "use the fields source and excerpt"),
    ('{"text": ["A"]}', "text must be text"),
    ('{"text": "A", "warrants": [{}]}', "must name a claim"),
    ('{"text": "A"}\n3', "line 2: each claim must be an object"),
    ("| id | text |\n|-|-|\n| a | One | two |\n", "line 3: there are 3 cells"),
    ("| id | text |\n|-|-|\n| a | On", "line 3: the file is cut off"),
    ("name,age\nKim,30\n", "header row"),
    ("\n", "is empty"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_faults_are_refused_with_the_line_and_the_fix(text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    ['{"role": "user", "text": "Hi"}', '{"id": "s", "type": "session"}', "name,age\n", "# Notes\n", ""],
)
def test_other_files_are_not_claimed(text):
    assert not is_claim_file(text)


@pytest.mark.parametrize("sound", [CSV, JSONL, TABLE], ids=["csv", "jsonl", "markdown"])
def test_mangled_files_give_claims_or_a_clear_error(sound):
    rng = random.Random(0)
    scraps = [*'\n\r\t,;|"[]{}:\\ \x00²٣-', "null", "NaN", "1e999", "\\ud800", "[[]]", ""]
    outcomes = set()
    for _ in range(1000):
        text = sound
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text = text[:at] + rng.choice(scraps) + text[at + rng.choice([0, 0, 1, 6, 900]) :]
        is_claim_file(text)
        try:
            json.dumps(read(text, warn=len), allow_nan=False, ensure_ascii=False).encode()
            outcomes.add("read")
        except BadInput:
            outcomes.add("refused")
    assert outcomes == {"read", "refused"}
