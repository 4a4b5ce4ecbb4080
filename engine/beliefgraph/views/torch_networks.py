"""Runs a transformer on pairs of short texts. Importing this imports torch."""

import copy
import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from beliefgraph.base import calls
from beliefgraph.views.models import in_batches

# Small, so that a short text never waits long behind another caller's many.
_BATCH = 8
_SPAN_STEP = 8
# Each takes half the cores.
_running = calls.Lines(2, "A model is not answering")


def share_the_cores() -> None:
    """torch's threads spin while they wait for each other, so it leaves half the cores to the rest."""
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(max((os.cpu_count() or 1) // 2, 1))


class TorchNetwork:
    """Many threads may call it. `read` makes a row for each text from the network's output and its mask."""

    def __init__(
        self, network: Any, tokenizer: Any, most_tokens: int, read: Callable[[Any, Any], Any]
    ) -> None:
        share_the_cores()
        # Some are stored in half precision, which is far slower on a CPU.
        self._network = network.float().eval()
        self._tokenizer, self._most_tokens, self._read = tokenizer, most_tokens, read
        # A tokenizer changes its own settings on each call.
        self._tokenizing = threading.Lock()
        self._for_span = cache(self._narrowed)
        # A third of the time where the processor has these numbers, and many times as long elsewhere.
        has_them = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
        self.in_bfloat16 = network.device.type == "cpu" and has_them()

    def __call__(self, texts: Sequence[str | tuple[str, str]]) -> NDArray[np.float32]:
        with calls.aside():
            return in_batches(texts, _BATCH, self._run)

    def _run(self, texts: list[str | tuple[str, str]]) -> Any:
        with self._tokenizing:
            inputs = self._tokenizer(
                texts, padding=True, truncation=True, max_length=self._most_tokens, return_tensors="pt"
            ).to(self._network.device)
            network = self._for_span(-(-inputs["input_ids"].shape[1] // _SPAN_STEP) * _SPAN_STEP)
        with _running.turn(), torch.inference_mode():
            with torch.autocast("cpu", torch.bfloat16, enabled=self.in_bfloat16):
                output = network(**inputs)
            return self._read(output, inputs["attention_mask"]).float().cpu().numpy()

    def _narrowed(self, span: int) -> Any:
        """A network with the same weights and results, for texts of up to `span` tokens.

        DeBERTa projects hundreds of relative positions in every layer, however few a text has.
        """
        config = self._network.config
        middle = getattr(config, "position_buckets", 0)
        if config.model_type != "deberta-v2" or not config.relative_attention or 2 * span > middle:
            return self._network
        shared = (*self._network.parameters(), *self._network.buffers())
        network = copy.deepcopy(self._network, {id(tensor): tensor for tensor in shared})
        encoder = network.base_model.encoder
        positions = encoder.rel_embeddings.weight[middle - span : middle + span]
        encoder.rel_embeddings.weight = torch.nn.Parameter(positions.detach())
        for layer in encoder.layer:
            if not hasattr(layer.attention.self, "pos_ebd_size"):
                return self._network
            layer.attention.self.pos_ebd_size = span
        return network
