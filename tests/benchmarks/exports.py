"""Times the whole `export` command: `python -m tests.benchmarks.exports [FOLD...]`.

Also exports the first fold alone, to show how time and memory grow.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.shared import ROOT, SHARED


def measure(home, *arguments):
    """Wall seconds, processor seconds and peak megabytes."""
    command = [sys.executable, ROOT / "manage.py", *arguments]
    start = time.perf_counter()
    child = subprocess.Popen(command, env=os.environ | {"CHEMTABLES_HOME": home}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert not status, arguments
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(*folds):
    folds = folds or sorted((SHARED / "data/chemtables").glob("*.json.gz"))
    with tempfile.TemporaryDirectory() as home:
        for project, files in (("first-fold", folds[:1]), ("all-folds", folds)):
            measure(home, "import", *files, "--project", project)
            for name in ("jsonl", "csv", "archive", "chemtables", "xlsx"):
                arguments = (
                    "export",
                    "--project",
                    project,
                    "--format",
                    name,
                    "--output",
                    Path(home, f"{name}.zip"),
                )
                wall, cpu, memory = min(measure(home, *arguments) for _ in range(3 if name == "jsonl" else 1))
                print(f"{project:11}{name:11}{wall:6.2f} s {cpu:6.2f} s of CPU {memory:4.0f} MB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
