from argparse import ArgumentParser
from typing import Any

from annotation.formats.document import Skipped
from annotation.formats.lines import table_line
from annotation.formats.sources import read_paths
from annotation.management import base
from modelling.tables import Table


class Command(base.Command):
    help = "Prints the tables of patents, articles and spreadsheets as JSON Lines, a table a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders or zip archives")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        failed = False
        with self.progress("Extracting") as progress:
            for result in read_paths(files, progress):
                if isinstance(result, Skipped):
                    failed |= result.failed
                    if result.failed or result.table or not result.document:
                        self.stderr.write(str(result))
                    continue
                for table in result.items:
                    if isinstance(table, Table):
                        self.write_json(table_line(result.name, table))
        if failed:
            raise SystemExit(1)
