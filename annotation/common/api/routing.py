"""Endpoints are typed functions. Their signatures give validation, access rules and the OpenAPI schema."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, get_type_hints

import msgspec
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import URLPattern, path
from django.views.decorators.csrf import csrf_exempt

from annotation.common.api import decoding, failures
from annotation.common.api.authentication import caller
from annotation.common.errors import ConflictError
from annotation.common.queries.memberships import member_with_role
from annotation.discovery import import_all
from annotation.models.projects import Role

F = TypeVar("F", bound=Callable[..., Any])


class Reply(NamedTuple):
    """Returned in place of a value whose status is not the endpoint's usual one."""

    value: Any
    status: int


@dataclass(frozen=True)
class Endpoint:
    method: str
    route: str
    role: Role | None
    status: int
    when_archived: bool
    function: Callable[..., Any]

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.function, include_extras=True)

    def call(self, request: HttpRequest, values: dict[str, Any]) -> HttpResponseBase:
        user = caller(request)
        if self.role:
            values["member"] = member = member_with_role(user, values.pop("slug"), self.role)
            if member.project.archived and self.method != "GET" and not self.when_archived:
                raise ConflictError("This project is archived. A manager can restore it in its settings.")
        if "user" in self.hints:
            values["user"] = user
        if "query" in self.hints:
            values["query"] = decoding.from_fields(request.GET, self.hints["query"])
        if "files" in self.hints:
            values["files"] = request.FILES.getlist("files")
        if "body" in self.hints:
            values["body"] = (
                decoding.from_fields(request.POST, self.hints["body"])
                if "files" in self.hints
                else decoding.from_json(request.body, self.hints["body"])
            )
        result = self.function(**values)
        if isinstance(result, HttpResponseBase):
            return result
        return json_response(*result) if isinstance(result, Reply) else json_response(result, self.status)


ROUTES: dict[str, dict[str, Endpoint]] = defaultdict(dict)


def endpoint(
    method: str, route: str, role: Role | None, *, status: int = 200, when_archived: bool = False
) -> Callable[[F], F]:
    """With a role, the route lies under /api/projects/{slug}/; without, under /api/ for anyone signed in.

    The function may take `member` or `user`, `query`, `body`, `files` and the route's own parameters.
    """

    def register(function: F) -> F:
        full = f"projects/<slug:slug>/{route}" if role else route
        ROUTES[full][method] = Endpoint(method, full, role, status, when_archived, function)
        return function

    return register


def json_response(value: Any, status: int) -> HttpResponse:
    if value is None:
        return HttpResponse(status=204)
    return HttpResponse(msgspec.json.encode(value), status=status, content_type="application/json")


@csrf_exempt  # `caller` checks, where the caller is known by a cookie
def answer(request: HttpRequest, endpoints: dict[str, Endpoint], **values: Any) -> HttpResponseBase:
    if request.method not in endpoints:
        response = json_response({"detail": f"Use {' or '.join(endpoints)} here."}, 405)
        response["Allow"] = ", ".join(endpoints)
        return response
    try:
        return endpoints[request.method].call(request, values)
    except failures.EXPECTED as error:
        status, detail = failures.describe(error)
        response = json_response({"detail": detail}, status)
        if status == 401:
            response["WWW-Authenticate"] = "Token"
        return response


def urls() -> list[URLPattern]:
    for part in [
        "common",
        "labelling",
        "learning",
        "reports",
        "managing",
        "exporting",
        "manuscripts",
        "importing",
    ]:
        import_all(f"annotation.{part}.api")
    return [path(route, answer, {"endpoints": endpoints}) for route, endpoints in ROUTES.items()]
