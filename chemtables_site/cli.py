"""The `chemtables` entry point."""

import gc
import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    gc.set_threshold(100_000)  # tables are millions of small lists: searching them for cycles took a third
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chemtables_site.settings")
    execute_from_command_line(["chemtables", *sys.argv[1:]])
