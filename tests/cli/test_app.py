import json
import subprocess
import sys

import pytest
import typer

from beliefgraph.base import discovery
from beliefgraph.base.errors import NotFound
from beliefgraph.cli import main, output
from beliefgraph.cli.app import GROUPS, build

HEAVY = {"neo4j", "strawberry", "graphql", "uvicorn", "networkx", "numpy", "torch", "rich", "jgo", "mcp"}


def leaves(command):
    if not hasattr(command, "commands"):
        return [command]
    return [leaf for child in command.commands.values() for leaf in leaves(child)]


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as ended:
        main(arguments)
    return ended.value.code or 0, *capsys.readouterr()


def imported_by(code):
    script = f"import sys\nold = set(sys.modules)\ntry: {code}\nfinally: print(*set(sys.modules) - old)"
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    return {module.partition(".")[0] for module in printed.splitlines()[-1].split()}


@pytest.mark.parametrize("command", leaves(typer.main.get_command(build())), ids=lambda command: command.name)
def test_every_command_has_help_and_takes_json(command):
    assert command.help
    assert any("--json" in parameter.opts for parameter in command.params)


@pytest.mark.parametrize("arguments", [[], ["--help"], ["-h"]])
def test_help_lists_commands_under_headings(capsys, arguments):
    status, out, _ = run(capsys, *arguments)
    assert status == 0
    assert all(f"\n{heading}:\n" in out for heading in GROUPS)
    assert "\n  serve " in out.partition("\nStart here:")[2].partition("\nAgents:")[0]


def test_help_imports_nothing_heavy():
    imported = imported_by("from beliefgraph.cli import main; main(['--help'])")
    assert "typer" in imported
    assert not imported & HEAVY


def test_discovery_and_transport_need_only_the_standard_library():
    imported = imported_by("import beliefgraph.base.discovery, beliefgraph.base.transport")
    assert imported - sys.stdlib_module_names == {"beliefgraph"}


@pytest.mark.parametrize("arguments", [["serv"], ["stop", "--loudly"], ["serve", "--port", "70000"]])
def test_wrong_usage_is_one_line_or_json(capsys, arguments):
    status, out, err = run(capsys, *arguments)
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert "--help" in err
    status, out, err = run(capsys, *arguments, "--json")
    assert (status, json.loads(out)["error"]["code"], err) == (1, "BAD_INPUT", "")


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (NotFound("No claim '\x1b[2J'.\nCheck it."), r"error: No claim '\x1b[2J'. Check it."),
        (PermissionError(13, "Permission denied", "a.json"), "error: a.json: Permission denied."),
        (KeyError("x"), "error: Unexpected KeyError: 'x'. This is a bug: BELIEFGRAPH_DEBUG=1 shows where."),
    ],
)
def test_a_failure_is_one_safe_line(capsys, monkeypatch, data_dir, error, line):
    def fail(_):
        raise error

    monkeypatch.setattr(discovery, "stop", fail)
    assert run(capsys, "stop") == (1, "", line + "\n")


def test_stopping_nothing_is_no_error(capsys, data_dir):
    status, out, _ = run(capsys, "stop", "--json")
    assert (status, json.loads(out)) == (0, {"stopped": False, "url": None})
    assert not data_dir.exists()


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("naïve 日本語 [bold]x[/] \\n", "naïve 日本語 [bold]x[/] \\n"),
        ("\x1b]0;title\x07", r"\x1b]0;title\x07"),
        ("\x9b2J\x7f\x00", r"\x9b2J\x7f\x00"),
        ("a\r\nfact :: forged\u2028", r"a\r\nfact :: forged\u2028"),
        ("\u202egnp.exe\ud800", r"\u202egnp.exe\ud800"),
    ],
)
def test_stored_text_cannot_act_on_a_terminal(text, shown):
    assert output.safe(text) == shown


def test_results_are_safe_as_text_as_json_and_through_rich(capsys):
    text = "[red]a[/red] :smile:\n\x1b[2J"
    output.show({"text": text}, text, as_json=False)
    assert capsys.readouterr().out == "[red]a[/red] :smile:\n\\x1b[2J\n"
    output.show({"text": text}, text, as_json=True)
    printed = capsys.readouterr().out
    assert "\x1b" not in printed
    assert json.loads(printed) == {"text": text}
    output.console().print("[red]a[/red] :smile:")
    assert capsys.readouterr().out == "[red]a[/red] :smile:\n"
