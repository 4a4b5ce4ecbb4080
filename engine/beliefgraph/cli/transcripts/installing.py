"""Connecting Claude Code to beliefgraph, and undoing it."""

import contextlib
import json
import os
import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from beliefgraph.base import discovery, private
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BeliefGraphError, Conflict
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, Namespace
from beliefgraph.cli.transcripts import hook_settings

commands = typer.Typer()

_SHARED, _LOCAL, _SERVERS = ".claude/settings.json", ".claude/settings.local.json", ".mcp.json"
_SKILLS = ".claude/skills"


class Harness(StrEnum):
    CLAUDE_CODE = "claude-code"


Target = Annotated[Harness, typer.Argument(metavar="claude-code", help="The coding agent.")]
Project = Annotated[
    Path, typer.Option(metavar="DIR", exists=True, file_okay=False, resolve_path=True, help="The project.")
]


class _Installation:
    """A project's private files: the hook's config with its key, and what the project's files were before."""

    def __init__(self, project: Path, data_dir: Path | None) -> None:
        from hashlib import sha256

        self.project, self.data_dir = project, DataDir(data_dir).path
        self.folder = self.data_dir / "claude-code" / sha256(os.fsencode(project)).hexdigest()[:16]
        self.config, self._originals = self.folder / "hook.json", self.folder / "originals.json"
        # Reading them all first means that a broken one stops the command before anything changes.
        self.settings = {name: hook_settings.read(project / name) for name in (_SHARED, _LOCAL, _SERVERS)}

    @staticmethod
    def _saved(path: Path) -> dict[str, Any]:
        try:
            return dict(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}

    def hook(self) -> dict[str, Any]:
        return self._saved(self.config)

    def keep_originals(self, names: list[str]) -> None:
        contents = {name: hook_settings.content(self.project / name) for name in names}
        files = {name: None if data is None else data.hex() for name, data in contents.items()}
        absent = [name for name in (_SKILLS, ".claude") if not (self.project / name).exists()]
        saved = self._saved(self._originals)
        originals = {"files": files | saved.get("files", {}), "absent": saved.get("absent", absent)}
        private.write(self._originals, json.dumps(originals))

    def restore_originals(self) -> None:
        """Byte for byte, for each file that says nothing now that it didn't say then."""
        saved = self._saved(self._originals)
        for name, kept in saved.get("files", {}).items():
            path, data = self.project / name, None if kept is None else bytes.fromhex(kept)
            then, now = hook_settings.parse(path, data), hook_settings.read(path)
            if hook_settings.pruned(then) != hook_settings.pruned(now):
                continue
            if data is None:
                path.resolve().unlink(missing_ok=True)
            else:
                hook_settings.restore(path, data)
        for name in saved.get("absent", ()):
            with contextlib.suppress(OSError):
                (self.project / name).rmdir()

    def set_hooks(self, into: str | None) -> list[str]:
        """Leaves the hooks in one settings file or in none, and tells which files changed."""
        changed = []
        for name in (_SHARED, _LOCAL):
            old = self.settings[name]
            new = (
                hook_settings.with_hooks(old, self.config)
                if name == into
                else hook_settings.without_hooks(old)
            )
            if new != old:
                hook_settings.write(self.project / name, new)
                changed.append(name)
        return changed

    def revoke(self, hook: dict[str, Any]) -> bool:
        """Whether the key in the config `hook` has stopped working. If not, it says how to stop it."""
        from beliefgraph.base.transport import Transport

        try:
            endpoint = discovery.find(self.data_dir, start=False)
            with Transport(endpoint.url, endpoint.key) as transport:
                transport.call("revoke_key", id=hook["key_id"])
        except BeliefGraphError as error:
            output.note(f"The hooks' key {hook['key_id']} is deleted here, but was not revoked. {error}")
            return False
        return True


@commands.command()
def install(
    harness: Target,
    project: Project = Path(),
    local: Annotated[
        bool, typer.Option("--local", help="Put the hooks in settings.local.json, which is not committed.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Add beliefgraph's hooks, MCP server and skill to a project's Claude Code settings."""
    from beliefgraph.mcp import installation as extras

    installation, settings = _Installation(project, data_dir), _LOCAL if local else _SHARED
    earlier = installation.hook()
    with options.connect(data_dir) as transport:
        key = transport.call("create_hook_key", name=f"{harness}-hooks", namespace=namespace)["createKey"]
        # The local server's port may change, so the hook looks that one up each time.
        url = transport.url if os.environ.get("BELIEFGRAPH_URL", "").strip() else None
    installation.keep_originals([settings, _SERVERS])
    place = {"url": url, "data_dir": str(installation.data_dir), "namespace": namespace}
    private.write(installation.config, json.dumps(place | {"key": key["secret"], "key_id": key["id"]}))
    if earlier:
        installation.revoke(earlier)

    chosen = data_dir or os.environ.get("BELIEFGRAPH_DATA_DIR")
    extras.add_server(
        project / _SERVERS,
        ["--namespace", namespace, *(["--data-dir", str(installation.data_dir)] if chosen else [])],
    )
    try:
        extras.add_skill(project / _SKILLS)
    except Conflict as edited:
        output.note(str(edited))
    installation.set_hooks(settings)
    result = {
        "settings": str(project / settings),
        "servers": str(project / _SERVERS),
        "skills": str(project / _SKILLS),
        "namespace": namespace,
        "keyId": key["id"],
        "keyFile": str(installation.config),
    }
    text = (
        f"The hooks are in {result['settings']}, and their key in {result['keyFile']}.\n"
        f"The MCP server is in {_SERVERS}, and the skill in {_SKILLS}.\n"
        f"Each Claude Code session that starts from now on is a thread of the namespace {namespace!r}."
    )
    output.show(result, text, as_json)


@commands.command()
def uninstall(
    harness: Target = Harness.CLAUDE_CODE,
    project: Project = Path(),
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Undo `install`, and revoke the hooks' key. Stored beliefs stay."""
    from beliefgraph.mcp import installation as extras

    installation = _Installation(project, data_dir)
    changed = [_SERVERS] if extras.remove_server(project / _SERVERS) else []
    changed += [_SKILLS] if extras.remove_skill(project / _SKILLS) else []
    changed += installation.set_hooks(None)
    installation.restore_originals()
    hook = installation.hook()
    revoked = bool(hook) and installation.revoke(hook)
    if installation.folder.exists():
        shutil.rmtree(installation.folder)
    text = (
        f"Removed from {', '.join(changed)}."
        if changed
        else f"Nothing is installed for {harness} in {project}."
    )
    output.show({"changed": [str(project / name) for name in changed], "revoked": revoked}, text, as_json)
