"""Tells the registry formats apart by content, whatever the file is called."""

from pathlib import Path

from beliefgraph.base.decoding import read_text
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json
from beliefgraph.features.registries.files.markdown_reader import is_markdown_registry, parse_markdown
from beliefgraph.features.registries.files.model import Registry
from beliefgraph.features.registries.files.network_reader import is_network, parse_network
from beliefgraph.features.registries.files.review import review


def is_registry(opening: str) -> bool:
    """Whether a file is meant as a registry, from its first few thousand characters or more.

    A damaged registry counts, so that its reader can say what is wrong with it.
    """
    return is_network(opening) or (not _is_json(opening) and is_markdown_registry(opening))


def read_registry(path: Path | str) -> Registry:
    """The registry in a file. BadInput names the place and the cause if it is damaged or something else."""
    return parse_registry(read_text(path), str(path))


def parse_registry(text: str, name: str) -> Registry:
    """The registry in decoded text. `name` is what errors call the file."""
    if not text.strip():
        raise BadInput(f"{name} is empty. Check that the export which wrote it succeeded.")
    if is_network(text) or (not is_markdown_registry(text) and _holds_json(text)):
        return review(parse_network(text, name))
    return review(parse_markdown(text, name))


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _holds_json(text: str) -> bool:
    # A network.json with something in front of it is best explained by the JSON parser.
    return holds_json(text) or '"truth_value"' in text
