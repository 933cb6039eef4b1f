"""Stores what this release writes, for every later one to open: python -m tests.released.freeze VERSION"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.released.freeze_models import freeze_models
from tests.support.install import Install

DEMO_AND_MODEL = """
from django.core.files.storage import default_storage
from annotation.importing.actions.demo import create_demo
from tests.support.team import run_jobs
project = create_demo(User.objects.create_user("manager")).project
for _ in range(3):
    run_jobs()
version = project.model_versions.latest("number")
with default_storage.open(version.file) as model, open({path!r}, "wb") as copy:
    copy.write(model.read())
"""

folder = Path(__file__).with_name(sys.argv[1])
folder.mkdir()
with TemporaryDirectory() as scratch:
    install = Install(Path(scratch, "home"))
    install.command("upgrade")
    install.command("shell", "--command", DEMO_AND_MODEL.format(path=str(folder / "model.npz")))
    install.command("release", "First", "--project", "demo")
    export = ["export", "--project", "demo", "--output"]
    install.command(*export, folder / "expected.jsonl", "--format", "jsonl", "--answers")
    install.command(*export, folder / "archive.zip", "--format", "archive")
    install.command("backup", folder / "backup.zip")
freeze_models(folder / "classifiers.zip")
