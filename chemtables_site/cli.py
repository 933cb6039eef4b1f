"""The `chemtables` entry point."""

import atexit
import gc
import io
import os
import signal
import sys

from django.core.management import ManagementUtility, get_commands, load_command_class


class Program(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        """Ours alone. Django's own commands work too, but are for developers."""
        ours = {name: app for name, app in get_commands().items() if app in ("annotation", "chemtables_site")}
        width = max(map(len, ours)) + 2
        lines = [
            f"  {name:{width}}{load_command_class(app, name).help.split('. ')[0].rstrip('.')}"
            for name, app in sorted(ours.items())
        ]
        return "\n".join(["usage: chemtables COMMAND [--help]", "", *lines])


def main() -> None:
    gc.set_threshold(100_000)  # tables are millions of small lists: searching them for cycles took a third
    atexit.register(gc.freeze)  # and a last search, on the way out, would be for nothing
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ["DJANGO_SETTINGS_MODULE"] = "chemtables_site.settings"
    if sys.argv[1:] == ["--version"]:
        from importlib.metadata import version

        print(version("chemtables"))
        return
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))  # so that it tidies up
    try:
        Program(["chemtables", *sys.argv[1:]]).execute()
    except KeyboardInterrupt:
        sys.exit(130)
