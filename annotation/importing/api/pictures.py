from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import ProjectView
from annotation.common.queries.jobs import JobStatus, job_status
from annotation.importing.actions.pictures import start_reading


class ReadPicturesView(ProjectView):
    @extend_schema(request=None, responses={202: JobStatus})
    def post(self, request: Request, slug: str) -> Response:
        """Read the cells of the tables that are only pictures. Their answers and gold stay."""
        return Response(job_status(self.member, start_reading(self.member)), status=202)
