"""Moving a whole database to and from a SQLite file, the form in which every backup holds it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, router, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from annotation.common.actions.inserting import insert_whole
from annotation.common.queries.snapshot import snapshot
from annotation.models.installation import Installation
from modelling.core.errors import UserError

FILE = "file"
ROWS_AT_ONCE = 200


def pending_migrations(alias: str = DEFAULT_DB_ALIAS) -> tuple[bool, bool]:
    """Whether the database is behind this release, and whether it holds anything yet."""
    executor = MigrationExecutor(connections[alias])
    applied = executor.loader.applied_migrations
    if any(key[0] == "annotation" and key not in executor.loader.graph.nodes for key in applied):
        raise UserError("The data were written by a newer release of ChemTables. Upgrade this one.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes())), bool(applied)


def save_database(file: Path) -> None:
    """A copy as of one moment, taken while people work."""
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        with closing(sqlite3.connect(file)) as copy:
            connection.connection.backup(copy)
        return
    with _opened(file), snapshot():
        _copy_rows(DEFAULT_DB_ALIAS, FILE)


def load_database(file: Path) -> None:
    """Into an empty, migrated database. The file, which may be of any earlier release, is upgraded first."""
    with _opened(file):
        _copy_rows(FILE, DEFAULT_DB_ALIAS)


@contextmanager
def _opened(file: Path) -> Iterator[None]:
    described = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": str(file)}}
    connections.settings[FILE] = connections.configure_settings(described)[DEFAULT_DB_ALIAS]
    try:
        if pending_migrations(FILE)[0]:
            _migrate_file()
        yield
    finally:
        connections[FILE].close()
        del connections[FILE], connections.settings[FILE]


class ToFile:
    """Routes every query to the file."""

    def db_for_read(self, model: type[Model], **hints: object) -> str:
        return FILE

    db_for_write = db_for_read


def _migrate_file() -> None:
    """Without the router, a migration that changes rows would change the install's, and not the file's."""
    router.routers.insert(0, to_file := ToFile())
    try:
        call_command("migrate", database=FILE, verbosity=0, skip_checks=True)
    finally:
        router.routers.remove(to_file)


def _copy_rows(source: str, target: str) -> None:
    models: list[type[Model]] = [
        User,
        *apps.get_app_config("annotation").get_models(include_auto_created=True),
    ]
    models.remove(Installation)
    database = connections[target]
    with transaction.atomic(target), database.cursor() as cursor:
        for model in models:
            fields = model._meta.concrete_fields
            stored = model._default_manager.using(source).values_list(*(field.attname for field in fields))
            insert_whole(model, fields, stored.iterator(ROWS_AT_ONCE), target)
        for statement in database.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
