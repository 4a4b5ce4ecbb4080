"""The commands that run and stop the server."""

import os
from typing import Annotated

import typer

from beliefgraph.base import discovery
from beliefgraph.base.data_dir import DataDir
from beliefgraph.cli import output
from beliefgraph.cli.options import AsJson, DataDirectory

DEFAULT_PORT = 8747

commands = typer.Typer()


@commands.command()
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on; 0 picks a free one.")
    ] = DEFAULT_PORT,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = "127.0.0.1",
    data_dir: DataDirectory = None,
    workers: Annotated[int, typer.Option(min=1, max=256, metavar="N", help="How many processes serve.")] = 1,
    any_port: Annotated[
        bool, typer.Option("--any-port", help="If the port is taken, pick a free one.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Run the GraphQL server until it is stopped.

    It uses the database that NEO4J_URI names, or else runs its own Neo4j in the data directory.
    """
    from beliefgraph.server import serving
    from beliefgraph.server.listener import Listener

    def ready(url: str, key_file: str | None) -> None:
        output.show(
            {"url": url, "pid": os.getpid(), "ownerKeyFile": key_file},
            f"Serving {url}/graphql\nThe owner key is in {key_file or 'BELIEFGRAPH_OWNER_KEY'}",
            as_json,
        )

    folder = DataDir(data_dir)
    with serving.claim(folder) as claimed, Listener(host, port, any_port=any_port) as listener:
        serving.run(folder, listener, workers=workers, publish=claimed, note=output.note, ready=ready)


@commands.command()
def stop(data_dir: DataDirectory = None, as_json: AsJson = False) -> None:
    """Stop the local server, once its requests in flight have finished."""
    server = discovery.stop(data_dir)
    if server:
        output.show({"stopped": True, "url": server.url}, f"Stopped the server at {server.url}.", as_json)
    else:
        text = f"No server is running in {DataDir(data_dir).path}."
        output.show({"stopped": False, "url": None}, text, as_json)
