"""Child processes that are started again when they die, and that end with their parent."""

import logging
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Self

from modelling.errors import UserError

logger = logging.getLogger(__name__)
GRACE_SECONDS = 4  # a job that is cut short runs again after the next start


class Supervisor:
    def __init__(self) -> None:
        self.children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        return self

    def __exit__(self, *exception: object) -> None:
        for child in self.children.values():
            child.terminate()
        for child in self.children.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(GRACE_SECONDS)
            child.kill()
            child.wait()

    def start(self, *arguments: str) -> None:
        command = [sys.executable, "-m", "chemtables_site", *arguments]
        self.children[arguments] = subprocess.Popen(command, stdin=subprocess.DEVNULL)

    def wait_for_port(self, host: str, port: int) -> bool:
        """False if told to stop first."""
        while not self.stopping.wait(0.05):
            if any(child.poll() is not None for child in self.children.values()):
                raise UserError("The web server did not start; its reason stands above.")
            with suppress(OSError), socket.create_connection((host, port), timeout=1):
                return True
        return False

    def keep_alive(self) -> None:
        while not self.stopping.wait(1):
            for arguments, child in list(self.children.items()):
                if child.poll() is not None:
                    logger.warning(
                        "`%s` ended (%s); starting it again", " ".join(arguments), child.returncode
                    )
                    self.start(*arguments)
