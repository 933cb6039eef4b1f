import ipaddress
import os
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User

from annotation.management.database import DatabaseCommand
from annotation.managing.actions.accounts import create_link
from chemtables_site.home import ADDRESS_FILE, only_run
from chemtables_site.serving import add_address_arguments, free_address, serve
from chemtables_site.supervisor import supervising


class Command(DatabaseCommand):
    help = "Serve the web app and a worker until Ctrl-C."
    stays = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, host: str, port: int, **options: Any) -> None:
        with only_run():
            self._serve(host, port)

    def _serve(self, host: str, port: int) -> None:
        address = ipaddress.ip_address(free_address(host, port))
        if not os.environ.get("CHEMTABLES_URL"):
            name = socket.gethostname() if address.is_unspecified else f"[{host}]" if ":" in host else host
            settings.BASE_URL = f"http://{name}:{port}"
            if not address.is_loopback:  # colleagues may come by any of this machine's names
                os.environ.setdefault("CHEMTABLES_HOSTS", "*")
        ADDRESS_FILE.write_text(settings.BASE_URL)
        greeting = f"ChemTables is running at {settings.BASE_URL}/ (Ctrl-C stops it)."
        if not User.objects.filter(is_superuser=True).exists():
            greeting += f"\nOpen this one-time link to create the first manager:\n\n  {create_link(None)}\n"

        def greet_once_serving() -> bool:
            try:
                socket.create_connection((str(address), port), timeout=1).close()
            except OSError:
                return False
            self.stdout.write(greeting)
            self.stdout.flush()
            return True

        with supervising(["worker"], greet_once_serving):
            serve(str(address), port)
