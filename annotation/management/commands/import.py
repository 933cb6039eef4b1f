from argparse import ArgumentParser
from typing import Any

from annotation.common.actions.projects import create_project
from annotation.common.errors import ConflictError
from annotation.formats.base.archives import on_disk
from annotation.formats.base.report import Report
from annotation.formats.patents.corpus import ipc_prefixes
from annotation.importing.actions.corrections import WHAT_DIFFERS
from annotation.importing.actions.imports import ImportOptions, import_files
from annotation.management.database import DatabaseCommand, add_project_argument, project_to_change
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError
from modelling.core.scheme import Kind

SHOWN = 100


def checked(options: ImportOptions) -> ImportOptions:
    """Not by the API's serializer: loading it takes as long as importing two thousand tables."""
    if not 0 < len(options.batch.strip()) <= 200:
        raise UserError("--batch: Give a name of 1 to 200 characters.")
    if options.sample is not None and options.sample < 1:
        raise UserError("--sample: Give a number from 1 up.")
    if options.seed < 0:
        raise UserError("--seed: Give a number from 0 up.")
    ipc_prefixes(options.ipc)
    return options


class Command(DatabaseCommand):
    help = "Import patents and other files into a project, creating it if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders or zip archives")
        add_project_argument(parser)
        parser.add_argument("--batch", default="Main", metavar="NAME", help="default: Main")
        parser.add_argument("--unlabelled", action="store_true", help="leave out the files' own labels")
        parser.add_argument(
            "--ipc",
            default="",
            metavar="CLASSES",
            help="only these, as C07,A61K; 'chemistry' is C07,C09B,A01N,A61K",
        )
        parser.add_argument("--earliest", action="store_true", help="only each family's first publication")
        parser.add_argument("--sample", type=int, metavar="N", help="only N tables, drawn at random")
        parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the sample; default: 0")
        parser.add_argument(
            "--kind", choices=Project.Kind.values, help="what a new project labels; default: table"
        )
        parser.add_argument("--one-manuscript", action="store_true", help="the Word files are its parts")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="a document that differs replaces the project's of that name",
        )
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, files: list[str], project: str, kind: Kind | None, json: bool, **given: Any) -> None:
        options = checked(ImportOptions(**{name: given[name] for name in ImportOptions.__struct_fields__}))
        try:
            found = create_project(project, slug=project, kind=kind or "table")
        except ConflictError:
            found = project_to_change(project)
        if kind not in (None, found.kind):
            raise UserError(f"The project {project!r} labels {found.kind}s, not {kind}s.")
        with self.progress("Importing") as progress:
            report = import_files(Member.operator(found), on_disk(files), options, progress)
        if json:
            self.write_json(report)
        else:
            self.stdout.write(report.summary(found.kind))
        self.explain(report, json)
        if report.failed:
            raise SystemExit(1)

    def explain(self, report: Report, failures_only: bool) -> None:
        for remark in sorted(report.remarks, key=lambda remark: remark.failed):
            names = remark.names[:SHOWN]
            if remark.count > len(names):
                names.append(f"and {remark.count - len(names):,} more")
            if remark.failed:
                for name in names:
                    self.stderr.write(f"{name}: {remark.reason}")
            elif not failures_only:
                listed = ("\n    " if remark.reason == WHAT_DIFFERS else "; ").join(names)
                self.stdout.write(f"{remark.count:,} × {remark.reason}\n    {listed}")
        if report.differing and not failures_only:
            self.stdout.write(
                "To take the new versions, run this again with --replace, or use the Import page."
            )
