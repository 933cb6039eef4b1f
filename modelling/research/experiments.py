"""The paper's experiments. Each is a list of trials, run on one split or with siblings kept apart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from modelling.classifiers.loading import classifier
from modelling.core.errors import UserError
from modelling.core.progress import Progress
from modelling.core.splits import Rows, grouped, stratified
from modelling.core.tables import Table
from modelling.features.flattening import FLATTENINGS
from modelling.features.lines import OUTSIDE, first_rows, lines
from modelling.features.siblings import sibling_groups
from modelling.features.views import featurize
from modelling.features.weighting import Weighting
from modelling.research.evaluation import Classed, Outcome, Report, train_and_predict

GROUPED_FOLDS = 4
WORST = 20


class Trial(Struct, omit_defaults=True):
    model: str
    settings: dict[str, Any] = {}
    first_rows: int | None = None  # the model sees only the caption and so many rows


class Mistake(Struct):
    table: int  # counted from 1 through the files in the order train, dev, test
    truth: str
    predicted: str
    confidence: float
    rows: list[list[str]]


class Result(Struct):
    trial: Trial
    seed: int
    report: Report
    errors: list[Mistake]  # the most confident


@dataclass(frozen=True)
class Protocol:
    """Tables, and the rows to train, develop and test on in each round."""

    data: Classed
    rounds: list[tuple[Rows, Rows, Rows]]
    groups: NDArray | None = None


def paper_split(data: Classed, seed: int) -> Protocol:
    train, dev, test = stratified(data.classes, (0.6, 0.2, 0.2), seed)
    if not len(test):
        raise UserError("There are too few tables to split.")
    return Protocol(data, [(train, dev, test)])


def siblings_apart(data: Classed, groups: NDArray | None = None) -> Protocol:
    """Cross-validation in which no table is tested by a model that saw one of its group."""
    if groups is None:
        rows = [featurize(table) for table in data.tables]
        groups = sibling_groups(Weighting.fit(rows).matrix(rows))
    if len(groups) != len(data.tables):
        raise UserError(f"There are {len(groups)} group numbers for {len(data.tables)} tables.")
    if len(np.unique(groups)) < GROUPED_FOLDS:
        raise UserError(f"Keeping siblings apart needs at least {GROUPED_FOLDS} groups of tables.")
    everything = np.arange(len(groups))
    parts = grouped(groups, GROUPED_FOLDS)
    return Protocol(data, [(np.setdiff1d(everything, test), test[:0], test) for test in parts], groups)


def trials(experiment: str, models: Sequence[str], sizes: Sequence[int]) -> Iterator[Trial]:
    for model in models:
        offered = classifier(model).Settings.__struct_fields__
        if experiment == "first-rows":
            for n in sizes or (1, 2, 3):
                yield Trial(model, {"rows": n + 1, "columns": 32} if "columns" in offered else {}, n)
        elif experiment == "grid":
            for rows, columns in product(sizes or (5, 10, 15, 20, 25, 32), repeat=2):
                yield Trial(model, {"rows": rows, "columns": columns})
        elif experiment == "length":
            for flattening, length in product(FLATTENINGS, sizes or range(64, 513, 64)):
                yield Trial(model, {"flattening": flattening, "length": length})
        else:
            yield Trial(model)


def with_settings(planned: Sequence[Trial], settings: Mapping[str, Any]) -> list[Trial]:
    """Give each setting to the models that have it. Any that is wrong is refused now, not hours in."""
    offered = {trial.model: classifier(trial.model).Settings.__struct_fields__ for trial in planned}
    if unknown := set(settings).difference(*offered.values()):
        raise UserError(f"None of these models has the setting {min(unknown)}.")
    completed = []
    for trial in planned:
        own = {name: value for name, value in settings.items() if name in offered[trial.model]}
        completed.append(replace(trial, settings=own | trial.settings))
        classifier(trial.model)([], settings=completed[-1].settings)
    return completed


def shortened(table: Table, count: int) -> Table:
    rows = [row for number, row in islice(lines(table), count + 1) if number != OUTSIDE]
    return replace(table, rows=rows, notes=[])


def run_trial(trial: Trial, protocol: Protocol, seed: int, progress: Progress) -> Result:
    data = protocol.data
    if trial.first_rows:
        data = Classed([shortened(table, trial.first_rows) for table in data.tables], data.classes)
    outcomes = [
        train_and_predict(
            trial.model,
            data.take(train),
            data.take(dev) if len(dev) else None,
            data.take(test).tables,
            seed=seed,
            settings=trial.settings,
            progress=progress,
        )
        for train, dev, test in protocol.rounds
    ]
    tested = np.concatenate([test for *_, test in protocol.rounds])
    outcome = Outcome(
        [name for each in outcomes for name in each.predicted],
        np.concatenate([each.confidence for each in outcomes]),
        float(np.mean([each.train_seconds for each in outcomes])),
    )
    wrong = [
        Mistake(row + 1, data.classes[row], predicted, confidence, first_rows(data.tables[row], 6))
        for row, predicted, confidence in zip(
            tested.tolist(), outcome.predicted, outcome.confidence.tolist(), strict=True
        )
        if predicted != data.classes[row]
    ]
    groups = None if protocol.groups is None else protocol.groups[tested]
    report = outcome.report(data.take(tested).classes, groups)
    return Result(trial, seed, report, sorted(wrong, key=lambda mistake: -mistake.confidence)[:WORST])
