from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from typing import Any

from django.core.management import call_command
from django.db import connection
from filelock import FileLock

from annotation.management import base
from annotation.management.database import is_read_only, sqlite_file
from chemtables_site.databases import pending_migrations, save_database
from chemtables_site.home import create_home
from chemtables_site.supervisor import start_command
from modelling.core.errors import UserError

UPGRADE_LOCK = 0x43544142


class Command(base.Command):
    help = "Create the database or bring it up to this release. Every command that needs it does this first."
    stealth_options = ("apart",)

    def handle(self, **options: Any) -> None:
        file = sqlite_file()
        if is_read_only():
            raise UserError(f"{file} can't be written here, so only `export` and `backup` work on it.")
        with suppress(PermissionError):  # with PostgreSQL, a command may need no home
            create_home()
        with FileLock(file.with_name("upgrade.lock")) if file else _alone_on_postgresql():
            behind, in_use = pending_migrations()
            if behind and in_use and file:
                copy = file.with_name(f"before-upgrade-{datetime.now():%Y%m%d-%H%M%S}.sqlite3")
                save_database(copy)
                self.stderr.write(f"Upgrading the database. A copy of it as it was is at {copy}.", str)
            if behind and options.get("apart"):  # or the 45 MB that it takes would stay with this process
                if start_command(["migrate", "--skip-checks"]).wait():
                    raise UserError("The database could not be upgraded.")
            elif behind:
                call_command("migrate", verbosity=options["verbosity"], skip_checks=True)


@contextmanager
def _alone_on_postgresql() -> Iterator[None]:
    """Processes that start together take turns, from whichever machine.

    The lock is a transaction's, on a connection of its own: a pooler may hand a session's to someone else.
    """
    with closing(connection.copy()) as holder:
        holder.set_autocommit(False)
        holder.cursor().execute("SELECT pg_advisory_xact_lock(%s)", [UPGRADE_LOCK])
        yield
