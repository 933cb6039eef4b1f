from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.permissions import IsMember
from annotation.common.api.views import ProjectView
from annotation.labelling.queries.context import Surroundings, surroundings
from annotation.labelling.queries.full_text import FullText, full_text
from annotation.labelling.queries.guidelines import Guidelines, guidelines
from annotation.labelling.queries.item_details import ItemDetails, item_details
from annotation.labelling.queries.items import Shown, shown_item


class ItemView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: ItemDetails})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """An item with your own answer and, unless hidden from you, all answers, gold and history."""
        return Response(item_details(self.member, item_id))


class ItemContentView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: Shown})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """An item's table or paragraph, without anything that was said of it."""
        return Response(shown_item(self.member.project, item_id))


class ItemContextView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: Surroundings})
    def get(self, request: Request, slug: str, item_id: int) -> Response:
        """An item's neighbours in its document and, for harmonizers and assisted annotators, gold like it."""
        return Response(surroundings(self.member, item_id))


class DocumentTextView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: FullText})
    def get(self, request: Request, slug: str, document_id: int) -> Response:
        """A document's full text, with its items in their places."""
        return Response(full_text(self.member.project, document_id))


class GuidelinesView(ProjectView):
    permission_classes = [IsMember]

    @extend_schema(responses={200: Guidelines})
    def get(self, request: Request, slug: str) -> Response:
        """The scheme, its changes, and gold examples of each label."""
        return Response(guidelines(self.member))
