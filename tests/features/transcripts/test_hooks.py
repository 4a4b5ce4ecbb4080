"""`install claude-code`, and the installed hooks run as Claude Code runs them."""

import json
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from beliefgraph import claude_code_hook
from tests.support.api import Api, Refused
from tests.support.hooks import EDIT, Session, bash
from tests.support.recorded import beliefs, holding, validation
from tests.support.transcript_logs import FAILURE, claude, claude_call

SETTINGS = Path(".claude/settings.json")
THEIRS = (
    '{\n\t"env": {"A": "é"},\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}'
)


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def session(cli, api):
    return Session(cli, api)


def test_a_session_from_prompt_to_commit(session):
    assert session("UserPromptSubmit", prompt="Fix the cart total") == {}
    assert session.edit("t1") == {}
    for name, fields in (("UserPromptSubmit", {"prompt": "Go on"}), ("SessionStart", {"source": "compact"})):
        reply = session(name, **fields)["hookSpecificOutput"]
        assert reply["hookEventName"] == name
        assert (
            "validation_pending :: No check has run since the edits to cart.py" in reply["additionalContext"]
        )

    assert session.before("git status") == {}
    for command in ("git add . && git commit -m x", "git push", "kubectl apply -f app.yaml"):
        reply = session.before(command)["hookSpecificOutput"]
        assert (reply["hookEventName"], reply["permissionDecision"]) == ("PreToolUse", "ask")
        assert "cart.py" in reply["permissionDecisionReason"]

    assert session.stop("I edited cart.py and have not tested it.") == {}
    session("PostToolUseFailure", **bash("pytest"), tool_use_id="t2", error=f"Exit code 1\n{FAILURE}")
    reply = session.stop("Done. The fix is complete.")
    assert "decision" not in reply
    assert "test_total" in reply["hookSpecificOutput"]["additionalContext"]
    assert session.stop("Done. The fix is complete.", again=True) == {}

    session.run("t3", "pytest | tail -1", "3 passed in 0.1s")
    assert (session.before("git commit -m x"), session.stop("All done.")) == ({}, {})
    assert holding(session.api) == ["action_ready", "completion_claimed", "validation_complete"]


def test_a_belief_that_an_operator_retracts_raises_no_objection(session):
    session.edit("t1")
    (pending,) = beliefs(session.api, filter={"type": "validation_pending"})
    session.api.call("retract", id=pending["id"])
    assert session.before("git push") == {}


def test_with_the_server_down_work_goes_on_and_is_caught_up_later(session):
    session.edit("t1")
    session.run("t2", "pytest", "3 passed in 0.1s")
    session.log(
        *claude_call("t1", "Edit", EDIT["tool_input"], "Updated."),
        *claude_call("t2", "Bash", {"command": "pytest"}, "3 passed in 0.1s"),
    )
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with session.configured(url=f"http://127.0.0.1:{closed.getsockname()[1]}"):
            replies = [session.edit("t3"), session.before("git push")]
    with session.configured(url=None):
        replies.append(session.stop("Done."))
    assert all(list(reply) == ["systemMessage"] and "catch up" in reply["systemMessage"] for reply in replies)
    assert validation(session.api) == ["complete"]

    session.log(claude("user", "Don't deploy"), *claude_call("t3", "Edit", EDIT["tool_input"], "Updated."))
    session.log(claude("user", "Where are we?"))
    context = session("UserPromptSubmit", prompt="Where are we?")["hookSpecificOutput"]["additionalContext"]
    assert "validation_pending" in context
    assert "user_approval_pending" in context
    assert session.api.call("transcript", "turns")["turns"] == 5


def test_a_result_that_fired_no_hook_is_taken_from_the_transcript(session):
    refusal = "The user doesn't want to proceed with this tool use."
    session.log(*claude_call("t1", "Bash", {"command": "git push"}, refusal, is_error=True))
    assert "was refused" in session.before("git push")["hookSpecificOutput"]["permissionDecisionReason"]


def test_the_hook_takes_project_rules_and_survives_bad_input(session):
    assert "session_id" in session("Stop", session_id=None)["systemMessage"]
    Path(".beliefgraph").mkdir()
    Path(".beliefgraph/rules.toml").write_text("oops")
    assert "TOML" in session.edit("t0")["systemMessage"]
    Path(".beliefgraph/rules.toml").write_text('[[command]]\nname = "sim"\nprogram = "sim"\ncheck = "test"')
    assert (session.edit("t1"), session.run("t2", "sim", "fine \ud800")) == ({}, {})
    assert validation(session.api) == ["complete"]


def test_the_hook_imports_only_the_standard_library():
    command = [sys.executable, "-I", "-S", "-X", "importtime", claude_code_hook.__file__, "none"]
    done = subprocess.run(command, input="{}", capture_output=True, text=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()[1:]}
    assert "json" in imported
    assert imported <= sys.stdlib_module_names


@pytest.mark.parametrize("existing", [False, True])
def test_uninstall_undoes_install_exactly(cli, api, existing):
    if existing:
        SETTINGS.parent.mkdir()
        SETTINGS.write_text(THEIRS)
        SETTINGS.chmod(0o640)
        Path(".mcp.json").write_text('{"mcpServers": {}}')
    before = files()
    cli.text("install", "claude-code")
    config = Path(cli.json("install", "claude-code")["keyFile"])
    key = json.loads(config.read_text())["key"]
    hooks = Api(api.server, api.scope, key)
    assert hooks.call("me", "role namespaces") == {"role": "HARNESS", "namespaces": [api.namespace]}
    assert stat.S_IMODE(config.stat().st_mode) == 0o600
    assert not any(key.encode() in content for content in files().values() if content)
    assert len(json.loads(SETTINGS.read_text())["hooks"]["Stop"]) == 1 + existing
    assert "beliefgraph" in json.loads(Path(".mcp.json").read_text())["mcpServers"]
    assert Path(".claude/skills/beliefgraph/SKILL.md").is_file()

    assert cli.json("uninstall")["revoked"]
    assert (files(), config.parent.exists()) == (before, False)
    assert not existing or stat.S_IMODE(SETTINGS.stat().st_mode) == 0o640
    keys = api.call("keys", "namespaces revokedAt")
    assert [bool(each["revokedAt"]) for each in keys if each["namespaces"] == [api.namespace]] == [True, True]
    with pytest.raises(Refused, match="UNAUTHENTICATED"):
        hooks.lines()
    assert cli.json("uninstall", "claude-code") == {"changed": [], "revoked": False}


def test_uninstall_keeps_what_was_edited_since(cli):
    cli.text("install", "claude-code", "--local")
    local = Path(".claude/settings.local.json")
    settings = json.loads(local.read_text())
    theirs = {"type": "command", "command": "true"}
    settings["hooks"]["Stop"][0]["hooks"].append(theirs)
    local.write_text(json.dumps(settings | {"model": "x"}))
    cli.text("uninstall")
    assert json.loads(local.read_text()) == {"hooks": {"Stop": [{"hooks": [theirs]}]}, "model": "x"}
    assert not SETTINGS.exists()


@pytest.mark.parametrize("broken", ["{,}", "[]", '{"hooks": {"Stop": 1}}'])
def test_broken_settings_are_refused_untouched(cli, broken):
    SETTINGS.parent.mkdir()
    SETTINGS.write_text(broken)
    before = files()
    assert cli.refusal("install", "claude-code").startswith("BAD_INPUT")
    assert (files(), Path("../data/claude-code").exists()) == (before, False)
