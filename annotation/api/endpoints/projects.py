from typing import Annotated

from django.contrib.auth.models import User
from msgspec import Meta, Struct

from annotation.actions.members import add_member
from annotation.actions.projects import create_project
from annotation.api.routing import endpoint
from annotation.errors import ForbiddenError
from annotation.models.projects import Member, Project, Role
from annotation.queries.members import may_create_projects, memberships
from annotation.values import GroupName, Name
from modelling.scheme import Kind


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
