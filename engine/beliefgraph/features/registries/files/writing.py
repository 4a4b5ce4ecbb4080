"""Writes a registry in any of the three formats."""

from beliefgraph.features.registries.files.losses import Losses
from beliefgraph.features.registries.files.markdown_writer import beliefs_text, nogoods_text
from beliefgraph.features.registries.files.model import Registry, RegistryFormat, Written
from beliefgraph.features.registries.files.network_writer import network_text

_WRITERS = {
    RegistryFormat.NETWORK: network_text,
    RegistryFormat.BELIEFS: beliefs_text,
    RegistryFormat.NOGOODS: nogoods_text,
}


def write_registry(registry: Registry, format: RegistryFormat) -> Written:
    """The registry as a file's text, with the same labels and retractions, and what else was lost."""
    losses = Losses()
    text = _WRITERS[format](registry, losses)
    return Written(text, losses.sentences())
