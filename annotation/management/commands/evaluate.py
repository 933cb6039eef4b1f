from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.formats.exchange.folds import read_fold
from annotation.management import base, folds
from annotation.management.folds import percent
from modelling.classifiers.registry import DEFAULT, names, require
from modelling.research.evaluation import Report, train_and_predict


class Command(base.Command):
    help = "Train a model on fold files and score it on another, with one class a table as in the paper."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", default=DEFAULT, choices=names())
        folds.add_training_arguments(parser)
        parser.add_argument("--test", type=Path, required=True, metavar="FOLD", help="to score on")
        parser.add_argument(
            "--predictions", type=folds.output_path, metavar="PATH", help="gets the classes in test order"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        require(options["model"])
        train = folds.read_classed(options["train"])
        dev = folds.read_classed([options["dev"]]) if options["dev"] else None
        tables, classes = read_fold(options["test"])
        with self.progress(f"Training {options['model']}") as progress:
            outcome = train_and_predict(
                options["model"],
                train,
                dev,
                tables,
                seed=options["seed"],
                settings=dict(options["set"]),
                progress=progress,
            )
        if options["predictions"]:
            folds.write_predictions(options["predictions"], outcome.predicted)
        report = outcome.report(classes)
        if options["json"]:
            self.write_json(report)
        else:
            self.write_report(report)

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
