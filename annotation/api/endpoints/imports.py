from django.core.files.uploadedfile import UploadedFile

from annotation.actions.imports import ImportOptions, start_import
from annotation.api.routing import endpoint
from annotation.models.projects import Member, Role
from annotation.queries.jobs import JobStatus, job_status


@endpoint("POST", "imports/", Role.MANAGER, status=202)
def upload(member: Member, body: ImportOptions, files: list[UploadedFile]) -> JobStatus:
    """Import files or zip archives in the background. The job's result is the import report."""
    return job_status(member, start_import(member, files, body))
