import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from beliefgraph.base.errors import Unavailable
from beliefgraph.views import models
from tests.support.text_models import MODELS

TEXTS = ["The disk is nearly full, and has been since Monday.", "Storage is running out.", "Ann likes tea."]


def test_the_quick_embedder_gives_the_vectors_of_sentence_transformers():
    original = models.Embedder("all-MiniLM-L6-v2")  # The short name bypasses the ONNX export.
    assert np.allclose(MODELS.embedder.embed(TEXTS), original.embed(TEXTS), atol=1e-4)


def test_any_text_embeds_to_length_one():
    vectors = MODELS.embedder.embed(["", "\ud800", "word " * 100_000])
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert MODELS.embedder.embed([]).shape == (0, 384)


def test_threads_share_one_load(monkeypatch):
    embedder, loads = models.Embedder(models.DEFAULT_EMBEDDING_MODEL), []
    load = embedder._load
    monkeypatch.setattr(embedder, "_load", lambda: loads.append(1) or load())
    assert not embedder.loaded
    with ThreadPoolExecutor(3) as pool:
        rows = list(pool.map(lambda text: embedder.embed([text])[0], TEXTS))
    assert loads == [1]
    assert np.allclose(rows, embedder.embed(TEXTS), atol=1e-4)


def test_the_judge_reads_its_labels_by_name():
    follows, clashes = MODELS.judge.judge(
        [("A cat sleeps.", "An animal sleeps."), ("It is hot.", "It is cold.")]
    )
    assert follows.entailment > 0.9 > follows.contradiction
    assert clashes.contradiction > 0.9 > clashes.entailment


def test_a_query_is_embedded_without_torch():
    script = (
        "import sys; from beliefgraph.views.models import Models; m = Models();"
        "assert 'numpy' not in sys.modules; m.embedder.embed(['x']);"
        "from beliefgraph.features.text.judges import LearnedJudge; LearnedJudge(careful=False).acts(['x']);"
        "assert 'torch' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_missing_model_names_its_setting(tmp_path):
    broken = models.Models.from_environment({"BELIEFGRAPH_NLI_MODEL": str(tmp_path)})
    assert "BELIEFGRAPH_NLI_MODEL" in broken.problem()
    with pytest.raises(Unavailable, match="could not be loaded"):
        broken.judge.judge([("a", "b")])


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    assert "beliefgraph[semantic]" in models.Models().problem()
