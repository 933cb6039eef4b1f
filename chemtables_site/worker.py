"""A worker at rest: it watches for jobs, and starts a runner for each queue that has some.

A runner ends when its queue has been empty for a while. Only that gives back the memory of the libraries
that its jobs loaded.
"""

import logging
import multiprocessing
import signal
import sys
import tempfile
import time
import uuid
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from types import FrameType

import celery.worker.consumer  # noqa: F401  (once here, so that no job waits for it)
from django.conf import settings
from django.db import Error, connection

import annotation.importing.jobs.import_files  # noqa: F401  (likewise: someone is watching that job)
from annotation.models.jobs import Queue
from annotation.worker import dispatching
from chemtables_site.celery import reach_broker
from chemtables_site.runner import run_queue
from chemtables_site.supervisor import is_orphan
from modelling.core.scratch import scratch_folder

logger = logging.getLogger(__name__)
START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # a fork starts at once, but is safe only there
PAUSE_SECONDS = 2  # after a failure


class Runner:
    def __init__(self, queue: str) -> None:
        self.name = uuid.uuid4().hex
        dispatching.forget_messages(queue)
        connection.close()  # two processes can't share it
        self.held = ExitStack()
        scratch = self.held.enter_context(scratch_folder(Path(tempfile.gettempdir())))
        context = multiprocessing.get_context(START_METHOD)
        self.process = context.Process(target=run_queue, args=[queue, self.name, scratch])  # type: ignore[attr-defined]
        self.process.start()

    def end(self, *, failed: bool) -> None:
        self.process.kill()
        self.process.join()
        self.held.close()
        dispatching.take_back_from(self.name, failed=failed)


class Worker:
    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        self.runners: dict[str, Runner] = {}
        self.next_round = time.monotonic()
        self.stopping = False

    def run(self) -> None:
        """Until Ctrl-C, SIGTERM or the end of `chemtables run`."""
        signal.signal(signal.SIGINT, self._stop)
        signal.signal(signal.SIGTERM, self._stop)
        while not (self.stopping or is_orphan()):
            try:
                self._look()
            except Exception as error:  # the database or broker is away; both come back
                logger.warning("Can't dispatch jobs, trying again: %s", error)
                connection.close()
                time.sleep(PAUSE_SECONDS)
            time.sleep(dispatching.POLL_SECONDS)
        self._shut_down()

    def _stop(self, number: int, frame: FrameType | None) -> None:
        self.stopping = True

    def _look(self) -> None:
        self._clear_ended()
        if time.monotonic() >= self.next_round:
            reach_broker()
            dispatching.show_sign_of_life(self.queues)
            dispatching.take_back_silent(self.queues)
            if Queue.QUICK in self.queues:
                dispatching.start_learning()
            if Queue.FILES in self.queues:
                dispatching.start_tidying()
            self.next_round = time.monotonic() + settings.JOB_SILENCE_SECONDS / 4
        for queue in dispatching.queues_with_work().intersection(self.queues) - self.runners.keys():
            self.runners[queue] = Runner(queue)

    def _clear_ended(self) -> None:
        for queue, runner in list(self.runners.items()):
            if (code := runner.process.exitcode) is None:
                continue
            crashed = code not in (0, -signal.SIGTERM)
            runner.end(failed=crashed)
            del self.runners[queue]
            if crashed:
                logger.warning("The process that ran the queue %s ended with status %s", queue, code)
                time.sleep(PAUSE_SECONDS)

    def _shut_down(self) -> None:
        for runner in self.runners.values():
            try:
                runner.end(failed=False)
            except Error as error:
                logger.warning("Can't hand a job back, so it runs again only after its silence: %s", error)
