"""The ledger's commands, which keep a registry in a namespace. Files are read on this side only."""

from collections.abc import Callable

import typer

from beliefgraph.cli.registries import checks, entries, nogoods, pairs, summary
from beliefgraph.cli.registries.book import LedgerCommand, with_book

commands = typer.Typer()

_COMMANDS: dict[str, Callable[..., None]] = {
    "init": entries.init,
    "add": entries.add,
    "list": entries.list_entries,
    "show": entries.show,
    "update": entries.update,
    "add-batch": entries.add_batch,
    "add-repo": entries.add_repo,
    "add-nogood": nogoods.add_nogood,
    "nogoods": nogoods.list_nogoods,
    "compact": summary.compact,
    "resolve": summary.compare,
    "check-refs": checks.check_refs,
    "check-stale": checks.check_stale,
    "check-circular": checks.check_circular,
    "hash-sources": checks.hash_sources,
    "contradictions": pairs.contradictions,
    "deduplicate": pairs.deduplicate,
}

for _name, _command in _COMMANDS.items():
    commands.command(_name, cls=LedgerCommand)(with_book(_command))
