from django.core.files.storage import default_storage
from django.http import FileResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsMember
from annotation.common.api.schema import FILE
from annotation.common.api.views import ProjectView
from annotation.common.errors import ForbiddenError
from annotation.common.queries.counting import count_by
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.exporting.actions import downloads, exports
from annotation.exporting.actions.releases import start_release
from annotation.exporting.api.serializers import DownloadSerializer, ExportSerializer, NewReleaseSerializer
from annotation.exporting.queries.exports import Scope
from annotation.exporting.queries.releases import Described, releases
from annotation.models.jobs import Job


class Download(FileResponse):
    block_size = 1 << 18  # Django's 4 kB are a call into the server each


class ExportScopeView(ProjectView):
    @extend_schema(parameters=[ExportSerializer], responses={200: Scope})
    def get(self, request: Request, slug: str) -> Response:
        """How many items such an export would hold."""
        query = ExportSerializer.read(request.query_params)
        return Response(exports.checked_scope(self.member, query, count_by))


class StreamExportView(ProjectView):
    @extend_schema(parameters=[ExportSerializer], responses=FILE)
    def get(self, request: Request, slug: str) -> FileResponse:
        """A jsonl or csv export, at once."""
        query = ExportSerializer.read(request.query_params)
        file, name = exports.written_now(self.member, query), exports.file_name(self.member, query)
        return Download(file, as_attachment=True, filename=name, content_type=exports.STREAMED[query.format])


class ExportsView(ProjectView):
    writable_when_archived = True

    @extend_schema(request=ExportSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Start a job that writes an export in any format."""
        body = ExportSerializer.read(request.data)
        return Response(job_status(self.member, exports.start_export(self.member, body)), status=202)


class ExportFileView(ProjectView):
    @extend_schema(responses=FILE)
    def get(self, request: Request, slug: str, job: int) -> FileResponse:
        """The file of a finished export job. Only whoever asked for it can fetch it."""
        done = self.member.project.jobs.get(
            id=job, kind="export", author=self.member.user_id, state=Job.State.DONE
        )
        if self.member.group_id not in (None, exports.Prepared(**done.result or {}).group):
            raise ForbiddenError("You have joined a group since this export was made. Export again.")
        return Download(
            default_storage.open(exports.stored_path(done)), as_attachment=True, filename=done.title
        )


class DocumentDownloadView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[DownloadSerializer], responses=FILE)
    def get(self, request: Request, slug: str, document_id: int) -> FileResponse:
        """One document, as an export has it."""
        query = DownloadSerializer.read(request.query_params)
        name, file = downloads.document_file(self.member, document_id, query["format"])
        return Download(file, as_attachment=True, filename=name)


class ItemDownloadView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[DownloadSerializer], responses=FILE)
    def get(self, request: Request, slug: str, item_id: int) -> FileResponse:
        """One item, as an export has it. But a table's CSV holds its cells."""
        query = DownloadSerializer.read(request.query_params)
        name, file = downloads.item_file(self.member, item_id, query["format"])
        return Download(file, as_attachment=True, filename=name)


class ReleasesView(ProjectView):
    @extend_schema(responses={200: list[Described]})
    def get(self, request: Request, slug: str) -> Response:
        """The releases, newest first, each with its scheme, counts and agreement as they were frozen."""
        return Response(releases(self.member))

    @extend_schema(request=NewReleaseSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Start a job that freezes the project's items and labels under a name."""
        body = NewReleaseSerializer.read(request.data)
        return Response(job_status(self.member, start_release(self.member, body["name"])), status=202)
