"""The product's whole schema."""

from beliefgraph.api.roots import assemble
from beliefgraph.server.features import FEATURES

schema = assemble(FEATURES)
