"""Writes network.json."""

import json
from typing import Any

from beliefgraph.features.registries.entries import Entry, NogoodEntry
from beliefgraph.features.registries.files.labels import marked_metadata
from beliefgraph.features.registries.files.losses import Losses
from beliefgraph.features.registries.files.model import Registry, RegistryFormat
from beliefgraph.features.registries.records import EntryStatus


def network_text(registry: Registry, losses: Losses) -> str:
    known = {entry.name for entry in registry.entries}
    nogoods = []
    for nogood in registry.nogoods:
        if nogood.members or sum(claim in known for claim in nogood.affects) < 2:
            nogoods.append(_nogood(nogood))
        else:
            losses.add(
                "Notes on several claims are left out, since they would be read as conflicts", nogood.name
            )
    document = {
        "meta": {
            **registry.meta,
            "schema_version": "1.0",
            "node_count": len(registry.entries),
            "generator": "beliefgraph",
        },
        "nodes": {
            entry.name: _node(entry, losses) for entry in sorted(registry.entries, key=lambda each: each.name)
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
    if entry.status is EntryStatus.STALE:
        losses.add("STALE is written as a retracted OUT", entry.name)
    extra = dict(entry.extra)
    if entry.status is not EntryStatus.IN and not entry.retracted:
        extra.pop("retracted_at", None)
    return {
        "text": entry.text,
        "truth_value": EntryStatus.IN if entry.status is EntryStatus.IN else EntryStatus.OUT,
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


def _nogood(nogood: NogoodEntry) -> dict[str, Any]:
    ours = {"description": nogood.description, "discovered_by": nogood.discovered_by}
    return {
        **nogood.extra,
        "id": nogood.name,
        "nodes": nogood.affects,
        "discovered": nogood.discovered,
        "resolution": nogood.resolution,
        **{key: value for key, value in ours.items() if value},
    }
