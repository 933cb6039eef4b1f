from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.management import base


class Command(base.Command):
    help = "Give each paragraph of a Word manuscript its role: title, authors, heading, caption, reference…"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", nargs="+", type=Path, metavar="FILE.docx", help="one manuscript, in order"
        )
        parser.add_argument(
            "--project", metavar="SLUG", help="use this project's model, not the built-in one"
        )
        output = parser.add_mutually_exclusive_group()
        output.add_argument(
            "--json", action="store_true", help="print `paragraphs`: text, role and confidence"
        )
        output.add_argument("--jats", action="store_true", help="print a JATS outline with nested sections")

    def handle(
        self, *args: Any, files: list[Path], project: str | None, json: bool, jats: bool, **_: Any
    ) -> None:
        from annotation.formats.manuscript import read_files

        paragraphs = read_files(files)

        from annotation.formats.outline import outline
        from modelling.classifiers.roles import predict_roles

        found = predict_roles(paragraphs, project_model(project) if project else None)
        lines = [
            {"text": p.text, "role": r, "confidence": c} for p, (r, c) in zip(paragraphs, found, strict=True)
        ]
        if json:
            self.write_json({"paragraphs": lines})
        elif jats:
            self.stdout.write(outline(paragraphs, [role for role, _ in found]).decode())
        else:
            self.stdout.write(
                "\n".join("{role:<12}{confidence:>4.0%}  {text:.100}".format(**line) for line in lines)
            )
