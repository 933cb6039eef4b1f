"""Running a job in a worker: claim it, show signs of life, record how it ended."""

import logging
import threading
from importlib import import_module
from typing import Any

import msgspec
from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models import F
from django.utils import timezone

from annotation.models.jobs import Job
from modelling.core.errors import UserError

logger = logging.getLogger(__name__)
# By `Job.kind`, which is stored. Each is imported when first run, so a worker loads only what it uses.
JOBS = {
    "export": "annotation.exporting.jobs.export",
    "release": "annotation.exporting.jobs.release",
    "import_files": "annotation.importing.jobs.import_files",
    "read_pdf": "annotation.importing.jobs.read_pdf",
    "discard_restores": "annotation.importing.jobs.discard_restores",
    "undo_import": "annotation.importing.jobs.undo",
    "labels": "annotation.importing.jobs.labels",
    "predictions": "annotation.importing.jobs.predictions",
    "read_pictures": "annotation.importing.jobs.read_pictures",
    "draw_pages": "annotation.correcting.jobs.draw_pages",
    "read_marked_table": "annotation.correcting.jobs.read_marked_table",
    "learn": "annotation.learning.jobs.learn",
    "review": "annotation.learning.jobs.review",
    "score_models": "annotation.learning.jobs.score_models",
    "train_model": "annotation.learning.jobs.train_model",
    "follow_batch": "annotation.managing.jobs.follow_batch",
    "rework": "annotation.managing.jobs.rework",
    "compare": "annotation.reports.jobs.compare",
    "count_tokens": "annotation.reports.jobs.count_tokens",
    "index": "annotation.reports.jobs.index",
}


class _Stopped(BaseException):
    """The job was cancelled, or handed to another worker. No `except Exception` may swallow that."""


class _Attempt:
    """One worker's hold on a job. Its writes are void once the job is no longer its own."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.fraction = 0.0
        self.lost = False
        self.ended = threading.Event()

    def write(self, **fields: Any) -> bool:
        held = Job.objects.filter(id=self.job.id, state=Job.State.RUNNING, attempts=self.job.attempts)
        return bool(held.update(heartbeat=timezone.now(), **fields))

    def report(self, done: int, total: int) -> None:
        if self.lost:
            raise _Stopped
        self.fraction = min(1, done / total) if total else 0

    def beat(self) -> None:
        while not self.ended.wait(settings.JOB_TICK_SECONDS):
            try:
                self.lost = not self.write(progress=self.fraction)
            except Error:
                connection.close()  # the next beat connects afresh
        connection.close()


def run_job(job_id: int, runner: str = "") -> None:
    """Does nothing unless the job is waiting, so a message delivered twice is harmless."""
    waiting = Job.objects.filter(id=job_id, state=Job.State.WAITING)
    job = waiting.select_related("project").first()
    claim = {"state": Job.State.RUNNING, "attempts": F("attempts") + 1, "heartbeat": timezone.now()}
    if job is None or not waiting.filter(attempts=job.attempts).update(runner=runner, **claim):
        return
    job.attempts += 1
    attempt = _Attempt(job)
    heart = threading.Thread(target=attempt.beat, daemon=True)
    heart.start()
    name = f"Job {job.id} ({job.kind}) of project {job.project.slug}"
    logger.info("%s started, attempt %s", name, job.attempts)
    try:
        result = import_module(JOBS[job.kind]).run(job, attempt.report)
        ending = {"state": Job.State.DONE, "progress": 1, "result": msgspec.to_builtins(result)}
    except _Stopped:
        return
    except UserError as error:
        ending = {"state": Job.State.FAILED, "error": str(error)}
    except Exception as error:
        logger.exception("%s failed", name)
        if isinstance(error, OperationalError | InterfaceError) and job.failures + 1 < Job.MAX_FAILURES:
            return  # the database may be back by the time that the job's silence has it sent again
        ending = {"state": Job.State.FAILED, "error": f"{type(error).__name__}: {error}"}
    finally:
        attempt.ended.set()
        heart.join()
    attempt.write(finished=timezone.now(), **ending)
    logger.info("%s ended as %s. %s", name, ending["state"], ending.get("error", ""))
