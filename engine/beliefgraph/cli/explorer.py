"""The command that opens the explorer in a browser, signed in."""

import html
import webbrowser
from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

import typer

from beliefgraph.base import discovery, private
from beliefgraph.base.data_dir import DataDir
from beliefgraph.base.errors import Unavailable
from beliefgraph.cli import output
from beliefgraph.cli.options import AsJson, DataDirectory

commands = typer.Typer()


def sign_in_link(url: str, key: str, namespace: str | None = None, id: str | None = None) -> str:
    """A link that signs one browser in. The ticket is in its fragment, which no server or proxy is sent."""
    import httpx

    from beliefgraph.base.transport import Transport

    with Transport(url, key) as transport:
        # Gives a wrong address or key the usual errors.
        transport.execute("{ me { id } }")
    base = url.rstrip("/").removesuffix("/graphql")
    try:
        reply = httpx.post(
            f"{base}/tickets", headers={"Authorization": f"Bearer {key}"}, timeout=60, trust_env=False
        )
        ticket = reply.raise_for_status().json()["ticket"]
    except (httpx.HTTPError, ValueError, KeyError) as error:
        raise Unavailable(f"The server gave no sign-in ticket. Go to {base}/ and paste your key.") from error
    given = {name: value for name, value in {"ns": namespace, "id": id, "ticket": ticket}.items() if value}
    return f"{base}/#/{'record' if id else 'inbox'}?{urlencode(given, quote_via=quote)}"


def launch(link: str, data_dir: Path | None = None) -> bool:
    """Starts a browser on a private file that leads to the link: other users can read a process list."""
    page = DataDir(data_dir).path.resolve() / "open.html"
    address = html.escape(link)
    private.write(
        page,
        f'<!doctype html><meta charset="utf-8"><meta http-equiv="refresh" content="0;url={address}">'
        f'<title>beliefgraph</title><a href="{address}">Open the explorer</a>\n',
    )
    return webbrowser.open(page.as_uri())


@commands.command("open")
def open_explorer(
    id: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="A belief, decision or action to start at.")
    ] = None,
    namespace: Annotated[
        str | None,
        typer.Option(
            "--namespace",
            "-n",
            envvar="BELIEFGRAPH_NAMESPACE",
            metavar="NAME",
            help="The namespace to start in.",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Start a browser, or only print the link.")] = True,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Open the explorer in a browser, signed in.

    The link that it prints holds no key. It works once, within two minutes.
    """
    endpoint = discovery.find(data_dir, report=output.note)
    link = sign_in_link(endpoint.url, endpoint.key, namespace, id)
    opened = browser and launch(link, data_dir)
    advice = "If no page appears, open this link" if opened else "Open this link"
    output.show(
        {"url": link, "opened": opened}, f"{advice}. It works once, within two minutes:\n{link}", as_json
    )
