"""Pre-trained word vectors, such as ChemPatent's, in word2vec's text format."""

from collections.abc import Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from modelling.core.errors import UserError

COMMONEST = 50_000  # files list words by frequency; keeping millions would make a model file of gigabytes


def read_word_vectors(path: Path, wanted: Container[str]) -> dict[str, NDArray[np.float32]]:
    """The vectors of the commonest words, and of those `wanted`."""
    vectors = {}
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(filter(str.strip, file)):
                word, values = line.split(maxsplit=1)
                is_header = number == 0 and word.isdigit() and values.strip().isdigit()
                if not is_header and (number < COMMONEST or word in wanted):
                    vectors[word] = np.array(values.split(), dtype=np.float32)
        np.stack(list(vectors.values()))
    except ValueError as error:
        raise UserError(
            f"{path.name} is not in word2vec's text format: UTF-8, a word and its vector on each line."
        ) from error
    return vectors
