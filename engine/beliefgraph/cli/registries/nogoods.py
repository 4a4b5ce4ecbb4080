"""Noting and listing what went wrong."""

from collections.abc import Iterator
from typing import Annotated, Any

import typer

from beliefgraph.cli.registries.book import Book


def add_nogood(
    book: Book,
    description: Annotated[str, typer.Option(metavar="TEXT", help="What went wrong.")],
    resolution: Annotated[str | None, typer.Option(metavar="TEXT", help="What was done about it.")] = None,
    affects: Annotated[list[str] | None, typer.Option(metavar="ID...", help="The claims concerned.")] = None,
    discovered_by: Annotated[str | None, typer.Option(metavar="NAME", help="Who or what found it.")] = None,
) -> None:
    """Note something that went wrong. It changes no claim's status."""
    nogood = book.call(
        "ledger_add_nogood",
        description=description,
        resolution=resolution,
        affects=affects,
        discoveredBy=discovered_by,
    )
    book.show(nogood, [f"Added {nogood['name']}: {description}"])


def description_of(nogood: dict[str, Any]) -> str:
    return str(nogood["description"] or f"These can't all hold: {', '.join(nogood['affects'])}")


def _lines(nogood: dict[str, Any], in_full: bool) -> Iterator[str]:
    state = ("Resolved" if nogood["resolution"] else "Open") + (", conflict" if nogood["isConflict"] else "")
    yield f"{nogood['name']} [{state}] {description_of(nogood)}"
    if in_full:
        fields = {"Discovered": nogood["discovered"], "Discovered by": nogood["discoveredBy"]}
        fields |= {"Resolution": nogood["resolution"], "Affects": ", ".join(nogood["affects"])}
        yield from (f"  {key}: {value}" for key, value in fields.items() if value)


def list_nogoods(
    book: Book,
    affecting: Annotated[
        str | None, typer.Option(metavar="ID", help="Only those on this claim, in full.")
    ] = None,
) -> None:
    """List the notes and the recorded conflicts."""
    every = book.read([], nogoods=True)["nogoods"]
    nogoods = [nogood for nogood in every if affecting is None or affecting in nogood["affects"]]
    lines = [line for nogood in nogoods for line in _lines(nogood, affecting is not None)]
    book.show({"nogoods": nogoods}, lines or ["No nogoods."])
