"""A backup is a zip archive of the database, as a SQLite file, and of every stored file."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.models.projects import Project
from chemtables_site.databases import load_database, save_database
from chemtables_site.home import HOME
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting

MARK = b"ChemTables backup 1"
DATABASE = "database.sqlite3"
FILES = "files/"


def write_backup(path: Path, progress: Progress) -> None:
    """The database goes first, so each file that it names has been stored by the time files are listed."""
    with TemporaryDirectory(dir=path.parent, prefix=".backup-") as folder:
        database, partial = Path(folder, DATABASE), Path(folder, "partial.zip")
        save_database(database)
        names = list(_stored_files(""))
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = MARK
            archive.write(database, DATABASE)
            for name in reporting(names, len(names), progress):
                with (
                    suppress(FileNotFoundError),  # a finished upload or a replaced model, deleted since
                    default_storage.open(name) as stored,
                    archive.open(FILES + name, "w", force_zip64=True) as copy,
                ):
                    shutil.copyfileobj(stored, copy)
        partial.chmod(0o600)
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)


def restore_backup(path: Path, progress: Progress) -> None:
    """The database goes last and in one transaction, so a restore that fails can be run again."""
    if Project.objects.exists() or User.objects.exists():
        raise UserError("This install already holds data. Restore into a new CHEMTABLES_HOME or database.")
    try:
        with zipfile.ZipFile(path) as archive, TemporaryDirectory(dir=HOME) as folder:
            if archive.comment != MARK:
                raise UserError(f"{path}: it is not a backup that this release can read.")
            database = archive.extract(DATABASE, folder)
            members = [member for member in archive.namelist() if member.startswith(FILES)]
            for member in reporting(members, len(members), progress):
                name = member.removeprefix(FILES)
                default_storage.delete(name)
                with archive.open(member) as content:
                    default_storage.save(name, File(content))
            load_database(Path(database))
    except (zipfile.BadZipFile, zlib.error) as error:
        raise UserError(f"{path}: it is damaged, or not a backup ({error}).") from error


def _stored_files(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (str(PurePosixPath(folder, name)) for name in files)
        for name in folders:
            yield from _stored_files(str(PurePosixPath(folder, name)))
