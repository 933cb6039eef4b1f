from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from django.contrib.auth.models import User
from drf_spectacular.utils import OpenApiParameter
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.views import APIView

from annotation.common.api.permissions import IsManager
from annotation.common.queries.memberships import member_with_role
from annotation.models.projects import Member, Role
from modelling.core.errors import UserError

SEEN = OpenApiParameter(
    "X-Seen",
    location=OpenApiParameter.HEADER,
    description="The `seen` of what you are changing, or the scheme's version. 409 if it is no longer so.",
)


class SignedInView(APIView):
    writes_take_query = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.query_params and not (request.method in SAFE_METHODS or self.writes_take_query):
            name = next(iter(request.query_params))
            raise UserError(f"This call takes no parameter {name[:100]!r}. Its fields go in the body.")

    @property
    def user(self) -> User:
        return cast(User, self.request.user)


class ProjectView(SignedInView):
    """A call under /api/projects/{slug}/. It is for managers unless `permission_classes` says otherwise."""

    permission_classes: Sequence[Any] = [IsManager]
    writable_when_archived = False

    @cached_property
    def member(self) -> Member:
        return member_with_role(self.user, self.kwargs["slug"], Role.MEMBER)

    @property
    def seen(self) -> str | None:
        """For calls that list SEEN among their parameters."""
        return self.request.headers.get(SEEN.name)
