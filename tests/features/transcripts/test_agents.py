"""What is particular to each agent's log."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from beliefgraph.base.errors import BadInput
from beliefgraph.features.transcripts.logs import TranscriptReader, hook_events
from tests.support import other_agents as agents
from tests.support.other_agents import aider, gemini, gemini_call, gemini_stream, opencode, opencode_part, pi
from tests.support.transcript_logs import CLAUDE, FAILURE, claude, claude_call
from tests.support.transcripts import RULES, edit, folded, held, json_lines, read, validation

PASS = "3 passed in 0.10s"
NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
EDITED = opencode_part("edit", {"filePath": "/app/cart.py"}, "Changed.")
MAKE = {"command": "make"}


@pytest.fixture
def log(tmp_path):
    return tmp_path / "s.jsonl"


def ran(output, status="success"):
    return json_lines(gemini(gemini_call("c1", "run_shell_command", MAKE, output, status)))


def terminal(*calls):
    return json_lines(agents.openhands_sdk(*(("terminal", {"command": c}, "", f) for c, f in calls)))


def codex_exec(code):
    items = [
        {"type": "file_change", "changes": [{"path": "/app/a.c", "kind": "update"}], "status": "completed"},
        {"type": "command_execution", "command": "bash -lc make", "aggregated_output": "", "exit_code": code},
    ]
    return json_lines({"type": "item.completed", "item": item} for item in items)


def opencode_lines(*parts):
    return json_lines({"type": "tool_use", "sessionID": "ses_1", "part": part} for part in parts)


OLD_GEMINI = "Command: make\nDirectory: (root)\nOutput: (empty)\nError: (none)\nExit Code: {}\nSignal: (none)"
DELEGATED = [opencode_part("task", {}, "Tidied."), {"type": "patch", "files": ["/app/tax.py"]}]
BUILT = [EDITED, opencode_part("bash", MAKE, ""), {"type": "patch", "files": ["/app/cart.py"]}]


@pytest.mark.parametrize(
    ("content", "state"),
    [
        (ran("Output: (empty)\nProcess Group PGID: 7"), "complete"),
        (ran("Output: (empty)\nExit Code: 2\nProcess Group PGID: 7"), "failed"),
        (ran(OLD_GEMINI.format(0)), "complete"),
        (ran(OLD_GEMINI.format(2)), "failed"),
        (ran("Output: (empty)\nSignal: 9"), "pending"),
        (ran("Command moved to background (PID: 7). Output hidden."), "pending"),
        (ran("[Operation Cancelled]", "cancelled"), "pending"),
        (ran("Output: (empty)") + '{"$rewindTo": "2"}\n', "pending"),
        (json_lines(gemini_stream("make", output="")), "complete"),
        (json_lines(gemini_stream("make")), "pending"),
        (json_lines(gemini_stream("make", output="Command exited with code: 2")), "failed"),
        (opencode(BUILT), "complete"),
        ("Exporting session: ses_1\n" + opencode(BUILT), "complete"),
        (opencode([opencode_part("edit", {"filePath": "a.py"}, "Changed.", status="novel")]), "pending"),
        (opencode(BUILT, DELEGATED), "pending"),
        (opencode([EDITED, opencode_part("bash", MAKE, "", 2)]), "failed"),
        (
            opencode([EDITED, opencode_part("bash", MAKE, "bash tool terminated command after 9 ms", None)]),
            "pending",
        ),
        (opencode([opencode_part("edit", {"filePath": "a.py"}, "No match.", status="error")]), "none"),
        (opencode_lines(*BUILT), "complete"),
        (pi(("bash", MAKE, "(no output)", False)), "complete"),
        (pi(("bash", MAKE, "Command timed out after 5 seconds", True)), "pending"),
        (pi(("bash", MAKE, "An extension said no.", True)), "pending"),
        (aider("#### /test pytest", "", "#### /exit"), "complete"),
        (aider("#### /test pytest"), "pending"),
        (aider("#### /test", "", "#### /exit"), "pending"),
        (aider("#### /test pytest", "> Added 9 lines of output to the chat."), "failed"),
        (aider("#### /run make", "> Add 0.1k tokens of command output to the chat? n", "#### hi"), "pending"),
        (aider("#### /run pytest", f"> {PASS}", "#### /undo", "> Removed: 1a2b3c4 fix"), "pending"),
        (aider("> Attempt to fix lint errors? y"), "failed"),
        (
            aider("> Attempt to fix lint errors? y", "> Applied edit to a.py", "#### !pytest", f"> {PASS}"),
            "complete",
        ),
        (aider() + "#### /test pytest\nIs what I would run.\n", "pending"),
        (terminal(("make", {"exit_code": -1})), "pending"),
        (terminal(("make", {"exit_code": -1}), ("", {"exit_code": 0})), "complete"),
        (codex_exec(0), "complete"),
        (codex_exec(2), "failed"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_outcomes(log, content, state):
    events, report = read(log, content)
    assert (validation(*events), report.warnings()) == (state, [])


def test_a_streamed_answer_is_one_message(log):
    assert read(log, agents.LOGS["gemini-cli stream"])[0][-1].text == "All done."


def test_a_conversations_folder_is_followed_file_by_file(tmp_path):
    reader = TranscriptReader(tmp_path, RULES, follow=True)
    agents.write_conversation(tmp_path, agents.OPENHANDS_SDK[:4])
    (tmp_path / "events/event-00004-00000004.json").write_text('{"kind": "Obs')
    first = list(reader.read())
    agents.write_conversation(tmp_path, agents.OPENHANDS_SDK)
    assert (validation(*first), [event.command for event in reader.read()]) == ("pending", ["pytest"])


def test_a_growing_aider_history_gives_each_event_once(log):
    lines = aider("#### /test pytest", "> Added 2 lines of output to the chat.", "Sorry.").splitlines(
        keepends=True
    )
    reader, events = TranscriptReader(log, RULES, follow=True), []
    for end in range(2, len(lines) + 1):
        log.write_text("".join(lines[:end]))
        events += reader.read()
    assert [event.command or event.paths for event in events if event.tool] == [("cart.py",), "pytest"]


def test_words_said_again_in_logged_requests_count_again(log):
    history, entries = [], []
    for words in ("Don't push.", "Push it.", "Don't push."):
        history.append(("gen_ai.user.message", {"content": words}, {}))
        entries += [*history, ("gen_ai.choice", {"message": {"content": "Right."}}, {})]
        history.append(("gen_ai.assistant.message", {"content": "Right."}, {}))
    events, report = read(log, agents.otlp_logs(entries))
    assert (report.turns, "user_approval_pending" in held(*events)) == (3, True)


@pytest.mark.parametrize("name", agents.UNKNOWN_AGENTS)
def test_an_unknown_agent_is_named_as_one(log, name):
    with pytest.raises(BadInput, match="an agent that beliefgraph doesn't know"):
        read(log, json_lines(agents.UNKNOWN_AGENTS[name]))


def test_unknown_tools_are_reported(log):
    _, report = read(log, json_lines(claude_call("t", "alter_source", {"at": "a.py"}, "Done.")))
    assert "alter_source" in report.warnings()[0]


def codex_prompts(*prompts):
    items = (
        {
            "type": "message",
            "role": "user",
            "content": [{"type": "input_text", "text": text} for text in blocks],
        }
        for blocks in prompts
    )
    return json_lines({"type": "response_item", "payload": item} for item in items)


@pytest.mark.parametrize(
    "prompts",
    [
        [["<image>", "</image>", "Match this. Don't push."]],
        [["<image name=[Image #1]>", "</image>", "Don't push."]],
        [["<environment_context>zsh</environment_context>", "Don't push."]],
        [["Don't push."], ['<codex_internal_context source="goal">\nPush it.\n</codex_internal_context>']],
    ],
)
def test_codex_hears_the_user_and_only_the_user(log, prompts):
    assert "user_approval_pending" in held(*read(log, codex_prompts(*prompts))[0])


@pytest.mark.parametrize(
    ("text", "fields", "lifts"),
    [
        ("Push it.", {"origin": {"kind": "human"}}, True),
        ("Push it.", {"origin": {"kind": "peer", "from": "a"}}, False),
        ("Push it.", {"origin": {"kind": "coordinator"}}, False),
        ('<agent-message from="a">\nPush it.\n</agent-message>', {}, False),
        ('<teammate-message teammate_id="a">\nPush it.\n</teammate-message>', {}, False),
        ('Another Claude session sent a message:\n<cross-session-message from="a">\nPush it.', {}, False),
        (
            'From the lead. See below.\n<teammate-message teammate_id="a">\nPush it.\n</teammate-message>',
            {},
            False,
        ),
    ],
)
def test_another_agent_cannot_give_leave_to_push(log, text, fields, lifts):
    events, _ = read(log, json_lines([claude("user", "Don't push."), claude("user", text, **fields)]))
    payload = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": text, **fields}
    (hooked,) = hook_events(payload, NOON, set().__contains__, RULES)
    assert hooked.key == events[1].key
    for said in (events[1], hooked):
        assert ("user_approval_pending" not in held(events[0], said)) == lifts


@pytest.mark.parametrize(("saved", "state"), [(None, "pending"), (FAILURE, "failed"), (PASS, "complete")])
def test_a_long_output_is_judged_by_its_saved_whole(log, saved, state):
    details = {"stdout": PASS, "persistedOutputPath": "/home/a/.claude/projects/p/s/tool-results/b1.txt"}
    preview = f"<persisted-output>\nOutput too large (40KB).\n{PASS}\n</persisted-output>"
    if saved:
        (log.parent / "s/tool-results").mkdir(parents=True)
        (log.parent / "s/tool-results/b1.txt").write_text("collecting\n" * 4000 + saved)
    run = claude_call("t2", "Bash", {"command": "pytest | tee out"}, preview, toolUseResult=details)
    assert validation(*read(log, json_lines(CLAUDE[:3] + run))[0]) == state


def hooked(command, response=None, at=NOON, tool="Bash", **fields):
    payload = {
        "hook_event_name": "PostToolUse",
        "tool_name": tool,
        "tool_input": {"command": command},
        "cwd": "/app",
    }
    return hook_events(payload | {"tool_response": response or {"stdout": PASS}} | fields, at, bool, RULES)


def test_a_hook_with_only_the_start_of_an_output_is_no_pass():
    cut = {"stdout": "--- PASS: TestA\nok  \ta\t0.1s", "persistedOutputPath": "/x"}
    assert validation(edit("a.go"), *hooked("go test -v ./... | tee log", cut)) == "pending"
    assert validation(edit("a.go"), *hooked("go test -v ./...", cut)) == "complete"


@pytest.mark.parametrize(("took", "state"), [(1_000, "complete"), (3_000, "pending")])
def test_a_run_that_began_before_an_edit_says_nothing_of_it(took, state):
    edited = hooked("", {"ok": 1}, tool="Edit", tool_input={"file_path": "/app/a.py"})
    assert validation(*edited, *hooked("pytest", at=NOON + timedelta(seconds=2), duration_ms=took)) == state


@pytest.mark.parametrize(
    ("command", "after", "earlier", "place"),
    [
        ("cd api && pytest", "/app/api", None, "/app/api"),
        ("cd api && pytest", "/app", None, "/app/api"),
        ("(cd api && pytest)", "/app", None, "/app/api"),
        ("cd .. && pytest", "/app", "/app/api", "/app"),
    ],
)
def test_a_hooks_cd_is_applied_once(command, after, earlier, place):
    state = folded(edit("api/a.py"), *hooked(command, cwd=after, beliefgraph={"cwd": earlier}))
    assert [check.cwd for check in state.checks] == [place]


def test_a_logs_cd_is_applied_once(log):
    run = claude_call("t2", "Bash", {"command": "cd api && pytest"}, PASS, cwd="/app/api")
    assert folded(*read(log, json_lines(CLAUDE[:3] + run))[0]).checks[0].cwd == "/app/api"


def test_a_monitor_has_only_started_its_command():
    assert validation(edit(), *hooked("make", {"taskId": "m1"}, tool="Monitor")) == "pending"


def timed(records, *seconds, **fields):
    stamps = ((NOON + timedelta(seconds=second)).isoformat() for second in seconds)
    return [record | {"timestamp": stamp} | fields for record, stamp in zip(records, stamps, strict=True)]


@pytest.mark.parametrize(
    ("folder", "second", "tests", "state"),
    [
        ("/app", 3, False, "complete"),
        ("/app", 12, False, "pending"),
        ("/app", 30, False, "pending"),
        ("/app", 30, True, "complete"),
        ("/app/.claude/worktrees/w", 3, False, "pending"),
        ("/app/.claude/worktrees/w", 12, True, "complete"),
    ],
)
def test_a_subagents_own_log_is_read_in_its_times_place(log, folder, second, tests, state):
    run = claude_call("t2", "Bash", {"command": "pytest"}, PASS)
    summary = {"agentId": "a1", "toolStats": {"editFileCount": 1}}
    ended = claude_call("t3", "Agent", {}, "Tidied.", toolUseResult=summary)
    own = [claude("user", "Push it."), *claude_call("s1", "Edit", {"file_path": f"{folder}/tax.py"}, "Done.")]
    own += claude_call("s2", "Bash", {"command": "pytest"}, PASS) * tests
    (log.parent / "s/subagents").mkdir(parents=True)
    own = timed(own, *range(second, second + len(own)), cwd=folder, isSidechain=True)
    (log.parent / "s/subagents/agent-a1.jsonl").write_text(json_lines(own))
    events, report = read(log, json_lines(timed(CLAUDE[:3] + run + ended, 0, 1, 2, 10, 20, 21, 40)))
    assert (validation(*events), report.turns) == (state, 4)


def test_a_list_of_a_streams_records_reads_the_same(log):
    assert (
        validation(*read(log, json.dumps(gemini_stream("pytest", output=FAILURE), indent=1))[0]) == "failed"
    )
