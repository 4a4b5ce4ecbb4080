"""When two things are the same thing: the ids and keys that follow from names and content."""

import json
import re
import unicodedata
from hashlib import blake2b

from beliefgraph.base.scope import Layer
from beliefgraph.base.word_caches import word_cache

# Callers can't take these, or an AGENT could squat on the id of a source that a harness will need.
RESERVED_ID = re.compile(
    r"(source|predicate|tool|trust|score|region|calibration)_[0-9a-f]{24}|revision_\d+_\d+"
)
EVERY_TOOL = EVERY_SOURCE = "*"
# A source or a group whose name begins so is a person, and erasure takes the name too.
PERSON = "person:"


def fingerprint(*parts: str | None) -> str:
    return blake2b(json.dumps(parts).encode(), digest_size=12).hexdigest()


@word_cache(4096)
def source_id(name: str) -> str:
    return f"source_{fingerprint(name)}"


def predicate_id(name: str) -> str:
    return f"predicate_{fingerprint(name)}"


def tool_id(name: str) -> str:
    return f"tool_{fingerprint(name)}"


def normalised(text: str) -> str:
    """Text without the differences that don't change what it says: case, spacing, a final full stop."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split()).removesuffix(".")


def claim_identity(
    layer: Layer, text: str, subject: str | None, predicate: str | None, value: str | None
) -> str:
    """What claims without a caller's id are merged by, given the same sensitivity."""
    complete = subject is not None and predicate is not None and value is not None
    return fingerprint(*layer.hashed, subject, predicate, value, None if complete else normalised(text))


def slot_key(layer: Layer, subject: str | None, predicate: str | None, value: str | None) -> str | None:
    """What the values of one subject and predicate share in a layer. None without a whole triple."""
    if subject is None or predicate is None or value is None:
        return None
    return fingerprint(*layer.hashed, subject, predicate)


def is_field(predicate: str | None) -> bool:
    """A field of a tool's record, such as `$.status`, has one value at a time without being declared."""
    return predicate is not None and predicate.startswith("$.")
