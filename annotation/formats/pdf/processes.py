"""The processes that read pages, one for each core, so that a crash in a library takes only one of them.

They are plain child programs: multiprocessing refuses to start any from Celery's daemonic workers, and its
pools fail every task when one process dies.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from modelling.core.errors import UserError

T = TypeVar("T")

PROGRAM = [sys.executable, "-P", "-m", "annotation.formats.pdf.tasks"]
IDLE_SECONDS = 20  # after which they end, and give their memory back
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Processes:
    def __init__(self) -> None:
        from joblib import cpu_count  # it knows a container's share of the cores, but imports NumPy

        self.count = int(os.environ.get("CHEMTABLES_PDF_PROCESSES") or cpu_count())
        self.threads = ThreadPoolExecutor(self.count, "pdf")
        self.idle: list[subprocess.Popen[bytes]] = []
        self.lock = threading.Lock()
        self.timer: threading.Timer | None = None
        atexit.register(self.end_idle)

    def submit(self, task: str, *arguments: object) -> Future[Any]:
        return self.threads.submit(self.ask, task, *arguments)

    def run(self, work: Callable[[], T]) -> Future[T]:
        """For work that asks a process something, and goes on by the answer."""
        return self.threads.submit(work)

    def ask(self, task: str, *arguments: object) -> Any:
        """`task` names a function in tasks.py."""
        with self.lock:
            process = self.idle.pop() if self.idle else None
        if process is None or process.poll() is not None:
            path = os.pathsep.join(folder or os.curdir for folder in sys.path)
            environment = {**os.environ, **ONE_THREAD, "PYTHONPATH": path}
            process = subprocess.Popen(
                PROGRAM, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
        assert process.stdin and process.stdout
        try:
            pickle.dump((task, arguments), process.stdin)
            process.stdin.flush()
            answer = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError) as error:
            code = _end(process)
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise UserError(f"The program that reads it crashed or ran out of time ({cause}).") from error
        with self.lock:
            self.idle.append(process)
            if self.timer:
                self.timer.cancel()
            self.timer = threading.Timer(IDLE_SECONDS, self.end_idle)
            self.timer.daemon = True
            self.timer.start()
        if isinstance(answer, UserError):
            raise answer
        return answer

    def end_idle(self) -> None:
        with self.lock:
            idle, self.idle = self.idle, []
        for process in idle:
            _end(process)


def _end(process: subprocess.Popen[bytes]) -> int:
    with suppress(BrokenPipeError), process:  # closes its input, on which it ends, and waits
        pass
    return process.wait()


@cache
def _processes_of(pid: int) -> Processes:
    return Processes()


def processes() -> Processes:
    """A forked process gets its own."""
    return _processes_of(os.getpid())
