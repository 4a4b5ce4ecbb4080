"""Files as editors, Windows and other programs leave them, through the commands that read them."""

import json
import re
from pathlib import Path

import pytest

from beliefgraph import claude_code_hook
from beliefgraph.base.errors import BadInput
from beliefgraph.cli.importing.claim_files import read_claims
from beliefgraph.cli.transcripts import hook_settings
from beliefgraph.features.registries.files import parse_registry
from beliefgraph.features.transcripts.logs import load_rules, project_rules
from tests.support.registries import NETWORK
from tests.support.transcript_logs import CLAUDE, LOGS, TASK
from tests.support.transcripts import edit, json_lines, read, shell, validation

RULES = "[output]\nfailed_test = ['(?i)diverged à']\n"
ONE_OF_EACH = {name.split()[0]: text for name, text in LOGS.items()}
SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\ufeff" + "\n" * 60 + text.replace("\n", "\n  \n")).encode(),
    "indented": lambda text: ("  " + text.replace("\n", "\n  ")).encode(),
}


def keys(path, content):
    events, report = read(path, content)
    assert (report.turns, report.warnings()) == (3, [])
    return [event.key for event in events]


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_log_has_the_same_events_however_it_was_saved(tmp_path, name):
    path, text = tmp_path / "LOG.JSON", ONE_OF_EACH[name]
    expected = keys(path, text)
    assert {how: keys(path, save(text)) for how, save in SAVINGS.items()} == dict.fromkeys(SAVINGS, expected)


@pytest.mark.parametrize("name", ["claude-code", "codex shell", "openai-chat requests"])
def test_json_lines_may_have_been_through_jq(tmp_path, name):
    path, records = tmp_path / "log", [json.loads(line) for line in LOGS[name].splitlines()]
    spread = "\n".join(json.dumps(record, indent=2) for record in records)
    for text in (spread, json.dumps(records, indent=2), json.dumps(records)):
        assert keys(path, text) == keys(path, LOGS[name])


def test_a_chats_roles_may_be_in_capitals(tmp_path):
    text = LOGS["openai-chat list"]
    shouted = text.replace('"user"', '"USER"').replace('"assistant"', '"Assistant"')
    assert keys(tmp_path / "log", shouted) == keys(tmp_path / "log", text)


def test_whole_numbers_may_have_gained_a_point(tmp_path):
    text = json.dumps(json.loads(LOGS["openhands"], parse_int=float))
    events, report = read(tmp_path / "log", text)
    assert (events[-1].command, events[-1].exit_code, report.warnings()) == ("pytest", 1, [])


def test_a_table_may_stand_in_a_code_fence():
    text = "```csv\ntext\nOil is dear\n```\n"
    assert [claim["text"] for claim in read_claims(text, "f")] == ["Oil is dear"]


def test_settings_with_a_comment_are_refused_as_such(tmp_path):
    with pytest.raises(BadInput, match=r"line 2, column 3: JSON allows no comments.* Nothing was changed"):
        hook_settings.parse(tmp_path, b'{\n  // mine\n  "model": "x"\n}')


def test_a_misspelt_key_does_not_make_a_premise_of_a_conclusion():
    with pytest.raises(BadInput, match="\"justifications\" in place of 'justification'"):
        parse_registry(NETWORK.replace('"justifications"', '"justification"'), "f")


@pytest.mark.parametrize(
    "name", ["claude-code", "codex shell", "openai-chat list", "atif", "otel-genai otlp"]
)
def test_a_log_in_capitals_is_refused_as_such(cli, name):
    Path("log.jsonl").write_text(re.sub(r'"\w+":', lambda key: key[0].upper(), LOGS[name]))
    assert "letter case" in cli.refusal("import", "log.jsonl")


def test_a_last_cell_that_may_be_cut_off_is_reported():
    text = "id,text\na,Oil is de"
    warnings = []
    assert [claim["text"] for claim in read_claims(text, "f", warn=warnings.append)] == ["Oil is de"]
    assert "cut off at 'Oil is de'" in warnings[0]


