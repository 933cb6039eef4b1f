"""Imports 5,000 and 50,000 identical tables: `python -m tests.benchmarks.twins`. Reports processor time."""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path


def seconds(count):
    with tempfile.TemporaryDirectory() as home:
        fold = Path(home, "twins.json")
        fold.write_text(json.dumps([{"annotations": "RX", "data": [[["T"]], [["a"], ["b"]]]}] * count))

        def run(*arguments):
            command = [Path(sys.executable).with_name("chemtables"), *arguments]
            subprocess.run(
                command, env=os.environ | {"CHEMTABLES_HOME": home}, check=True, capture_output=True
            )
            return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

        start = run("upgrade")
        return run("import", fold, "--project", "twins", "--unlabelled") - start


if __name__ == "__main__":
    for count in (1, 5_000, 50_000):
        print(f"{count:,} identical tables: {seconds(count):.1f} s")
