"""The installed hooks in a real checkout, behind a proxy, and for Codex and Gemini CLI."""

import json
import stat
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from tests.support.hooks import Session, bash
from tests.support.recorded import validation
from tests.support.transcript_logs import FAILURE, PATCH

PASS = "3 passed in 0.1s"


def git(*arguments):
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def checkout(cli):
    git("init")
    Path("cart.py").write_text("a = 1\n")
    git("add", ".")
    git("commit", "-m", "Begin")
    Path("mine.sh").write_text("echo never added\n")


@pytest.fixture
def session(cli, api, checkout):
    return Session(cli, api)


def objection(session, command="git commit -am a", **fields):
    reply = session("PreToolUse", **bash(command), tool_use_id="next", **fields)
    return reply.get("hookSpecificOutput", {}).get("permissionDecisionReason")


def run(session, id, command, stdout, meanwhile):
    session("PreToolUse", **bash(command), tool_use_id=id)
    meanwhile()
    session.run(id, command, stdout)


def test_no_change_on_disk_slips_past_a_pass(session):
    cart = Path("cart.py")
    assert objection(session) is None
    cart.write_text("a = 2\n")
    assert "cart.py" in objection(session)

    run(session, "t1", "pytest", PASS, lambda: Path("junit.xml").write_text("<ok/>"))
    run(session, "t2", "black .", "", lambda: cart.write_text("a = 2\n\n"))
    cart.touch()
    git("commit", "-am", "Two")
    assert objection(session, "git push") is None

    run(session, "t3", "pytest", PASS, lambda: Path("tax.py").write_text("b = 1\n"))
    assert "tax.py" in objection(session)
    run(session, "t4", "sed -i s/1/2/ tax.py && pytest", PASS, lambda: Path("tax.py").write_text("b = 2\n"))
    assert validation(session.api) == ["complete"]

    git("checkout", "HEAD~")
    assert "several files" in objection(session, "git push")
    assert session.api.problems() == []


def test_a_new_session_inherits_what_the_last_left_unchecked(session):
    Path("cart.py").write_text("a = 2\n")
    session.id = "after-clear"
    assert "cart.py" in session("SessionStart", source="clear")["hookSpecificOutput"]["additionalContext"]
    session.run("t1", "pytest", PASS)
    session.id = "after-another"
    assert (session("SessionStart", source="clear"), objection(session)) == ({}, None)


def test_a_worktree_is_checked_and_gated_by_itself(session):
    git("worktree", "add", "../side")
    side = {"cwd": str(Path("../side").resolve()), "agent_id": "a1"}
    Path("../side/cart.py").write_text("a = 3\n")
    session("PostToolUse", **bash("ls"), tool_use_id="s1", tool_response={}, **side)
    session.run("t1", "pytest", PASS)
    assert (objection(session), "cart.py in side" in objection(session, **side)) == (None, True)


def test_a_failure_after_the_cut_of_a_long_output_is_seen(cli, api):
    session, saved = Session(cli, api), Path("../out.txt").resolve()
    saved.write_text(f"{PASS}\n" + "collecting\n" * 100_000 + FAILURE)
    session.edit("t1")
    response = {"stdout": PASS, "persistedOutputPath": str(saved)}
    session("PostToolUse", **bash("pytest -v | tee log"), tool_use_id="t2", tool_response=response)
    assert validation(session.api) == ["failed"]
    assert "Monitor" in json.loads(session.settings.read_text())["hooks"]["PreToolUse"][0]["matcher"]
    reply = session("PreToolUse", tool_name="Monitor", tool_input={"command": "git push"})
    assert reply["hookSpecificOutput"]["permissionDecision"] == "ask"


class Proxy(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        answer = {"output": {"systemMessage": self.request_version}, "behind": False, "checked": None}
        body = (
            json.dumps({"data": {"claudeCodeHook": answer}}).encode() if self.path == "/graphql" else b"<p>No"
        )
        self.send_response(200 if self.path == "/graphql" else 502)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in (body[:3], body[3:], b""):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


def test_the_hook_speaks_as_a_proxy_expects(cli, api):
    session = Session(cli, api)
    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        with session.configured(url=f"http://127.0.0.1:{proxy.server_port}"):
            assert session.edit("t1") == {"systemMessage": "HTTP/1.1"}
        with session.configured(url=f"http://127.0.0.1:{proxy.server_port}/down"):
            assert "502 Bad Gateway" in session.edit("t2")["systemMessage"]
        proxy.shutdown()


def test_codex(cli, api, checkout):
    session = Session(cli, api, "codex")
    patch = {"tool_name": "apply_patch", "tool_input": {"command": PATCH}, "tool_response": "Success."}
    session("PostToolUse", **patch, tool_use_id="c1")
    assert session.before("git commit -am a")["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert session.stop("Done.")["decision"] == "block"
    session("UserPromptSubmit", prompt="Commit it as it is.")
    assert (objection(session), "cart.py" in objection(session, "git push")) == (None, True)
    session("PostToolUse", **bash("pytest"), tool_use_id="c2", tool_response=PASS)
    assert (objection(session, "git push"), session.stop("Done.")) == (None, {})


def test_gemini_cli(cli, api, checkout):
    session = Session(cli, api, "gemini-cli")

    def shell(hook, command, **fields):
        return session(hook, tool_name="run_shell_command", tool_input={"command": command}, **fields)

    Path("cart.py").write_text("a = 2\n")
    session("AfterTool", tool_name="replace", tool_input={"file_path": "cart.py"}, tool_response={})
    assert session("BeforeAgent", prompt="Go on")["hookSpecificOutput"]["hookEventName"] == "BeforeAgent"
    shell("AfterTool", "make", tool_response={"llmContent": "Output: (empty)\nExit Code: 2"})
    asked = shell("BeforeTool", "git push")
    assert (asked["decision"], "`make` failed" in asked["systemMessage"]) == ("ask", True)
    assert session("AfterAgent", prompt_response="Done.", stop_hook_active=False)["decision"] == "block"
    shell("AfterTool", "make", tool_response={"llmContent": "Output: (empty)"})
    assert shell("BeforeTool", "git push") == {}
    assert "beliefgraph" in json.loads(session.settings.read_text())["mcpServers"]


@pytest.mark.parametrize("agent", ["codex", "gemini-cli"])
def test_uninstall_leaves_nothing_of_another_agents(cli, agent):
    assert "--local" in cli.refusal("install", agent, "--local")
    cli.text("install", agent)
    assert cli.json("uninstall", agent)["revoked"]
    assert list(Path().iterdir()) == []


def test_a_local_install_writes_no_shared_file(cli):
    own = Path("../home/.claude.json")
    cli.text("install", "claude-code")
    cli.text("install", "claude-code", "--local")
    assert not Path(".mcp.json").exists()
    assert stat.S_IMODE(own.stat().st_mode) == 0o600
    saved = json.loads(own.read_text())
    assert list(saved["projects"][str(Path.cwd())]["mcpServers"]) == ["beliefgraph"]
    own.write_text(json.dumps(saved | {"theme": "dark"}))
    cli.text("uninstall")
    assert (json.loads(own.read_text()), list(Path().iterdir())) == ({"theme": "dark"}, [])
