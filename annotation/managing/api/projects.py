from typing import Annotated

from django.contrib.auth.models import User
from msgspec import Meta, Struct

from annotation.common.actions.projects import SettingsChange, change_settings, create_project, set_archived
from annotation.common.api.routing import endpoint
from annotation.common.errors import ForbiddenError
from annotation.common.queries.events import LogLine, audit_log
from annotation.common.queries.memberships import may_create_projects, memberships
from annotation.common.queries.paging import Page, Paging
from annotation.common.values import GroupName, Name
from annotation.managing.actions.members import add_member
from annotation.models.projects import Member, Project, Role
from annotation.reports.queries.dashboard import Dashboard, dashboard
from modelling.core.scheme import Kind


class NewProject(Struct):
    name: Name
    slug: str = ""
    kind: Kind = "table"
    groups: Annotated[tuple[GroupName, ...], Meta(min_length=1, max_length=20)] = ("A", "B")


class Joining(Struct):
    slug: str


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


def membership(member: Member) -> Membership:
    project, group = member.project, member.group.name if member.group else None
    roles = [role for role in Role if member.has(role)]
    return Membership(project.slug, project.name, project.kind, project.archived, roles, group)


@endpoint("GET", "projects/", None)
def list_projects(user: User) -> list[Membership]:
    """Your projects, and your roles in each."""
    return [membership(member) for member in memberships(user).order_by("project__name")]


@endpoint("POST", "projects/", None, status=201)
def new_project(user: User, body: NewProject) -> Membership:
    """Create a project with the default scheme. You become its manager."""
    if not may_create_projects(user):
        raise ForbiddenError("Only managers can create projects.")
    project = create_project(body.name, slug=body.slug, manager=user, kind=body.kind, groups=body.groups)
    return membership(project.members.get())


@endpoint("POST", "memberships/", None, status=201)
def join_project(user: User, body: Joining) -> Membership:
    """As the install's administrator, become a manager of any project. Its audit log records that."""
    if not user.is_superuser:
        raise ForbiddenError("Only the install's administrator can join a project uninvited.")
    actor = Member(project=Project.objects.get(slug=body.slug), user=user)
    return membership(add_member(actor, user, Role.MANAGER))


@endpoint("GET", "dashboard/", Role.MANAGER)
def get_dashboard(member: Member) -> Dashboard:
    """Progress per group and batch, pace, expected finish, and whatever is stuck."""
    return dashboard(member)


@endpoint("GET", "log/", Role.MANAGER)
def get_log(member: Member, query: Paging) -> Page[LogLine]:
    """The audit log, newest first."""
    return audit_log(member.project, query)


@endpoint("GET", "settings/", Role.MANAGER)
def get_settings(member: Member) -> Settings:
    """The project's settings."""
    project = member.project
    return Settings(project.name, project.lease_minutes, project.self_harmonization, project.archived)


@endpoint("PATCH", "settings/", Role.MANAGER)
def edit_settings(member: Member, body: SettingsChange) -> None:
    """Change the name, the lease time, or whether people may decide items that they annotated."""
    change_settings(member, body)


@endpoint("POST", "archived/", Role.MANAGER, when_archived=True)
def archive(member: Member) -> None:
    """Make the project read-only. Nothing is erased."""
    set_archived(member, True)


@endpoint("DELETE", "archived/", Role.MANAGER, when_archived=True)
def restore(member: Member) -> None:
    """Restore an archived project."""
    set_archived(member, False)
