"""The commands that manage API keys."""

from typing import Annotated, Literal

import typer

from beliefgraph.cli import options, output
from beliefgraph.cli.options import AsJson, DataDirectory, ListsByDefault

commands = typer.Typer()
keys = typer.Typer(cls=ListsByDefault, help="Create, list and revoke API keys.")
commands.add_typer(keys, name="keys")


@keys.command("create")
def create_key(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What the key is for.")],
    role: Annotated[
        Literal["READER", "AGENT", "HARNESS", "APPROVER", "OWNER"],
        typer.Option(
            "--role",
            metavar="ROLE",
            case_sensitive=False,
            help="READER, AGENT (for whatever a model drives), HARNESS, APPROVER or OWNER.",
        ),
    ] = "AGENT",
    namespaces: Annotated[
        list[str] | None,
        typer.Option(
            "--namespace",
            "-n",
            metavar="NAME",
            help="Where it works; '*' is everywhere. May be repeated. Defaults to the current namespace.",
        ),
    ] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Pin it to this agent's layers.")] = None,
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Pin it to this user's layers.")] = None,
    shares: Annotated[
        bool, typer.Option("--shares", help="With --agent, let it write weak records to the space too.")
    ] = False,
    clearance: Annotated[
        Literal["PUBLIC", "INTERNAL", "CONFIDENTIAL", "SECRET"],
        typer.Option(
            metavar="LEVEL",
            case_sensitive=False,
            help="The most that it sees: PUBLIC, INTERNAL, CONFIDENTIAL or SECRET.",
        ),
    ] = "INTERNAL",
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Make a key, and print its secret once.

    Only the secret goes to stdout, so a script can capture it.
    """
    with options.connect(data_dir) as server:
        key = server.call(
            "issue_key",
            name=name,
            role=role,
            namespaces=namespaces or [options.current_namespace()],
            agent=agent,
            user=user,
            shares=shares,
            clearance=clearance,
        )["createKey"]
    if not as_json:
        output.note(f"Made the {key['role']} key {key['id']}, for {', '.join(key['namespaces'])}.")
        output.note("Set BELIEFGRAPH_KEY to the secret below. It is stored hashed, and won't be shown again.")
    output.show(key, key["secret"], as_json)


@keys.command("list")
def list_keys(data_dir: DataDirectory = None, as_json: AsJson = False) -> None:
    """List the keys, revoked ones too, without their secrets."""
    from beliefgraph.cli.layout import Report, name, styled

    with options.connect(data_dir) as server:
        found = server.call("keys")["keys"]
    header = [
        styled(title, "bold")
        for title in ("id", "name", "role", "clearance", "agent", "user", "state", "namespaces")
    ]
    rows = [
        (
            name(key["id"]),
            key["name"],
            key["role"],
            key["clearance"],
            key["agent"] or "-",
            key["user"] or "-",
            styled("revoked", "red") if key["revokedAt"] else styled("active", "green"),
            ", ".join(key["namespaces"]),
        )
        for key in found
    ]
    empty = "No key has been made yet. `beliefgraph keys create NAME` makes one."
    output.show(found, Report().rows([header, *rows], indent=0) if found else empty, as_json)


@keys.command("revoke")
def revoke_key(
    id: Annotated[str, typer.Argument(metavar="KEY", help="The key's id, as `keys list` shows it.")],
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Stop a key at once, on open subscriptions too."""
    with options.connect(data_dir) as server:
        key = server.call("revoke_key", id=id)["revokeKey"]
    output.show(key, output.safe(f"Revoked the key {key['id']} ({key['name']})."), as_json)