def test_a_stray_byte_in_a_log_is_reported(cli):
    Path("log.jsonl").write_bytes(json_lines(CLAUDE).replace(TASK, "Café").encode("cp1252"))
    summary = cli.json("import", "log.jsonl")
    assert summary["validation"] == "validation_failed"
    assert "aren't UTF-8" in summary["warnings"][0]


@pytest.mark.parametrize("document", [NETWORK, LOGS["atif"], LOGS["openai-chat list"]], ids=len)
def test_what_spoils_a_json_document_is_named(cli, document):
    for text, cause in (
        (f"```json\n{document}\n```", "line 1, column 1: this is a Markdown code fence"),
        (f"// exported\n{document}", "line 1, column 1: JSON allows no comments"),
        (f"Monday's export\n\n{document}", "line 1, column 1: a title or other text"),
        (f"{document[:-1]},{document[-1]}", "no comma before a closing bracket"),
        (document[:-9], "cut off"),
    ):
        Path("EXPORT.JSON").write_text(text)
        message = cli.refusal("import", "EXPORT.JSON")
        assert cause in message
        assert "Nor is it" not in message


@pytest.mark.parametrize("how", SAVINGS)
def test_project_rules_are_the_same_for_import_and_the_hook(tmp_path, how):
    (tmp_path / ".beliefgraph").mkdir()
    (tmp_path / ".beliefgraph/rules.toml").write_bytes(SAVINGS[how](RULES))
    for text in (project_rules(tmp_path), claude_code_hook._project_rules(str(tmp_path))):
        assert validation(edit(), shell("pytest", "DIVERGED à 3"), rules=load_rules(text)) == "failed"
        assert validation(edit(), shell("pytest", "fail: on purpose"), rules=load_rules(text)) == "complete"


def test_an_observed_file_may_come_from_windows(cli):
    Path("notes.txt").write_bytes(SAVINGS["windows"]("Zoë lives in Porto.\n"))
    assert cli.json("observe", "--file", "notes.txt")["beliefs"][0]["text"] == "Zoë lives in Porto."
    Path("notes.txt").write_bytes(SAVINGS["windows"](""))
    assert "is empty" in cli.refusal("observe", "--file", "notes.txt")


def sightings(api):
    found = api.call("beliefs", "nodes { text evidence { nodes { observedAt } } }")["nodes"]
    return {each["text"]: each["evidence"]["nodes"][0]["observedAt"][:16] for each in found}


def test_excels_german_csv_is_read_and_its_encoding_named(cli, api):
    Path("a.csv").write_bytes("Text;Observed at\r\nDas Café öffnet früh;05.10.2025\r\n".encode("cp1252"))
    assert "read as Windows-1252. If 'Café'" in cli.text("import", "a.csv")
    assert sightings(api) == {"Das Café öffnet früh": "2025-10-05T00:00"}


def test_a_csv_with_no_text_column_is_told_so(cli, api):
    Path("a.csv").write_text("id,statement,source\nc1,Oil is dear,paper\n")
    assert re.search("has no text column.*'statement' is not a field", cli.refusal("import", "a.csv"))
    api.claim({"id": "c1", "text": "Oil is dear"})
    assert cli.json("import", "a.csv")["changes"] == 1


def test_a_registrys_dates_may_be_spelled_out(cli, api):
    dates = {"A": "3 Nov 2025", "B": "04/11/2025", "C": "2025-11-05T09:30:00+01:00", "D": "last week"}
    Path("b.md").write_text("".join(f"### {id} [IN]\n{id}\n- Date: {day}\n" for id, day in dates.items()))
    assert re.search("line 4: .*--dates day-first", cli.refusal("import", "b.md"))
    assert "'D' is dated at its import" in str(cli.json("import", "b.md", "--dates", "day-first")["quirks"])
    assert [sightings(api)[id] for id in "ABC"] == [
        "2025-11-03T00:00",
        "2025-11-04T00:00",
        "2025-11-05T08:30",
    ]
