"""The real models, loaded once for all tests."""

from beliefgraph.views.models import Models

MODELS = Models()
