from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsMember
from annotation.common.api.views import ProjectView
from annotation.common.queries.paging import Page
from annotation.reports.api.serializers import ItemFilterSerializer
from annotation.reports.queries.browsing import Listed, Matches, browse, count_matches


class ItemsView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[ItemFilterSerializer], responses={200: Page[Listed]})
    def get(self, request: Request, slug: str) -> Response:
        """A page of items in the order of import. Status and gold are null where they are hidden from you."""
        query = ItemFilterSerializer.read(request.query_params)
        return Response(browse(self.member, query))


class ItemCountView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(parameters=[ItemFilterSerializer], responses={200: Matches})
    def get(self, request: Request, slug: str) -> Response:
        """How many items match a filter."""
        query = ItemFilterSerializer.read(request.query_params)
        return Response(count_matches(self.member, query))
