from django.core.files.uploadedfile import UploadedFile

from annotation.common.api.routing import endpoint
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.importing.actions.imports import ImportOptions, start_import
from annotation.importing.actions.labels import Options, start_labels
from annotation.models.projects import Member, Role
from modelling.core.errors import UserError


@endpoint("POST", "imports/", Role.MANAGER, status=202)
def upload(member: Member, body: ImportOptions, files: list[UploadedFile]) -> JobStatus:
    """Import files or zip archives in the background. The job's result is the import report."""
    return job_status(member, start_import(member, files, body))


@endpoint("POST", "labels/", Role.MANAGER, status=202)
def upload_labels(member: Member, body: Options, files: list[UploadedFile]) -> JobStatus:
    """Start a job that imports existing labels from one file. Its result lists the rows left out."""
    if len(files) != 1:
        raise UserError("Choose one file of labels.")
    return job_status(member, start_labels(member, files[0], body))
