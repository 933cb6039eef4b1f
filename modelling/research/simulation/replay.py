"""Replaying a labelled corpus, with one of the paper's classes a table, as if its labels had to be bought."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from modelling.classifiers.cued import Cued
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress
from modelling.core.reduction import SEPARATOR
from modelling.core.scheme import MAX_LABELS, Label, Scheme, default_scheme
from modelling.core.tables import Table
from modelling.learning.neighbours import sketch
from modelling.research.evaluation import Classed
from modelling.research.simulation.experts import Experts
from modelling.research.simulation.project import ACCEPTED, OPEN, ORIGINS, Audited, Project, Rules
from modelling.scoring import metrics

MARKS = (0, 10, 25, 50, 100, 150, 250, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000, 50_000)


class Step(Struct):
    labels: int
    micro_f1: float | None
    gold: int
    decisions: float


class Result(Struct):
    curve: list[Step]
    gold: dict[str, int]  # by origin
    decisions: float
    decisions_per_table: float | None  # of gold
    wrong_gold: float | None  # the share of all gold
    wrong_accepted: float | None
    batches: list[Audited]


def scheme_of(classes: Sequence[str]) -> Scheme:
    """The default scheme, with its cue words, if it has all these labels; otherwise one without rules."""
    scheme, codes = default_scheme(), sorted({code for name in classes for code in name.split(SEPARATOR)})
    if set(codes) <= {label.code for label in scheme.active}:
        return scheme
    if len(codes) > MAX_LABELS:
        raise UserError(f"The pool has {len(codes)} labels; a scheme holds at most {MAX_LABELS}.")
    known = {label.code: label for label in scheme.active}
    labels = (known.get(code, Label(id=0, code=code, name=code)) for code in codes)
    return Scheme(labels=tuple(structs.replace(label, id=number) for number, label in enumerate(labels)))


@dataclass(frozen=True)
class Mistakes:
    rate: float = 0.0
    hard: Sequence[str] = ()  # the codes on which they fall most


class Replay:
    """Features are worked out once, for any number of runs."""

    def __init__(self, pool: Classed, test: Sequence[Table], test_classes: Sequence[str]) -> None:
        self.scheme, self.test_classes = scheme_of(pool.classes), np.array(test_classes)
        self.bits = {label.code: label.bit for label in self.scheme.active}
        self.truth = np.array([self._mask(name.split(SEPARATOR)) for name in pool.classes])
        self.spelling = {bit: code for code, bit in self.bits.items()} | dict(
            zip(self.truth, pool.classes, strict=True)
        )
        self.untrained = Cued.of(self.scheme)
        rows, hits = self.untrained.describe(pool.tables)
        self.untrained.fit_weighting(rows)
        self.matrix = self.untrained.matrix(rows, hits)
        self.test = self.untrained.matrix(*self.untrained.describe(test))

    def _mask(self, codes: Sequence[str]) -> int:
        return sum(self.bits.get(code, 0) for code in set(codes))

    def start(self, rules: Rules, mistakes: Mistakes, seed: int) -> Project:
        random = np.random.default_rng(seed)
        order = random.permutation(len(self.truth))  # folds come sorted by class
        matrix = self.matrix[order]
        sketches = sketch(matrix)
        experts = Experts(self.truth[order], sketches, mistakes.rate, self._mask(mistakes.hard), random)
        return Project(self.scheme, self.untrained, matrix, sketches, experts, rules, random)

    def run(self, project: Project, budget: int, progress: Progress = no_progress) -> Result:
        budget = min(budget, len(self.truth))
        curve: list[Step] = []
        for mark in [*(mark for mark in MARKS if mark < budget), budget]:
            while len(project.labelled) < mark and len(project.open):
                progress(len(project.labelled), budget)
                project.work(mark, budget)
            if not curve or len(project.labelled) > curve[-1].labels:
                classed = self.test_classes != ""
                right = (np.array(self.predictions(project)) == self.test_classes)[classed]
                done = len(self.truth) - len(project.open)
                curve.append(
                    Step(len(project.labelled), _share(right), done, round(project.experts.decisions, 1))
                )
        wrong, decisions = project.experts.wrong(project.gold), curve[-1].decisions
        return Result(
            curve,
            {name: int((project.origin == origin).sum()) for origin, name in enumerate(ORIGINS)},
            decisions,
            metrics.defined(metrics.ratio(decisions, curve[-1].gold)),
            _share(wrong[project.origin != OPEN]),
            _share(wrong[project.origin == ACCEPTED]),
            project.batches,
        )

    def predictions(self, project: Project) -> list[str]:
        """For each test table the likeliest class: a single label, or a combination seen in the gold."""
        masks = np.union1d(list(self.bits.values()), project.gold[project.labelled])
        members = masks[:, None] & list(self.bits.values()) > 0
        chances = np.clip(project.model.matrix_probabilities(self.test), 1e-6, 1 - 1e-6)
        return [
            self.spelling[mask] for mask in masks[(np.log(chances / (1 - chances)) @ members.T).argmax(1)]
        ]


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None
