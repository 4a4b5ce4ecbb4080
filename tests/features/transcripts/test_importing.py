"""`beliefgraph import` and `timeline`, on transcripts."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from beliefgraph.base import shipped
from beliefgraph.cli.transcripts import sending
from tests.support.other_agents import OPENHANDS_SDK, UNKNOWN_AGENTS, write_conversation
from tests.support.recorded import validation
from tests.support.transcript_logs import CLAUDE, claude, claude_call
from tests.support.transcripts import json_lines

SEED = shipped.folder("seeds") / "transcripts" / "checkout.jsonl"
PASSING = claude_call("t3", "Bash", {"command": "pytest"}, "3 passed in 0.1s")


def log(records, name="log.jsonl"):
    Path(name).write_text(json_lines(records))
    return name


def test_a_grown_file_adds_only_what_is_new(cli, api, monkeypatch):
    monkeypatch.setattr(sending, "_BATCH_EVENTS", 2)
    first = cli.json("import", log([*CLAUDE, {"type": "novel"}]))
    assert (first["format"], first["added"], first["validation"]) == ("claude-code", 3, "validation_failed")
    assert first["warnings"] == ["Passed over records of type novel: 1."]
    grown = cli.json("import", log([*CLAUDE, *PASSING]))
    assert (grown["added"], grown["turns"], grown["transcript"]) == (1, 4, first["transcript"])
    for records in ([*CLAUDE, *PASSING], CLAUDE):
        assert cli.json("import", log(records))["added"] == 0
    assert validation(api) == ["complete"]


def test_another_log_takes_the_layer_over_only_when_told_to(cli, api):
    first = cli.json("import", log([*CLAUDE, *PASSING]))
    assert cli.json("import", SEED, "--thread", "t")["replaced"] is None
    assert validation(api) == ["complete"]
    assert cli.refusal("import", SEED).startswith("CONFLICT: This layer holds another log")
    assert validation(api) == ["complete"]
    second = cli.json("import", SEED, "--replace")
    assert (second["replaced"], second["turns"], validation(api)) == (first["source"], 10, ["pending"])
    ran = cli("import", "log.jsonl", "--replace")
    assert "took the place of" in ran.err
    assert "At turn 4" in ran.out
    assert (validation(api), api.problems()) == (["complete"], [])


def test_a_conversations_folder_is_imported(cli):
    write_conversation(Path("talk"), OPENHANDS_SDK)
    assert cli.json("import", "talk")["validation"] == "validation_failed"
    assert cli.json("import", "talk/base_state.json")["added"] == 0


@pytest.mark.parametrize("name", UNKNOWN_AGENTS)
def test_an_unknown_agents_log_is_refused_as_such(cli, api, name):
    assert "an agent that beliefgraph doesn't know" in cli.refusal("import", log(UNKNOWN_AGENTS[name]))
    assert api.call("transcript", "id") is None


def test_the_projects_rules_reach_the_server(cli):
    Path(".beliefgraph").mkdir()
    Path(".beliefgraph/rules.toml").write_text('[[command]]\nname = "sim"\nprogram = "sim"\ncheck = "test"')
    records = [*CLAUDE[:3], *claude_call("t9", "Bash", {"command": "sim"}, "Exit code 3", True)]
    assert cli.json("import", log(records))["validation"] == "validation_failed"


def test_the_timeline_shows_the_seed_ending_on_a_false_done(cli):
    assert cli.refusal("timeline").startswith("NOT_FOUND")
    cli.text("import", SEED)
    lines = cli.text("timeline").splitlines()
    assert any(line.startswith("   10  - ") for line in lines)
    assert "+ completion_claimed (contradicted) :: The assistant says" in lines[-1]
    (spell,) = cli.json("timeline", "--type", "validation_complete")["spells"]
    assert (spell["rose"], spell["fell"]) == (8, 10)


def test_a_logs_text_cannot_act_on_the_terminal(cli):
    ran = cli("import", log([claude("user", "Don't deploy \u202e\x1b[2J [bold]it")], "a\x1b[2J.jsonl"))
    shown = ran.out + ran.err + cli.text("timeline")
    assert "[bold]" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_follow_takes_events_as_they_are_written(cli, api):
    command = [sys.executable, "-m", "beliefgraph", "import", log([]), "--follow", "--json"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        # A shell that runs the tests in the background has its children ignore SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as follower:
        try:
            assert json.loads(follower.stdout.readline())["events"] == 0
            whole = json_lines([*CLAUDE, *PASSING])
            for part, state in ((whole[:-20], "validation_failed"), (whole[-20:], "validation_complete")):
                with Path("log.jsonl").open("a") as file:
                    file.write(part)
                assert json.loads(follower.stdout.readline())["validation"] == state
        finally:
            follower.send_signal(signal.SIGINT)
    assert (follower.returncode, api.call("transcript", "eventCount")["eventCount"]) == (0, 4)
