"""The real models, loaded once for all tests."""

from beliefgraph.features.text.judges import LearnedJudge
from beliefgraph.views.models import Models

MODELS = Models()
JUDGE = LearnedJudge(careful=False)
