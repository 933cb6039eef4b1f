"""Django keeps a file open for each of a large upload's, and a process may often open only 1,024."""

import io
from tempfile import TemporaryFile
from typing import IO, Any

from django.core.files.uploadedfile import UploadedFile
from django.core.files.uploadhandler import FileUploadHandler


class OneFileUploadHandler(FileUploadHandler):
    """Writes a request's files end to end into one temporary file."""

    spool: IO[bytes] | None = None

    def new_file(self, *args: Any, **kwargs: Any) -> None:
        super().new_file(*args, **kwargs)
        self.spool = self.spool or TemporaryFile()  # noqa: SIM115  (it goes with the last of its parts)
        self.start = self.spool.tell()

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        assert self.spool
        self.spool.write(raw_data)

    def file_complete(self, file_size: int) -> UploadedFile:
        assert self.spool
        part: Any = _Part(self.spool, self.start, file_size)
        return UploadedFile(part, self.file_name, self.content_type, file_size, self.charset)


class _Part(io.RawIOBase):
    def __init__(self, spool: IO[bytes], start: int, size: int) -> None:
        self.spool, self.start, self.size, self.position = spool, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origin = {io.SEEK_SET: 0, io.SEEK_CUR: self.position, io.SEEK_END: self.size}[whence]
        self.position = max(0, origin + offset)
        return self.position

    def readinto(self, buffer: Any) -> int:
        self.spool.seek(self.start + self.position)
        data = self.spool.read(max(0, min(len(buffer), self.size - self.position)))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)
