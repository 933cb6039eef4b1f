from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.common.actions.projects import create_project, set_archived
from annotation.common.api.serializers import PagingSerializer
from annotation.common.api.views import SEEN, ProjectView, SignedInView
from annotation.common.errors import ForbiddenError
from annotation.common.queries.events import LogLine, audit_log
from annotation.common.queries.memberships import may_create_projects, memberships
from annotation.common.queries.paging import Page
from annotation.managing.actions.members import add_member
from annotation.managing.actions.settings import change_settings
from annotation.managing.api.serializers import (
    JoiningSerializer,
    NewProjectSerializer,
    SettingsChangeSerializer,
)
from annotation.models.projects import Member, Project, Role
from annotation.reports.queries.dashboard import Dashboard, dashboard


class Membership(Struct):
    slug: str
    name: str
    kind: str
    archived: bool
    roles: list[Role]
    group: str | None


class Settings(Struct):
    name: str
    lease_minutes: int
    self_harmonization: bool
    archived: bool
    seen: str


def membership(member: Member) -> Membership:
    project, group = member.project, member.group.name if member.group else None
    roles = [role for role in Role if member.has(role)]
    return Membership(project.slug, project.name, project.kind, project.archived, roles, group)


class ProjectsView(SignedInView):
    @extend_schema(responses={200: list[Membership]})
    def get(self, request: Request) -> Response:
        """Your projects, and your roles in each."""
        return Response([membership(member) for member in memberships(self.user).order_by("project__name")])

    @extend_schema(request=NewProjectSerializer, responses={201: Membership})
    def post(self, request: Request) -> Response:
        """Create a project with the default scheme. You become its manager."""
        body = NewProjectSerializer.read(request.data)
        if not may_create_projects(self.user):
            raise ForbiddenError("Only managers can create projects.")
        project = create_project(
            body["name"], slug=body["slug"], manager=self.user, kind=body["kind"], groups=body["groups"]
        )
        return Response(membership(project.members.get()), status=201)


class MembershipsView(SignedInView):
    @extend_schema(request=JoiningSerializer, responses={201: Membership})
    def post(self, request: Request) -> Response:
        """As the install's administrator, become a manager of any project. Its audit log records that."""
        body = JoiningSerializer.read(request.data)
        if not self.user.is_superuser:
            raise ForbiddenError("Only the install's administrator can join a project uninvited.")
        actor = Member(project=Project.objects.get(slug=body["slug"]), user=self.user)
        return Response(membership(add_member(actor, self.user, Role.MANAGER)), status=201)


class DashboardView(ProjectView):
    @extend_schema(responses={200: Dashboard})
    def get(self, request: Request, slug: str) -> Response:
        """Progress per group and batch, pace, expected finish, and whatever is stuck."""
        return Response(dashboard(self.member))


class LogView(ProjectView):
    @extend_schema(parameters=[PagingSerializer], responses={200: Page[LogLine]})
    def get(self, request: Request, slug: str) -> Response:
        """The audit log, newest first."""
        query = PagingSerializer.read(request.query_params)
        return Response(audit_log(self.member.project, query))


class SettingsView(ProjectView):
    @extend_schema(responses={200: Settings})
    def get(self, request: Request, slug: str) -> Response:
        """The project's settings."""
        project = self.member.project
        return Response(
            Settings(
                project.name,
                project.lease_minutes,
                project.self_harmonization,
                project.archived,
                project.seen,
            )
        )

    @extend_schema(parameters=[SEEN], request=SettingsChangeSerializer, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Change the name, the lease time, or whether people may decide items that they annotated."""
        body = SettingsChangeSerializer.read(request.data)
        change_settings(self.member, body, self.seen)
        return Response(status=204)


class ArchivedView(ProjectView):
    writable_when_archived = True

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Make the project read-only. Nothing is erased."""
        set_archived(self.member, True)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Restore an archived project."""
        set_archived(self.member, False)
        return Response(status=204)
