"""The engine's stated limits. `docs/limits.md` lists them for users."""

from datetime import timedelta

PAGE = 1_000
BATCH_CLAIMS = 10_000
# Evidence, warrants and named premises of one batch, added up.
BATCH_RECORDS = 200_000
CASCADE = 100_000
CONFLICT_MEMBERS = 1_000
# Indexed values stay under Neo4j's 8 kB key, at four bytes a character.
NAME = 256
SOURCE = 1_500
TEXT = 20_000
CONTENT = 2_000_000
MESSAGES = 10_000
SLICE_BUDGET = 100_000
SUBGRAPH_NODES = 5_000
CLOCK_SKEW = timedelta(minutes=5)
# Keeps every due time inside the calendar.
HALF_LIFE_SECONDS = 1_000 * 365 * 86_400

# What one request may be, whatever it asks for.
BODY_BYTES = 64 * 2**20
MESSAGE_BYTES = 2**20
JSON_VALUES = 2_000_000
JSON_OBJECTS = 250_000
JSON_DEPTH = 100
DOCUMENT_CHARACTERS = 1_000_000
DOCUMENT_TOKENS = 50_000
DEPTH = 20
ALIASES = 200
# Fields and fragments, counted at each place where they are used.
SELECTIONS = 5_000
REPEATS = 50
COST = 5_000_000
