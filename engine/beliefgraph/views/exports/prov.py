"""W3C PROV-JSON. Claims and evidence are entities, inferences and acts are activities, sources are agents."""

import json
from collections import defaultdict
from typing import Any
from urllib.parse import quote

from beliefgraph.base.vocabulary import Edge, Stance
from beliefgraph.truth.records import (
    Action,
    Claim,
    Conflict,
    Decision,
    Evidence,
    Observation,
    Outcome,
    Record,
    Source,
    Warrant,
)
from beliefgraph.views.exports.graph import HISTORY, Export, Graph, properties
from beliefgraph.views.labels import label


def _term(name: str) -> dict[str, str]:
    return {"$": name, "type": "prov:QUALIFIED_NAME"}


def _name(id: str) -> str:
    return f"id:{quote(id, safe='')}"


class _Document:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.parts: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        namespace = quote(graph.namespace, safe="")
        self.parts["prefix"] = {"bg": "urn:beliefgraph:term:", "id": f"urn:beliefgraph:id:{namespace}:"}

    def element(self, record: Record) -> None:
        is_activity = isinstance(record, Warrant | Decision | Action)
        part = "agent" if isinstance(record, Source) else "activity" if is_activity else "entity"
        self.parts[part][_name(record.id)] = {
            "prov:type": _term(f"bg:{record.NODE.title()}"),
            "prov:label": label(record),
            **{f"bg:{key}": value for key, value in properties(record).items()},
        }

    def relate(self, relation: str, kind: str | None = None, **ends: str | None) -> None:
        if all(id in self._graph.records for id in ends.values()):
            fields: dict[str, Any] = {f"prov:{end}": _name(id or "") for end, id in ends.items()}
            known = self.parts[relation]
            known[f"_:{relation}{len(known) + 1}"] = fields | ({"prov:type": _term(kind)} if kind else {})


def prov(graph: Graph) -> Export:
    document = _Document(graph)
    relate = document.relate
    for id, record in graph.records.items():
        document.element(record)
        match record:
            case Claim():
                successor = record.replaced_by or record.superseded_by
                relate("wasDerivedFrom", "prov:Revision", generatedEntity=successor, usedEntity=id)
            case Evidence():
                relate("wasAttributedTo", entity=id, agent=record.source_id)
                relate("wasDerivedFrom", "prov:Quotation", generatedEntity=id, usedEntity=record.observation)
                if record.stance is Stance.CONTRADICTS:
                    relate(
                        "wasInfluencedBy", f"bg:{Edge.CONTRADICTS}", influencee=record.claim, influencer=id
                    )
            case Observation():
                relate("wasAttributedTo", entity=id, agent=record.source_id)
                relate("wasGeneratedBy", entity=id, activity=record.action)
            case Warrant():
                for used in filter(None, (record.evidence, *record.requires)):
                    relate("used", activity=id, entity=used)
                    if not record.withdrawn:
                        relate("wasDerivedFrom", generatedEntity=record.claim, usedEntity=used, activity=id)
                for exception in record.unless:
                    relate("wasInfluencedBy", f"bg:{Edge.UNLESS}", influencee=id, influencer=exception)
                relate("wasInfluencedBy", f"bg:{Edge.WARRANTS}", influencee=record.claim, influencer=id)
            case Conflict():
                for member in record.members:
                    relate("wasInfluencedBy", f"bg:{Edge.INVOLVES}", influencee=member, influencer=id)
            case Decision():
                for belief in record.relies_on:
                    relate("used", activity=id, entity=belief)
            case Action():
                relate("wasInformedBy", informed=id, informant=record.decision)
                for belief in record.preconditions:
                    relate("used", activity=id, entity=belief)
            case Outcome():
                relate("wasGeneratedBy", entity=id, activity=record.action)
    losses = (
        HISTORY,
        "PROV has no exceptions, conflicts or evidence against: they are influences with a type of ours.",
        "The registry fields of claims, notes and repos are left out: network.json has them.",
    )
    return Export(json.dumps(document.parts, indent=2) + "\n", losses)
