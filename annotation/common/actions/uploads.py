"""Uploaded files, kept for their job under `uploads` in its arguments."""

import uuid
from collections.abc import Iterable

from django.core.files import File
from django.core.files.storage import default_storage
from msgspec import Struct

from annotation.models.jobs import Job
from annotation.models.projects import Project


class Upload(Struct):
    name: str
    size: int
    stored: str


def store_uploads(project: Project, files: Iterable[File]) -> list[Upload]:
    folder = f"projects/{project.id}/uploads"
    return [
        Upload(str(file.name), file.size or 0, default_storage.save(f"{folder}/{uuid.uuid4().hex}", file))
        for file in files
    ]


def discard_uploads() -> None:
    """Only once a job is known to have ended: until then, another attempt may need them."""
    with_uploads = Job.objects.filter(kind__in=["import_files", "labels"], arguments__has_key="uploads")
    for job in with_uploads.exclude(state__in=Job.ACTIVE):
        for upload in job.arguments.pop("uploads"):
            default_storage.delete(upload["stored"])
        job.save(update_fields=["arguments"])
