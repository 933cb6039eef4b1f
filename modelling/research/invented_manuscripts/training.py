"""Trains the built-in model on invented manuscripts, as any change to the features or the generator needs.

python -m modelling.research.invented_manuscripts.training        (needs requirements-neural.txt)
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from modelling.core.model_file import Arrays
from modelling.research.invented_manuscripts.generator import generate
from modelling.roles.features import COLUMN_GROUPS, featurize
from modelling.roles.network import PATH, ROLES

Example = tuple[NDArray[np.float16], NDArray[np.intp]]  # a manuscript's features and roles
MANUSCRIPTS, NETWORKS, EPOCHS, BATCH = 4000, 3, 6, 16
OWN, STATE = 96, 32
# Real manuscripts break the generator's habits, so training hides features and whole groups at random.
HIDE_FEATURE = 0.12
HIDE_GROUP = {
    "neighbours": 0.4,
    "position": 0.1,
    "layout": 0.15,
    "styles": 0.2,
    "syntactic": 0.3,
    "visual": 0.1,
    "echoes": 0.25,
}
# A project's queue and gold hold only some of a manuscript's paragraphs.
SHARES_SHOWN = (1, 1, 1, 1, 1, 1, 0.8, 0.5, 0.1)
WEIGHTS = {"title": 3.0, "authors": 2.0}


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own = nn.Linear(len(COLUMN_GROUPS), OWN)
        self.reader = nn.GRU(OWN, STATE, batch_first=True, bidirectional=True)
        self.roles = nn.Linear(OWN + 2 * STATE, len(ROLES))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        own = self.own(features).relu()
        return self.roles(torch.cat([own, self.reader(own)[0]], dim=2))


def invented(seeds: Iterable[int]) -> list[Example]:
    return [
        (featurize(paragraphs).astype(np.float16), np.array([ROLES.index(role) for role in roles]))
        for paragraphs, roles in map(generate, seeds)
    ]


def train(examples: Sequence[Example], networks: int = NETWORKS) -> Arrays:
    trained = [_train(examples, seed).state_dict() for seed in range(networks)]
    return {name: np.stack([state[name].half().numpy() for state in trained]) for name in trained[0]}


def _train(examples: Sequence[Example], seed: int) -> Network:
    torch.manual_seed(seed)
    random, network = np.random.default_rng(seed), Network()
    starts = range(0, len(examples), BATCH)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.008, total_steps=EPOCHS * len(starts))
    loss = nn.CrossEntropyLoss(torch.tensor([WEIGHTS.get(role, 1.0) for role in ROLES]), label_smoothing=0.02)
    for _ in range(EPOCHS):
        by_length = sorted(examples, key=lambda example: len(example[1]) + random.random())
        for start in random.permutation(starts):
            features, roles = _batch(by_length[start : start + BATCH], random)
            optimizer.zero_grad()
            loss(network(features).flatten(0, 1), roles.flatten()).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    return network


def _batch(examples: Sequence[Example], random: np.random.Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """The same number of paragraphs from each manuscript; the first is the shortest."""
    length = max(int(len(examples[0][1]) * random.choice(SHARES_SHOWN)), 1)
    kept = [np.sort(random.permutation(len(roles))[:length]) for _, roles in examples]
    features, roles = (
        np.stack([example[part][rows] for example, rows in zip(examples, kept, strict=True)])
        for part in (0, 1)
    )
    shown = random.random(features.shape, np.float32) > HIDE_FEATURE
    for group, share in HIDE_GROUP.items():
        shown[random.random(len(examples)) < share] &= group != COLUMN_GROUPS
    return torch.from_numpy(features).float() * torch.from_numpy(shown), torch.from_numpy(roles)


if __name__ == "__main__":
    torch.set_num_threads(1)
    np.savez_compressed(PATH, allow_pickle=False, **train(invented(range(MANUSCRIPTS))))
