from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any

from annotation.formats.exchange.folds import read_fold
from annotation.labelling.actions.twins import text_digest
from annotation.management import base, folds
from annotation.management.folds import percent
from modelling.learning.rules import POLICIES, Rules
from modelling.learning.selection import STRATEGIES
from modelling.research.simulation.replay import Mistakes, Replay, Result, Run


def between(low: float, high: float, kind: type = float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= kind(text) <= high:
            raise ArgumentTypeError(f"{text} is not between {low:,} and {high:,}")
        return kind(text)

    return number


def picture_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".svg", ".png", ".pdf"):
        raise ArgumentTypeError(f"{text} must end in .svg, .png or .pdf")
    return folds.output_path(text)


class Command(base.Command):
    help = "Replay labelled folds as a project with simulated experts, to see what a strategy or policy buys."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, rules = parser.add_argument, Rules()
        add("--pool", nargs="+", type=Path, required=True, metavar="FOLD", help="the tables to label")
        add("--test", type=Path, required=True, metavar="FOLD", help="on which the curve is scored")
        add(
            "--budget",
            type=between(0, 10**9, int),
            required=True,
            metavar="N",
            help="how many tables experts may label, beside the evaluation set",
        )
        add("--strategy", choices=STRATEGIES, default=rules.strategy)
        add("--policy", choices=POLICIES, default=rules.policy)
        add(
            "--error-limit", type=between(0.005, 0.3), default=rules.error_limit, help="of bounded acceptance"
        )
        add("--confidence", type=between(0.5, 0.999), default=rules.confidence, help="in that limit")
        add("--annotator-error", type=between(0, 0.3), default=0, metavar="RATE", help="such as 0.05")
        add(
            "--hard",
            nargs="+",
            default=["OTHER", "PROPERTY"],
            metavar="CODE",
            help="where annotators err most",
        )
        add(
            "--lag",
            type=between(0, 10**9, int),
            default=0,
            metavar="N",
            help="tables by which one group trails",
        )
        add("--seed", type=folds.seed, default=0)
        add(
            "--predictions",
            type=folds.output_path,
            metavar="PATH",
            help="gets the last model's classes in test order",
        )
        add("--plot", type=picture_path, metavar="PATH", help="gets the curve and the decisions per table")
        add("--json", action="store_true", help="print one JSON value")

    def handle(self, *args: Any, **options: Any) -> None:
        rules = Rules(**{name: options[name] for name in ("strategy", "policy", "error_limit", "confidence")})
        mistakes = Mistakes(options["annotator_error"], options["hard"])
        with self.progress("Simulating") as progress:
            pool = folds.read_classed(options["pool"])
            replay = Replay(pool, [text_digest(table) for table in pool.tables], *read_fold(options["test"]))
            run = Run(replay, rules, mistakes, options["seed"], options["lag"])
            result = run.play(options["budget"], progress)
        if options["predictions"]:
            folds.write_predictions(options["predictions"], run.predictions())
        if options["plot"]:
            from modelling.research.simulation.plots import plot

            plot({f"{rules.strategy}, {rules.policy}": result.curve}, options["plot"])
        if options["json"]:
            self.write_json(result)
        else:
            self.write_report(result)

    def write_report(self, result: Result) -> None:
        write = self.stdout.write
        write(f"{'labels':>8} {'micro-F1':>9} {'gold':>8} {'decisions':>10}")
        for step in result.curve:
            write(f"{step.labels:>8} {percent(step.micro_f1):>9} {step.gold:>8} {step.decisions:>10.0f}")
        for lot in result.lots:
            write(f"Lot of {lot.size}: {lot.errors} wrong in {lot.audits} audits, {lot.state}.")
        if result.decisions_per_table is not None:
            origins = ", ".join(f"{count} {origin}" for origin, count in result.gold.items() if count)
            write(f"Gold: {origins}; {percent(result.wrong_gold)}% of it wrong.")
            write(f"{result.evaluation} of those tables are the evaluation set, which the curve leaves out.")
            write(f"{result.decisions_per_table:.2f} expert decisions per gold table, everything counted.")
