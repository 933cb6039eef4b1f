from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.importing.jobs.predictions import import_predictions
from annotation.management.database import DatabaseCommand, add_project_argument, project_to_change
from annotation.models.projects import Member
from modelling.core.wording import counted


class Command(DatabaseCommand):
    help = "Add another model's labels to a project, as a model version that can be compared and promoted."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_project_argument(parser)
        parser.add_argument("--name", required=True, help="what to call the model")
        parser.add_argument("--json", action="store_true", help="print the report as one JSON value")

    def handle(self, file: Path, name: str, **options: Any) -> None:
        project = project_to_change(options["project"])
        with file.open("rb") as opened, self.progress("Importing predictions") as progress:
            report = import_predictions(Member.operator(project), opened, file.name, name, progress)
        if options["json"]:
            self.write_json(report)
        else:
            self.stdout.write(
                f"Version {report['version']} predicts {counted(report['items'], project.kind)}."
            )
