import numpy as np
import pytest

from beliefgraph.views.models import DEFAULT_NLI_MODEL, Models, cached_first

PAIRS = [("I live in Porto. " * n, "I moved to Leeds.") for n in (1, 40, 2, 9, 1, 3, 1, 20, 5, 1)]


@pytest.mark.parametrize("count", [1, len(PAIRS)])
def test_short_cuts_give_the_plain_networks_results_in_order(count):
    # First, since loading a model sets the libraries up before they are imported.
    assert Models().judge.problem() is None
    import torch
    from transformers import AutoModel, AutoTokenizer

    from beliefgraph.views.torch_networks import TorchNetwork

    plain, tokenizer = (
        cached_first(lambda local, kind=kind: kind.from_pretrained(DEFAULT_NLI_MODEL, local_files_only=local))
        for kind in (AutoModel, AutoTokenizer)
    )
    network = TorchNetwork(plain, tokenizer, 256, lambda output, _: output.last_hidden_state[:, 0])
    with torch.inference_mode():
        outputs = [plain(**tokenizer([pair], return_tensors="pt")) for pair in PAIRS[:count]]
    expected = np.array([output.last_hidden_state[0, 0].numpy() for output in outputs])
    assert np.abs(network(PAIRS[:count]) - expected).mean() < 0.02
    network.in_bfloat16 = False
    assert network(PAIRS[:count]) == pytest.approx(expected, abs=1e-3)
