from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from annotation.management import base, folds
from annotation.management.folds import percent
from modelling.classifiers.registry import CLASSIFIERS, DEFAULT, names
from modelling.core.errors import UserError
from modelling.core.wording import fault_in
from modelling.research import experiments
from modelling.research.evaluation import Classed
from modelling.research.experiments import Protocol, Result

EXPERIMENTS = {
    "comparison": "the models side by side (the paper's Table 3)",
    "first-rows": "the caption and the first rows only (Table 4)",
    "grid": "rows by columns (Figure 9)",
    "length": "input length and flattening (Figure 10)",
    "errors": "the most confident errors",
}
USUAL_MODELS = {"grid": ["tabnet", "tbresnet"], "length": ["table-bert"], "errors": [DEFAULT]}


class Command(base.Command):
    help = "Run one of the paper's experiments on fold files, and write its figures and a plot."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "experiment", choices=EXPERIMENTS, help="; ".join(map(": ".join, EXPERIMENTS.items()))
        )
        folds.add_training_arguments(parser)
        parser.add_argument("--test", type=Path, metavar="FOLD", help="without it, --train is split 60:20:20")
        parser.add_argument("--output", type=Path, required=True, metavar="FOLDER")
        parser.add_argument("--models", nargs="+", choices=names(), metavar="NAME")
        parser.add_argument(
            "--sizes", nargs="+", type=folds.positive, metavar="N", help="rows, sides or lengths"
        )
        parser.add_argument("--repeats", type=folds.positive, default=1, help="how many seeds to run")
        parser.add_argument(
            "--siblings-apart",
            action="store_true",
            help="pool the files and cross-validate, keeping similar tables on one side",
        )
        parser.add_argument(
            "--groups", type=Path, help="the same, with a JSON list of a group number per table"
        )

    def handle(self, *args: Any, experiment: str, output: Path, seed: int, **options: Any) -> None:
        from modelling.research.plots import plot

        installed = [name for name in names() if CLASSIFIERS[name].installed]
        models = options["models"] or USUAL_MODELS.get(experiment, installed)
        planned = list(experiments.trials(experiment, models, options["sizes"]))
        planned = experiments.with_settings(planned, dict(options["set"]))
        protocol = self.protocol(seed, options)
        output.mkdir(parents=True, exist_ok=True)
        name = experiment if protocol.groups is None else f"{experiment}-siblings-apart"
        results: list[Result] = []
        runs = list(product(planned, range(seed, seed + options["repeats"])))
        for trial, trial_seed in runs:
            with self.progress(f"{trial.model}, {len(results) + 1} of {len(runs)}") as progress:
                results.append(experiments.run_trial(trial, protocol, trial_seed, progress))
            (output / f"{name}.json").write_bytes(
                msgspec.json.encode(results)
            )  # an interruption loses little
            if not options["json"]:
                self.write_result(results[-1], with_errors=experiment == "errors")
        plot(experiment, results, name.replace("-", " ").capitalize(), output / f"{name}.png")
        if options["json"]:
            self.write_json(results)

    def protocol(self, seed: int, options: dict[str, Any]) -> Protocol:
        files = options["train"], *([options[part]] if options[part] else [] for part in ("dev", "test"))
        parts = [folds.read_classed(paths) for paths in files]
        data = Classed(
            [t for part in parts for t in part.tables], [c for part in parts for c in part.classes]
        )
        if path := options["groups"]:
            try:
                groups = msgspec.json.decode(path.read_bytes(), type=list[int])
            except msgspec.DecodeError as error:
                raise UserError(
                    f"{path.name} is not a JSON list of group numbers: {fault_in(error)}."
                ) from error
            return experiments.siblings_apart(data, np.array(groups))
        if options["siblings_apart"]:
            return experiments.siblings_apart(data)
        if not options["test"]:
            return experiments.paper_split(data, seed)
        train, dev, test = np.split(
            np.arange(len(data.tables)), np.cumsum([len(p.tables) for p in parts[:2]])
        )
        return Protocol(data, [(train, dev, test)])

    def write_result(self, result: Result, with_errors: bool) -> None:
        trial = result.trial
        varied = trial.settings | ({"first rows": trial.first_rows} if trial.first_rows else {})
        described = ", ".join([trial.model, *(f"{name} {value}" for name, value in varied.items())])
        self.stdout.write(f"{described}, seed {result.seed}: {folds.summary(result.report)}")
        for error in result.errors if with_errors else ():
            said = f"{error.truth} taken for {error.predicted} at {percent(error.confidence)}%"
            self.stdout.write(f"\nTable {error.table}: {said}")
            for row in error.rows:
                self.stdout.write("  " + " | ".join(filter(None, row))[:150])
