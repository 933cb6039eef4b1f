from django.core.files.base import ContentFile
from django.core.files.storage import default_storage


def save_file(path: str, data: bytes) -> str:
    """Files are named by their content, so one that is there is right, unless a crash cut it short."""
    if default_storage.exists(path):
        if default_storage.size(path) == len(data):
            return path
        default_storage.delete(path)
    if (saved := default_storage.save(path, ContentFile(data))) != path:  # another import was quicker
        default_storage.delete(saved)
    return path
