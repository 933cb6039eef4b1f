"""The built-in role model: small networks that read a manuscript forwards and backwards.

So a paragraph's role depends on all the others: once a title has passed, a bold line is no longer one.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from modelling.core.model_file import Arrays
from modelling.core.paragraphs import Paragraph
from modelling.core.scheme import default_scheme

Matrix = NDArray[np.float32]
ROLES = [label.code for label in default_scheme("paragraph").labels]
TITLE, LONGEST_TITLE, SURE = ROLES.index("title"), 60, 0.8
PATH = Path(__file__).with_name("built_in.npz")


@cache
def built_in() -> Arrays:
    with np.load(PATH) as file:
        return {name: array.astype(np.float32) for name, array in file.items()}


def role_probabilities(paragraphs: Sequence[Paragraph], features: Matrix, weights: Arrays) -> Matrix:
    """The paragraphs may come in any order and from many manuscripts, whole or in part."""
    manuscripts = defaultdict(list)
    for row in sorted(range(len(paragraphs)), key=lambda row: paragraphs[row].index):
        manuscripts[paragraphs[row].manuscript].append(row)
    found = np.empty((len(paragraphs), len(ROLES)), np.float32)
    for rows in manuscripts.values():
        found[rows] = one_title([paragraphs[row] for row in rows], read(features[rows], weights))
    return found


def one_title(paragraphs: list[Paragraph], probabilities: Matrix) -> Matrix:
    """A title is short, and once prose has followed it, it can only be repeated."""
    prose_above = inf
    for paragraph, row in zip(paragraphs, probabilities, strict=True):
        late = paragraph.prose_above > prose_above and not paragraph.repeats
        if late or len(paragraph.text.split()) > LONGEST_TITLE:
            row[TITLE] = 0
        elif row[TITLE] > SURE:
            prose_above = min(prose_above, paragraph.prose_above)
    return probabilities / probabilities.sum(axis=1, keepdims=True)


def read(features: Matrix, weights: Arrays) -> Matrix:
    """One manuscript, in order. Each array has torch's name and shape, and a first axis for the network."""

    def linear(inputs: Matrix, name: str) -> Matrix:
        return inputs @ weights[name.format("weight")].swapaxes(1, 2) + weights[name.format("bias")][:, None]

    def recur(inputs: Matrix, direction: str) -> Matrix:
        gates = linear(inputs, "reader.{}_ih_l0" + direction)
        width = gates.shape[2] // 3
        state, states = np.zeros((len(gates), 1, width), np.float32), []
        for new in gates.swapaxes(0, 1)[:, :, None]:
            old = linear(state, "reader.{}_hh_l0" + direction)
            opened = expit(new + old)
            reset, keep = opened[..., :width], opened[..., width:-width]
            state = keep * state + (1 - keep) * np.tanh(new[..., -width:] + reset * old[..., -width:])
            states.append(state)
        return np.concatenate(states, axis=1)

    own = np.maximum(linear(features, "own.{}"), 0)
    both = np.concatenate([own, recur(own, ""), recur(own[:, ::-1], "_reverse")[:, ::-1]], axis=2)
    return softmax(linear(both, "roles.{}"), axis=2).mean(axis=0)
