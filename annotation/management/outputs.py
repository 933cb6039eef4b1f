from collections.abc import Iterator
from contextlib import contextmanager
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
    with scratch_folder(path.parent) as folder:
        with (folder / path.name).open("w+b") as file:
            yield file
        (folder / path.name).replace(path)
