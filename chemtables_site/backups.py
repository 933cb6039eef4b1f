"""A backup is a zip archive of the database, as a SQLite file, and of every stored file."""

import os
import shutil
import time
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.exporting.queries.stored_files import describe_loss, lost_files, stored_files
from annotation.models.projects import Project
from annotation.models.versions import ModelVersion
from chemtables_site.databases import load_database, save_database
from chemtables_site.home import HOME
from modelling.core.errors import UserError
from modelling.core.progress import Progress, reporting
from modelling.core.scratch import scratch_folder

MARK = b"ChemTables backup 1"
DATABASE = "database.sqlite3"
FILES = "files/"


def write_backup(path: Path, progress: Progress, *, incomplete: bool = False) -> list[str]:
    """Returns the files that the install has lost. Unless `incomplete`, those are a failure.

    The database goes first, so each file that it names has been stored by the time files are listed.
    """
    _remove_killed_backups(path.parent)
    with scratch_folder(path.parent) as folder:
        database, partial = folder / DATABASE, folder / "partial.zip"
        save_database(database)
        names = list(stored_files("projects/"))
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
        lost = [name for project in Project.objects.all() for name in lost_files(project)]
        if lost and not incomplete:
            raise UserError(
                f"{describe_loss(lost)} No backup was written. Are CHEMTABLES_HOME and the bucket set as "
                "usual? If the files are gone for good, --incomplete backs up the rest."
            )
        partial.chmod(0o600)
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    return lost


def _remove_killed_backups(parent: Path) -> None:
    """Those of release 0.1.0, which hold a whole database. It took no lock, so only their age tells."""
    for folder in parent.glob(".backup-????????"):
        with suppress(OSError):
            names = [file.name for file in folder.iterdir()]
            ours = names and all(name.startswith((DATABASE, "partial.zip")) for name in names)
            if ours and time.time() - folder.stat().st_mtime > 24 * 3600:
                shutil.rmtree(folder)


def restore_backup(path: Path, progress: Progress) -> None:
    """The database goes last and in one transaction, so a restore that fails can be run again."""
    if Project.objects.exists() or User.objects.exists():
        raise UserError("This install already holds data. Restore into a new CHEMTABLES_HOME or database.")
    try:
        with zipfile.ZipFile(path) as archive, scratch_folder(HOME) as folder:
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
    _drop_replaced_models()


def _drop_replaced_models() -> None:
    """The worker deletes old automatic versions, and may have done so while the backup was written."""
    for version in ModelVersion.objects.filter(automatic=True, promoted=None):
        if not default_storage.exists(version.file):
            version.delete()
