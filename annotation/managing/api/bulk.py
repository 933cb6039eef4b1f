from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions.bulk import act
from annotation.managing.actions.reworking import Changed
from annotation.managing.api.serializers import BulkActionSerializer
from annotation.reports.api.serializers import ItemFilterSerializer


class BulkView(ProjectView):
    writes_take_query = True

    @extend_schema(
        parameters=[SEEN, ItemFilterSerializer], request=BulkActionSerializer, responses={200: Changed}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Reopen items as a new round, exclude them, move their documents, or give them to trainees."""
        query = ItemFilterSerializer.read(request.query_params)
        body = BulkActionSerializer.read(request.data)
        return Response(act(self.member, query, body, self.seen))
