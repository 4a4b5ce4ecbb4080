"""The two local models: an embedder that finds candidates, and a judge of entailment.

Each loads once, on first use, under a lock. Importing this module imports neither numpy nor torch. Every call
that runs or loads a model blocks, so call it from a worker thread and outside any transaction.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from beliefgraph.base.errors import BadInput, Unavailable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

# The default embedder's weights as ONNX: the same vectors in a third of the time, and without torch.
_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
_MAX_TOKENS = 256
_MAX_CHARACTERS = 16 * _MAX_TOKENS
_BATCH = 32
_RETRY_SECONDS = 300
_SWITCH = "BELIEFGRAPH_MODELS"
_OFF = f"The models are switched off. To use them, unset {_SWITCH}."

T = TypeVar("T")


class Entailment(NamedTuple):
    """How likely it is that a premise entails a hypothesis, and that it contradicts it."""

    entailment: float
    contradiction: float


class _Model(Generic[T]):
    """Loads on first use. A failure is remembered for a while, so that each request doesn't repeat it."""

    setting: str

    def __init__(self, name: str, *, off: bool = False) -> None:
        self.name = name
        self._off = off
        self._lock = threading.Lock()
        self._model: T | None = None
        self._failure = ""
        self._retry_at = 0.0

    @property
    def loaded(self) -> bool:
        """Whether a call would run at once. Never blocks."""
        return self._model is not None

    def is_on_disk(self) -> bool:
        """Whether its folder, or the hub's cache, seems to have it. Loads and fetches nothing."""
        if (folder := Path(self.name)).is_dir():
            return any(folder.glob("*.json"))
        return _is_cached(
            self.name if "/" in self.name else f"sentence-transformers/{self.name}", "config.json"
        )

    def problem(self) -> str | None:
        """Why the model can't be used and what to do about it, or None. Loads the model to find out."""
        try:
            self._get()
        except Unavailable as error:
            return str(error)
        return None

    def _get(self) -> T:
        with self._lock:
            if self._model is None and time.monotonic() >= self._retry_at:
                self._try_loading()
            if self._model is None:
                raise Unavailable(self._failure)
            return self._model

    def _try_loading(self) -> None:
        self._failure = _OFF if self._off else missing_extra() or ""
        if not self._failure:
            os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["ORT_DISABLE_TELEMETRY"] = "1"
            os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
            os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
            try:
                self._model = self._load()
            except Exception as error:  # The libraries raise many unrelated types.
                reason = str(error).strip().partition("\n")[0][:200] or type(error).__name__
                self._failure = (
                    f"The model {self.name} could not be loaded ({reason}). Connect to the model hub once, "
                    f"or set {self.setting} to another model or to a folder that holds one."
                )
        self._retry_at = time.monotonic() + _RETRY_SECONDS

    def _load(self) -> T:
        raise NotImplementedError


