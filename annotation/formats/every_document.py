"""Every document of some files, also those without tables, with XML left for other processes to parse."""

import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any

from msgspec import Struct

from annotation.formats.attachments import Attachments
from annotation.formats.base.archives import InputFile
from annotation.formats.sources import Results, Sources, lacks_tables

END_OF_FRONT_PAGE = re.compile(
    rb"</(?:us-bibliographic-data-(?:grant|application)|subdoc-bibliographic-information|SDOBI)>"
)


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
        if place and lacks_tables(data) and (front := END_OF_FRONT_PAGE.search(data)):
            data = data[: front.end()] + data[data.rfind(b"<") :]
        if beside.images or beside.pdfs:
            yield from self.parse_xml(data, entry, beside, place)
        else:
            yield Unparsed(data, entry.path, place)
