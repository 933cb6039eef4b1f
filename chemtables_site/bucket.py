"""Files in S3-compatible storage, imported only where a bucket is set."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from annotation.models.installation import Installation


@contextmanager
def _failing_as_a_disk() -> Iterator[None]:
    """So that callers need to know only one kind of failure."""
    try:
        yield
    except (BotoCoreError, ClientError, Boto3Error) as error:
        raise OSError(f"The object storage failed: {error}") from error


class Bucket(S3Storage):
    def __init__(self, bucket_name: str, prefix: str) -> None:
        super().__init__(
            bucket_name=bucket_name,
            location=prefix.strip("/") if prefix else Installation.objects.get().storage_prefix,
            file_overwrite=False,
            max_memory_size=8 << 20,
            # By default boto tries for minutes, while a thread of the web process waits.
            client_config=Config(connect_timeout=5, retries={"mode": "standard"}),
        )

    @_failing_as_a_disk()
    def _open(self, name: str, mode: str = "rb") -> Any:
        file = super()._open(name, mode)
        file.file  # noqa: B018  (downloads it now, not in the middle of a response)
        return file

    _save = _failing_as_a_disk()(S3Storage._save)
    delete = _failing_as_a_disk()(S3Storage.delete)
    exists = _failing_as_a_disk()(S3Storage.exists)
    listdir = _failing_as_a_disk()(S3Storage.listdir)
    size = _failing_as_a_disk()(S3Storage.size)
