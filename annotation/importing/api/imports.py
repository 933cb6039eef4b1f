from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.common.queries.paging import Page
from annotation.importing.actions.imports import ImportOptions, start_import
from annotation.importing.actions.labels import Options, start_labels
from annotation.importing.api.serializers import ImportUploadSerializer, LabelUploadSerializer
from annotation.importing.queries.imports import ImportStatus, imports_of


class ImportsView(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(parameters=[PagingSerializer], responses={200: Page[ImportStatus]})
    def get(self, request: Request, slug: str) -> Response:
        """The project's imports, by upload or command, the latest first."""
        return Response(imports_of(self.member, PagingSerializer.read(request.query_params)))

    @extend_schema(request=ImportUploadSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Import files or zip archives in the background. The job's result is the import report."""
        body = ImportUploadSerializer.read(request.data)
        files = body.pop("files")
        return Response(
            job_status(self.member, start_import(self.member, files, ImportOptions(**body))), status=202
        )


class ImportLabelsView(ProjectView):
    parser_classes = [MultiPartParser]

    @extend_schema(request=LabelUploadSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Start a job that imports existing labels from one file. Its result lists the rows left out."""
        body = LabelUploadSerializer.read(request.data)
        [file] = body.pop("files")
        return Response(job_status(self.member, start_labels(self.member, file, Options(**body))), status=202)
