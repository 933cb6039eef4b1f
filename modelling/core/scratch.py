"""Folders for files that are half written, which even a killed process leaves only until the next one."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX, SUFFIX = ".chemtables-", ".part"
STARTING_SECONDS = 600  # an owner that has written nothing yet may still be about to take its lock


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A private, empty folder within `parent`. Those whose processes have died are removed first."""
    for other in parent.glob(f"{PREFIX}*{SUFFIX}"):
        with suppress(OSError):  # it is in use, someone else's, or gone
            _remove_if_abandoned(other)
    folder = Path(tempfile.mkdtemp(SUFFIX, PREFIX, parent))
    try:
        with FileLock(folder / "lock"):
            (folder / "files").mkdir()
            yield folder / "files"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _remove_if_abandoned(folder: Path) -> None:
    if folder.is_symlink():
        return
    if (folder / "files").exists() or time.time() - folder.stat().st_mtime > STARTING_SECONDS:
        with FileLock(folder / "lock", timeout=0):
            pass
        shutil.rmtree(folder)
