"""The accounts that stand in for a restored archive's people, until a manager says who each one is."""

import re

from django.db.models import QuerySet
from msgspec import Struct

from annotation.models.projects import Member, Project


class StandIn(Struct):
    id: int
    name: str
    old_name: str
    group: str | None
    roles: list[str]  # none if they had left


def stand_ins(project: Project) -> QuerySet[Member]:
    """One that has been given access, or has been used, is a person's own account."""
    restored = project.members.filter(restored_roles__isnull=False, active=False)
    return restored.filter(user__last_login=None, user__tokens=None).select_related("user", "group")


def listed_stand_ins(project: Project) -> list[StandIn]:
    return [
        StandIn(
            member.id,
            member.user.username,
            re.sub(r"(\+\d+)+$", "", member.user.username),
            member.group.name if member.group else None,
            member.restored_roles or [],
        )
        for member in stand_ins(project).order_by("user__username")
    ]
