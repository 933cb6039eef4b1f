"""Who may make a call. To anyone outside a project, it does not exist: they get 404."""

from typing import Any

from rest_framework.permissions import SAFE_METHODS, BasePermission, IsAuthenticated
from rest_framework.request import Request

from annotation.common.queries.memberships import only_for, require_unarchived
from annotation.models.projects import Role


class IsMember(IsAuthenticated):
    role = Role.MEMBER

    def has_permission(self, request: Request, view: Any) -> bool:
        if not super().has_permission(request, view):
            return False
        if not view.member.has(self.role):
            self.message = only_for(self.role)
            return False
        if not (request.method in SAFE_METHODS or view.writable_when_archived):
            require_unarchived(view.member.project)
        return True


class IsAnnotator(IsMember):
    role = Role.ANNOTATOR


class IsHarmonizer(IsMember):
    role = Role.HARMONIZER


class IsManager(IsMember):
    role = Role.MANAGER


class OnlyManagersWrite(BasePermission):
    """Goes before the permission that reading needs."""

    message = only_for(Role.MANAGER)

    def has_permission(self, request: Request, view: Any) -> bool:
        return request.method in SAFE_METHODS or IsManager().has_permission(request, view)
