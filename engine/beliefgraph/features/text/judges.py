"""The learned judges. The quick one is the embedder with an adapter.

With the extra `semantic` the careful one, the NLI model with an adapter, takes over the pairs.
"""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np

from beliefgraph.base.word_caches import word_table
from beliefgraph.features.text.tasks import CAREFUL, LONGEST_PAIR, QUICK, WEIGHTS, Act, Adapter, Task
from beliefgraph.views import models
from beliefgraph.views.vectors import Vector

Pair = tuple[str, str]
Texts = Sequence[str | Pair]
THRESHOLDS = WEIGHTS / "thresholds.json"
_REMEMBERED_ACTS = 4_096


class Bars(NamedTuple):
    """The chances from which a judgement is acted on, and from which it is only marked."""

    sure: float
    likely: float


class Judge(Protocol):
    @property
    def name(self) -> str: ...

    def problem(self) -> str | None:
        """Why it can't judge, or None."""

    def chances(self, task: Task, texts: Texts) -> list[float]:
        """How likely each answer is yes; for ACT, that it is small talk. May raise Unavailable."""

    def bars(self, task: Task) -> Bars: ...


class _Adapted(models.Model[Callable[[Texts], Vector]]):
    setting = "BELIEFGRAPH_MODELS=off"

    def __init__(self, adapter: Adapter, *, off: bool) -> None:
        super().__init__(adapter.base, off=off)
        self._adapter = adapter
        self._heads: dict[Task, tuple[Vector, Vector]] = {}

    def logits(self, task: Task, texts: Texts) -> Vector:
        encode = self._get()
        weight, bias = self._heads[task]
        logits: Vector = encode([self._adapter.shown(text) for text in texts]) @ weight.T + bias
        return logits

    def log_odds(self, task: Task, texts: Texts) -> Vector:
        return np.diff(self.logits(task, texts))[:, 0]

    def _load(self) -> Callable[[Texts], Vector]:
        with np.load(self._adapter.path) as stored:
            parts = {name: part.astype(np.float32) for name, part in stored.items()}
        self._heads = {task: (parts[f"{task}:weight"], parts[f"{task}:bias"]) for task in self._adapter.tasks}
        layers = [name.removesuffix(":up") for name in parts if name.endswith(":up")]
        return self._changed({layer: parts[f"{layer}:up"] @ parts[f"{layer}:down"] for layer in layers})

    def _changed(self, changes: dict[str, Vector]) -> Callable[[Texts], Vector]:
        """The base model, with these added to the weights of its layers."""
        raise NotImplementedError


class _Quick(_Adapted):
    @property
    def needs_torch(self) -> bool:
        return False

    def _changed(self, changes: dict[str, Vector]) -> Callable[[Texts], Vector]:
        import onnx
        from onnx.numpy_helper import from_array, to_array

        network = onnx.load(models.exported_weights())
        tensors = {tensor.name: tensor for tensor in network.graph.initializer}
        nodes = {node.name.strip("/").replace("/", "."): node for node in network.graph.node}
        for layer, change in changes.items():
            tensor = tensors[nodes[f"{layer}.MatMul"].input[1]]
            tensor.CopyFrom(from_array(to_array(tensor) + change.T, tensor.name))
        return models.OnnxEncoder(network.SerializeToString(), LONGEST_PAIR)


class _Careful(_Adapted):
    def _changed(self, changes: dict[str, Vector]) -> Callable[[Texts], Vector]:
        import torch
        from transformers import AutoModelForSequenceClassification, AutoTokenizer

        from beliefgraph.views.torch_networks import TorchNetwork

        def load(kind: Any) -> Any:
            return models.cached_first(lambda local: kind.from_pretrained(self.name, local_files_only=local))

        def pooled(output: Any, mask: Any) -> Any:
            states, mask = output.last_hidden_state.float(), mask[:, :, None]
            return torch.cat([states[:, 0], (states * mask).sum(1) / mask.sum(1)], dim=1)

        network = load(AutoModelForSequenceClassification).base_model.float()
        for layer, change in changes.items():
            weight = network.get_submodule(layer).weight
            weight.data = weight.data + torch.from_numpy(change)
        return TorchNetwork(network, load(AutoTokenizer), LONGEST_PAIR, pooled)


