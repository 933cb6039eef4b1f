"""Child processes that are started again when they die, and that end with their parent."""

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
GRACE_SECONDS = 3  # a job that is cut short runs again after the next start


@contextmanager
def supervising(commands: Sequence[Sequence[str]], ready: Callable[[], bool]) -> Iterator[None]:
    """Keep these `chemtables` commands running, from the moment that `ready` is true."""
    children: dict[int, subprocess.Popen[bytes]] = {}
    stopping = threading.Event()

    def keep_alive() -> None:
        while not ready():
            if stopping.wait(0.05):
                return
        while not stopping.is_set():
            for number, command in enumerate(commands):
                if number in children and children[number].poll() is None:
                    continue
                if number in children:
                    logger.warning("`%s` ended; starting it again", " ".join(command))
                children[number] = _start(command)
            stopping.wait(5)

    keeper = threading.Thread(target=keep_alive, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
        _end(list(children.values()))


def _start(command: Sequence[str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "chemtables_site", *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        cwd=Path(__file__).parent.parent,  # so that no file in the user's folder is taken for a module
        env=os.environ | {"CHEMTABLES_HOME": str(HOME)},
    )


def _end(children: Sequence[subprocess.Popen[bytes]]) -> None:
    deadline = time.monotonic() + GRACE_SECONDS
    for child in children:
        child.terminate()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.wait(deadline - time.monotonic())
        child.kill()
        child.wait()


def end_with_parent() -> None:
    """In a child of `run` or `web`, which can't say goodbye when it is killed."""

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if parent := os.environ.get(PARENT):
        threading.Thread(target=watch, args=[int(parent)], daemon=True).start()
