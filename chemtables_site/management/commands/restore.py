from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management.database import DatabaseCommand
from annotation.models.projects import Project
from chemtables_site.backups import restore_backup


class Command(DatabaseCommand):
    help = "Fill an empty install from a backup. It may use another kind of database than the original."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("backup", type=Path, metavar="PATH", help="a file that `backup` wrote")

    def handle(self, backup: Path, **options: Any) -> None:
        with self.progress("Restoring") as progress:
            restore_backup(backup, progress)
        self.stdout.write(f"Restored: {', '.join(Project.objects.values_list('slug', flat=True))}.")
