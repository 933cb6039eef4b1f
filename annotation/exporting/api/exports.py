from django.core.files.storage import default_storage
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from msgspec import Struct

from annotation.common.api.routing import endpoint
from annotation.common.errors import ForbiddenError
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.values import Name
from annotation.exporting.actions import exports
from annotation.exporting.actions.releases import start_release
from annotation.exporting.queries.exports import Export, Scope
from annotation.exporting.queries.releases import Described, releases
from annotation.models.jobs import Job
from annotation.models.projects import Member, Role


class NewRelease(Struct):
    name: Name


@endpoint("GET", "export/scope/", Role.MANAGER)
def export_scope(member: Member, query: Export) -> Scope:
    """How many items such an export would hold."""
    return exports.checked_scope(member, query)


@endpoint("GET", "export/", Role.MANAGER)
def stream_export(member: Member, query: Export) -> StreamingHttpResponse:
    """A jsonl or csv export, sent as it is written."""
    lines = exports.stream(member, query)
    disposition = content_disposition_header(True, exports.file_name(member, query)) or ""
    headers = {"Content-Type": exports.STREAMED[query.format], "Content-Disposition": disposition}
    return StreamingHttpResponse(lines, headers=headers)


@endpoint("POST", "exports/", Role.MANAGER, status=202, when_archived=True)
def start_export(member: Member, body: Export) -> JobStatus:
    """Start a job that writes an export in any format."""
    return job_status(member, exports.start_export(member, body))


@endpoint("GET", "exports/<int:job>/", Role.MANAGER)
def fetch_export(member: Member, job: int) -> FileResponse:
    """The file of a finished export job. Only whoever asked for it can fetch it."""
    done = member.project.jobs.get(id=job, kind="export", author=member.user_id, state=Job.State.DONE)
    if member.group_id not in (None, exports.Prepared(**done.result or {}).group):
        raise ForbiddenError("You have joined a group since this export was made. Export again.")
    return FileResponse(
        default_storage.open(exports.stored_path(done)), as_attachment=True, filename=done.title
    )


@endpoint("GET", "releases/", Role.MANAGER)
def list_releases(member: Member) -> list[Described]:
    """The releases, newest first, each with its scheme, counts and agreement as they were frozen."""
    return releases(member)


@endpoint("POST", "releases/", Role.MANAGER, status=202)
def freeze(member: Member, body: NewRelease) -> JobStatus:
    """Start a job that freezes the project's items and labels under a name."""
    return job_status(member, start_release(member, body.name))
