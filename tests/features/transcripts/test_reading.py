import json
from datetime import UTC, datetime
from itertools import pairwise

import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs import (
    Event,
    EventKind,
    TranscriptReader,
    detect_format,
    hook_events,
)
from tests.support import transcript_logs as logs
from tests.support.other_agents import LOGS
from tests.support.transcript_logs import CLAUDE, FAILURE, claude, claude_call, script_output, unified
from tests.support.transcripts import RULES, folded, json_lines, read, validation

NOW = datetime(2026, 6, 1, tzinfo=UTC)
PASS = "3 passed in 0.10s"
GO_EDIT = claude_call("t1", "Edit", {"file_path": "/app/cart.go"}, "Updated.")


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.mark.parametrize("name", LOGS)
def test_every_format_tells_the_same_story(log, name):
    events, report = read(log, LOGS[name])
    assert report.format == detect_format(log) == name.split()[0]
    assert report.warnings() == []
    asked, _, checked = [event for event in events if event.is_turn]
    assert (asked.text, checked.command.strip(), checked.text.strip()) == (logs.TASK, "pytest", FAILURE)
    assert all(earlier.at < later.at for earlier, later in pairwise(events))
    state = folded(*events)
    assert state.turn == report.turns == 3
    assert state.beliefs["validation"].text.startswith("`pytest` failed after the edits to cart.py: FAILED")
    assert [event.key for event in read(log, LOGS[name])[0]] == [event.key for event in events]


@pytest.mark.parametrize(
    "name",
    [
        "claude-code",
        "codex exec",
        "openai-chat requests",
        "atif",
        "openhands",
        "gemini-cli lines",
        "pi session",
    ],
)
def test_following_a_file_yields_each_event_once(log, name):
    expected = [event.key for event in read(log, LOGS[name])[0]]
    reader, keys, data = TranscriptReader(log, RULES, follow=True), [], LOGS[name].encode()
    for end in [*range(0, len(data), 37), len(data)]:
        log.write_bytes(data[:end])
        keys += [event.key for event in reader.read()]
    assert keys == expected
    assert reader.report.warnings() == []


def test_a_rewritten_document_adds_only_its_new_events(log):
    reader = TranscriptReader(log, RULES)
    log.write_text(json.dumps(logs.chat(("pytest", PASS))))
    assert len(list(reader.read())) == 2
    log.write_text(json.dumps(logs.chat(("pytest", PASS), ("pytest", PASS))))
    assert [event.command for event in reader.read()] == ["pytest"]


def test_damage_is_reported_and_the_rest_is_read(log):
    lines = json_lines(CLAUDE).split("\n")
    odd = json.dumps(claude("user", "a\u2028b \ud83d")).replace("\\u2028", "\u2028")
    text = "\n".join(
        [lines[0], "{oops", '{"type": "novel"}', lines[1] + lines[2], odd, lines[3], lines[4][:40]]
    )
    events, report = read(log, text)
    assert [event.text for event in events] == [logs.TASK, "The file has been updated.", "a\u2028b \ufffd"]
    assert (report.bad_lines, report.unrecognised, report.cut_off) == (
        [2],
        {"records of type novel": 1},
        True,
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings(log, encoding):
    assert read(log, LOGS["claude-code"].replace("\n", "\r\n").encode(encoding))[1].turns == 3


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (LOGS["atif"][:200], "cut off"),
        ("a,b\n1,2\n", "known format"),
        ('{"a": 1}', "known format"),
    ],
)
def test_files_that_are_no_transcript(log, content, message):
    with pytest.raises(BadInput, match=message):
        read(log, content)
    assert detect_format(log) is None


def test_missing_backward_and_future_times_are_put_in_file_order(log):
    stamps = [None, "2026-01-01T10:00:00", "2026-01-01T09:00:00Z", None, "2099-01-01T00:00:00Z"]
    log.write_text(json_lines(claude("user", "next", timestamp=stamp) for stamp in stamps))
    times = [event.at for event in TranscriptReader(log, RULES).read(NOW)]
    ten = datetime(2026, 1, 1, 10, tzinfo=UTC)
    assert [(at - ten).total_seconds() for at in times[:4]] == [-0.001, 0, 0.001, 0.002]
    assert times[4] == NOW


def test_summaries_and_repeated_records_are_no_new_evidence(log):
    summary = claude("user", f"Earlier: {PASS}. Do not deploy.", isCompactSummary=True)
    events, report = read(log, json_lines([*CLAUDE, summary, *CLAUDE[1:3]]))
    assert (report.turns, events[-1].kind, validation(*events)) == (3, EventKind.NOTICE, "failed")
    assert "approval:deploy" not in folded(*events).beliefs


