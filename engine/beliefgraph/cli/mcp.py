"""The commands that give an agent the MCP tools and the skill."""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base.errors import BadInput, Unavailable
from beliefgraph.base.scope import Layer
from beliefgraph.cli import output
from beliefgraph.cli.options import DEFAULT_NAMESPACE, Agent, AsJson, DataDirectory, Namespace, Thread, User

if TYPE_CHECKING:
    from beliefgraph.mcp.access import Access

DEFAULT_PORT = 8748

commands = typer.Typer()


@commands.command()
def mcp(
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP and not stdio.")] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65535, metavar="N", help=f"With --http: {DEFAULT_PORT} unless given; 0 is any."
        ),
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --http: loopback unless given.")
    ] = None,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Serve beliefs to a model as MCP tools.

    The tools work on an AGENT key. Given an OWNER key, or none, it makes one and keeps it in the data
    directory. Over HTTP, callers must send that AGENT key.
    """
    from beliefgraph.mcp.access import Access

    if not http and (port, host) != (None, None):
        raise BadInput("--port and --host need --http.")
    access = Access(namespace, Layer(agent, thread, user), data_dir)
    if http:
        _serve_http(access, host or "127.0.0.1", DEFAULT_PORT if port is None else port, as_json)
        return
    if os.environ.get("BELIEFGRAPH_KEY"):
        # A wrong key is refused at once. A server that is down may be up by the first call.
        with contextlib.suppress(Unavailable):
            access.grant()

    from beliefgraph.mcp.tools import build

    build(access).run()


def _serve_http(access: "Access", host: str, port: int, as_json: bool) -> None:
    from beliefgraph.mcp.serving import serve_http
    from beliefgraph.mcp.tools import build
    from beliefgraph.server.listener import Listener

    grant, server = access.grant(), build(access)
    with Listener(host, port, any_port=False) as listener:
        socket = listener.hand_over()
        socket.listen()
        url, file = f"{listener.url}/mcp", grant.key_file and str(grant.key_file)
        unkept = {} if file or grant.is_given else {"key": grant.endpoint.key}
        key = unkept.get("key") or f"in {file or 'BELIEFGRAPH_KEY'}"
        text = f"Serving MCP at {url}. Callers send the key {key} as a bearer token."
        output.show({"url": url, "keyFile": file} | unkept, text, as_json)
        serve_http(server, grant.endpoint.key, listener.host_names, socket)


@commands.command()
def install_skill(
    skill_dir: Annotated[Path, typer.Option(metavar="DIR", help="The agent's folder of skills.")] = Path(
        ".claude/skills"
    ),
    as_json: AsJson = False,
) -> None:
    """Write the skill that tells an agent when to use the MCP tools."""
    from beliefgraph.mcp import installation

    skills = skill_dir.expanduser()
    changed, file = installation.add_skill(skills), installation.skill_file(skills)
    text = f"Wrote {file}." if changed else f"{file} is up to date."
    output.show({"path": str(file), "changed": changed}, text, as_json)
