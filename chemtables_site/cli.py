"""The `chemtables` entry point."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "chemtables_site.settings")
    execute_from_command_line(["chemtables", *sys.argv[1:]])
