"""What `chemtables run` holds and burns once it has nothing to do. Both hold on a busy machine too.

python -m tests.benchmarks.resting FILE…     (labelled tables, which are imported and learned from first)
"""

import sys
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from tests.support.caller import Caller
from tests.support.install import Install

MINUTE = 60


def processes(install):
    run = psutil.Process(install.processes[0].pid)
    return [run, *run.children(recursive=True)]


def memory(install):
    """In MB, with shared pages divided among the processes that hold them."""
    return sum(process.memory_full_info().pss for process in processes(install)) >> 20


def processor_time(install):
    return sum(sum(process.cpu_times()[:4]) for process in processes(install))


def at_rest(install, manager):
    """The memory a minute after the last job, and the processor time of the minute after that."""

    def last_job_ended():
        manager.wait_for_quiet()
        return max(datetime.fromisoformat(job["finished"]).timestamp() for job in manager.get("jobs/"))

    while True:  # learning that was put off may still follow
        ended = last_job_ended()
        time.sleep(max(0, ended + MINUTE - time.time()))
        held, before = memory(install), processor_time(install)
        time.sleep(MINUTE)
        used = processor_time(install) - before
        if last_job_ended() == ended:
            return held, used


def main():
    with TemporaryDirectory() as folder, Install(Path(folder, "home")) as install:
        install.serve()
        install.command("import", *[Path(name).resolve() for name in sys.argv[1:]], "--project", "tables")
        held, used = at_rest(install, Caller.joining(install, "tables", "lead", "manager"))
    print(f"All processes at rest: {held} MB (PSS), and {used:.2f} s of processor time a minute.")


if __name__ == "__main__":
    main()
