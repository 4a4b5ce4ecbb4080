"""The commands for analysts: the named analyses, and Cypher of their own."""

import json
import os
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import BadInput, NotFound, Unavailable
from beliefgraph.cli import lookup, options, output, tables
from beliefgraph.cli.options import DEFAULT_NAMESPACE, Agent, AsJson, DataDirectory, Namespace, Thread, User

if TYPE_CHECKING:
    from beliefgraph.store.connection import Connection

commands = typer.Typer()

Parameters = Annotated[
    list[str] | None,
    typer.Option(
        "--param", "-p", metavar="NAME=VALUE", help="A parameter: JSON, or else a string. May be repeated."
    ),
]
AsCsv = Annotated[bool, typer.Option("--csv", help="Print CSV, in which no text can act as a formula.")]
Limit = Annotated[int, typer.Option(min=1, max=1_000_000, metavar="ROWS", help="The most rows to print.")]
Timeout = Annotated[float, typer.Option(min=0.001, max=86_400, metavar="SECONDS", help="When to give up.")]


@commands.command()
def analyze(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="The analysis. Leave it out to list them.")
    ] = None,
    parameters: Parameters = None,
    limit: Limit = 100,
    timeout: Timeout = 20,
    show_cypher: Annotated[
        bool, typer.Option("--cypher", help="Print its Cypher, and don't run it.")
    ] = False,
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    data_dir: DataDirectory = None,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Run a named analysis, such as load-bearing-premises.

    It sees what your key may see. Without --agent, --user or --thread, it looks in every layer.
    """
    given = _parsed(parameters)
    _require_one_format(as_json, as_csv)
    if name is None and (given or show_cypher):
        raise BadInput("Name an analysis. `beliefgraph analyze` lists them.")
    if show_cypher and (given or as_csv):
        raise BadInput("--cypher only prints the query, so it takes neither --param nor --csv.")
    with options.connect(data_dir) as server:
        if name is None or show_cypher:
            _describe(server.call("analyses")["analyses"], name, as_json, as_csv)
            return
        found = lookup.read_widely(
            server,
            "analyze",
            options.scope(namespace, agent, user, thread),
            name=name,
            parameters=given,
            first=limit,
            timeoutSeconds=timeout,
        )["analyze"]
    tables.show(found, as_json, as_csv)
    if found["seq"] == 0 and not as_json:
        output.note(f"Nothing is stored in the namespace {namespace!r}. Name another with --namespace.")
    if not found["exact"] and not as_json:
        output.note("Commits kept landing while it ran, so the rows may mix several.")


def _describe(analyses: list[lookup.Reply], name: str | None, as_json: bool, as_csv: bool) -> None:
    from beliefgraph.cli import layout

    if name is not None:
        found = next((analysis for analysis in analyses if analysis["name"] == name), None)
        if found is None:
            raise NotFound(f"There is no analysis {name!r}. `beliefgraph analyze` lists them.")
        output.show(found, found["cypher"].rstrip(), as_json)
    elif as_csv:
        tables.show({"columns": ["name", "summary"], "rows": analyses, "truncated": False}, as_json, as_csv)
    else:
        rows = []
        for analysis in analyses:
            rows.append((layout.name(analysis["name"]), layout.styled(analysis["summary"])))
            for parameter in analysis["parameters"]:
                usage = f"  -p {parameter['name']}={json.dumps(parameter['default'])}"
                rows.append((layout.styled(usage, "dim"), layout.styled(parameter["description"], "dim")))
        output.show(analyses, layout.Report().rows(rows, indent=0), as_json)


@commands.command()
def cypher(
    query: Annotated[
        str | None, typer.Argument(metavar="[QUERY]", help="One statement that reads, or - for stdin.")
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--file", "-f", metavar="FILE", help="Read the statement from a file.")
    ] = None,
    show_connection: Annotated[
        bool, typer.Option("--connection", help="Show how to attach another Neo4j tool, and run nothing.")
    ] = False,
    parameters: Parameters = None,
    limit: Limit = 1_000,
    timeout: Timeout = 30,
    namespace: Namespace = DEFAULT_NAMESPACE,
    data_dir: DataDirectory = None,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Run your own read query, straight on Neo4j.

    It signs in with the database's credentials and not with a key, so it sees every namespace and all that is
    hidden. --namespace only sets $namespace. The database is the one that NEO4J_URI names, or else the local
    server's.
    """
    from beliefgraph.store import console

    given = _parsed(parameters)
    _require_one_format(as_json, as_csv)
    if (query is not None) + (file is not None) + show_connection != 1:
        raise BadInput("Give one of QUERY, --file and --connection.")
    if show_connection:
        if given or as_csv:
            raise BadInput("--connection runs no query, so it takes neither --param nor --csv.")
        _show_connection(_database(data_dir), as_json)
        return
    text = _statement(query, file)
    table = console.read(_database(data_dir), text, {"namespace": namespace} | given, limit, timeout)
    tables.show(vars(table), as_json, as_csv)


def _statement(query: str | None, file: Path | None) -> str:
    from beliefgraph.base.decoding import decode, read_text

    try:
        if file is not None or query == "-":
            query = read_text(file) if file else decode(sys.stdin.buffer.read(), "Standard input")
        if query and query.encode().strip():
            return query
    except UnicodeError:
        raise BadInput("The query isn't UTF-8 text. Save it as that.") from None
    raise BadInput("The query is empty. An example: MATCH (c:Claim {namespace: $namespace}) RETURN c.text")


def _database(data_dir: Path | None) -> "Connection":
    from beliefgraph.store.connection import Connection

    if connection := Connection.from_environment(os.environ):
        return connection
    from beliefgraph.store.local.attach import running_in

    folder = DataDir(data_dir)
    local = folder.server()
    url = os.environ.get("BELIEFGRAPH_URL", "").strip().rstrip("/").removesuffix("/graphql")
    if not url or (local and local.url == url):
        discovery.find(data_dir, report=output.note)
        if connection := running_in(folder.path):
            return connection
    raise Unavailable(
        "The server's database isn't the local one, and the API takes no Cypher. "
        "Set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD, or use `beliefgraph analyze`."
    )


def _show_connection(connection: "Connection", as_json: bool) -> None:
    # Whoever set NEO4J_PASSWORD has it already, and may not want it on the screen.
    is_local = not os.environ.get("NEO4J_URI")
    result = {name: getattr(connection, name) for name in ("uri", "username", "password", "database")}
    result["password"] = connection.password if is_local else None
    shell = ["cypher-shell", "-a", connection.uri, "-u", connection.username]
    shell += ["-d", connection.database] if connection.database else []
    absent = {"password": "in NEO4J_PASSWORD", "database": "the user's home database"}
    lines = [
        *(f"{name:<10}{value or absent[name]}" for name, value in result.items()),
        "",
        "Enter these in Neo4j Desktop, Browser or a driver, or run:",
        f"  {shlex.join(shell)} --access-mode read",
        "",
        "Only read: a direct write bypasses the engine, and `beliefgraph audit` reports it.",
        *(["The port changes when the server restarts."] if is_local else []),
    ]
    output.show(result, "\n".join(lines), as_json)


def _parsed(parameters: list[str] | None) -> dict[str, object]:
    values: dict[str, object] = {}
    for parameter in parameters or ():
        name, equals, value = parameter.partition("=")
        if not (name and equals):
            raise BadInput(f"--param takes NAME=VALUE, not {parameter!r}.")
        try:
            values[name] = json.loads(value, parse_constant=str)
        except ValueError:
            values[name] = value
    return values


def _require_one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise BadInput("Choose one of --json and --csv.")
