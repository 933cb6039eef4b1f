"""Folders and archives as lists of files. Nothing is ever unpacked to a path that an archive names."""

import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, cast

from msgspec import Struct

from annotation.formats.base import limits
from modelling.core.errors import UserError

SUFFIXES = (".zip", ".tar")
# zipfile raises NotImplementedError for a method that it lacks.
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
ESCAPE = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")
CLUTTER = re.compile(r"(?:^|/)(?:\.[^/]|~\$|__MACOSX/|thumbs\.db$|desktop\.ini$|toc\.xml$)", re.IGNORECASE)


class InputFile(Struct, frozen=True):
    """A file, wherever it lies. `path` is for messages and for finding its neighbours."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]
    named: bool = False  # the user chose this very file, so it is a failure if it can't be used

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    def read(self) -> bytes:
        limits.check_size(self.size)
        with self.open() as file:
            return file.read()


def on_disk(paths: Iterable[str | Path]) -> Iterator[InputFile]:
    """A folder without files counts as empty, and what is no file has the size -1: opening it says why."""

    def entry(path: Path, size: int, named: bool) -> InputFile:
        return InputFile(path.as_posix(), size, lambda: path.open("rb"), named)

    for path in map(Path, paths):
        if not path.is_dir():
            yield entry(path, path.stat().st_size if path.is_file() else -1, True)
            continue
        found = (file for file in path.rglob("*") if not CLUTTER.search(file.relative_to(path).as_posix()))
        files = [entry(file, file.stat().st_size, False) for file in sorted(found) if file.is_file()]
        yield from files or [entry(path, 0, True)]


def check_members(members: list[tuple[str, int]], room: int) -> int:
    """Takes names and sizes, and returns their total."""
    limits.check(len(members), limits.ARCHIVE_FILES, "files in an archive")
    for name, _ in members:
        if ESCAPE.search(name.replace("\\", "/")):
            raise UserError(f"It holds a path that leads out of it: {name!r}.")
    total = sum(size for _, size in members)
    limits.check_size(total, room, "that an archive of its size may unpack to")
    return total


def room_for(size: int) -> int:
    return min(max(size * limits.PACKING_RATIO, limits.ALWAYS_UNPACKED), limits.UNPACKED_BYTES)


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """Opens a zip that is within the limits. zipfile never reads past a member's declared size."""
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGE, ValueError) as error:
        raise UserError("It is cut off, damaged, or not the kind of file that its name says.") from error
    if any(member.flag_bits & 1 for member in archive.infolist()):
        raise UserError("It is protected by a password.")
    check_members([(m.filename, m.file_size) for m in archive.infolist()], room_for(file.seek(0, 2)))
    return archive


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except ValueError as error:  # an offset or a name that makes no sense
        raise zipfile.BadZipFile from error


def unpack(archive: InputFile, file: IO[bytes]) -> list[InputFile]:
    """The archive's files, which can be opened for as long as `file` is."""
    members: list[tuple[str, int, Callable[[], IO[bytes]]]]
    if archive.name.lower().endswith(".zip"):
        zipped = open_zip(file)
        members = [
            (m.filename, m.file_size, partial(open_member, zipped, m))
            for m in zipped.infolist()
            if m.filename and not m.is_dir()
        ]
    else:
        tar = tarfile.TarFile(fileobj=file)
        extract = cast(Callable[[tarfile.TarInfo], IO[bytes]], tar.extractfile)
        members = [(m.name, m.size, partial(extract, m)) for m in tar if m.isfile()]
        check_members([member[:2] for member in members], room_for(archive.size))
    named = ((name.replace("\\", "/").removeprefix("./"), size, opener) for name, size, opener in members)
    entries = [
        InputFile(f"{archive.path}/{name}", size, opener)
        for name, size, opener in named
        if not CLUTTER.search(name)
    ]
    if not entries:
        raise UserError("It holds no files.")
    return sorted(entries, key=lambda entry: entry.path)


@contextmanager
def seekable(file: IO[bytes], entry: InputFile) -> Iterator[IO[bytes]]:
    """A zip's member seeks backwards only by unpacking again from its start, so it is copied out."""
    if ".zip/" not in entry.path.lower():
        yield file
        return
    with SpooledTemporaryFile(16 * limits.MB) as copy:
        shutil.copyfileobj(file, copy)
        copy.seek(0)
        yield copy
