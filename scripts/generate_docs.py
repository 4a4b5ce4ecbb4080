"""Writes the pages of docs/ that are made from the engine's own tables. Run it after changing one."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from beliefgraph.base.vocabulary import Retrieval, Security
from beliefgraph.kernel.warrant_document import WarrantDocument
from beliefgraph.truth import axes

DOCS = Path(__file__).parent.parent / "docs"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))


def _axis(axis: type[Security] | type[Retrieval]) -> str:
    meanings = _table(["Level", "Effect"], ((level, axes.EFFECTS[level]) for level in axis))
    moves = ([start, *(axes.SHIFTS.get((start, end), "-") for end in axis)] for start in axis)
    return f"{meanings}\n\n{_table(['From, to', *axis], moves)}"


def standing_tables() -> str:
    return f"""\
# Standing tables

<!-- Made from truth/axes.py by scripts/generate_docs.py. -->

Truth and freshness are computed. Security and retrieval are moved by callers: each cell below is the least
[role](authority.md#roles) for that move. A dash is no move. Asking for one is BAD_INPUT, and the message
names the steps that there are.

## Security

`setSecurity(scope, id, security, reason)`

{_axis(Security)}

## Retrieval

`setRetrieval(scope, id, retrieval, reason)`

{_axis(Retrieval)}

A level also covers the claim's history, evidence, warrants, observations and conflicts. It changes no truth,
and it doesn't reach conclusions or decisions that repeat the claim's words.

## Lifecycle

The first row that applies, judged at each change of the claim.

{_table(["Lifecycle", "When"], ((stage.lifecycle, stage.when) for stage in axes.STAGES))}

## Blockers

SUPPORTED claims of these types come before all other beliefs in a slice, whatever its query:

{chr(10).join(f"- `{name}`" for name in sorted(axes.BLOCKER_TYPES))}
"""


def pages() -> dict[str, str]:
    return {
        "standing-tables.md": standing_tables(),
        "warrant-v0.1.schema.json": json.dumps(WarrantDocument.model_json_schema(), indent=2) + "\n",
    }


if __name__ == "__main__":
    for name, text in pages().items():
        (DOCS / name).write_text(text, encoding="utf-8")
