"""Fits a low-rank adapter, and a head for each task, on a frozen model.

    python -m training.train quick|careful

It needs the extra `semantic`, and takes 10 or 20 minutes of one core. Then run `training.thresholds`.
"""

import argparse
import random

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from beliefgraph.features.text.tasks import CAREFUL, LONGEST_PAIR, OUTPUTS, QUICK, Adapter, Task
from training.examples import Example, examples, varied

SEED = 7
BATCH = 32
# Rank, epochs, peak learning rate and reworded frames, which the NLI model understands untaught.
RECIPES = {QUICK: (16, 3, 2e-3, 2_000), CAREFUL: (8, 2, 1.5e-3, 0)}


class LowRank(torch.nn.Module):
    def __init__(self, frozen: torch.nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = torch.nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.frozen(states) + states @ self.down.T @ self.up.T


class Network(torch.nn.Module):
    def __init__(self, adapter: Adapter, rank: int) -> None:
        super().__init__()
        self.adapter = adapter
        self.tokenizer = AutoTokenizer.from_pretrained(adapter.base)
        calm = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.encoder = AutoModel.from_pretrained(adapter.base, **calm).float().requires_grad_(False)
        self.adapted = {}
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, torch.nn.Linear) and name.startswith("encoder.layer."):
                self.adapted[name] = LowRank(module, rank)
                self.encoder.set_submodule(name, self.adapted[name])
        width = 2 * self.encoder.config.hidden_size
        self.heads = torch.nn.ModuleDict({task: torch.nn.Linear(width, OUTPUTS[task]) for task in Task})

    def pooled(self, batch: list[Example]) -> torch.Tensor:
        texts = [self.adapter.shown(e.first if e.second is None else (e.first, e.second)) for e in batch]
        inputs = self.tokenizer(
            texts, padding=True, truncation=True, max_length=LONGEST_PAIR, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(**inputs).last_hidden_state.float()
        mask = inputs["attention_mask"][:, :, None]
        return torch.cat([states[:, 0], (states * mask).sum(1) / mask.sum(1)], dim=1)

    def loss(self, batch: list[Example]) -> torch.Tensor:
        pooled = torch.nn.functional.dropout(self.pooled(batch), 0.1)
        total = torch.zeros(())
        for task in dict.fromkeys(example.task for example in batch):
            rows = [at for at, example in enumerate(batch) if example.task is task]
            labels = torch.tensor([int(batch[at].label) for at in rows])
            logits = self.heads[task](pooled[rows])
            total = total + torch.nn.functional.cross_entropy(
                logits, labels, reduction="sum", label_smoothing=0.01
            )
        return total / len(batch)

    def weights(self) -> dict[str, np.ndarray]:
        parts = {
            f"{name}:{part}": getattr(m, part) for name, m in self.adapted.items() for part in ("up", "down")
        }
        parts |= {
            f"{task}:{part}": getattr(h, part)
            for task, h in self.heads.items()
            for part in ("weight", "bias")
        }
        return {name: value.detach().numpy().astype(np.float16) for name, value in parts.items()}


def batches(epoch: list[Example], chance: random.Random) -> list[list[Example]]:
    """Examples of like length share a batch, which wastes the least on padding."""
    epoch = sorted(epoch, key=lambda e: (len(e.first) + len(e.second or "")) * chance.uniform(0.9, 1.1))
    made = [epoch[at : at + BATCH] for at in range(0, len(epoch), BATCH)]
    return chance.sample(made, len(made))


def train(adapter: Adapter) -> None:
    torch.manual_seed(SEED)
    rank, epochs, rate, reworded = RECIPES[adapter]
    chance, network = random.Random(SEED), Network(adapter, rank)
    given, steps = examples(held_out=False), []
    for _ in range(epochs):
        steps += batches(
            [example for example in varied(given, chance, reworded) if example.task in adapter.tasks], chance
        )
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(trained, rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min((n + 1) / 60, 1 - n / len(steps)))
    losses = []
    for number, batch in enumerate(steps, 1):
        loss = network.loss(batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if number % 50 == 0:
            print(f"{number} of {len(steps)}: loss {np.mean(losses[-50:]):.3f}")
    np.savez_compressed(adapter.path, **network.weights())


if __name__ == "__main__":
    adapters = {adapter.name: adapter for adapter in RECIPES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", choices=adapters)
    train(adapters[parser.parse_args().adapter])
