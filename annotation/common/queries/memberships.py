from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.common.errors import ConflictError, ForbiddenError
from annotation.common.queries.prepared import prepared
from annotation.models.projects import Member, Project, Role


def memberships(user: User | int) -> QuerySet[Member]:
    return Member.objects.filter(user=user, active=True).select_related("project", "group")


@prepared
def _membership(user_id: int, slug: str) -> QuerySet[Member]:
    return memberships(user_id).filter(project__slug=slug)


def member_with_role(user: User, slug: str, role: Role) -> Member:
    """To anyone outside it, a project does not exist."""
    member = next(iter(_membership(user.id, slug)), None)
    if member is None:
        raise Member.DoesNotExist
    member.user = user
    if not member.has(role):
        raise ForbiddenError(only_for(role))
    return member


def only_for(role: Role) -> str:
    return f"Only the project's {role}s can do this."


def require_unarchived(project: Project) -> None:
    if project.archived:
        raise ConflictError("This project is archived. A manager can restore it in its settings.")


def may_create_projects(user: User) -> bool:
    return user.is_superuser or memberships(user).filter(manages=True).exists()
