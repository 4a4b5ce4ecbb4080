"""Writes network.json."""

import json
from typing import Any

from beliefgraph.features.registries.files.labels import marked_metadata
from beliefgraph.features.registries.files.losses import Losses
from beliefgraph.features.registries.files.model import Entry, Label, Nogood, Registry, RegistryFormat


def network_text(registry: Registry, losses: Losses) -> str:
    known = {entry.id for entry in registry.entries}
    nogoods = []
    for nogood in registry.nogoods:
        if nogood.is_conflict or sum(claim in known for claim in nogood.claims) < 2:
            nogoods.append(_nogood(nogood))
        else:
            losses.add(
                "Notes on several claims are left out, since they would be read as conflicts", nogood.id
            )
    document = {
        "meta": {
            **registry.meta,
            "schema_version": "1.0",
            "node_count": len(registry.entries),
            "generator": "beliefgraph",
        },
        "nodes": {
            entry.id: _node(entry, losses) for entry in sorted(registry.entries, key=lambda each: each.id)
        },
        "nogoods": nogoods,
        "repos": dict(registry.repos),
    }
    return json.dumps(document, indent=2) + "\n"


def _node(entry: Entry, losses: Losses) -> dict[str, Any]:
    metadata = marked_metadata(entry, RegistryFormat.NETWORK)
    if entry.type:
        metadata["beliefs_type"] = entry.type
    if entry.assumes:
        metadata["assumes"] = entry.assumes
    if entry.label is Label.STALE:
        losses.add("STALE is written as a retracted OUT", entry.id)
    extra = dict(entry.extra)
    if entry.label is not Label.IN and entry.retraction is None:
        extra.pop("retracted_at", None)
    return {
        "text": entry.text,
        "truth_value": Label.IN if entry.label is Label.IN else Label.OUT,
        "justifications": [
            {
                "type": "SL",
                "antecedents": each.requires,
                "outlist": each.unless,
                "label": each.label,
                **each.extra,
            }
            for each in entry.justifications
        ],
        "source": entry.source,
        "source_url": entry.source_url,
        "source_hash": entry.source_hash,
        "date": entry.date,
        "metadata": metadata,
        **extra,
    }


def _nogood(nogood: Nogood) -> dict[str, Any]:
    ours = {"description": nogood.description, "discovered_by": nogood.discovered_by}
    return {
        **nogood.extra,
        "id": nogood.id,
        "nodes": nogood.claims,
        "discovered": nogood.discovered,
        "resolution": nogood.resolution,
        **{key: value for key, value in ours.items() if value},
    }
