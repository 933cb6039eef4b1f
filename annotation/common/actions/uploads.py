"""Uploaded files, kept for their job under `uploads` in its arguments."""

import uuid
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Q
from django.utils import timezone
from msgspec import Struct

from annotation.models.jobs import Job
from annotation.models.projects import Project

WITH_UPLOADS = ("import_files", "labels", "predictions")  # kinds of job
KEPT_AFTER_FAILURE = timedelta(days=7)


class Upload(Struct):
    name: str
    size: int
    stored: str


def store_uploads(project: Project, files: Iterable[File]) -> list[Upload]:
    """All of them, or none."""
    uploads: list[Upload] = []
    try:
        for file in files:
            name = f"projects/{project.id}/uploads/{uuid.uuid4().hex}"
            uploads.append(Upload(str(file.name), file.size or 0, name))
            default_storage.save(name, file)
    except OSError:
        with suppress(OSError):
            for upload in uploads:
                default_storage.delete(upload.stored)
        raise
    return uploads


def discard_uploads() -> None:
    """Only once a job is known to have ended: until then, another attempt may need them."""
    may_run_again = Q(state=Job.State.FAILED, finished__gt=timezone.now() - KEPT_AFTER_FAILURE)
    with_uploads = Job.objects.filter(kind__in=WITH_UPLOADS, arguments__has_key="uploads")
    for job in with_uploads.exclude(Q(state__in=Job.ACTIVE) | may_run_again):
        for upload in job.arguments.pop("uploads"):
            default_storage.delete(upload["stored"])
        job.save(update_fields=["arguments"])
