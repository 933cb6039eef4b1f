"""The model file: an uncompressed NumPy archive of arrays and one JSON header. It never holds a pickle."""

import zipfile
from collections.abc import Mapping
from os import fsync
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from modelling.core.errors import UserError
from modelling.core.scheme import Scheme
from modelling.core.scratch import scratch_folder

FORMAT = 1
Arrays = dict[str, NDArray]


class Header(Struct, kw_only=True):
    format: int = FORMAT
    name: str
    version: int
    labels: list[str]
    single_label: bool
    settings: dict[str, Any]
    scheme: Scheme | None


def pack(value: object) -> NDArray[np.uint8]:
    """Anything that JSON can hold, as an array."""
    return np.frombuffer(msgspec.json.encode(value), dtype=np.uint8)


def unpack(array: NDArray, kind: Any = Any) -> Any:
    return msgspec.json.decode(array.tobytes(), type=kind)


def write_model(path: Path, header: Header, arrays: Mapping[str, NDArray]) -> None:
    """Readers see the old file or the new one, never a part."""
    with scratch_folder(path.parent) as folder:
        draft = folder / path.name
        with draft.open("wb") as file:
            np.savez(file, allow_pickle=False, header=pack(header), **arrays)
            file.flush()
            fsync(file.fileno())
        draft.replace(path)


def read_model(path: Path) -> tuple[Header, Arrays]:
    with path.open("rb") as file:
        try:
            with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
                members = archive.zip.infolist() if archive.zip else []
                if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                    raise damaged(path)  # it could unpack to any size
                if unpack(archive["header"])["format"] != FORMAT:
                    raise outdated(path)
                arrays = dict(archive)
                return unpack(arrays.pop("header"), Header), arrays
        except UserError:
            raise
        except Exception as error:  # zipfile and NumPy have no common error for damage
            raise damaged(path) from error


def damaged(path: Path) -> UserError:
    return UserError(f"{path.name} is damaged, or is not a ChemTables model file.")


def outdated(path: Path) -> UserError:
    return UserError(f"{path.name} was made by another version of ChemTables: train the model again.")
