"""A project without a database. It chooses, confirms and accepts by the same code as the app."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.sparse import csr_array

from modelling.classifiers.cued import Cued
from modelling.core.scheme import Scheme
from modelling.learning import bounds, policies
from modelling.learning.confirming import confirms
from modelling.learning.neighbours import Sketches
from modelling.learning.selection import STRATEGIES, Choice
from modelling.research.simulation.experts import Experts

LEAST_STEP, GROWTH = 10, 0.08  # the app retrains after every label; that would take too long here
POLICIES = ("two-groups", "second-annotator", "bounded")
ORIGINS = ("two groups", "confirmed", "accepted")
OPEN, (TWO_GROUPS, CONFIRMED, ACCEPTED) = -1, range(3)


@dataclass(frozen=True)
class Rules:
    strategy: str = "coverage"
    policy: str = "two-groups"
    error_limit: float = 0.03
    confidence: float = 0.95


class Audited(Struct):
    size: int
    audits: int
    errors: int
    state: str


def audit(plan: list[int], limit: float, is_wrong: Callable[[int], bool]) -> bounds.Verdict:
    """Ask about positions in order, as many at a time as the app would draw, until there is a verdict."""
    wrong: list[bool] = []
    while (verdict := bounds.verdict(plan, limit, wrong)).state == "auditing":
        wrong += map(is_wrong, range(len(wrong), len(wrong) + verdict.needed))
    return verdict


class Project:
    def __init__(
        self,
        scheme: Scheme,
        untrained: Cued,
        matrix: csr_array,
        sketches: Sketches,
        experts: Experts,
        rules: Rules,
        random: np.random.Generator,
    ) -> None:
        self.scheme, self.untrained, self.matrix, self.sketches = scheme, untrained, matrix, sketches
        self.experts, self.rules, self.random = experts, rules, random
        self.gold, self.origin = np.zeros(len(sketches), np.int64), np.full(len(sketches), OPEN)
        self.batches: list[Audited] = []
        self._retrain()

    @property
    def open(self) -> NDArray[np.intp]:
        return np.flatnonzero(self.origin == OPEN)

    @property
    def labelled(self) -> NDArray[np.intp]:
        return np.flatnonzero((self.origin == TWO_GROUPS) | (self.origin == CONFIRMED))

    def _lesson(self) -> tuple[csr_array, NDArray[np.int8]]:
        bits = [label.bit for label in self.scheme.active]
        return self.matrix[self.labelled], (self.gold[self.labelled, None] & bits > 0).astype(np.int8)

    def _retrain(self) -> None:
        self.ordering = self.untrained.fitted(*self._lesson())
        self._model: Cued | None = None

    @property
    def model(self) -> Cued:
        """The one that suggests."""
        self._model = self._model or self.ordering.self_trained(*self._lesson(), self.matrix[self.open])
        return self._model

    def _suggestions(self, rows: NDArray[np.intp]) -> Iterator[tuple[int, float]]:
        return map(self.scheme.decide, self.model.matrix_probabilities(self.matrix[rows]).tolist())

    def _ask_both(self, row: int) -> int:
        self.gold[row], self.origin[row] = self.experts.gold(row), TWO_GROUPS
        return int(self.gold[row])

    def work(self, until: int, budget: int) -> None:
        """One round. Labelling stops at `until` labelled tables; an audit must fit in `budget`."""
        if not (self.rules.policy == "bounded" and self._try_acceptance(budget)):
            self._label(min(until - len(self.labelled), max(LEAST_STEP, int(GROWTH * len(self.labelled)))))
        self._retrain()

    def _label(self, count: int) -> None:
        rows = self.open
        probabilities = self.ordering.matrix_probabilities(self.matrix)[rows]
        covered = self.sketches[self.labelled]
        choice = Choice(probabilities, lambda some: self.sketches[rows[some]], covered, count, self.random)
        chosen = rows[STRATEGIES[self.rules.strategy](choice)[:count]]
        if self.rules.policy == "second-annotator" and len(self.labelled):
            for row, vote in zip(chosen, self._suggestions(chosen), strict=True):
                if confirms(answer := self.experts.single(row), *vote):
                    self.gold[row], self.origin[row] = answer, CONFIRMED
        for row in chosen[self.origin[chosen] == OPEN]:
            self._ask_both(row)

    def _try_acceptance(self, budget: int) -> bool:
        if len(self.labelled) < policies.FEWEST_EXAMPLES:
            return False
        rows, limit = self.open, self.rules.error_limit
        masks, confidences = map(np.array, zip(*self._suggestions(rows), strict=True))
        earlier = [batch.state for batch in self.batches]
        proposal = policies.propose(confidences, limit, self.rules.confidence, earlier)
        left = budget - len(self.labelled) - policies.follow_up_audits(len(proposal.rows), 0)
        if not proposal.ready or proposal.plan[-1] > left:
            return False
        drawn = self.random.permutation(proposal.rows)
        rows, masks = rows[drawn], masks[drawn]
        verdict = audit(proposal.plan, limit, lambda place: self._ask_both(rows[place]) != int(masks[place]))
        self.batches.append(Audited(len(rows), verdict.audits, verdict.errors, verdict.state))
        if verdict.state == "certified":
            rest = slice(verdict.audits, None)
            self.gold[rows[rest]], self.origin[rows[rest]] = masks[rest], ACCEPTED
            for row in rows[rest][: policies.follow_up_audits(len(rows) - verdict.audits, 0)]:
                self._ask_both(row)
        return True
