"""A child process that is started again when it dies, and children that end with their parent."""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from chemtables_site.home import HOME

logger = logging.getLogger(__name__)
PARENT = "CHEMTABLES_PARENT"
GRACE_SECONDS = 10  # to hand its jobs back


@contextmanager
def supervising(command: Sequence[str], ready: Callable[[], bool]) -> Iterator[None]:
    """Keep this `chemtables` command running, from the moment that `ready` is true."""
    stopping = threading.Event()

    def keep_alive() -> None:
        while not ready():
            if stopping.wait(0.05):
                return
        child = start_command(command)
        while not stopping.wait(5):
            if child.poll() is not None:
                logger.warning("`%s` ended; starting it again", " ".join(command))
                child = start_command(command)
        _end(child)

    keeper = threading.Thread(target=keep_alive, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def start_command(command: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "chemtables_site", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        cwd=Path(__file__).parent.parent,  # so that no file in the user's folder is taken for a module
        env=os.environ | {"CHEMTABLES_HOME": str(HOME)},
    )


def _end(child: subprocess.Popen[bytes]) -> None:
    child.terminate()
    with suppress(subprocess.TimeoutExpired):
        child.wait(GRACE_SECONDS)
    child.kill()
    child.wait()


def is_orphan() -> bool:
    """Whether this is a child of one of our processes, which was killed and so could not say goodbye."""
    return PARENT in os.environ and os.getppid() != int(os.environ[PARENT])


def end_with_parent() -> None:
    def watch() -> None:
        while not is_orphan():
            time.sleep(0.5)
        os._exit(1)

    if PARENT in os.environ:
        threading.Thread(target=watch, daemon=True).start()
