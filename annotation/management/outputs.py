import glob
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from modelling.core.errors import UserError
from modelling.core.scratch import scratch_folder


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that is written aside first, so that a failure leaves an earlier one as it was."""
    if path.is_dir():
        raise UserError(f"{path} is a folder: name a file.")
    if path.is_char_device() or path.is_fifo():
        with path.open("wb") as stream:
            yield stream
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    for old in path.parent.glob(f".{glob.escape(path.name)}.[0-9]*.part"):  # from a killed export of 0.1.0
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > 24 * 3600:
                old.unlink()
    with scratch_folder(path.parent) as folder:
        with (folder / path.name).open("w+b") as file:
            yield file
        (folder / path.name).replace(path)
