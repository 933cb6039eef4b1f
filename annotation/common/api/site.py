"""What the API serves beside its calls: its description, and refusals that no view made."""

from functools import cache
from typing import Any

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views import defaults
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


@cache
def description() -> dict[str, Any]:
    return SchemaGenerator().get_schema(public=True)


class SchemaView(APIView):
    authentication_classes = []
    permission_classes = []

    @extend_schema(exclude=True)
    def get(self, request: Request) -> Response:
        return Response(description())


def _is_call(request: HttpRequest) -> bool:
    return f"{request.path_info}/".startswith("/api/")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "The request can't be read."
    if isinstance(exception, DisallowedHost):
        detail = "This host name is unknown here. Set CHEMTABLES_URL, or add it to CHEMTABLES_HOSTS."
    if _is_call(request):
        return JsonResponse({"detail": detail}, status=400)
    return HttpResponse(detail, "text/plain", 400)  # a page's styles may be refused likewise


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_call(request):
        return defaults.page_not_found(request, exception)
    detail = "The API has no such path. /api/docs/ lists its calls, which all end in a slash."
    return JsonResponse({"detail": detail}, status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    if not _is_call(request):
        return defaults.server_error(request)
    return JsonResponse({"detail": "The server failed; its log says why."}, status=500)