class LearnedJudge:
    """Make one for the process. Making it loads nothing. Without `careful` it is as in the base install."""

    def __init__(self, *, off: bool = False, careful: bool = True) -> None:
        self._quick = _Quick(QUICK, off=off)
        self._careful = _Careful(CAREFUL, off=off or not careful)
        # What is said is classed on arrival, and again whenever a later sentence is judged against it.
        self._acts: dict[str, dict[Act, float]] = word_table()

    @property
    def name(self) -> str:
        return QUICK.name if self._careful.problem() else CAREFUL.name

    def problem(self) -> str | None:
        return self._quick.problem()

    def chances(self, task: Task, texts: Texts) -> list[float]:
        if not texts:
            return []
        if task is Task.ACT:
            return [acts[Act.FILLER] for acts in self.acts([str(text) for text in texts])]
        is_careful = task in CAREFUL.tasks and not self._careful.problem()
        odds = (self._careful if is_careful else self._quick).log_odds(task, texts)
        return [round(float(chance), 4) for chance in 1 / (1 + np.exp(-odds))]

    def bars(self, task: Task) -> Bars:
        return Bars(*_thresholds()[self.name][task])

    def acts(self, sentences: Sequence[str]) -> list[dict[Act, float]]:
        """The chance of each act, for each sentence."""
        known = {sentence: self._acts.get(sentence) or {} for sentence in sentences}
        if missing := [sentence for sentence, acts in known.items() if not acts]:
            for sentence, row in zip(missing, np.exp(self._quick.logits(Task.ACT, missing)), strict=True):
                known[sentence] = dict(zip(Act, (row / row.sum()).tolist(), strict=True))
                if len(self._acts) >= _REMEMBERED_ACTS:
                    self._acts.clear()
                self._acts[sentence] = known[sentence]
        return [dict(known[sentence]) for sentence in sentences]


@cache
def _thresholds() -> dict[str, dict[str, list[float]]]:
    thresholds: dict[str, dict[str, list[float]]] = json.loads(THRESHOLDS.read_text("utf-8"))
    return thresholds


class Remembering:
    """A judge and the NLI model for one artifact, which may be judged again after a commit beside it."""

    def __init__(self, judge: Judge, nli: models.Judge) -> None:
        self._judge, self._nli = judge, nli
        self._chances: dict[tuple[Task, str | Pair], float] = {}
        self._entailments: dict[Pair, models.Entailment] = {}

    @property
    def name(self) -> str:
        return self._judge.name

    def chances(self, task: Task, texts: Texts) -> list[float]:
        missing = [text for text in dict.fromkeys(texts) if (task, text) not in self._chances]
        self._chances.update(
            zip(((task, text) for text in missing), self._judge.chances(task, missing), strict=True)
        )
        return [self._chances[task, text] for text in texts]

    def problem(self) -> str | None:
        return self._judge.problem()

    def bars(self, task: Task) -> Bars:
        return self._judge.bars(task)

    def is_replaced(self, earlier: str, later: str) -> bool:
        return self.chances(Task.REPLACES, [(earlier, later)])[0] >= self.bars(Task.REPLACES).sure

    def entailing(self) -> Callable[[Sequence[Pair]], list[models.Entailment]] | None:
        return None if self._nli.problem() else self._entail

    def _entail(self, pairs: Sequence[Pair]) -> list[models.Entailment]:
        missing = [pair for pair in dict.fromkeys(pairs) if pair not in self._entailments]
        self._entailments.update(zip(missing, self._nli.judge(missing), strict=True))
        return [self._entailments[pair] for pair in pairs]
