"""A short line for any node of the graph."""

from beliefgraph.kernel.links import Link
from beliefgraph.truth.records import (
    Action,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Observation,
    Outcome,
    Record,
    Revision,
    Warrant,
)
from beliefgraph.views.lines import one_line

_LONGEST = 300


def label(node: Record | Revision) -> str:
    match node:
        case Claim() | Observation():
            text = node.text
        case Evidence():
            text = node.excerpt or f"{node.source} {node.stance.lower()} it"
        case Warrant():
            text = node.label or node.method or f"{'cites' if node.evidence else 'derives by'} {node.quality}"
        case Conflict():
            text = node.description or node.kind.lower().replace("_", " ")
        case Link():
            text = f"{node.relation.lower().replace('_', ' ')}, by {node.method}"
        case Decision():
            text = node.choice
        case Action():
            text = node.intent
        case Outcome():
            text = node.result
        case Revision():
            text = f"commit {node.seq}: {node.event}" + (f", now {node.after}" if node.after else "")
        case _:
            text = getattr(node, "name", node.id)
    return one_line(text or "", _LONGEST)
