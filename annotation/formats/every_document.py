"""Every document of some files, also those without tables, with XML left for other processes to parse."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from msgspec import Struct

from annotation.formats.attachments import Attachments
from annotation.formats.base.archives import InputFile
from annotation.formats.patents import bulk
from annotation.formats.sources import Results, Sources


class Unparsed(Struct):
    data: bytes
    path: str
    place: str  # in a file of several documents

    def read(self) -> Results:
        entry = InputFile(self.path, len(self.data), partial(BytesIO, self.data))
        return Sources([], keeps_empty=True).parse_xml(self.data, entry, Attachments([]), self.place)


class EveryDocument(Sources):
    """Yields Unparsed as well, for XML that has no images or PDFs beside it."""

    def read_xml(self, data: bytes, entry: InputFile, beside: Attachments, place: str) -> Iterator[Any]:
        if place and bulk.lacks_tables(data):
            data = bulk.front_page(data)
        if beside.images or beside.pdfs:
            yield from self.parse_xml(data, entry, beside, place)
        else:
            yield Unparsed(data, entry.path, place)
