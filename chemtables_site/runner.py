"""The process in which Celery runs one queue's jobs, for as long as there are any."""

import os
import signal
import tempfile
from pathlib import Path

import django

from chemtables_site.celery import app
from chemtables_site.supervisor import PARENT, end_with_parent


def run_queue(queue: str, name: str, scratch: Path) -> None:
    """It may end at any moment, as every job allows for. Its worker then clears up after it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the worker
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ[PARENT] = str(os.getppid())
    end_with_parent()
    tempfile.tempdir = str(scratch)
    django.setup()
    from annotation.worker.tasks import Feeder  # a process that was not forked has its models only now

    feeder = Feeder(app, queue, name)
    consumer = app.WorkController(
        queues=[queue], pool_cls="solo", without_gossip=True, without_mingle=True, without_heartbeat=True
    )
    feeder.start()
    consumer.start()
