from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from annotation.common.queries.jobs import unattended_queues


def health(request: HttpRequest, everything: bool = False) -> JsonResponse:
    """200 once people can label, which needs no worker; with `everything`, only if jobs can run too."""
    try:
        unattended = unattended_queues()
    except DatabaseError:
        return JsonResponse({"database": False}, status=503)
    status = 503 if everything and unattended else 200
    return JsonResponse({"database": True, "queues_without_worker": unattended}, status=status)
