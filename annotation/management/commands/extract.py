from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.doubts import doubt_remarks
from annotation.formats.exchange.lines import table_line
from annotation.formats.sources import read_paths
from annotation.management import base
from modelling.core.tables import Table


class Command(base.Command):
    help = "Print the tables of patents, articles and spreadsheets as JSON Lines, a table a line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="files, folders or zip archives")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        self.failed = False
        self.write(files, options)
        if self.failed:
            raise SystemExit(1)

    def write(self, files: list[str], options: dict[str, Any]) -> None:
        self.write_lines(self.tables(files))

    def tables(self, files: list[str]) -> Iterator[tuple[str, Table]]:
        for document in self.documents(files):
            yield from ((document.name, item) for item in document.items if isinstance(item, Table))

    def documents(self, files: list[str]) -> Iterator[SourceDocument]:
        with self.progress("Reading") as progress:
            for result in read_paths(files, progress):
                if not isinstance(result, Skipped):
                    yield result
                    for remark in doubt_remarks(result):
                        self.stderr.write(str(remark))
                else:
                    self.report(result)

    def report(self, skipped: Skipped) -> None:
        if skipped.failed or skipped.table or not skipped.document:
            self.failed |= skipped.failed
            self.stderr.write(str(skipped))

    def write_lines(self, tables: Iterator[tuple[str, Table]]) -> None:
        for document, table in tables:
            self.write_json(table_line(document, table))
