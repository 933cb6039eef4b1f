"""How the automatic model does on patents of which it has seen no table."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from modelling.core.splits import grouped
from modelling.learning.corpus import Corpus
from modelling.learning.training_set import Ids, Labelled

FOLDS = 5


def unfamiliar_probabilities(
    corpus: Corpus, gold: Labelled, tested: Ids, family: Mapping[int, str]
) -> NDArray[np.float32]:
    """Each tested item is scored by a model that learned from nothing of its family, labelled or not."""
    groups = np.array([family[item] for item in tested.tolist()])
    probabilities = np.zeros((len(tested), len(corpus.scheme.active)), np.float32)
    for rows in grouped(groups, FOLDS):
        held_out = set(groups[rows].tolist())
        relatives = [item for item, name in family.items() if name in held_out]
        training_set = gold.take(~np.isin(gold.ids, relatives))
        model = corpus.self_train(corpus.fit(training_set), training_set, without=relatives)
        probabilities[rows] = corpus.probabilities(model, tested[rows])
    return probabilities
