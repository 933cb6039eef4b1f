from argparse import ArgumentParser
from typing import Any

from annotation.management.database import DatabaseCommand
from chemtables_site.serving import add_address_arguments, free_address, serve


class Command(DatabaseCommand):
    help = "Serve the pages and the API, without workers."
    stays = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)
        parser.add_argument("--processes", type=int, default=1, help="(default: %(default)s)")

    def handle(self, host: str, port: int, processes: int, **options: Any) -> None:
        serve(free_address(host, port), port, processes)
