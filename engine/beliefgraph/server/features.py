"""The product's features. Each may import those before it."""

from beliefgraph.features.guidance.feature import FEATURE as GUIDANCE
from beliefgraph.features.learning.feature import FEATURE as LEARNING
from beliefgraph.features.registries.feature import FEATURE as REGISTRIES
from beliefgraph.features.text.feature import FEATURE as TEXT
from beliefgraph.features.transcripts.feature import FEATURE as TRANSCRIPTS

FEATURES = (TRANSCRIPTS, REGISTRIES, LEARNING, TEXT, GUIDANCE)
