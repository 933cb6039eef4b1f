"""The active learner: `update` it with what is labelled, `query` it for what to label next.

It knows no storage. The worker, `classify` and `simulate` all learn through it.
"""

import numpy as np
from numpy.typing import NDArray

from modelling.classifiers.base import Classifier
from modelling.learning.corpus import Corpus
from modelling.learning.evaluation_set import mix_in
from modelling.learning.pool import Pool
from modelling.learning.rules import BOUNDED, Rules
from modelling.learning.selection import STRATEGIES, Choice
from modelling.learning.training_set import Ids, Labelled, scrambled

LATEST_BEGUN = 1000  # items in experts' hands that count as covered


class Learner:
    def __init__(self, corpus: Corpus, rules: Rules, seed: int) -> None:
        self.corpus, self.rules, self.seed = corpus, rules, seed

    def update(self, training_set: Labelled) -> None:
        self.training_set = training_set
        self._ordering = self.corpus.fit(training_set)
        self._model: Classifier | None = None

    @property
    def model(self) -> Classifier:
        """The automatic model, which suggests and votes. The queue doesn't wait for its self-training."""
        self._model = self._model or self.corpus.self_train(self._ordering, self.training_set)
        return self._model

    def probabilities(self, ids: Ids) -> NDArray[np.float32]:
        return self.corpus.probabilities(self.model, ids)

    def query(self, pool: Pool, count: int) -> Ids:
        """The order for all that nobody has begun, with the first `count` chosen with care."""
        waiting = ~pool.begun & ~pool.printed
        ordinary, evaluation = waiting & ~pool.evaluation, waiting & pool.evaluation
        begun = np.setdiff1d(pool.ids[pool.begun & ~pool.evaluation], self.training_set.ids)
        covered = self.corpus.sketches(np.concatenate([self.training_set.ids, begun[-LATEST_BEGUN:]]))
        random = np.random.default_rng([self.seed, len(self.training_set)])

        def ordered(ids: Ids, strategy: str) -> Ids:
            probabilities = self.corpus.probabilities(self._ordering, ids)
            choice = Choice(
                probabilities, lambda rows: self.corpus.sketches(ids[rows]), covered, count, random
            )
            return ids[STRATEGIES[strategy](choice)]

        # Batches of lower priority come later whatever their rank, so they need no careful choice.
        first = ordinary & (pool.urgency == pool.urgency[ordinary].max(initial=-np.inf))
        order = np.concatenate(
            [ordered(pool.ids[first], self.rules.strategy), ordered(pool.ids[ordinary & ~first], "margin")]
        )
        shuffled = np.lexsort((scrambled(pool.ids[evaluation]), -pool.urgency[evaluation]))
        hold_back = self.rules.policy == BOUNDED and not self.rules.fixed_evaluation_set
        return mix_in(order, pool.ids[evaluation][shuffled], *pool.ever_begun, hold_back=hold_back)
