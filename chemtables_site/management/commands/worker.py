import os
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from annotation.management.database import DatabaseCommand
from annotation.models.jobs import Queue


class Command(DatabaseCommand):
    help = "Run background jobs, one at a time from each queue. Start one worker or more for each queue."
    stays = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=Queue.values, help="(default: all)")

    def handle(self, queue: list[str] | None, **options: Any) -> None:
        from chemtables_site.worker import Worker

        # People who are labelling come first, and OpenBLAS's threads would spin on every core.
        with suppress(AttributeError, OSError):  # Windows has no such call, and a sandbox may forbid it
            os.nice(10)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every page and API view
        Worker(queue or Queue.values).run()
