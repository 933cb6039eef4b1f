from io import BytesIO
from typing import IO

from django.core.files import File
from django.core.files.storage import default_storage


def save_file(path: str, data: bytes) -> str:
    return save_stream(path, BytesIO(data), len(data))


def save_stream(path: str, source: IO[bytes], size: int) -> str:
    """Files are named by their content, so one that is there is right, unless a crash cut it short."""
    if default_storage.exists(path):
        if default_storage.size(path) == size:
            return path
        default_storage.delete(path)
    if (saved := default_storage.save(path, File(source))) != path:  # another import was quicker
        default_storage.delete(saved)
    return path
