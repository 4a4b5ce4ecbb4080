"""The one engine behind every interface."""

from beliefgraph.engine.feature import Feature
from beliefgraph.engine.process import Engine
from beliefgraph.engine.session import LayerChoice, Session

__all__ = ["Engine", "Feature", "LayerChoice", "Session"]
