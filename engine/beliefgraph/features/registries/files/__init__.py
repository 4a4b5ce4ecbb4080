"""The registry files of ftl-beliefs and ftl-reasons: network.json, beliefs.md and nogoods.md."""

from beliefgraph.features.registries.files.model import Quirk, QuirkKind, Registry, RegistryFormat
from beliefgraph.features.registries.files.reading import is_registry, parse_registry, read_registry
from beliefgraph.features.registries.files.writing import write_registry

__all__ = [
    "Quirk",
    "QuirkKind",
    "Registry",
    "RegistryFormat",
    "is_registry",
    "parse_registry",
    "read_registry",
    "write_registry",
]
