from argparse import ArgumentParser
from typing import Any

from annotation.exporting.actions.releases import create_release
from annotation.exporting.queries.releases import summary
from annotation.management.database import DatabaseCommand, add_project_argument, project_to_change
from annotation.models.projects import Member


class Command(DatabaseCommand):
    help = (
        "Freeze a project's items and labels under a name, which `export --release` then always gives back."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        add_project_argument(parser)
        parser.add_argument("--json", action="store_true", help="print its scheme, counts and agreement")

    def handle(self, name: str, **options: Any) -> None:
        project = project_to_change(options["project"])
        with self.progress("Freezing") as progress:
            frozen = summary(create_release(Member.operator(project), name, progress))
        if options["json"]:
            self.write_json(frozen)
        else:
            scope = frozen.scope
            counts = f"{scope.gold:,} gold, {scope.undecided:,} undecided, {scope.excluded:,} excluded"
            counts += f"; {scope.uncertified:,} of the gold is not certified" if scope.uncertified else ""
            self.stdout.write(f"Froze {scope.items:,} {project.kind}s as {name}: {counts}.")
