from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SEEN, ProjectView
from annotation.managing.actions import groups
from annotation.managing.api.serializers import GroupChangeSerializer, NewGroupSerializer
from annotation.reports.queries.dashboard import GroupProgress, group_progress


class AddedGroup(Struct):
    id: int


class GroupsView(ProjectView):
    @extend_schema(responses={200: list[GroupProgress]})
    def get(self, request: Request, slug: str) -> Response:
        """The groups with their progress and pace."""
        return Response(group_progress(self.member.project))

    @extend_schema(request=NewGroupSerializer, responses={201: AddedGroup})
    def post(self, request: Request, slug: str) -> Response:
        """Add a group. It gets every item that is still being labelled."""
        body = NewGroupSerializer.read(request.data)
        return Response(AddedGroup(groups.add_group(self.member, body).id), status=201)


class GroupView(ProjectView):
    @extend_schema(parameters=[SEEN], request=GroupChangeSerializer, responses={204: None})
    def patch(self, request: Request, slug: str, group: int) -> Response:
        """Rename a group, or switch its suggestions on or off."""
        body = GroupChangeSerializer.read(request.data)
        groups.change_group(self.member, group, body, self.seen)
        return Response(status=204)

    @extend_schema(parameters=[SEEN], responses={204: None})
    def delete(self, request: Request, slug: str, group: int) -> Response:
        """Remove a group that has no members and has labelled nothing."""
        groups.remove_group(self.member, group, self.seen)
        return Response(status=204)
