"""A project's archive: a zip with a manifest, JSON Lines for each kind of row, and its stored files."""

from typing import IO
from zipfile import BadZipFile, ZipFile

from msgspec import Struct

VERSION = 2  # importing.actions.archives.upgrades reads the earlier ones
MANIFEST = "chemtables-archive.json"
FILES = "files/"


class Manifest(Struct):
    version: int
    folder: str = ""  # where the project's files lay in the storage
    people: dict[int, str] = {}  # user names by id, and nothing else of an account
    rows: dict[str, int] = {}  # how many there are, by model


def rows_member(model: str) -> str:
    return f"rows/{model}.jsonl"


def is_archive(file: IO[bytes]) -> bool:
    try:
        return MANIFEST in ZipFile(file).namelist()
    except (BadZipFile, NotImplementedError, ValueError):
        return False
    finally:
        file.seek(0)
