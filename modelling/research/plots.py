"""A figure for each experiment. Where several seeds were run, it shows their mean."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from modelling.research.experiments import Result, Trial

SCORE = "micro-F1, with its 95% interval"


def means(results: Sequence[Result], key: Callable[[Trial], Any]) -> dict[Any, NDArray]:
    """Micro-F1 and the ends of its interval, out of 100."""
    found: dict[Any, list[Any]] = defaultdict(list)
    for result in results:
        score = result.report.micro_f1
        found[key(result.trial)].append([score, *(result.report.micro_f1_interval or (score, score))])
    return {name: 100 * np.mean(figures, axis=0) for name, figures in found.items()}


def comparison(figure: Figure, results: Sequence[Result]) -> None:
    axes, scores = figure.subplots(), means(results, lambda trial: trial.model)
    middle, low, high = np.array(list(scores.values())).T
    names = [f"{name}  {score[0]:.1f}" for name, score in scores.items()]
    axes.hlines(names, low, high)
    axes.plot(middle, names, "o")
    axes.set(xlabel=SCORE, ylim=(len(names) - 0.5, -0.5))


def curves(figure: Figure, points: dict[tuple[str, int], NDArray], along: str) -> None:
    axes = figure.subplots()
    for series in dict.fromkeys(name for name, _ in points):
        sizes = sorted(size for name, size in points if name == series)
        middle, low, high = np.array([points[series, size] for size in sizes]).T
        axes.plot(sizes, middle, "o-", label=series)
        axes.fill_between(sizes, low, high, alpha=0.15)
    axes.set(xlabel=along, ylabel=SCORE, xticks=sorted({size for _, size in points}))
    axes.legend()


def first_rows(figure: Figure, results: Sequence[Result]) -> None:
    curves(figure, means(results, lambda trial: (trial.model, trial.first_rows)), "rows under the caption")


def length(figure: Figure, results: Sequence[Result]) -> None:
    points = means(results, lambda trial: (trial.settings["flattening"], trial.settings["length"]))
    curves(figure, points, "sub-words")


def heat_map(axes: Axes, values: NDArray, names: Sequence[Any], digits: int) -> None:
    axes.imshow(values, cmap="Blues")
    dark = values.min() + 0.6 * np.ptp(values)
    axes.set_xticks(range(len(names)), names, rotation=45, ha="right")
    axes.set_yticks(range(len(names)), names)
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value > dark else "black"
        axes.text(column, row, f"{value:.{digits}f}", ha="center", va="center", color=colour, size="small")


def panels(figure: Figure, results: Sequence[Result]) -> dict[str, Axes]:
    models = list(dict.fromkeys(result.trial.model for result in results))
    figure.set_size_inches(6 * len(models), 5.5)
    return dict(zip(models, figure.subplots(1, len(models), squeeze=False)[0], strict=True))


def grid(figure: Figure, results: Sequence[Result]) -> None:
    scores = means(results, lambda trial: (trial.model, trial.settings["rows"], trial.settings["columns"]))
    sizes = sorted({rows for _, rows, _ in scores})
    for model, axes in panels(figure, results).items():
        heat_map(axes, np.array([[scores[model, r, c][0] for c in sizes] for r in sizes]), sizes, 1)
        axes.set(title=f"{model}: micro-F1", xlabel="columns", ylabel="rows")


def errors(figure: Figure, results: Sequence[Result]) -> None:
    for model, axes in panels(figure, results).items():
        tables = [result.report.confusion for result in results if result.trial.model == model]
        names = sorted(set().union(*tables))
        counts = [[[table.get(a, {}).get(b, 0) * (a != b) for b in names] for a in names] for table in tables]
        heat_map(axes, np.mean(counts, axis=0), names, 0)
        axes.set(title=f"{model}: errors", xlabel="predicted", ylabel="true")


def plot(experiment: str, results: Sequence[Result], title: str, path: Path) -> None:
    draw = {
        "comparison": comparison,
        "first-rows": first_rows,
        "grid": grid,
        "length": length,
        "errors": errors,
    }
    with rc_context({"text.parse_math": False}):  # a class may be called anything
        figure = Figure(figsize=(7, 4.5), layout="constrained")
        draw[experiment](figure, results)
        figure.suptitle(title)
        figure.savefig(path, dpi=130)
