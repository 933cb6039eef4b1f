from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotation.common.errors import ForbiddenError
from annotation.models.projects import Member, Role


def memberships(user: User) -> QuerySet[Member]:
    return Member.objects.filter(user=user, active=True).select_related("project", "group")


def member_with_role(user: User, slug: str, role: Role) -> Member:
    """To anyone outside it, a project does not exist."""
    member = memberships(user).get(project__slug=slug)
    member.user = user
    if not member.has(role):
        raise ForbiddenError(only_for(role))
    return member


def only_for(role: Role) -> str:
    return f"Only the project's {role}s can do this."


def may_create_projects(user: User) -> bool:
    return user.is_superuser or memberships(user).filter(manages=True).exists()
