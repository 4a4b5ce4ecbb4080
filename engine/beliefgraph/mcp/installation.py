"""Adds and removes the MCP entry and the skill. Each function returns whether it changed a file."""

import contextlib
import json
import stat
import sys
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from beliefgraph.base import private
from beliefgraph.base.errors import BadInput, Conflict

NAME = "beliefgraph"
_SERVERS = "mcpServers"
_STAMP = "<!-- Written by beliefgraph, which leaves this file alone once it is edited: "


def add_server(config: Path, options: Sequence[str] = (), under: Sequence[str] = ()) -> bool:
    """`options` are those of `beliefgraph mcp`, and `under` the keys that lead to the servers' section."""
    settings = _settings(config)
    servers = _section(settings, (*under, _SERVERS), config)
    # This interpreter, as the agent's PATH may not have it; -P, as its project may have an `mcp` folder.
    launch = {"type": "stdio", "command": sys.executable, "args": ["-P", "-m", NAME, "mcp", *options]}
    earlier = servers.get(NAME)
    entry = {**earlier, **launch} if isinstance(earlier, dict) else launch
    if entry == earlier:
        return False
    servers[NAME] = entry
    # A file with sections is the user's own, where the agent also keeps its sign-in.
    _save(config, json.dumps(settings, indent=2) + "\n", 0o600 if under else 0o644)
    return True


def remove_server(config: Path, under: Sequence[str] = ()) -> bool:
    settings, keys = _settings(config), [*under, _SERVERS]
    if _section(settings, keys, config).pop(NAME, None) is None:
        return False
    while keys and not _section(settings, keys, config):
        emptied = keys.pop()
        del _section(settings, keys, config)[emptied]
    if settings or config.is_symlink():
        _save(config, json.dumps(settings, indent=2) + "\n")
    else:
        config.unlink()
    return True


def skill_file(skills: Path) -> Path:
    return skills / NAME / "SKILL.md"


def add_skill(skills: Path) -> bool:
    file, text = skill_file(skills), _stamped(Path(__file__).with_name("SKILL.md").read_text("utf-8"))
    earlier = _text(file)
    if earlier == text:
        return False
    if earlier is not None and not _is_untouched(earlier):
        raise Conflict(f"{file} has been edited. To have it replaced, move it away first.")
    _save(file, text)
    return True


def remove_skill(skills: Path) -> bool:
    """An edited skill is the user's, and stays."""
    file = skill_file(skills)
    earlier = _text(file)
    if earlier is None or not _is_untouched(earlier):
        return False
    file.unlink()
    with contextlib.suppress(OSError):
        file.parent.rmdir()
        skills.rmdir()
    return True


def _stamped(body: str) -> str:
    return f"{body}\n{_STAMP}{sha256(body.encode()).hexdigest()[:16]} -->\n"


def _is_untouched(text: str) -> bool:
    return text == _stamped(text.rpartition(f"\n{_STAMP}")[0])


def _text(file: Path) -> str | None:
    with private.writing_to(file.parent):
        try:
            return file.read_text("utf-8-sig")
        except FileNotFoundError:
            return None
        except UnicodeDecodeError:
            raise BadInput(
                f"{file} is not UTF-8 text. Mend it or move it away. Nothing was changed."
            ) from None


def _settings(config: Path) -> dict[str, Any]:
    try:
        settings = json.loads((_text(config) or "").strip() or "{}")
    except ValueError as error:
        raise BadInput(f"{config} is not valid JSON ({error}). Mend it first. Nothing was changed.") from None
    if not isinstance(settings, dict) or not isinstance(settings.get(_SERVERS, {}), dict):
        raise BadInput(f"{config} must be a JSON object, as must its {_SERVERS}. Nothing was changed.")
    return settings


def _section(settings: dict[str, Any], keys: Sequence[str], config: Path) -> dict[str, Any]:
    for key in keys:
        settings = settings.setdefault(key, {})
        if not isinstance(settings, dict):
            raise BadInput(f"In {config}, {key} must be a JSON object. Mend it first.")
    return settings


def _save(file: Path, text: str, new_mode: int = 0o644) -> None:
    """In one step, through any link, and with the permissions that the file had."""
    file = file.resolve()
    with private.writing_to(file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
        mode = stat.S_IMODE(file.stat().st_mode) if file.exists() else new_mode
        private.write(file, text)
        file.chmod(mode)
