"""The two local models: an embedder that finds candidates, and a judge of entailment.

Each loads once, on first use, under a lock. Importing this module imports neither numpy nor torch. Every call
that runs or loads a model blocks, so call it from a worker thread and outside any transaction.
"""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from beliefgraph.base import calls
from beliefgraph.base.errors import BadInput, Unavailable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

DEFAULT_EMBEDDING_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DEFAULT_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"

# The default embedder's weights as ONNX: the same vectors in a third of the time, and without torch.
_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
_ONNX_FILE = "onnx/model.onnx"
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


class Model(Generic[T]):
    """Loads on first use. A failure is remembered for a while, so that each request doesn't repeat it."""

    setting: str

    def __init__(self, name: str, *, off: bool = False) -> None:
        self.name = name
        self._off = off
        self._lock = threading.Lock()
        self._model: T | None = None
        self._failure = ""
        self._retry_at = 0.0
        self._tried = threading.Event()
        self._tried.set()

    @property
    def needs_torch(self) -> bool:
        return True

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
        except calls.Over:
            raise
        except Unavailable as error:
            return str(error)
        return None

    def _get(self) -> T:
        with self._lock:
            if self._model is None and self._tried.is_set() and time.monotonic() >= self._retry_at:
                # In a thread of its own, since a download may outlast whoever asked first.
                self._tried.clear()
                threading.Thread(target=self._load_apart, name="model", daemon=True).start()
        if not self._tried.is_set():
            with calls.aside():
                calls.wait_for(self._tried)
        if self._model is None:
            raise Unavailable(self._failure)
        return self._model

    def _load_apart(self) -> None:
        try:
            self._try_loading()
        finally:
            self._tried.set()

    def _try_loading(self) -> None:
        self._failure = _OFF if self._off else (self.needs_torch and missing_extra()) or ""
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


class Embedder(Model[Callable[[list[str]], "Vectors"]]):
    """`name` identifies the vector space: vectors stored under another name need a reindex."""

    setting = "BELIEFGRAPH_EMBEDDING_MODEL"

    @property
    def needs_torch(self) -> bool:
        return self.name != DEFAULT_EMBEDDING_MODEL

    def is_on_disk(self) -> bool:
        return super().is_on_disk() if self.needs_torch else _is_cached(_ONNX_EXPORT, _ONNX_FILE)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One float32 row of length 1 a text, so that a dot product is a cosine. Raises Unavailable."""
        encode = self._get()
        rows = encode([readable(text) for text in texts] or [""])
        return rows[: len(texts)]

    def _load(self) -> Callable[[list[str]], Vectors]:
        if not self.needs_torch:
            return partial(_mean_of_tokens, OnnxEncoder(exported_weights(), _MAX_TOKENS))
        from sentence_transformers import SentenceTransformer

        from beliefgraph.views.torch_networks import share_the_cores

        share_the_cores()
        model = cached_first(lambda local: SentenceTransformer(self.name, local_files_only=local))
        lock = threading.Lock()  # Its tokenizer changes its own settings on each call.

        def encode(texts: list[str]) -> Vectors:
            with calls.aside(), lock:
                rows: Any = model.encode(texts, normalize_embeddings=True, show_progress_bar=False)
            vectors: Vectors = rows.astype("float32", copy=False)
            return vectors

        return encode


def _exported(file: str) -> str:
    from huggingface_hub import hf_hub_download

    return cached_first(lambda local: hf_hub_download(_ONNX_EXPORT, file, local_files_only=local))


def exported_weights() -> str:
    """The path of the default embedder as ONNX."""
    return _exported(_ONNX_FILE)


def in_batches(
    texts: Sequence[str | tuple[str, str]], size: int, run: Callable[[list[str | tuple[str, str]]], Vectors]
) -> Vectors:
    """A row for each text, in order. Texts of like length share a batch, which wastes least on padding."""
    import numpy as np

    order = sorted(range(len(texts)), key=lambda at: len("".join(texts[at])))
    batches = ([texts[at] for at in order[n : n + size]] for n in range(0, len(order), size))
    vectors: Vectors = np.concatenate([run(batch) for batch in batches])[np.argsort(order)]
    return vectors


class OnnxEncoder:
    """Runs the default embedder's network. Many threads may call it, so a query never waits for a batch."""

    def __init__(self, weights: str | bytes, most_tokens: int) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(_exported("tokenizer.json"))
        self._tokenizer.enable_truncation(most_tokens)
        self._tokenizer.enable_padding()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # A pool's idle threads spin, and starve the server and the database.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def __call__(self, texts: Sequence[str | tuple[str, str]]) -> Vectors:
        """For each text or pair, the state of its first token and then the mean of all."""
        return in_batches(texts, _BATCH, self._encode)

    def _encode(self, texts: list[str | tuple[str, str]]) -> Vectors:
        import numpy as np

        encoded = self._tokenizer.encode_batch(texts)
        fields = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
        inputs = {
            name: np.array([getattr(e, field) for e in encoded], np.int64) for name, field in fields.items()
        }
        states, mask = (
            self._session.run(None, inputs)[0],
            inputs["attention_mask"][:, :, None].astype(np.float32),
        )
        vectors: Vectors = np.hstack([states[:, 0], (states * mask).sum(axis=1) / mask.sum(axis=1)])
        return vectors


