"""Embeddings of the corpus, made once and shared with the peers."""

import hashlib

import numpy as np
import platformdirs

from beliefgraph.views.models import Embedder
from benchmarks.speed.corpus import fact

# Beyond these, a claim takes the vector of an earlier one, with noise that leaves a cosine of about 0.9.
REAL = 100_000
_NOISE = 0.5


class Vectors:
    def __init__(self, embedder: Embedder) -> None:
        self.embedder = embedder
        self._folder = platformdirs.user_cache_path("beliefgraph") / "benchmark-vectors"
        self._folder.mkdir(parents=True, exist_ok=True)

    def of(self, texts: list[str]) -> np.ndarray:
        """Kept on disk, since embedding the corpus takes longer than all that is measured on it."""
        name = hashlib.sha256("\n".join([self.embedder.name, *texts]).encode()).hexdigest()
        path = self._folder / f"{name}.npy"
        if not path.exists():
            np.save(path.with_suffix(".part.npy"), self.embedder.embed(texts))
            path.with_suffix(".part.npy").replace(path)
        return np.load(path)

    def numbered(self, start: int, end: int) -> np.ndarray:
        first = start % REAL
        real = self.of([fact(number)["text"] for number in range(first, first + end - start)])
        if start < REAL:
            return real
        noise = np.random.default_rng(start).standard_normal(real.shape, np.float32)
        mixed = real + noise * np.float32(_NOISE / real.shape[1] ** 0.5)
        return mixed / np.linalg.norm(mixed, axis=1, keepdims=True)
