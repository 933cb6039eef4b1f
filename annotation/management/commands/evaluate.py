from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.formats.exchange.folds import read_fold
from annotation.management import base, folds
from annotation.management.folds import percent
from modelling.classifiers.registry import DEFAULT, names, require
from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.research.evaluation import Outcome, Report, first_day_outcome, train_and_predict

STARTER = "starter"


class Command(base.Command):
    help = "Train a model on fold files and score it on another, with one class a table as in the paper."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", default=DEFAULT, choices=[*names(), STARTER])
        folds.add_training_arguments(parser, required=False)
        parser.add_argument("--test", type=Path, required=True, metavar="FOLD", help="to score on")
        parser.add_argument(
            "--predictions", type=folds.output_path, metavar="PATH", help="gets the classes in test order"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        tables, classes = read_fold(options["test"])
        if options["model"] != STARTER:
            outcome = self.trained_outcome(tables, options)
        elif options["train"] or options["dev"] or options["set"]:
            raise UserError("The model starter is already trained: leave out --train, --dev and --set.")
        else:
            outcome = first_day_outcome(tables)
        if options["predictions"]:
            folds.write_predictions(options["predictions"], outcome.predicted)
        report = outcome.report(classes)
        if options["json"]:
            self.write_json(report)
        else:
            self.write_report(report)

    def trained_outcome(self, tables: list[Table], options: dict[str, Any]) -> Outcome:
        require(options["model"])
        if not options["train"]:
            raise UserError(f"The model {options['model']} needs --train, the folds to learn from.")
        train = folds.read_classed(options["train"])
        dev = folds.read_classed([options["dev"]]) if options["dev"] else None
        with self.progress(f"Training {options['model']}") as progress:
            return train_and_predict(
                options["model"],
                train,
                dev,
                tables,
                seed=options["seed"],
                settings=dict(options["set"]),
                progress=progress,
            )

    def write_report(self, report: Report) -> None:
        width = max(map(len, report.per_label))
        self.stdout.write(
            f"{'':{width}} {'precision':>10} {'recall':>10} {'F1':>10} {'tables':>7}  mostly taken for"
        )
        for name, score in report.per_label.items():
            figures = " ".join(f"{percent(value):>10}" for value in (score.precision, score.recall, score.f1))
            count, rival = max((n, other) for other, n in (report.confusion[name] | {name: 0}).items())
            taken = f"  {rival} ({count})" if count else ""
            self.stdout.write(f"{name:{width}} {figures} {score.support:>7}{taken}")
        self.stdout.write(f"\n{folds.summary(report)}")
