"""The Celery app, imported by workers alone."""

import warnings
from urllib.parse import parse_qsl, urlencode, urlsplit

from celery import Celery
from celery.exceptions import SecurityWarning
from django.conf import settings

# Without them kombu takes any certificate, and redis-py before 6 one for any host.
TLS_CHECKS = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}


def broker_url(redis_url: str) -> str:
    """With no Redis, a job's id never has to leave the process that found it waiting."""
    address = urlsplit(redis_url)
    if address.scheme != "rediss":
        return redis_url or "memory://localhost/"  # kombu warns of any address without a host
    return address._replace(query=urlencode(TLS_CHECKS | dict(parse_qsl(address.query)))).geturl()


# Celery's warning is about unpickling messages as root; ours are JSON, and hold one number.
warnings.filterwarnings("ignore", category=SecurityWarning)
app = Celery("chemtables")
app.conf.update(
    broker_url=broker_url(settings.REDIS_URL),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.05},
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
)


def reach_broker() -> None:
    if settings.REDIS_URL:
        with app.connection_for_write(transport_options={"socket_connect_timeout": 5}) as broker:
            broker.ensure_connection(max_retries=0)
