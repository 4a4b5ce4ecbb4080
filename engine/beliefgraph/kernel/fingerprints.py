"""Recognising one artifact at two addresses, though its layout, header or footer differs."""

import hashlib
import heapq
import json
import re
import unicodedata
import zlib

from beliefgraph.base.scope import Layer

_SHINGLE = 4
_SAMPLES = 64
_LEAST_SAMPLES = 8
_LEAST_OVERLAP = 0.8


def fingerprint(artifact: str) -> str:
    """A digest of the words and a sample of their runs: 545 characters at most. Erase it with its text."""
    words = [word.encode() for word in re.findall(r"\w+", _folded(artifact))]
    runs = {zlib.crc32(b" ".join(words[at : at + _SHINGLE])) for at in range(len(words) - _SHINGLE + 1)}
    sample = "".join(f"{run:08x}" for run in heapq.nsmallest(_SAMPLES, runs))
    return f"{hashlib.sha256(b' '.join(words)).hexdigest()[:32]}:{sample}"


def message_digest(setting: Layer, quality: str, actor: str | None, text: str) -> str:
    """Of one voice's exact words in one conversation. Erase it with its text."""
    return hashlib.sha256(json.dumps([*setting, quality, actor, text]).encode()).hexdigest()[:32]


def is_copy(a: str, b: str) -> bool:
    """Whether, by their fingerprints, most of one artifact stands in the other."""
    (digest_a, runs_a), (digest_b, runs_b) = _read(a), _read(b)
    if digest_a == digest_b:
        return True
    # A full sample says nothing of the hashes above its greatest.
    known = min((max(runs) for runs in (runs_a, runs_b) if len(runs) == _SAMPLES), default=2**32)
    fewest = min(sum(run <= known for run in runs) for runs in (runs_a, runs_b))
    return fewest >= _LEAST_SAMPLES and len(runs_a & runs_b) >= _LEAST_OVERLAP * fewest


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _read(stored: str) -> tuple[str, set[int]]:
    digest, _, sample = stored.partition(":")
    return digest, {int(sample[at : at + 8], 16) for at in range(0, len(sample), 8)}
