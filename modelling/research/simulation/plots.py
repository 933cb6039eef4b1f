from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from modelling.research.simulation.replay import Step

IN_THE_PAPER = 2.2  # decisions a table: two answers, and a fifth harmonized


def plot(curves: Mapping[str, Sequence[Step]], path: Path) -> None:
    """The learning curve of each run, and beside it what its gold has cost."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    quality, cost = figure.subplots(1, 2)
    for name, curve in curves.items():
        scored = [(step.labels, 100 * step.micro_f1) for step in curve if step.micro_f1 is not None]
        quality.plot(*zip(*scored, strict=True), marker=".", label=name)
        cost.plot(
            *zip(*((s.gold, s.decisions / s.gold) for s in curve if s.gold), strict=True),
            marker=".",
            label=name,
        )
    cost.axhline(IN_THE_PAPER, color="grey", linestyle=":", label="the paper's process")
    quality.set(xlabel="Tables labelled by experts", ylabel="Micro-F1 on the test fold")
    cost.set(xlabel="Gold tables", ylabel="Expert decisions per gold table", ylim=(0, 1.1 * IN_THE_PAPER))
    cost.legend()
    for axes in (quality, cost):
        axes.grid(alpha=0.3)
    figure.savefig(path)
