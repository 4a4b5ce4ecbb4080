"""Tells the registry formats apart by content, whatever the file is called."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from beliefgraph.base.dates import DateOrder, Dates, UnreadableDate
from beliefgraph.base.decoding import read_text
from beliefgraph.base.errors import BadInput
from beliefgraph.base.json_text import holds_json
from beliefgraph.features.registries.files.markdown_reader import is_markdown_registry, parse_markdown
from beliefgraph.features.registries.files.model import Quirk, QuirkKind, Registry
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


def parse_registry(text: str, name: str, order: DateOrder | None = None) -> Registry:
    """The registry in decoded text. `name` is what errors call the file."""
    if not text.strip():
        raise BadInput(f"{name} is empty. Check that the export which wrote it succeeded.")
    is_json = is_network(text) or (not is_markdown_registry(text) and _holds_json(text))
    return _dated(review((parse_network if is_json else parse_markdown)(text, name)), name, order)


def _dated(registry: Registry, name: str, order: DateOrder | None) -> Registry:
    """Dates become ISO 8601, since only the whole file can tell a day from a month."""
    dates = Dates(order).for_column((f"{name}, {entry.place}", entry.date) for entry in registry.entries)
    entries, quirks = [], list(registry.quirks)
    for entry in registry.entries:
        try:
            moment = dates.read(entry.date) if entry.date.strip() else None
        except UnreadableDate as error:
            moment = None
            message = f"{entry.name!r} is dated at its import, since {entry.date[:60]!r} {error}."
            quirks.append(Quirk(QuirkKind.UNREADABLE_DATE, entry.place, message, entry.name))
        is_spelled = moment is not None and not entry.date.startswith(moment.date().isoformat())
        entries.append(replace(entry, date=_iso(moment)) if moment and is_spelled else entry)
    return replace(registry, entries=tuple(entries), quirks=tuple(quirks))


def _iso(moment: datetime) -> str:
    return moment.isoformat().removesuffix("T00:00:00+00:00")


def _is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def _holds_json(text: str) -> bool:
    # A network.json with something in front of it is best explained by the JSON parser.
    return holds_json(text) or '"truth_value"' in text