def _mean_of_tokens(encoder: OnnxEncoder, texts: list[str]) -> Vectors:
    import numpy as np

    _, means = np.hsplit(encoder(texts), 2)
    vectors: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
    return vectors


class Judge(Model[Callable[[list[tuple[str, str]]], list[Entailment]]]):
    setting = "BELIEFGRAPH_NLI_MODEL"

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """One verdict for each (premise, hypothesis). Raises Unavailable."""
        if not pairs:
            return []
        return self._get()([(readable(premise), readable(hypothesis)) for premise, hypothesis in pairs])

    def _load(self) -> Callable[[list[tuple[str, str]]], list[Entailment]]:
        from sentence_transformers import CrossEncoder

        from beliefgraph.views.torch_networks import TorchNetwork

        model: Any = cached_first(lambda local: CrossEncoder(self.name, local_files_only=local))
        labels = {label.lower(): int(at) for at, label in model.config.id2label.items()}
        if not labels.keys() >= set(Entailment._fields):
            raise ValueError("it has no labels named entailment and contradiction")
        network = TorchNetwork(
            model.model, model.tokenizer, _MAX_TOKENS, lambda output, _: output.logits.float().softmax(1)
        )
        columns = [labels[field] for field in Entailment._fields]
        return lambda pairs: [Entailment(*row) for row in network(pairs)[:, columns].tolist()]


class Models:
    """Make one for the process and share it. Making it loads nothing."""

    def __init__(
        self,
        embedding: str = DEFAULT_EMBEDDING_MODEL,
        nli: str = DEFAULT_NLI_MODEL,
        *,
        off: bool = False,
        light: bool = False,
    ) -> None:
        """With `light`, it is as if the extra `semantic` weren't installed."""
        self.off, self.light = off, light
        self.embedder = Embedder(embedding, off=off)
        self.judge = Judge(nli, off=off or light)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> Models:
        switch = (environment.get(_SWITCH) or "on").lower()
        if switch not in ("on", "light", "off"):
            raise BadInput(f"Set {_SWITCH} to on, light or off.")
        return cls(
            environment.get(Embedder.setting) or DEFAULT_EMBEDDING_MODEL,
            environment.get(Judge.setting) or DEFAULT_NLI_MODEL,
            off=switch == "off",
            light=switch == "light",
        )

    def problem(self) -> str | None:
        """Why linking by meaning is off, or None. Loads both models; a search needs only the embedder."""
        return self.embedder.problem() or self.judge.problem()


def missing_extra() -> str | None:
    """What to install before a model that needs torch can load, or None. Imports nothing and never blocks."""
    if find_spec("sentence_transformers") is None:
        return "The semantic extra is not installed. Run: pip install 'beliefgraph[semantic]'"
    return None


def _is_cached(repository: str, file: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    try:
        return isinstance(try_to_load_from_cache(repository, file), str)
    except ValueError:
        return False  # It isn't a repository's name.


def cached_first(load: Callable[[bool], T]) -> T:
    """Once a model is on disk, loading it makes no request."""
    try:
        return load(True)
    except (OSError, ValueError):
        return load(False)


def readable(text: str) -> str:
    """Tokenizers refuse lone surrogates, and read all of a text before they truncate it."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()
