"""Tells what kind of thing `import` was given, by its content."""

import re
from enum import StrEnum
from pathlib import Path

from beliefgraph.base.decoding import decode, read_text
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json, parse_json

_OPENING_BYTES = 1 << 18
_ADDRESS = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?://")


class Kind(StrEnum):
    REGISTRY = "a registry"
    TRANSCRIPT = "a transcript"
    CLAIMS = "a file of claims"
    MEM0 = "a mem0 export"
    MCP_MEMORY = "an MCP memory file"
    GRAPHITI = "a Graphiti graph"


def kind_of(given: str, follow: bool) -> Kind:
    if _ADDRESS.match(given):
        return Kind.GRAPHITI
    if re.match(r"\w[\w+]+://", given):
        raise BadInput(
            "Only a Neo4j is read by its address, such as bolt://localhost:7687. Name that or a file."
        )
    file = Path(given)
    if file.exists() and not (file.is_file() or file.is_dir()):
        raise BadInput(f"{file} is a pipe or a device, which can be read only once. Save it to a file first.")
    # A transcript that has only just begun can't be told yet.
    return _recognised(file) or (Kind.TRANSCRIPT if follow else _nearest(file))


def _recognised(file: Path) -> Kind | None:
    from beliefgraph.cli.importing.claim_files import is_claim_file
    from beliefgraph.cli.importing.memories.mcp_server import is_mcp_memory
    from beliefgraph.cli.importing.memories.mem0 import is_mem0, opens_with_memory
    from beliefgraph.features.registries.files import is_registry
    from beliefgraph.features.transcripts.logs import detect_format
    from beliefgraph.features.transcripts.logs.formats.openhands_sdk import event_files

    try:
        opening = _opening(file)
    except BadInput:
        # A tool's output may have left a stray byte in a log, and a conversation may be a folder.
        if (file.is_file() or (file.is_dir() and event_files(file))) and detect_format(file):
            return Kind.TRANSCRIPT
        raise
    if is_registry(opening):
        return Kind.REGISTRY
    # A memory has a role, as a message does.
    if not opens_with_memory(opening) and detect_format(file):
        return Kind.TRANSCRIPT
    text = read_text(file)
    if is_claim_file(text, with_text=True):
        return Kind.CLAIMS
    if is_mem0(opening):
        return Kind.MEM0
    if is_mcp_memory(opening):
        return Kind.MCP_MEMORY
    return Kind.CLAIMS if is_claim_file(text) else None


def _opening(file: Path) -> str:
    """A transcript may be too large to read whole."""
    try:
        with file.open("rb") as opened:
            return decode(opened.read(_OPENING_BYTES), str(file))
    except OSError:
        return read_text(file)


def _nearest(file: Path) -> Kind:
    """The kind whose reader can best say what is wrong with the file."""
    from beliefgraph.features.registries.files import parse_registry
    from beliefgraph.features.transcripts.logs.reading import refuse_near_miss

    refuse_near_miss(file)
    if file.suffix.lower() in (".csv", ".tsv", ".jsonl", ".ndjson"):
        return Kind.CLAIMS
    text = read_text(file)
    if holds_json(text):
        # Damaged JSON could be of any kind.
        parse_json(text, str(file))
    try:
        parse_registry(text, str(file))
    except BadInput as error:
        others = " Nor is it a transcript, memories, or claims with a text column." if text.strip() else ""
        raise BadInput(f"{error}{others}") from None
    return Kind.REGISTRY
