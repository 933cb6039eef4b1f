"""Times the whole import command on the four folds: `python -m tests.benchmarks.folds_import`."""

import os
import subprocess
import sys
import tempfile

from tests.shared import ROOT, SHARED


def timed(home, *arguments):
    before = os.times()
    command = [sys.executable, ROOT / "manage.py", *arguments]
    subprocess.run(command, env=os.environ | {"CHEMTABLES_HOME": home}, check=True, capture_output=True)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{after.elapsed - before.elapsed:.2f} s ({processor:.2f} s of processor time)"


if __name__ == "__main__":
    folds = sorted((SHARED / "data/chemtables").glob("*.json.gz"))
    with tempfile.TemporaryDirectory() as home:
        print("creating the database too:", timed(home, "import", *folds, "--project", "first"))
        print("into a new project:", timed(home, "import", *folds, "--project", "second"))
