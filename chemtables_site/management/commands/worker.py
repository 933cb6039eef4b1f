import os
from argparse import ArgumentParser
from typing import Any

from annotation.management.database import DatabaseCommand
from annotation.models.jobs import Queue
from chemtables_site.supervisor import end_with_parent


class Command(DatabaseCommand):
    help = "Run background jobs, one at a time. Start one worker or more for each queue."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=Queue.values, help="(default: all)")

    def handle(self, queue: list[str] | None, **options: Any) -> None:
        from chemtables_site.celery import app, start_dispatcher, use_broker

        queues = queue or Queue.values
        end_with_parent()
        # People who are labelling come first, and OpenBLAS's threads would spin on every core.
        os.nice(10)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would load every page and API view
        use_broker(queues)
        worker = app.Worker(
            queues=queues,
            pool="solo",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        start_dispatcher(queues)
        worker.start()
