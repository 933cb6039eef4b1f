from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from annotation.management import base
from chemtables_site.databases import pending_migrations, save_database
from chemtables_site.home import HOME, create_home

UPGRADE_LOCK = 0x43544142


class Command(base.Command):
    help = "Create the database or bring it up to this release. Every command that needs it does this first."

    def handle(self, **options: Any) -> None:
        create_home()
        with _alone():
            behind, in_use = pending_migrations()
            if behind and in_use and connection.vendor == "sqlite":
                copy = HOME / f"before-upgrade-{datetime.now():%Y%m%d-%H%M%S}.sqlite3"
                save_database(copy)
                self.stderr.write(f"Upgrading the database. A copy of it as it was is at {copy}.", str)
            if behind:
                call_command("migrate", verbosity=options["verbosity"], skip_checks=True)


@contextmanager
def _alone() -> Iterator[None]:
    """Processes that start together take turns, on PostgreSQL from whichever machine."""
    if connection.vendor == "sqlite":
        with FileLock(HOME / "upgrade.lock"):
            yield
        return
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [UPGRADE_LOCK])
    try:
        yield
    finally:
        connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [UPGRADE_LOCK])