def _share_the_cores() -> None:
    """torch's threads spin while they wait for each other, so it leaves half the cores to the rest."""
    import torch

    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(max((os.cpu_count() or 1) // 2, 1))


class Embedder(_Model[Callable[[list[str]], "Vectors"]]):
    """`name` identifies the vector space: vectors stored under another name need a reindex."""

    setting = "BELIEFGRAPH_EMBEDDING_MODEL"

    def is_on_disk(self) -> bool:
        exported = self.name == DEFAULT_EMBEDDING_MODEL and _is_cached(_ONNX_EXPORT, "onnx/model.onnx")
        return exported or super().is_on_disk()

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One float32 row of length 1 a text, so that a dot product is a cosine. Raises Unavailable."""
        encode = self._get()
        rows = encode([_readable(text) for text in texts] or [""])
        return rows[: len(texts)]

    def _load(self) -> Callable[[list[str]], Vectors]:
        if self.name == DEFAULT_EMBEDDING_MODEL and find_spec("onnxruntime"):
            try:
                return _cached_first(_OnnxEncoder)
            except OSError:
                pass  # The export is out of reach, but the original may be on disk.
        from sentence_transformers import SentenceTransformer

        _share_the_cores()
        model = _cached_first(lambda local: SentenceTransformer(self.name, local_files_only=local))
        lock = threading.Lock()  # Its tokenizer changes its own settings on each call.

        def encode(texts: list[str]) -> Vectors:
            with lock:
                rows: Any = model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
            vectors: Vectors = rows.astype("float32", copy=False)
            return vectors

        return encode


class _OnnxEncoder:
    """Safe to call from many threads at once, so a query never waits behind a batch."""

    def __init__(self, local: bool) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer

        weights = hf_hub_download(_ONNX_EXPORT, "onnx/model.onnx", local_files_only=local)
        vocabulary = hf_hub_download(_ONNX_EXPORT, "tokenizer.json", local_files_only=local)
        self._tokenizer = Tokenizer.from_file(vocabulary)
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A pool's idle threads spin, and starve the server and the database.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def __call__(self, texts: list[str]) -> Vectors:
        import numpy as np

        # Texts of like length share a batch, which wastes the least on padding.
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        batches = ([texts[at] for at in order[n : n + _BATCH]] for n in range(0, len(order), _BATCH))
        vectors: Vectors = np.concatenate([self._encode(batch) for batch in batches])[np.argsort(order)]
        return vectors

    def _encode(self, texts: list[str]) -> Vectors:
        import numpy as np

        encoded = self._tokenizer.encode_batch(texts)
        ids = np.array([item.ids for item in encoded], dtype=np.int64)
        mask = np.array([item.attention_mask for item in encoded], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        sums = (self._session.run(None, inputs)[0] * mask[:, :, None].astype(np.float32)).sum(axis=1)
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors


class Judge(_Model[Callable[[list[tuple[str, str]]], list[Entailment]]]):
    setting = "BELIEFGRAPH_NLI_MODEL"

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """One verdict for each (premise, hypothesis). Raises Unavailable."""
        if not pairs:
            return []
        return self._get()([(_readable(premise), _readable(hypothesis)) for premise, hypothesis in pairs])

    def _load(self) -> Callable[[list[tuple[str, str]]], list[Entailment]]:
        from sentence_transformers import CrossEncoder

        _share_the_cores()
        model: Any = _cached_first(
            lambda local: CrossEncoder(self.name, max_length=_MAX_TOKENS, local_files_only=local)
        )
        model.float()  # Some models are stored in half precision, which is far slower on a CPU.
        labels = {label.lower(): int(at) for at, label in model.config.id2label.items()}
        if not labels.keys() >= set(Entailment._fields):
            raise ValueError("it has no labels named entailment and contradiction")
        lock = threading.Lock()

        def judge(pairs: list[tuple[str, str]]) -> list[Entailment]:
            with lock:
                rows = model.predict(pairs, apply_softmax=True, show_progress_bar=False)
            return [Entailment(*(float(row[labels[field]]) for field in Entailment._fields)) for row in rows]

        return judge


class Models:
    """Make one for the process and share it. Making it loads nothing."""

    def __init__(
        self, embedding: str = DEFAULT_EMBEDDING_MODEL, nli: str = DEFAULT_NLI_MODEL, *, off: bool = False
    ) -> None:
        self.off = off
        self.embedder = Embedder(embedding, off=off)
        self.judge = Judge(nli, off=off)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Models:
        switch = (environment.get(_SWITCH) or "on").lower()
        if switch not in ("on", "off"):
            raise BadInput(f"Set {_SWITCH} to on or off.")
        return cls(
            environment.get(Embedder.setting) or DEFAULT_EMBEDDING_MODEL,
            environment.get(Judge.setting) or DEFAULT_NLI_MODEL,
            off=switch == "off",
        )

    def problem(self) -> str | None:
        """Why linking by meaning is off, or None. Loads both models; a search needs only the embedder."""
        return self.embedder.problem() or self.judge.problem()


def missing_extra() -> str | None:
    """What to install before any model can load, or None. Imports nothing and never blocks."""
    if find_spec("sentence_transformers") is None:
        return "The semantic extra is not installed. Run: pip install 'beliefgraph[semantic]'"
    return None


def _is_cached(repository: str, file: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    try:
        return isinstance(try_to_load_from_cache(repository, file), str)
    except ValueError:
        return False  # It isn't a repository's name.


def _cached_first(load: Callable[[bool], T]) -> T:
    """Once a model is on disk, loading it makes no request."""
    try:
        return load(True)
    except (OSError, ValueError):
        return load(False)


def _readable(text: str) -> str:
    """Tokenizers refuse lone surrogates, and read all of a text before they truncate it."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()
