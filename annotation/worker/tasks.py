"""Celery's one task, and the thread that sends it a queue's jobs."""

import logging
import os
import threading
import time

from celery import Celery
from django.conf import settings
from django.db import close_old_connections, connection

from annotation.worker import dispatching
from annotation.worker.running import run_job

logger = logging.getLogger(__name__)


class Feeder(threading.Thread):
    """Sends a job only while none runs here, so that the next goes to whichever worker is free."""

    def __init__(self, app: Celery, queue: str, runner: str) -> None:
        super().__init__(daemon=True)
        self.queue = queue
        self.busy = threading.Lock()
        self.ended = threading.Event()

        @app.task(name="annotation.worker.tasks.deliver", ignore_result=True)
        def deliver(job_id: int) -> None:
            with self.busy:
                try:
                    close_old_connections()
                    run_job(job_id, runner)
                finally:
                    self.ended.set()

        self.deliver = deliver

    def run(self) -> None:
        """Ends the process once the queue has been empty for a while."""
        worked = time.monotonic()
        while True:
            with self.busy:
                if self._feed():
                    worked = time.monotonic()
                elif time.monotonic() - worked > settings.WORKER_REST_SECONDS:
                    os._exit(0)
            self.ended.wait(dispatching.POLL_SECONDS)

    def _feed(self) -> bool:
        """Returns whether there was anything to do."""
        try:
            if not (self.ended.is_set() or self.queue in dispatching.queues_with_work()):
                return False
            self.ended.clear()
            dispatching.dispatch([self.queue], self._send, most=1)
        except Exception as error:  # the database, broker or storage is away; they come back
            logger.warning("Can't dispatch jobs, trying again: %s", error)
            connection.close()
            time.sleep(2)
        return True

    def _send(self, job_id: int, queue: str) -> None:
        self.deliver.apply_async((job_id,), queue=queue, retry=False)
