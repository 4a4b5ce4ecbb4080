"""A Mermaid flowchart of what rests on what."""

import re

from beliefgraph.base.vocabulary import Truth
from beliefgraph.truth.records import Action, Claim, Conflict, Decision, Record, Warrant
from beliefgraph.views.exports.graph import HISTORY, Export, Graph

_LONGEST = 80
# Mermaid's own defaults, `maxEdges` and `maxTextSize`.
_MOST_EDGES, _MOST_CHARACTERS = 500, 50_000
_SYNTAX = re.compile(r"[^\w ,.'()/?!=+-]")
_STYLES = {
    "holds": "fill:#dcf3e2,stroke:#2b7a44,color:#111",
    "contested": "fill:#fdf0cf,stroke:#a87400,color:#111",
    "fallen": "fill:#eee,stroke:#888,stroke-dasharray:4,color:#555",
}


class _Chart:
    def __init__(self) -> None:
        self.lines = ["flowchart BT"]
        self.nodes: dict[str, str] = {}
        self.edges = self.shortened = 0

    def node(self, record: Record, shape: str, *texts: str | None, style: str = "") -> None:
        name = self.nodes[record.id] = f"n{len(self.nodes)}"
        caption = "<br>".join(self._escaped(text) for text in texts if text)
        self.lines.append(f"    {name}{shape.format(caption)}{f':::{style}' if style else ''}")

    def _escaped(self, text: str) -> str:
        line = " ".join(text.split())
        if len(line) > _LONGEST:
            self.shortened += 1
            line = f"{line[: _LONGEST - 3]}..."
        return _SYNTAX.sub(lambda found: f"#{ord(found[0]) if found[0].isprintable() else 0xFFFD};", line)

    def edge(self, start: str | None, arrow: str, end: str | None) -> None:
        if start in self.nodes and end in self.nodes:
            self.edges += 1
            self.lines.append(f"    {self.nodes[start]} {arrow} {self.nodes[end]}")


def mermaid(graph: Graph) -> Export:
    chart = _Chart()
    for claim in graph.of(Claim):
        style = "holds" if claim.holds else "contested" if claim.truth is Truth.CONTESTED else "fallen"
        chart.node(claim, '["{}"]', claim.name or claim.id, claim.text, claim.truth, style=style)
    for claim in graph.of(Claim):
        chart.edge(claim.replaced_by or claim.superseded_by, "-. supersedes .->", claim.id)
    for warrant in graph.of(Warrant):
        if warrant.evidence or warrant.withdrawn:
            continue
        meeting = warrant.claim
        if len(warrant.requires) + len(warrant.unless) > 1:
            chart.node(warrant, '(("{}"))', "and")
            chart.edge(meeting := warrant.id, "-->", warrant.claim)
        for premise in warrant.requires:
            chart.edge(premise, "-->", meeting)
        for exception in warrant.unless:
            chart.edge(exception, "-. unless .->", meeting)
    for conflict in graph.of(Conflict):
        if not conflict.withdrawn:
            chart.node(conflict, '{{{{"{}"}}}}', "conflict", conflict.description)
            for member in conflict.members:
                chart.edge(conflict.id, "-.-", member)
    for decision in graph.of(Decision):
        chart.node(decision, '{{"{}"}}', decision.choice, "UNDERMINED" if decision.undermined else "decision")
        for belief in decision.relies_on:
            chart.edge(belief, "==>", decision.id)
    for action in graph.of(Action):
        chart.node(action, '[["{}"]]', action.intent, action.status)
        chart.edge(action.decision, "==>", action.id)
    text = "\n".join([*chart.lines, *(f"    classDef {name} {style}" for name, style in _STYLES.items()), ""])

    losses = [HISTORY, "Evidence, sources, outcomes, withdrawn records and most fields are left out."]
    if chart.shortened:
        losses.append(f"Texts are cut at {_LONGEST} characters: {chart.shortened:,} of them.")
    if chart.edges > _MOST_EDGES or len(text) > _MOST_CHARACTERS:
        losses.append(
            f"With {chart.edges:,} edges and {len(text):,} characters, Mermaid draws it only if maxEdges and "
            "maxTextSize are raised. GraphML suits a graph of this size."
        )
    return Export(text, tuple(losses))
