"""The command that imports a file of any kind that beliefgraph knows."""

from datetime import tzinfo
from pathlib import Path
from typing import Annotated, Literal

import typer

from beliefgraph.base.errors import BadInput
from beliefgraph.base.phrases import counted
from beliefgraph.base.vocabulary import Quality
from beliefgraph.cli import options, output
from beliefgraph.cli.options import (
    DEFAULT_NAMESPACE,
    Agent,
    AsJson,
    DataDirectory,
    DryRun,
    Namespace,
    QualityOption,
    Thread,
    User,
)
from beliefgraph.cli.registries.report import report_lines, result_of

Kind = Literal["a registry", "a transcript", "a file of claims"]
_OPENING_CHARACTERS = 200_000
_OPTIONS: dict[Kind, tuple[str, ...]] = {
    "a registry": ("--quality", "--dry-run", "--overwrite"),
    "a transcript": ("--follow",),
    "a file of claims": ("--quality", "--dry-run", "--source", "--zone"),
}

commands = typer.Typer()


@commands.command("import")
def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its format is told by its content.")],
    namespace: Namespace = DEFAULT_NAMESPACE,
    agent: Agent = None,
    user: User = None,
    thread: Thread = None,
    quality: QualityOption = None,
    dry_run: DryRun = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Registries: let the file win over what was changed here.")
    ] = False,
    source: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Claims: the source of rows with none. Defaults to the file's name."
        ),
    ] = None,
    zone: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Claims: the zone of times with none, such as UTC or Europe/Paris."
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", help="Transcripts: keep reading as it grows.")] = False,
    data_dir: DataDirectory = None,
    as_json: AsJson = False,
) -> None:
    """Import a registry, an agent's transcript, or claims as JSON Lines or CSV.

    A registry is a network.json, beliefs.md or nogoods.md. Importing it again applies the edits made to it.
    """
    kind = _kind_of(file, follow)
    given = {"--quality": quality, "--dry-run": dry_run, "--overwrite": overwrite, "--follow": follow}
    for option, value in (given | {"--source": source is not None, "--zone": zone is not None}).items():
        if value and option not in _OPTIONS[kind]:
            raise BadInput(f"{file} is {kind}, for which there is no {option}. Leave it out.")
    scope = options.scope(namespace, agent, user, thread)
    if kind == "a transcript":
        from beliefgraph.cli.transcripts.importing import import_transcript

        import_transcript(file, scope, follow=follow, as_json=as_json, data_dir=data_dir)
        return
    if kind == "a registry":
        result, lines = _import_registry(file, scope, quality, dry_run, overwrite, data_dir)
    else:
        result, lines = _import_claims(file, scope, quality, dry_run, source, _zone(zone), data_dir)
    output.show(result, "\n".join(map(output.safe, lines)), as_json)


def _kind_of(file: Path, follow: bool) -> Kind:
    from beliefgraph.base.decoding import read_text
    from beliefgraph.base.json_text import holds_json, parse_json
    from beliefgraph.cli.importing.claim_files import is_claim_file
    from beliefgraph.features.registries.files import is_registry, parse_registry

    if file.exists() and not (file.is_file() or file.is_dir()):
        raise BadInput(f"{file} is a pipe or a device, which can be read only once. Save it to a file first.")
    try:
        opening = _opening(file)
    except BadInput:
        # A tool's output may have left a stray byte in a log.
        if file.is_file() and _is_transcript(file):
            return "a transcript"
        raise
    if is_registry(opening):
        return "a registry"
    if _is_transcript(file):
        return "a transcript"
    if is_claim_file(opening):
        return "a file of claims"
    if follow:
        # A transcript that has only just begun can't be told yet.
        return "a transcript"
    from beliefgraph.features.transcripts.logs.reading import refuse_recased

    refuse_recased(file)
    if file.suffix.lower() in (".csv", ".tsv", ".jsonl", ".ndjson"):
        return "a file of claims"
    text = read_text(file)
    if holds_json(text):
        # Damaged JSON could be of any kind.
        parse_json(text, str(file))
    try:
        parse_registry(text, str(file))
    except BadInput as error:
        others = " Nor is it a transcript, or claims as JSON Lines or CSV." if text.strip() else ""
        raise BadInput(f"{error}{others}") from None
    return "a registry"


def _opening(file: Path) -> str:
    from beliefgraph.base.decoding import read_lines

    lines, size = [], 0
    for line in read_lines(file, keep_ends=True):
        lines.append(line)
        if (size := size + len(line)) > _OPENING_CHARACTERS:
            break
    return "".join(lines)


def _is_transcript(file: Path) -> bool:
    from beliefgraph.features.transcripts.logs import detect_format

    return detect_format(file) is not None


def _zone(name: str | None) -> tzinfo | None:
    from datetime import UTC
    from zoneinfo import ZoneInfo

    try:
        return None if name is None else UTC if name.upper() in ("UTC", "Z") else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise BadInput(f"--zone takes a time zone such as UTC or Europe/Paris, not {name!r}.") from None


def _import_registry(
    file: Path,
    scope: dict[str, str | None],
    quality: Quality | None,
    dry_run: bool,
    overwrite: bool,
    data_dir: Path | None,
) -> tuple[object, list[str]]:
    from beliefgraph.base.decoding import read_text, well_formed
    from beliefgraph.features.registries.files import parse_registry

    content, name = read_text(file), well_formed(file.name)
    # A damaged file is refused before a server is started for it.
    parse_registry(content, str(file))
    with options.connect(data_dir) as server:
        reply = server.call(
            "import_registry",
            scope=scope,
            content=content,
            fileName=name,
            quality=quality,
            overwrite=overwrite,
            options={"dryRun": dry_run},
        )
    result = result_of(reply["importRegistry"], str(scope["namespace"]), dry_run)
    return result, list(report_lines(result, str(file)))


def _import_claims(
    file: Path,
    scope: dict[str, str | None],
    quality: Quality | None,
    dry_run: bool,
    source: str | None,
    zone: tzinfo | None,
    data_dir: Path | None,
) -> tuple[object, list[str]]:
    from beliefgraph.base.decoding import well_formed
    from beliefgraph.cli.importing import claim_import
    from beliefgraph.cli.importing.claim_files import read_claims

    warnings: list[str] = []
    source = well_formed(file.name if source is None else source)
    quality = quality or Quality.EXTERNAL_DOCUMENT
    claims = list(read_claims(file, source=source, quality=quality, zone=zone, warn=warnings.append))
    claim_import.check(claims, str(file))
    parts = claim_import.batches(claims)
    if dry_run and len(parts) > 1:
        raise BadInput(
            f"{file} is well formed, but its {len(claims):,} claims take {len(parts)} commits, and a dry run "
            "computes only one. Try a part of it, or import it into a namespace of its own."
        )
    with options.connect(data_dir) as server:
        done = claim_import.store(server, scope, parts, dry_run)
    namespace, changes = scope["namespace"], counted(done["changes"], "claim")
    if not done["changed"]:
        outcome = f"Nothing changed: {namespace} stays at commit {done['seq']}."
    elif dry_run:
        outcome = f"Dry run: nothing was stored in {namespace}. {changes} would be new or change truth."
    else:
        outcome = f"Stored in {namespace}, now at commit {done['seq']}: {changes} new or with another truth."
    result = {"format": "claims", "namespace": namespace, "claims": len(claims), "dryRun": dry_run}
    lines = [f"Read {counted(len(claims), 'claim')} from {file}.", outcome, *warnings]
    return result | done | {"warnings": warnings}, lines
