from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from annotation.formats.base.document import Skipped
from annotation.formats.exchange.lines import table_line
from annotation.formats.exchange.sheets import csv_lines
from annotation.learning.actions.model_store import current_model
from annotation.management.commands import extract
from annotation.management.database import DatabaseCommand, find_project
from annotation.management.per_document import count_documents
from modelling.classifiers.loading import load_model
from modelling.classifiers.predictions import predict
from modelling.classifiers.registry import require
from modelling.classifiers.starter import starter
from modelling.core.errors import UserError
from modelling.core.tables import Table

BATCH = 256


class Command(extract.Command, DatabaseCommand):
    help = "Print tables as `extract` does, with the labels of the first-day model or of your own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--project", metavar="SLUG", help="use the model of this project")
        source.add_argument(
            "--model", type=Path, metavar="PATH", help="use a downloaded model; needs no database"
        )
        parser.add_argument(
            "--per-document", action="store_true", help="print CSV: each document, with its tables by label"
        )

    def execute(self, *args: Any, **options: Any) -> Any:
        return (DatabaseCommand if options["project"] else extract.Command).execute(self, *args, **options)

    def handle(self, *args: Any, **options: Any) -> None:
        if not options["project"]:
            self.model = load_model(options["model"]) if options["model"] else starter()
            scheme = self.model.scheme
        else:
            project = find_project(options["project"])
            with self.progress("Training") as progress:
                self.model = current_model(project, progress)
            scheme = project.scheme
        if scheme is None or require(self.model.name).kind != "table":
            raise UserError("This model was not trained on the tables of a project.")
        self.scheme = scheme
        super().handle(*args, **options)

    def write(self, files: list[str], options: dict[str, Any]) -> None:
        if not options["per_document"]:
            super().write(files, options)
            return
        with self.progress("Classifying") as progress:
            for result in count_documents(files, self.model, self.scheme, progress):
                if isinstance(result, Skipped):
                    self.report(result)
                else:
                    self.stdout.write(b"".join(csv_lines([result])).decode(), ending="")

    def write_lines(self, tables: Iterator[tuple[str, Table]]) -> None:
        while batch := list(islice(tables, BATCH)):
            predictions = predict(self.model, [table for _, table in batch], self.scheme)
            for (document, table), prediction in zip(batch, predictions, strict=True):
                self.write_json(table_line(document, table) | asdict(prediction))
