import os
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, get_args
from zipfile import ZipFile

import msgspec

from annotation.exporting.actions.exports import file_name, write_export
from annotation.exporting.queries.exports import Export, Format
from annotation.formats.exchange.record_files import format_of
from annotation.management.database import DatabaseCommand, add_project_argument, find_project
from annotation.management.outputs import replacing
from annotation.models.projects import Member, Project
from modelling.core.errors import UserError

SINGLE = {"xlsx": ".xlsx", "chemtables": ".json"}  # these make several files, unless the path ends so


class Command(DatabaseCommand):
    help = "Write a project's items and labels to a file. See docs/exports.md."
    only_reads = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_project_argument(parser)
        parser.add_argument("--format", choices=get_args(Format), default="jsonl")
        parser.add_argument(
            "--output",
            required=True,
            metavar="PATH",
            help="a file, a folder, or - for stdout; for xlsx and chemtables a folder or .zip",
        )
        parser.add_argument("--only", choices=["all", "gold"], default="all", help="which items")
        parser.add_argument("--label", default="", metavar="CODE", help="only items whose gold has it")
        parser.add_argument(
            "--predicted",
            default="",
            metavar="CODE",
            help="only items predicted to have it; with --label, either",
        )
        parser.add_argument("--document", default="", metavar="NAME", help="only this patent or manuscript")
        parser.add_argument("--batch", metavar="NAME", help="only this batch")
        parser.add_argument("--answers", action="store_true", help="add each group's answers")
        parser.add_argument(
            "--split-families", action="store_true", help="let a family fall into several folds"
        )
        parser.add_argument("--release", default="", metavar="NAME", help="export this release")
        parser.add_argument("--json", action="store_true", help="print the counts as one JSON value")

    def handle(self, output: str | Path, **options: Any) -> None:
        project = find_project(options["project"])
        options |= {"batch": _batch(project, options["batch"]), "records_as": format_of(str(output))}
        export = msgspec.convert(options, Export)
        member, several = Member.operator(project), export.format in SINGLE
        folder = str(output).endswith(("/", os.sep)) or Path(output).is_dir()
        output = Path(output)
        piped = str(output) == "-" or output.is_char_device() or output.is_fifo()
        single = not folder and output.suffix.lower() == SINGLE.get(export.format)
        if folder and not several:
            output, folder = output / file_name(member, export), False
        elif several and not (single or piped or output.suffix.lower() == ".zip" or output.exists()):
            folder = True
        output.parent.mkdir(parents=True, exist_ok=True)
        with (
            TemporaryFile() if folder or piped else replacing(output) as file,
            self.progress("Exporting") as progress,
        ):
            scope = write_export(member, export, file, progress, one_file=single)
            if folder:
                ZipFile(file).extractall(output)
            elif piped:
                _pipe(file, output)
        if scope.uncertified:
            sys.stderr.write(
                f"Warning: no audit certifies {scope.uncertified:,} of the model's labels in it.\n"
            )
        if scope.certificate_withdrawn:
            sys.stderr.write(
                "Warning: a certificate in this release has been withdrawn since it was frozen.\n"
            )
        if not scope.items:
            sys.stderr.write(f"Warning: the export is empty, as no {project.kind} is within its scope.\n")
        if options["json"] and not piped:
            self.write_json(scope)
        elif not piped:
            self.stdout.write(
                f"Exported {scope.items:,} {project.kind}s, {scope.gold:,} with gold, to {output}."
            )


def _batch(project: Project, name: str | None) -> int | None:
    batches = dict(project.batches.values_list("name", "id")) if name else {}
    if name and name not in batches:
        raise UserError(f"There is no batch {name!r}. Batches: {', '.join(batches) or 'none yet'}.")
    return batches.get(name or "")


def _pipe(file: IO[bytes], output: Path) -> None:
    file.seek(0)
    with open(sys.stdout.fileno(), "wb", closefd=False) if str(output) == "-" else output.open("wb") as out:
        shutil.copyfileobj(file, out)
