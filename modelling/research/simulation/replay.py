"""Replaying a labelled corpus, with one of the paper's classes a table, as if its labels had to be bought."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct, field, structs
from numpy.typing import NDArray

from modelling.classifiers.cued import Cued
from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress
from modelling.core.reduction import SEPARATOR
from modelling.core.scheme import MAX_LABELS, Label, Scheme, default_scheme
from modelling.core.tables import Table
from modelling.features.cues import Hits
from modelling.features.views import Features
from modelling.features.weighting import Weighting
from modelling.learning import evaluation_draw
from modelling.learning.neighbours import sketch
from modelling.learning.rules import Rules
from modelling.learning.training_set import Ids
from modelling.research.evaluation import COMBINED_CLASS, Classed
from modelling.research.simulation.experts import HARMONIZER, Experts
from modelling.research.simulation.project import ACCEPTED, CONFIRMED, ORIGINS, Project

MARKS = (0, 10, 25, 50, 100, 150, 250, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 20_000, 50_000)
LEAST_STEP, GROWTH = 10, 0.08  # the app learns more often; that would take too long here


class Step(Struct):
    """Without the evaluation set."""

    labels: int
    micro_f1: float | None
    gold: int
    decisions: int


class Audited(Struct):
    size: int
    audits: int
    errors: int
    state: str


class Result(Struct):
    """But for the curve, of the whole pool, with its evaluation set and its twins."""

    curve: list[Step]
    gold: dict[str, int]  # by origin
    evaluation: int  # of that gold
    decisions: int
    decisions_per_table: float | None  # of gold
    wrong_gold: float | None  # the share of all gold
    wrong_accepted: float | None
    wrong_by_model: float | None  # of accepted and confirmed gold together
    lots: list[Audited] = field(name="batches")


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
    """Features are worked out once, for any number of runs. Tables with one `fingerprint` are twins."""

    def __init__(
        self,
        pool: Classed,
        fingerprints: Sequence[Hashable],
        test: Sequence[Table],
        test_classes: Sequence[str],
    ) -> None:
        self.scheme, self.fingerprints = scheme_of(pool.classes), fingerprints
        self.classes, self.test_classes = pool.classes, np.array(test_classes)
        self.rows, self.hits = Cued.of(self.scheme).describe([*pool.tables, *test])

    def mask(self, codes: Sequence[str]) -> int:
        return sum(label.bit for label in self.scheme.active if label.code in codes)


class Run:
    """A project on the pool, with a team that works down its queue.

    The second group trails the first by `lag` tables, which meanwhile have a single annotation.
    """

    def __init__(self, replay: Replay, rules: Rules, mistakes: Mistakes, seed: int, lag: int = 0) -> None:
        self.replay, self.lag, random = replay, lag, np.random.default_rng(seed)
        pool = random.permutation(len(replay.classes))  # folds come sorted by class
        self.places = np.concatenate([pool, len(pool) + np.arange(len(replay.test_classes))])  # by id
        self.truth = np.array([replay.mask(replay.classes[place].split(SEPARATOR)) for place in pool])
        firsts: dict[Hashable, int] = {}
        self.originals = [
            firsts.setdefault(replay.fingerprints[place], item) for item, place in enumerate(pool)
        ]
        ids = np.array(list(firsts.values()), np.int64)
        chance = np.random.default_rng([0, len(ids)])
        evaluation = chance.choice(ids, evaluation_draw.share(0, len(ids), chance.random), replace=False)
        self.project = Project(replay.scheme, self._describe, ids, evaluation, rules, seed)
        rows = self._describe(np.arange(len(pool) if mistakes.rate else 0))[0]
        sketches = sketch(Weighting.fit(rows).matrix(rows))
        self.experts = Experts(self.truth, sketches, mistakes.rate, replay.mask(mistakes.hard), random)

    def _describe(self, ids: Ids) -> tuple[list[Features], list[Hits]]:
        places = self.places[ids].tolist()
        return [self.replay.rows[place] for place in places], [self.replay.hits[place] for place in places]

    @property
    def labelled(self) -> list[int]:
        """The tables that the budget counts."""
        return [item for item in self.project.answers if item not in self.project.evaluation]

    @property
    def finished(self) -> bool:
        return len(self.project.gold) == len(self.project.ids) and not self.project.audits()

    def work(self, until: int, budget: float = np.inf) -> None:
        """One round. Labelling stops at `until` labelled tables, and an audit at `budget`."""
        project, labelled = self.project, len(self.labelled)
        if not project.audits():
            self._label(min(until - labelled, max(LEAST_STEP, int(GROWTH * labelled))))
        labelled = len(self.labelled)
        while (audits := project.audits()) and labelled < budget:
            for item in audits:
                if labelled < budget:
                    labelled += item not in project.answers and item not in project.evaluation
                    self._complete(item)
            project.judge()
        project.learn()
        project.look_ahead()

    def _label(self, count: int) -> None:
        project = self.project
        order = project.learner.query(project.pool(), count).tolist()
        for item in order:
            count -= item not in project.evaluation
            if count < 0:
                break
            project.answer(item, 0, self.experts.answer(item, 0))
        waiting = [item for item in project.answers if item not in project.gold]
        for item in waiting[: max(0, len(waiting) - self.lag)] if order else waiting:
            self._complete(item)

    def _complete(self, item: int) -> None:
        project = self.project
        for group in range(project.rules.groups):
            if group not in project.answers.get(item, ()):
                project.answer(item, group, self.experts.answer(item, group))
        if project.is_disputed(item):
            project.harmonize(item, self.experts.answer(item, HARMONIZER))

    def play(self, budget: int, progress: Progress = no_progress) -> Result:
        """Until experts have labelled `budget` tables outside the evaluation set, or all is gold."""
        ordinary = len(self.project.ids) - len(self.project.evaluation)
        budget = budget if budget < ordinary else ordinary + 1  # which is never reached
        curve: list[Step] = []
        for mark in [*(mark for mark in MARKS if mark < min(budget, ordinary)), budget]:
            while len(self.labelled) < mark and not self.finished:
                progress(len(self.labelled), budget)
                self.work(mark, budget)
            if curve and len(self.labelled) == curve[-1].labels:
                curve.pop()
            curve.append(self._step())
        return self.result(curve)

    def _step(self) -> Step:
        project, classes, labelled = self.project, self.replay.test_classes, self.labelled
        right = (np.array(self.predictions()) == classes)[classes != ""]
        gold = len(project.gold.keys() - project.evaluation)
        return Step(len(labelled), _share(right), gold, sum(map(project.decisions, labelled)))

    def result(self, curve: list[Step]) -> Result:
        project = self.project
        origins = np.array([project.origin.get(item, "") for item in self.originals])
        wrong = np.array([project.gold.get(item, 0) for item in self.originals]) != self.truth
        decisions, gold = sum(map(project.decisions, project.answers)), int((origins != "").sum())
        counts = Counter(origins.tolist())
        return Result(
            curve=curve,
            gold={origin: counts[origin] for origin in ORIGINS},
            evaluation=len(project.gold.keys() & project.evaluation),
            decisions=decisions,
            decisions_per_table=decisions / gold if gold else None,
            wrong_gold=_share(wrong[origins != ""]),
            wrong_accepted=_share(wrong[origins == ACCEPTED]),
            wrong_by_model=_share(wrong[np.isin(origins, [ACCEPTED, CONFIRMED])]),
            lots=[
                Audited(len(lot.labels), lot.verdict.audits, lot.verdict.errors, lot.verdict.state)
                for lot in project.lots
            ],
        )

    def predictions(self) -> list[str]:
        """The app's labels for each test table. Those that form no class count as the likeliest."""
        scheme, project = self.replay.scheme, self.project
        classes = {int(self.truth[item]): self.replay.classes[self.places[item]] for item in project.answers}
        # The first-day model gives the paper's combination before any expert has.
        if (combined := self.replay.mask(COMBINED_CLASS.split(SEPARATOR))).bit_count() > 1:
            classes.setdefault(combined, COMBINED_CLASS)
        probabilities = project.learner.probabilities(np.arange(len(self.truth), len(self.places)))
        return [
            classes.get(scheme.decide(row.tolist())[0], scheme.active[row.argmax()].code)
            for row in probabilities
        ]


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None
