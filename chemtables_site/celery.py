"""The Celery app, imported by workers alone."""

import logging
import threading
import time
import warnings
from collections.abc import Sequence

from celery import Celery
from celery.exceptions import SecurityWarning
from django.conf import settings
from django.db import connection

from annotation.worker.dispatching import dispatch, show_sign_of_life
from annotation.worker.tasks import deliver
from chemtables_site.home import HOME

# Celery's warning is about unpickling messages as root; ours are JSON, and hold one number.
warnings.filterwarnings("ignore", category=SecurityWarning)
logger = logging.getLogger(__name__)
app = Celery("chemtables")
app.conf.update(
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


def use_broker(queues: Sequence[str]) -> None:
    if settings.REDIS_URL:
        app.conf.update(broker_url=settings.REDIS_URL)
    else:
        # A file for each queue, since workers that start together would race to create one file's tables.
        url = f"sqlite:///{HOME}/broker-{'-'.join(queues)}.sqlite3"
        app.conf.update(broker_url=url, broker_transport="chemtables_site.broker:EmbeddedTransport")


def start_dispatcher(queues: Sequence[str]) -> None:
    threading.Thread(target=_dispatch_forever, args=[queues], daemon=True, name="dispatcher").start()


def _dispatch_forever(queues: Sequence[str]) -> None:
    last_sign = -float("inf")
    while True:
        try:
            if time.monotonic() - last_sign > settings.JOB_SILENCE_SECONDS / 4:
                with app.connection_for_write() as broker:
                    broker.ensure_connection(max_retries=0)
                show_sign_of_life(queues)
                last_sign = time.monotonic()
            dispatch(queues, _send)
        except Exception as error:  # the database or broker is away; both come back
            logger.warning("Can't dispatch jobs, trying again: %s", error)
            connection.close()
            time.sleep(2)
        time.sleep(settings.JOB_TICK_SECONDS)


def _send(job_id: int, queue: str) -> None:
    app.send_task(deliver.name, (job_id,), queue=queue, retry=False)