def test_a_subagent_that_edits_voids_earlier_checks(log):
    agent = claude_call("t3", "Agent", {}, "Tidied up.", toolUseResult={"toolStats": {"editFileCount": 1}})
    assert validation(*read(log, json_lines(CLAUDE + agent))[0]) == "pending"


@pytest.mark.parametrize(
    ("command", "state"), [("go build ./...", "complete"), ("go build . | tail", "pending")]
)
def test_a_background_command_is_settled_by_its_notice(log, command, state):
    started = claude_call("t2", "Bash", {"command": command}, "Command running in background with ID: b1.")
    notice = (
        "<task-notification><task-id>b1</task-id><status>completed</status>(exit code 0)</task-notification>"
    )
    events, report = read(log, json_lines([CLAUDE[0], *GO_EDIT, *started, claude("user", notice)]))
    assert (validation(*events[:-1]), validation(*events), report.turns) == ("pending", state, 3)


START = ("exec_command", {"cmd": "pytest"}, unified("running with session ID 7"))
END = ("write_stdin", {"session_id": 7, "chars": ""}, unified("exited with code 0", PASS))
BUILD = "text((await tools.exec_command({cmd: 'make build'})).output)"


@pytest.mark.parametrize(
    ("calls", "state"),
    [
        ([START], "pending"),
        ([START, END], "complete"),
        ([START, ("apply_patch", logs.PATCH, "Success."), END], "pending"),
        ([START, END, ("apply_patch", logs.PATCH, "apply_patch verification failed: no match")], "complete"),
        ([START, END, ("shell", {"command": ["apply_patch", logs.PATCH]}, "Success.")], "pending"),
        (
            [START, END, ("exec", f"await tools.apply_patch({json.dumps(logs.PATCH)})", script_output())],
            "pending",
        ),
        ([("shell", {"command": ["go", "vet"]}, "failed in sandbox")], "failed"),
        ([("shell", {"command": ["go", "vet"]}, "exec command rejected by user")], "pending"),
        ([("shell_command", {"command": "go vet"}, "aborted by user after 3s")], "pending"),
        ([("exec", BUILD, script_output())], "complete"),
        (
            [("exec", BUILD, script_output(header="Script completed\nWall time 10.1 seconds\nOutput:\n"))],
            "pending",
        ),
        ([("exec", BUILD, "Script running with cell ID 4\nWall time 9.0 seconds\nOutput:\n")], "pending"),
        (
            [("exec", BUILD, "Script running with cell ID 4\n"), ("wait", {"cell_id": "4"}, script_output())],
            "complete",
        ),
    ],
)
def test_codex_outcomes(log, calls, state):
    assert validation(*read(log, logs.codex(*calls))[0]) == state


@pytest.mark.parametrize(
    ("screen", "state"), [("gcc -c a.c", "pending"), ("gcc -c a.c\nroot@box:/app# ", "complete")]
)
def test_a_terminal_screen_without_a_prompt_is_still_running(log, screen, state):
    keys = [{"keystrokes": logs.SED + "\n"}, {"keystrokes": "make\n"}]
    assert (
        validation(*read(log, logs.atif(("bash_command", keys, [f"root@box:/app# make\n{screen}"])))[0])
        == state
    )


def test_hooks_and_the_transcript_agree_on_keys_and_beliefs(log):
    tool = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_use_id": "t1"}
    check = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_use_id": "t2"}
    payloads = [
        {"hook_event_name": "SessionStart", "source": "compact"},
        {"hook_event_name": "UserPromptSubmit", "prompt": logs.TASK},
        tool | {"tool_input": {"file_path": "/app/cart.py"}, "tool_response": {"filePath": "/app/cart.py"}},
        check | {"tool_input": {"command": "pytest"}, "error": f"Exit code 1\n{FAILURE}"},
        {"hook_event_name": "Stop", "last_assistant_message": "Done."},
        {"hook_event_name": "UserPromptSubmit", "prompt": logs.TASK},
    ]
    live = {}
    for payload in payloads:
        events = hook_events(payload | {"session_id": "s", "cwd": "/app"}, NOW, live.__contains__, RULES)
        live |= {event.key: event for event in events}
    events, _ = read(log, json_lines([*CLAUDE, claude("assistant", "Done."), claude("user", logs.TASK)]))
    assert list(live) == [event.key for event in events]
    assert folded(*live.values()).beliefs == folded(*events).beliefs


def test_bad_payloads_and_events_are_refused():
    with pytest.raises(BadInput, match="hook_event_name"):
        hook_events([], NOW, set().__contains__, RULES)
    with pytest.raises(BadInput, match="kind"):
        Event.from_json({"key": "a", "kind": "SHOUT"})
