from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.importing.actions.labels import Options, import_labels
from annotation.management.database import DatabaseCommand, add_project_argument, project_to_change
from annotation.models.projects import Member
from modelling.core.errors import UserError


class Command(DatabaseCommand):
    help = (
        "Add existing labels to a project's items, from a spreadsheet, an export of ours or Label Studio's."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_project_argument(parser)
        parser.add_argument("--group", default="", help="take them as this group's work, not as gold")
        parser.add_argument("--annotator", default="", metavar="ID", help="only this user's labels")
        parser.add_argument(
            "--column",
            default="",
            metavar="NAME",
            help="the column or control to take, where several hold labels",
        )
        parser.add_argument("--json", action="store_true", help="print the report as one JSON value")

    def handle(self, file: Path, group: str, annotator: str, column: str, **options: Any) -> None:
        actor = Member.operator(project_to_change(options["project"]))
        with file.open("rb") as opened, self.progress("Importing labels") as progress:
            report = import_labels(
                actor, opened, file.name, Options(group=group, annotator=annotator, column=column), progress
            )
        if options["json"]:
            self.write_json(report)
        else:
            for line in (*report.notes, *report.problems):
                self.stdout.write(str(line))
            self.stdout.write(f"{report}.")
        if report.problems:
            raise UserError(f"{file.name}: {len(report.problems):,} of its rows could not be used.")
