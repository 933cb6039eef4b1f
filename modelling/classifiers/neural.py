"""The training loop that the neural models share."""

import timeit
from abc import abstractmethod
from collections.abc import Sequence, Sized
from functools import cache, partial
from math import ceil, isfinite
from time import thread_time
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from modelling.classifiers.base import UNKNOWN, BaseSettings, Classifier, Examples, Positive, Rate
from modelling.classifiers.scaling import LOGITS, fit_scale, scaled
from modelling.core.content import Content
from modelling.core.errors import UserError
from modelling.core.model_file import Arrays
from modelling.core.progress import Progress, no_progress
from modelling.core.splits import Rows
from modelling.core.tables import Table

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


@cache
def bfloat16_is_faster() -> bool:
    """Some processors compute it natively; the others emulate it, many times slower."""
    if DEVICE.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)

    def cost(kind: torch.dtype) -> float:
        square = torch.ones(256, 256, dtype=kind)
        return min(timeit.repeat(partial(torch.mm, square, square), timer=thread_time, number=3))

    return cost(torch.bfloat16) < cost(torch.float32)


class NeuralSettings(BaseSettings):
    epochs: Positive = 50
    patience: Positive = 5
    batch_size: Positive = 32
    learning_rate: Rate = 1e-3


class Neural(Classifier):
    """A subclass makes `network`, which takes a list of encoded tables and gives a row of logits for each."""

    network: nn.Module
    # It spares the work on padding. But length goes with class, so it would skew batch normalization.
    batches_by_length = False

    @abstractmethod
    def prepare(self, tables: Sequence[Table]) -> None:
        """Make a fresh `network`, and whatever `encode` needs, for these training tables."""

    @abstractmethod
    def encode(self, table: Table) -> Sized: ...

    def fit(self, train: Examples, dev: Examples | None = None, progress: Progress | None = None) -> None:
        progress, settings = progress or no_progress, self.settings
        train, dev = self.with_dev(train, dev)
        torch.manual_seed(self.seed)
        random = np.random.default_rng(self.seed)
        self.prepare(train.tables)
        self.network.to(DEVICE)
        encoded, dev_encoded = [*map(self.encode, train.tables)], [*map(self.encode, dev.tables)]
        steps = settings.epochs * ceil(len(encoded) / settings.batch_size)
        optimizer = torch.optim.AdamW(self.network.parameters(), self.settings.learning_rate, fused=True)
        warm_up = ceil(steps / settings.epochs / 2)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / warm_up, 1 - step / steps)
        )
        best_merit, last_gain = (-1.0, 0.0), 0
        for epoch in range(settings.epochs):
            self.network.train()
            for rows in self.batches(encoded, random):
                self.loss(self.forward(encoded, rows), train.targets[rows]).backward()
                nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                schedule.step()
                progress(schedule.last_epoch, steps)
            logits = self.logits(dev_encoded)
            loss = self.loss(torch.from_numpy(logits).to(DEVICE), dev.targets).item()
            if not isfinite(loss):
                raise UserError(f"The training of {self.name} diverged: set a lower learning_rate.")
            merit = self.micro_f1(logits, dev.targets), -loss  # on a small development set, F1 often ties
            if merit[0] > best_merit[0]:
                last_gain = epoch
            if merit > best_merit:
                best_merit = merit
                best = {name: value.clone() for name, value in self.network.state_dict().items()}
                self.scale = fit_scale(logits, dev.targets, self.single_label, LOGITS)
            if epoch - last_gain >= settings.patience:
                break
        self.network.load_state_dict(best)

    def batches(self, encoded: Sequence[Sized], random: np.random.Generator) -> list[Rows]:
        order = random.permutation(len(encoded))
        if self.batches_by_length:
            order = np.argsort([len(table) * random.uniform(0.7, 1.3) for table in encoded])
        batches = np.array_split(order, ceil(len(encoded) / self.settings.batch_size))
        return [batches[number] for number in random.permutation(len(batches))]

    def forward(self, encoded: Sequence[Any], rows: Rows) -> Tensor:
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=bfloat16_is_faster()):
            return self.network([encoded[row] for row in rows]).float()

    def loss(self, logits: Tensor, targets: NDArray[np.int8]) -> Tensor:
        wanted = torch.from_numpy(targets).to(DEVICE)
        if self.single_label:
            return functional.cross_entropy(logits, wanted.argmax(1))
        return functional.binary_cross_entropy_with_logits(logits, (wanted == 1).float(), wanted != UNKNOWN)

    @torch.no_grad()
    def logits(self, encoded: Sequence[Sized]) -> NDArray[np.float32]:
        self.network.eval()
        logits = np.zeros((len(encoded), len(self.labels)), np.float32)
        order = np.argsort([len(table) for table in encoded], kind="stable")
        for start in range(0, len(order), self.settings.batch_size):
            rows = order[start : start + self.settings.batch_size]
            logits[rows] = self.forward(encoded, rows).cpu().numpy()
        return logits

    def probabilities(self, items: Sequence[Content]) -> NDArray[np.float32]:
        logits = self.logits([self.encode(cast(Table, item)) for item in items])
        return scaled(logits, self.scale, self.single_label)

    def arrays(self) -> Arrays:
        weights = {
            f"network.{name}": value.cpu().numpy() for name, value in self.network.state_dict().items()
        }
        return {**weights, "scale": self.scale}

    def restore(self, arrays: Arrays) -> None:
        """A subclass first makes `network` again."""
        names = self.network.state_dict()
        self.network.load_state_dict({name: torch.from_numpy(arrays[f"network.{name}"]) for name in names})
        self.network.to(DEVICE)
        self.scale = arrays["scale"]
