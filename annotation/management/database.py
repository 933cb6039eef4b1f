"""Commands that work on the database."""

from argparse import ArgumentParser
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import DatabaseError

from annotation.management.base import Command
from annotation.models.projects import Project
from modelling.core.errors import UserError


class DatabaseCommand(Command):
    """Creates or upgrades the database first, so that no command needs another before it."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            call_command("upgrade", verbosity=0)
            return super().execute(*args, **options)
        except DatabaseError as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error


def add_project_argument(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument("--project", required=required, metavar="SLUG", help="the project's address")


def find_project(slug: str) -> Project:
    if project := Project.objects.filter(slug=slug).first():
        return project
    others = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none yet"
    raise UserError(f"There is no project {slug!r}. Projects: {others}.")
