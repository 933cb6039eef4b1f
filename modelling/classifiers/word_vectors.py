"""Word vectors: pre-trained ones, such as ChemPatent's, or a stand-in learned from unlabelled tables."""

from collections import Counter
from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.core.tokenizer import tokenize
from modelling.features.lines import first_rows

COMMONEST = 50_000  # files list words by frequency; keeping millions would make a model file of gigabytes
SIZE = 100
LENGTH = 3  # about that of the trained vectors, as they start
ROWS = 32


def read_word_vectors(path: Path, wanted: Container[str]) -> dict[str, NDArray[np.float32]]:
    """From word2vec's text format, the vectors of the commonest words and of those `wanted`."""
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


def learn_word_vectors(tables: Sequence[Table]) -> dict[str, NDArray[np.float32]]:
    """Latent semantic analysis: words that share tables lie close together. Case makes no difference."""
    spelled = [
        {word for row in first_rows(table, ROWS) for cell in row for word in tokenize(cell)}
        for table in tables
    ]
    lowered = [sorted({word.lower() for word in words}) for words in spelled]
    counts = Counter(word for words in lowered for word in words)
    shared = [word for word, count in counts.most_common(COMMONEST) if count > 1]
    if not shared:
        return {}
    weights = TfidfVectorizer(analyzer=list, vocabulary=shared).fit_transform(lowered)
    _, strengths, topics = randomized_svd(weights, SIZE, n_iter=3, random_state=0)
    vectors = dict(
        zip(shared, LENGTH * normalize(topics.T * np.sqrt(strengths)).astype(np.float32), strict=True)
    )
    spellings = set().union(*spelled, shared, map(str.capitalize, shared))
    return {word: vectors[word.lower()] for word in sorted(spellings) if word.lower() in vectors}
