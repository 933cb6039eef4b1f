"""What all commands share: one clear line on failure, and progress on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError

from modelling.core.errors import UserError
from modelling.core.progress import Progress, no_progress


class Command(BaseCommand):
    """A command that needs no database."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except UserError as error:
            raise CommandError(error) from error
        except BrokenPipeError:  # the reader, such as `head`, has seen enough
            sys.exit(0)
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}." if error.filename else error) from error

    def write_json(self, value: Any) -> None:
        self.stdout.write(msgspec.json.encode(value).decode())

    @contextmanager
    def progress(self, description: str) -> Iterator[Progress]:
        """Yields a function of (done, total) that draws a bar on stderr, if that is a terminal."""
        if not sys.stderr.isatty():
            yield no_progress
            return
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(description, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total or None)
