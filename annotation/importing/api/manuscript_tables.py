from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.importing.actions.manuscript_tables import send_tables
from annotation.importing.api.serializers import ReceiverSerializer


class SentTables(Struct):
    project: str
    job: JobStatus


class ManuscriptTablesView(ProjectView):
    @extend_schema(request=ReceiverSerializer, responses={202: SentTables})
    def post(self, request: Request, slug: str, document: int) -> Response:
        """Import a manuscript's tables, with captions and mentions, into a table project that you manage."""
        body = ReceiverSerializer.read(request.data)
        receiver, job = send_tables(self.member, document, body["project"])
        return Response(SentTables(body["project"], job_status(receiver, job)), status=202)
