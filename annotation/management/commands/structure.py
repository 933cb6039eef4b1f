from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.formats.articles.outline import outline
from annotation.formats.office.manuscript import read_files
from annotation.management import base
from annotation.management.database import DatabaseCommand, find_project
from modelling.core.errors import UserError
from modelling.core.paragraphs import Paragraph
from modelling.roles.labels import roles_by_code


class Command(DatabaseCommand):
    help = "Give each paragraph of a Word manuscript its role: title, authors, heading, caption, reference…"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE.docx", help="of one manuscript")
        parser.add_argument("--project", metavar="SLUG", help="use what this project's gold has taught")
        output = parser.add_mutually_exclusive_group()
        output.add_argument("--json", action="store_true", help="print `paragraphs`: text, role, confidence")
        output.add_argument("--jats", action="store_true", help="print a JATS outline with nested sections")

    def execute(self, *args: Any, **options: Any) -> Any:
        return (DatabaseCommand if options["project"] else base.Command).execute(self, *args, **options)

    def handle(self, files: list[Path], project: str | None, json: bool, jats: bool, **_: Any) -> None:
        paragraphs = read_files(files)
        found = self.roles(paragraphs, project)
        lines: list[dict[str, Any]] = [
            {"text": paragraph.text, "role": role, "confidence": confidence}
            for paragraph, (role, confidence) in zip(paragraphs, found, strict=True)
        ]
        if json:
            self.write_json({"paragraphs": lines})
        elif jats:
            role_of = roles_by_code(find_project(project).scheme) if project else {}
            self.stdout.write(outline(paragraphs, [role_of.get(code, code) for code, _ in found]).decode())
        else:
            for line in lines:
                self.stdout.write("{role:<12}{confidence:>4.0%}  {text:.100}".format(**line))

    def roles(self, paragraphs: list[Paragraph], slug: str | None) -> list[tuple[str, float]]:
        from modelling.classifiers.roles import predict_roles

        if not slug:
            return predict_roles(paragraphs)
        from annotation.learning.actions.model_store import current_version, load_version

        project = find_project(slug)
        if project.kind != "paragraph":
            raise UserError(f"The project {slug} labels tables, not paragraphs.")
        with self.progress("Training") as progress:
            return predict_roles(paragraphs, load_version(current_version(project, progress)))
