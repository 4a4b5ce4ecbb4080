"""Adds beliefgraph's hooks to an agent's settings file and takes them out, leaving the rest as it is."""

import json
import shlex
import sys
from pathlib import Path
from typing import Any

from beliefgraph.base import private
from beliefgraph.base.errors import BadInput
from beliefgraph.cli import files

_PROGRAM = Path(__file__).resolve().parents[2] / "claude_code_hook.py"
_MARK = f"beliefgraph/{_PROGRAM.name}"
_CLAUDE_CODE = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "Bash|PowerShell|Monitor",
    "PostToolUse": "*",
    "PostToolUseFailure": "*",
    "Stop": None,
}
_CODEX = {
    "SessionStart": None,
    "UserPromptSubmit": None,
    "PreToolUse": "Bash",
    "PostToolUse": ".*",
    "Stop": None,
}
_GEMINI_CLI = {
    "SessionStart": None,
    "BeforeAgent": None,
    "BeforeTool": "run_shell_command",
    "AfterTool": ".*",
    "AfterAgent": None,
}
# Each agent's hooks with the tools that they are for, and a minute in the unit of its timeouts.
_AGENTS = {"claude-code": (_CLAUDE_CODE, 60), "codex": (_CODEX, 60), "gemini-cli": (_GEMINI_CLI, 60_000)}
_HOOKS = _CLAUDE_CODE | _CODEX | _GEMINI_CLI

Settings = dict[str, Any]


def parse(path: Path, data: bytes | None) -> Settings:
    from beliefgraph.base.decoding import decode
    from beliefgraph.base.json_text import parse_json

    try:
        text = decode(data or b"", str(path))
        settings = parse_json(text, str(path)) if text.strip() else {}
    except BadInput as error:
        raise BadInput(f"{error} Nothing was changed.") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(name, []), list) for name in _HOOKS):
        raise BadInput(f"{path} doesn't have the form of settings. Mend it first. Nothing was changed.")
    return dict(settings)


def content(path: Path) -> bytes | None:
    return path.read_bytes() if path.exists() else None


def read(path: Path) -> Settings:
    return parse(path, content(path))


def write(path: Path, settings: Settings) -> None:
    restore(
        path, (json.dumps(settings, indent=2, ensure_ascii=False) + "\n").encode("utf-8", "backslashreplace")
    )


def restore(path: Path, data: bytes) -> None:
    folder = path.resolve().parent
    with private.writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        files.replace(path, data)


def with_hooks(settings: Settings, config: Path, agent: str) -> Settings:
    # A colleague who shares the settings has no such config. Python's own exit code 2 would block the tool.
    run = shlex.join([sys.executable, "-I", "-S", str(_PROGRAM), str(config)])
    command = f"test -f {shlex.quote(str(config))} || exit 0; {run} || exit 1"
    hooks = dict(without_hooks(settings).get("hooks", {}))
    matchers, timeout = _AGENTS[agent]
    for name, matcher in matchers.items():
        group = {"hooks": [{"type": "command", "command": command, "timeout": timeout}]}
        hooks[name] = [*hooks.get(name, []), {"matcher": matcher, **group} if matcher else group]
    return settings | {"hooks": hooks}


def without_hooks(settings: Settings) -> Settings:
    """Whatever held nothing but our hooks goes with them."""
    hooks = dict(settings.get("hooks", {}))
    for name in _HOOKS:
        groups = [kept for group in hooks.get(name, []) for kept in _without_ours(group)]
        if groups:
            hooks[name] = groups
        elif hooks.get(name):
            del hooks[name]
    if hooks == settings.get("hooks", {}):
        return settings
    return settings | {"hooks": hooks} if hooks else {k: v for k, v in settings.items() if k != "hooks"}


def _without_ours(group: Any) -> list[Any]:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list) or not group["hooks"]:
        return [group]
    others = [
        hook for hook in group["hooks"] if not (isinstance(hook, dict) and _MARK in str(hook.get("command")))
    ]
    return [group | {"hooks": others}] if others else []


def pruned(value: Any) -> Any:
    """Without the empty lists and objects that adding and removing an entry may leave or take."""
    if not isinstance(value, dict):
        return value
    return {key: kept for key, inner in value.items() if (kept := pruned(inner)) not in ({}, [])}
