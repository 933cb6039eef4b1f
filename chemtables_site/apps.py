from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


class Site(AppConfig):
    name = "chemtables_site"

    def ready(self) -> None:
        connection_created.connect(_without_jit)


def _without_jit(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """The blindness condition looks costly to the planner, and compiling it takes ten times as long.

    It is a statement because pgbouncer refuses a connection that asks for this as an option.
    """
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
