"""The commands that hand over text."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from beliefgraph.base import limits
from beliefgraph.base.errors import BadInput, Forbidden, LimitExceeded, Unavailable
from beliefgraph.base.phrases import counted
from beliefgraph.base.scope import Layer
from beliefgraph.base.vocabulary import Quality, Sensitivity
from beliefgraph.cli import lookup, options, output
from beliefgraph.cli.options import Agent, AsJson, DataDirectory, DryRun, Namespace, Thread, User

commands = typer.Typer()


def _option(help: str, metavar: str = "NAME") -> Any:
    return typer.Option(metavar=metavar, help=help)


@commands.command()
def observe(
    text: Annotated[str | None, typer.Argument(help="The text, or - to read standard input.")] = None,
    file: Annotated[Path | None, _option("Read this UTF-8 file instead.", "FILE")] = None,
    source: Annotated[
        str | None, _option("Who or what said it. Defaults to the file, or else `user`.")
    ] = None,
    quality: Annotated[
        Quality | None,
        typer.Option(
            case_sensitive=False,
            help="Defaults to HUMAN_ASSERTION for text that you type, and else to EXTERNAL_DOCUMENT.",
        ),
    ] = None,
    subject: Annotated[str | None, _option('Who or what it is about, and who "I" is.')] = None,
    group: Annotated[str | None, _option("Sources in one group count once.")] = None,
    based_on: Annotated[list[str] | None, _option("A belief that its author had in view.", "ID")] = None,
    observed_at: Annotated[str | None, _option("When it was so. Defaults to now.", "TIME")] = None,
    sensitivity: Annotated[
        Sensitivity | None, typer.Option(case_sensitive=False, help="The clearance needed to see it.")
    ] = None,
    namespace: Namespace = options.DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    dry_run: DryRun = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Store some text, and the claims in it, linked to what is already believed."""
    if (text is None) == (file is None):
        raise BadInput("Give the text, or - for standard input, or --file: one of them.")
    typed = text not in (None, "-")
    observation = {
        "content": text if typed else _content(file),
        "source": source or (str(file.resolve()) if file else "user" if typed else "stdin"),
        "quality": quality or (Quality.HUMAN_ASSERTION if typed else Quality.EXTERNAL_DOCUMENT),
        "subject": subject,
        "group": group,
        "basedOn": based_on or [],
        "observedAt": options.moment("--observed-at", observed_at),
        "sensitivity": sensitivity,
    }
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as transport:
        reply = transport.call("observe", scope=scope, observation=observation, options={"dryRun": dry_run})
    _show(reply["observe"], dry_run, as_json)


@commands.command()
def extract(
    id: Annotated[str | None, typer.Argument(help="The observation. Without it, they are listed.")] = None,
    namespace: Namespace = options.DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    dry_run: DryRun = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """List the observations whose extraction failed or was cut short, or retry one now.

    The server also retries them by itself. Unless a layer is named, every layer is looked at.
    """
    scope = options.scope(namespace, agent, user, thread)
    with options.connect(data_dir) as transport:
        found = lookup.every_page(transport, "unextracted", scope, ids=None if id is None else [id])
        if id is not None:
            own = found[0]["scope"] if found else scope
            reply = transport.call("retry_extraction", scope=own, id=id, options={"dryRun": dry_run})
            return _show(reply["retryExtraction"], dry_run, as_json)
        left = [observation for observation in found if not observation["erased"]]
        try:
            backlog = transport.call("backlog")["backlog"]
        except Forbidden:
            backlog = None
    where = "this layer" if lookup.names_layer(scope) else f"the namespace {namespace!r}"
    seen = " that this key may see" if backlog is None else ""
    lines = [output.safe(_line(observation)) for observation in left]
    output.show(
        {"observations": left},
        "\n".join(lines) or f"Every observation in {where}{seen} has been extracted.",
        as_json,
    )
    for entry in backlog or ():
        if entry["namespace"] != namespace and (count := entry["pending"] + entry["failed"]):
            output.note(f"The namespace {entry['namespace']!r} has {counted(count, 'observation')} left.")
    return None


def _line(observation: dict[str, Any]) -> str:
    layer = Layer(**{name: observation["scope"][name] for name in Layer._fields})
    state = f"{observation['status']}  {observation['progress']:.0%}"
    cells = (observation["id"], state, str(layer), observation["source"], observation["problem"])
    return "  ".join(filter(None, cells))


def _content(file: Path | None) -> str:
    from beliefgraph.base.decoding import decode

    name, most = file or "Standard input", 4 * limits.CONTENT
    try:
        with file.open("rb") if file else nullcontext(sys.stdin.buffer) as stream:
            data = stream.read(most + 1)
        if len(data) > most:
            raise LimitExceeded(f"{name} has over {limits.CONTENT:,} characters. Observe it in parts.")
        if not (text := decode(data, str(name))).strip():
            raise BadInput(f"{name} is empty. Check that whatever wrote it succeeded.")
        return text
    except OSError as error:
        raise BadInput(f"{name} can't be read: {error.strerror}. Check the path.") from None


def _show(delta: dict[str, Any], dry_run: bool, as_json: bool) -> None:
    observation = delta["observation"]
    if observation["status"] == "FAILED":
        kept = (
            "" if dry_run else f" The text is stored: retry with `beliefgraph extract {observation['id']}`."
        )
        raise Unavailable(f"{observation['problem']}{kept}")
    links: dict[str, list[str]] = {}
    for link in observation["links"]["nodes"]:
        if link["origin"] and link["target"]:
            does = link["relation"].lower().replace("_", " ").replace("suspected", "may clash with")
            what = (
                "merged"
                if link["origin"]["id"] == link["target"]["id"]
                else f"{does}: {link['target']['text']}"
            )
            links.setdefault(link["origin"]["id"], []).append(f"    {what}  ({link['id']})")
    done = "Would store" if dry_run else "Stored"
    lines = [f"{done} {observation['id']}: {counted(len(delta['beliefs']), 'claim')}."]
    for belief in delta["beliefs"]:
        flag = "" if belief["security"] == "CLEAN" else f", {belief['security']}"
        lines.append(f"  {belief['type']} :: {belief['text']}  ({belief['truth']}{flag}, {belief['id']})")
        lines += links.get(belief["id"], ())
    lines += (f"Now {change['after']}: {change['belief']['text']}" for change in delta["changes"]["nodes"])
    lines += (f"Undermined: {d['choice']}  ({d['id']})" for d in delta["undermined"]["nodes"])
    output.show(delta, "\n".join(map(output.safe, lines)), as_json)
    for warning in () if as_json else delta["warnings"]:
        output.note(warning)
