"""Commands that work on the database."""

import os
import shutil
import sqlite3
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import DatabaseError, connection

from annotation.common.queries.memberships import require_unarchived
from annotation.management.base import Command
from annotation.models.projects import Project
from modelling.core.errors import UserError
from modelling.core.scratch import scratch_folder


class DatabaseCommand(Command):
    """Creates or upgrades the database first, so that no command needs another before it."""

    only_reads = False  # so it also works where the database can't be written
    stays = False  # running, for days

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with _on_a_copy() if self.only_reads and is_read_only() else nullcontext():
                call_command("upgrade", verbosity=0, apart=self.stays)
                return super().execute(*args, **options)
        except (DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"The database failed: {' '.join(str(error).split())}") from error
        except OSError as error:
            raise CommandError(error) from error


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def is_read_only() -> bool:
    file = sqlite_file()
    return bool(file and any(path.exists() and not os.access(path, os.W_OK) for path in (file, file.parent)))


@contextmanager
def _on_a_copy() -> Iterator[None]:
    """Even to read, SQLite must write beside the file; and the data may need an upgrade first."""
    file = Path(connection.settings_dict["NAME"])
    with scratch_folder(Path(gettempdir())) as folder:
        _copy(file, folder)
        connection.settings_dict["NAME"] = str(folder / file.name)
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = str(file)


def _copy(file: Path, folder: Path) -> None:
    """The -shm file is there while a database is in use, and only then can SQLite read it in place."""
    in_use = Path(f"{file}-shm").exists
    if not in_use():
        for part in filter(Path.exists, (file, Path(f"{file}-wal"))):
            shutil.copyfile(part, folder / part.name)
    if in_use():
        with (
            closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(folder / file.name)) as copy,
        ):
            original.backup(copy)


def add_project_argument(parser: ArgumentParser, *, required: bool = True) -> None:
    parser.add_argument("--project", required=required, metavar="SLUG", help="the project's address")


def find_project(slug: str) -> Project:
    if project := Project.objects.filter(slug=slug).first():
        return project
    others = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none yet"
    raise UserError(f"There is no project {slug!r}. Projects: {others}.")


def project_to_change(slug: str) -> Project:
    project = find_project(slug)
    require_unarchived(project)
    return project
