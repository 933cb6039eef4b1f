"""Who is locked out after failed sign-ins. django-axes asks these."""

from ipaddress import ip_address
from typing import Any

from axes.helpers import get_client_username
from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

FROM_ONE_ADDRESS = 10
FROM_ALL_ADDRESSES = 100  # for a guesser who has many, or whose proxy lets them name their own


def client_address(request: HttpRequest) -> str:
    """Behind a proxy, the last that it lists: those before it came with the request."""
    peer = request.META.get("REMOTE_ADDR", "")
    try:
        proxied = settings.BASE_URL.startswith("https:") or ip_address(peer).is_loopback
        listed = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
        return str(ip_address(listed)) if proxied else peer
    except ValueError:
        return peer


def failure_limit(request: HttpRequest, credentials: dict[str, Any] | None) -> int:
    recent = AccessAttempt.objects.filter(
        username=get_client_username(request, credentials),
        attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME,
    )
    failures = recent.aggregate(all=Sum("failures_since_start", default=0))["all"]
    return FROM_ONE_ADDRESS if failures < FROM_ALL_ADDRESSES else 0
