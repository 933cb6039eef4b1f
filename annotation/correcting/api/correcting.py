from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsHarmonizer
from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.correcting.actions import marking
from annotation.correcting.actions.correcting import edit_table
from annotation.correcting.api.serializers import EditSerializer, MarkedSerializer, PdfPageSerializer
from annotation.correcting.queries.tables import Correctable, correctable, table_before
from annotation.labelling.queries.items import Shown


class CellsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Correctable})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """A table, with the history of its cells."""
        return Response(correctable(self.member.project, item_id))

    @extend_schema(request=EditSerializer, responses={201: Correctable})
    def post(self, request: Request, slug: str, item_id: int) -> Response:
        """Correct or split a table, or join the next to it. 409 if it is no longer as `seen`."""
        edit_table(self.member, item_id, EditSerializer.read(request.data))
        return Response(correctable(self.member.project, item_id), status=201)


class EarlierCellsView(ProjectView):
    permission_classes = [IsHarmonizer]

    @extend_schema(responses={200: Shown})
    def get(self, request: Request, slug: str, item_id: int, revision_id: int) -> Response:
        """A table as it was before one of the changes in its history."""
        return Response(table_before(self.member.project, item_id, revision_id))


class PdfPagesView(ProjectView):
    @extend_schema(request=PdfPageSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str, document_id: int) -> Response:
        """Draw a page of the document's PDF, for a table to be marked on it."""
        job = marking.start_drawing(self.member, document_id, **PdfPageSerializer.read(request.data))
        return Response(job_status(self.member, job), status=202)


class MarkedTablesView(ProjectView):
    @extend_schema(request=MarkedSerializer, responses={202: JobStatus})
    def post(self, request: Request, slug: str, document_id: int) -> Response:
        """Read a missed table from a box on a page of the document's PDF. The job's result names its item."""
        job = marking.start_reading(self.member, document_id, **MarkedSerializer.read(request.data))
        return Response(job_status(self.member, job), status=202)
