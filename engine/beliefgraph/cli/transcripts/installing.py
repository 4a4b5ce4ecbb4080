"""Connecting a coding agent to beliefgraph, and undoing it."""

import contextlib
import json
import os
import posixpath
import shlex
import shutil
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from beliefgraph.base import discovery, private
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BadInput, BeliefGraphError, Conflict
from beliefgraph.cli import options, output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, AsJson, DataDirectory, Namespace
from beliefgraph.cli.transcripts import hook_settings

commands = typer.Typer()


class Harness(StrEnum):
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    GEMINI_CLI = "gemini-cli"


class _Layout(NamedTuple):
    """Where an agent keeps its hooks, MCP servers and skills, and what its user must still do."""

    title: str
    shared: str
    skills: str
    local: str | None = None
    servers: str | None = None
    afterwards: str = ""


_LAYOUTS = {
    Harness.CLAUDE_CODE: _Layout(
        "Claude Code", ".claude/settings.json", ".claude/skills", ".claude/settings.local.json", ".mcp.json"
    ),
    Harness.CODEX: _Layout(
        "Codex",
        ".codex/hooks.json",
        ".agents/skills",
        afterwards="Codex runs the hooks once you trust them in /hooks.",
    ),
    Harness.GEMINI_CLI: _Layout(
        "Gemini CLI", ".gemini/settings.json", ".gemini/skills", servers=".gemini/settings.json"
    ),
}

Target = Annotated[Harness, typer.Argument(metavar="AGENT", help="claude-code, codex or gemini-cli.")]
Project = Annotated[
    Path, typer.Option(metavar="DIR", exists=True, file_okay=False, resolve_path=True, help="The project.")
]


class _Installation:
    """A project's private files: the hook's config with its key, and what the project's files were before."""

    def __init__(self, harness: Harness, project: Path, data_dir: Path | None) -> None:
        from hashlib import sha256

        self.project, self.data_dir = project, DataDir(data_dir).path
        self.harness, self.layout = harness, _LAYOUTS[harness]
        self._hook_files = [name for name in (self.layout.shared, self.layout.local) if name]
        self.folder = self.data_dir / harness / sha256(os.fsencode(project)).hexdigest()[:16]
        self.config, self._originals = self.folder / "hook.json", self.folder / "originals.json"
        # Reading them all first means that a broken one stops the command before anything changes.
        names = filter(None, (*self._hook_files, self.layout.servers))
        self.settings = {name: hook_settings.read(project / name) for name in names}
        # Claude Code keeps a project's private MCP servers in the user's own file.
        self.own_servers = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
        self.own_place = ("projects", str(project))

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
        folders = (
            self.layout.skills,
            posixpath.dirname(self.layout.skills),
            posixpath.dirname(self.layout.shared),
        )
        absent = [name for name in folders if not (self.project / name).exists()]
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
        for name in self._hook_files:
            old = hook_settings.read(self.project / name)
            new = (
                hook_settings.with_hooks(old, self.config, self.harness)
                if name == into
                else hook_settings.without_hooks(old)
            )
            if new != old:
                hook_settings.write(self.project / name, new)
                changed.append(name)
        return changed

    def remove_server(self, hook: dict[str, Any]) -> list[str]:
        """Takes the MCP server out of where the installation with the config `hook` put it."""
        from beliefgraph.mcp import installation as extras

        if hook.get("own_servers"):
            return (
                [hook["own_servers"]]
                if extras.remove_server(Path(hook["own_servers"]), self.own_place)
                else []
            )
        servers = self.layout.servers
        return [servers] if servers and extras.remove_server(self.project / servers) else []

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
        bool, typer.Option("--local", help="Claude Code: keep the hooks and MCP server out of shared files.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Add beliefgraph's hooks, MCP server and skill to a coding agent's settings in a project."""
    from beliefgraph.mcp import installation as extras

    installation = _Installation(harness, project, data_dir)
    layout, earlier = installation.layout, installation.hook()
    settings = layout.local if local else layout.shared
    if settings is None:
        raise BadInput(f"{layout.title} has no private settings for a project. Leave out --local.")
    servers = installation.own_servers if local else project / layout.servers if layout.servers else None
    if local:
        hook_settings.read(installation.own_servers)
    with options.connect(data_dir) as transport:
        key = transport.call("create_hook_key", name=f"{harness}-hooks", namespace=namespace)["createKey"]
        # The local server's port may change, so the hook looks that one up each time.
        url = transport.url if os.environ.get("BELIEFGRAPH_URL", "").strip() else None
    installation.keep_originals([settings, layout.servers] if layout.servers else [settings])
    place = {"url": url, "data_dir": str(installation.data_dir), "namespace": namespace}
    place |= {"agent": harness, "own_servers": str(servers) if local else None}
    private.write(installation.config, json.dumps(place | {"key": key["secret"], "key_id": key["id"]}))
    if earlier:
        installation.revoke(earlier)
        if earlier.get("own_servers") != place["own_servers"]:
            installation.remove_server(earlier)

    chosen = data_dir or os.environ.get("BELIEFGRAPH_DATA_DIR")
    launch = ["--namespace", namespace, *(["--data-dir", str(installation.data_dir)] if chosen else [])]
    if servers:
        extras.add_server(servers, launch, installation.own_place if local else ())
        serving = f"The MCP server is in {servers}."
    else:
        words = [
            "codex",
            "mcp",
            "add",
            extras.NAME,
            "--",
            sys.executable,
            "-P",
            "-m",
            extras.NAME,
            "mcp",
            *launch,
        ]
        serving = f"To add the MCP server, run: {shlex.join(words)}"
    try:
        extras.add_skill(project / layout.skills)
    except Conflict as edited:
        output.note(str(edited))
    installation.set_hooks(settings)
    result = {
        "settings": str(project / settings),
        "servers": servers and str(servers),
        "skills": str(project / layout.skills),
        "namespace": namespace,
        "keyId": key["id"],
        "keyFile": str(installation.config),
    }
    text = (
        f"The hooks are in {result['settings']}, and their key in {result['keyFile']}.\n"
        f"The skill is in {layout.skills}. {serving}\n"
        f"Each {layout.title} session that starts from now on is a thread of the namespace {namespace!r}. "
        f"{layout.afterwards}"
    ).rstrip()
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

    installation = _Installation(harness, project, data_dir)
    hook, skills = installation.hook(), installation.layout.skills
    changed = installation.remove_server(hook)
    changed += [skills] if extras.remove_skill(project / skills) else []
    changed = list(dict.fromkeys(changed + installation.set_hooks(None)))
    installation.restore_originals()
    revoked = bool(hook) and installation.revoke(hook)
    if installation.folder.exists():
        shutil.rmtree(installation.folder)
    text = (
        f"Removed from {', '.join(changed)}."
        if changed
        else f"Nothing is installed for {harness} in {project}."
    )
    output.show({"changed": [str(project / name) for name in changed], "revoked": revoked}, text, as_json)
