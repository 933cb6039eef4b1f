from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.api.views import SignedInView
from annotation.common.errors import ForbiddenError
from annotation.common.queries.memberships import may_create_projects
from annotation.importing.actions.demo import create_demo
from annotation.managing.api.projects import Membership, membership


class DemoView(SignedInView):
    @extend_schema(request=None, responses={201: Membership})
    def post(self, request: Request) -> Response:
        """Create a project of invented tables and model-labelled answers, in which you have every role."""
        if not may_create_projects(self.user):
            raise ForbiddenError("Only managers can create projects.")
        return Response(membership(create_demo(self.user)), status=201)
