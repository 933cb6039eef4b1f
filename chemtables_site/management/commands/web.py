from argparse import ArgumentParser
from typing import Any

from django.db import connections

from annotation.management.database import DatabaseCommand
from chemtables_site.serving import add_address_arguments, free_address


class Command(DatabaseCommand):
    help = "Serve the pages and the API, without workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--processes", type=int, default=1, help="(default: %(default)s)")

    def handle(self, host: str, port: int, processes: int, **options: Any) -> None:
        from granian import Granian
        from granian.constants import Interfaces
        from granian.log import LogLevels

        connections.close_all()  # none may cross the fork
        Granian(
            "chemtables_site.wsgi:application",
            address=free_address(host, port),
            port=port,
            interface=Interfaces.WSGI,
            workers=processes,
            blocking_threads=8,
            backpressure=512,
            log_level=LogLevels.error,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
        ).serve()
