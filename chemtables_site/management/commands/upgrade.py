from typing import Any

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotation.management import base
from chemtables_site.home import HOME, create_home


class Command(base.Command):
    help = "Create the database or bring it up to this release. Every command that needs it does this first."

    def handle(self, **options: Any) -> None:
        create_home()
        with FileLock(HOME / "upgrade.lock"):
            executor = MigrationExecutor(connection)
            if executor.migration_plan(executor.loader.graph.leaf_nodes()):
                call_command("migrate", verbosity=options["verbosity"], skip_checks=True)
