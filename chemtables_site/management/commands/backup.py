from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.exporting.queries.stored_files import describe_loss
from annotation.management.database import DatabaseCommand
from annotation.models.projects import Project
from chemtables_site.backups import write_backup
from modelling.core.errors import UserError


class Command(DatabaseCommand):
    help = "Write a consistent copy of the whole install to one file. People can go on working."
    only_reads = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("output", type=Path, metavar="PATH", help="the zip file to write")
        parser.add_argument("--incomplete", action="store_true", help="even if stored files have been lost")

    def handle(self, output: Path, incomplete: bool, **options: Any) -> None:
        if not Project.objects.exists():  # an empty backup must not replace a good one
            raise UserError("This install has no project. Is CHEMTABLES_HOME or DATABASE_URL set as usual?")
        if output.is_dir() or not output.parent.is_dir():
            raise UserError(f"{output}: name a file in a folder that exists.")
        with self.progress("Backing up") as progress:
            lost = write_backup(output, progress, incomplete=incomplete)
        if lost:
            self.stderr.write(f"Warning: {describe_loss(lost)}", str)
        self.stdout.write(f"Wrote {output} ({output.stat().st_size / 1e6:.1f} MB).")
