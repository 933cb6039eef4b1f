import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from annotation.formats.exchange.record_files import RecordFormat, format_of, write_records
from annotation.management.commands import extract
from annotation.management.outputs import replacing
from annotation.records.files import document_records
from modelling.core.errors import UserError
from modelling.records.record import Record


class Command(extract.Command):
    help = "Print the values in tables as records, a value a line. See docs/records.md."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--format", choices=get_args(RecordFormat), help="by default as --output ends, else jsonl"
        )
        parser.add_argument("--output", default="-", metavar="PATH", help="a file; by default stdout")

    def handle(self, *args: Any, files: list[str], **options: Any) -> None:
        output = options["output"]
        format = options["format"] or format_of(output)
        self.failed, self.count = False, 0
        if output == "-":
            if format == "xlsx" and sys.stdout.isatty():
                raise UserError("A workbook can't be shown here: name a file with --output.")
            write_records(sys.stdout.buffer, self.records(files), format)
            sys.stdout.buffer.flush()
        else:
            if Path(output).resolve() in {Path(file).resolve() for file in files}:
                raise UserError(f"{output} is among the files to read: choose another --output.")
            with replacing(Path(output)) as out:
                write_records(out, self.records(files), format)
                if self.failed and not self.count:
                    raise SystemExit(1)
            self.stderr.write(f"Wrote {self.count:,} records to {output}.", str)
        if self.failed:
            raise SystemExit(1)

    def records(self, files: list[str]) -> Iterator[Record]:
        for document in self.documents(files):
            for record in document_records(document):
                self.count += 1
                yield record
