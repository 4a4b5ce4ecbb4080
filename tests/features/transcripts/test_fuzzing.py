"""Whatever a log, a hook or a command holds, it gives events that can be stored, or a clear error."""

import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs import (
    detect_format,
    hook_events,
    load_rules,
    mask,
    objection_to_command,
)
from beliefgraph.features.transcripts.logs.output import prepare
from tests.support.fuzzing import as_json, damaged, examples, mutated, soup
from tests.support.other_agents import LOGS
from tests.support.transcript_logs import FAILURE
from tests.support.transcripts import RULES, assistant, edit, folded, read, shell, user, validation

HOOK = {
    "hook_event_name": "PostToolUse",
    "session_id": "s",
    "cwd": "/app",
    "tool_name": "Bash",
    "tool_use_id": "t",
    "tool_input": {"command": "cd a && pytest", "file_path": "a.py", "task_id": "b"},
    "duration_ms": 9,
    "beliefgraph": {"cwd": "/", "tree": {"top": "/app", "changes": [{"path": "a.py", "during": True}]}},
    "tool_response": {"stdout": FAILURE, "task": {"status": "failed", "exitCode": 1}},
}
SHELL = [
    *(
        "pytest",
        "sed -i",
        "cp",
        "mv",
        "rm",
        "tee",
        "git -C",
        "git stash",
        "git commit",
        "cd",
        "find",
        "-exec",
    ),
    *("for x in", "do", "done", "if", "then", "fi", "case", "f()", "xargs", "bash -c", "eval", "set -e"),
    *(
        "python",
        "-c",
        "-m",
        "uv run",
        "timeout",
        "gcc",
        "-o",
        "--",
        "a.py",
        "echo $?",
        "head",
        "tail",
        "grep",
    ),
    *("x=", "$x", '"$x"', "$(", "${", "$'", "&&", "||", "2>&1", "<<E", "<<<", "E", *"(){}`'\"|;&><\\\n"),
]
SECRETS = [
    *(
        "password",
        "TOKEN",
        "_KEY",
        "Authorization",
        "Bearer ",
        "mysql ",
        " -p",
        "curl -u ",
        "cookie: ",
        "://",
    ),
    *("ghp_", "sk-", "Zq7" * 8, "a", "[MASKED]", "-----BEGIN PRIVATE KEY-----", " --", *"=:\"'\\@ \n(&"),
]
WORDS = ["Done", "don't", "deploy", "commit", "OK", "shall I", "but", "```", "<a>", "</a>", *".?,>\n"]
TOML = [
    *("[[command]]", "[[wrapper]]", "[output]", "[half_lives]", "[files]", 'name = "a"', "program = 'a'"),
    *(
        "program = '('",
        "args = []",
        "check = 1",
        "region = {}",
        "operands = -1",
        "code = '(?i)a{99999999999}'",
    ),
    *(
        "fix_attempted = nan",
        f"fix_attempted = {'9' * 5000}",
        "command = 1",
        "output = []",
        "a = " + "[" * 2000,
    ),
]


def assert_storable(events):
    for event in events:
        assert prepare(event, RULES).key == event.key
        assert json.dumps(event.to_json(), ensure_ascii=False).encode()
        assert event.exit_code is None or -(2**31) <= event.exit_code < 2**31


@pytest.mark.parametrize("name", LOGS)
@examples(15)
@given(st.data())
def test_logs(tmp_path, name, data):
    text = LOGS[name]
    layout = {"indent": 1} if "\n " in text else {}
    lines = [text] if layout else text.strip().split("\n")
    records = [] if name == "aider" else [json.loads(each) for each in lines]
    rewritten = mutated(records).map(lambda each: "".join(as_json(r, **layout) + "\n" for r in each).encode())
    try:
        events, report = read(tmp_path / "log", data.draw(rewritten | damaged(text)))
    except BadInput:
        return
    assert detect_format(tmp_path / "log") == report.format
    assert len({event.key for event in events}) == len(events)
    assert_storable(events)
    assert not events or folded(*events).turn == report.turns


@examples(60)
@given(
    st.sampled_from(["Bash", "Edit", "TaskOutput"]).flatmap(lambda tool: mutated(HOOK | {"tool_name": tool}))
)
def test_hooks(payload):
    with suppress(BadInput):
        events = hook_events(payload, datetime(2026, 1, 1, tzinfo=UTC), set().__contains__, RULES)
        assert_storable(events)
        assert folded(user("Go"), *events).turn == 1 + sum(event.is_turn for event in events)


@examples(200)
@given(soup(*SHELL, separator=" "))
def test_no_command_makes_a_pass_of_a_failure(command):
    command = command.encode(errors="replace").decode()
    objection_to_command(folded(edit()), command, RULES)
    assert validation(edit(), shell(command, FAILURE, 1)) != "complete"


@examples(60)
@given(soup(*WORDS, separator=" "))
def test_no_words_validate_an_edit(words):
    words = words.encode(errors="replace").decode()
    assert validation(edit(), assistant(words), user(words)) == "pending"


@examples(200)
@given(soup(*SECRETS))
def test_masking_twice_changes_nothing(text):
    assert mask(mask(text)) == mask(text)


@examples(20)
@given(soup(*TOML, separator="\n").map(lambda text: "\n".join(text.split("\n")[:4])))
def test_project_rules(text):
    with suppress(BadInput):
        assert validation(edit(), shell("pytest", FAILURE, 1), rules=load_rules(text)) == "failed"
