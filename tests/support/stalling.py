"""`python -m tests.support.stalling FILE FUNCTION COMMAND…` runs a command that a test can catch in the act.

While FILE exists, FUNCTION stands still after its first short transaction, or else at its end. It adds the id
of its process to FILE.
"""

import os
import pkgutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import django

from chemtables_site import cli


def stall_in(function, file):
    from annotation.common.actions import transactions

    def stall(seconds=0):
        with suppress(FileNotFoundError), file.open("r+") as marks:
            marks.seek(0, os.SEEK_END)
            marks.write(f"{os.getpid()}\n")
        while file.exists():
            time.sleep(0.05)

    def stalling(*arguments):
        transactions.time = SimpleNamespace(perf_counter=time.perf_counter, sleep=stall)
        try:
            return plain(*arguments)
        finally:
            transactions.time = time
            stall()

    owner, _, name = function.rpartition(".")
    plain = pkgutil.resolve_name(function)
    setattr(pkgutil.resolve_name(owner), name, stalling)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "chemtables_site.settings"
    django.setup()
    from chemtables_site import worker

    worker.PAUSE_SECONDS = 0  # after a runner is killed
    stall_in(file=Path(sys.argv.pop(1)), function=sys.argv.pop(1))
    cli.main()
