"""The zip of XML parts that Word and Excel files both are."""

import codecs
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from itertools import pairwise
from typing import IO, NamedTuple
from urllib.parse import unquote
from zipfile import ZipInfo

from lxml import etree

from annotation.formats.base import images, limits, xml
from annotation.formats.base.archives import DAMAGE, open_zip
from annotation.formats.base.document import SourceDocument
from annotation.formats.base.text import Element
from modelling.core.errors import UserError

STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


class Link(NamedTuple):
    kind: str  # such as "styles" or "image"
    part: str


class Package:
    def __init__(self, file: IO[bytes], suffix: str) -> None:
        self.suffix = suffix
        if file.read(4) == b"\xd0\xcf\x11\xe0":
            raise UserError(f"It is in an old Office format or has a password: save it as a plain {suffix}.")
        with self._readable():
            self.zip = open_zip(file)
            self.parts = {info.filename.replace("\\", "/").lower(): info for info in self.zip.infolist()}
            limits.check_size(sum(info.file_size for info in self.zip.infolist()), 8 * limits.DOCUMENT_BYTES)
            self.main = self.by_kind("")["officeDocument"]

    def read(self, part: str) -> bytes:
        with self._readable():
            return self.zip.read(self._info(part))

    def markup(self, part: str) -> bytes:
        """An XML part in UTF-8, with the namespaces of a strict file made the usual ones."""
        data = self.read(part)
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            data = re.sub(r"^<\?xml.*?>", "", data.decode("utf-16", "replace")).encode()
        return STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", data)

    def xml(self, part: str) -> Element:
        return xml.parse(self.markup(part))

    def checked(self, part: str, tag: str) -> bytes:
        """A part that is within the limits for being read one `tag` at a time."""
        data = self.markup(part)
        limits.check(data.count(b"<"), 2 * limits.XML_TAGS, "tags in a document")
        ends = [0, *(end.start() for end in re.finditer(f"{tag}>".encode(), data)), len(data)]
        for start, end in pairwise(ends):  # each is held whole, however few bytes it packs to
            if end - start > limits.MB:
                limits.check(data.count(b"<", start, end), limits.XML_TAGS // 4, "tags in one row")
        if re.search(rb"<!(?:DOCTYPE|ENTITY)", data):
            raise UserError(xml.OWN_ENTITIES)
        return data

    def stream(self, part: str, tag: str) -> Iterator[Element]:
        """The elements with this local name. Each is emptied once the next is asked for."""
        data = self.checked(part, tag)
        with self._readable():
            for _, element in etree.iterparse(BytesIO(data), tag=f"{{*}}{tag}", resolve_entities=False):
                yield element
                element.clear()

    def listing(self, part: str) -> str:
        """The part that lists what `part` refers to."""
        folder, name = posixpath.split(part)
        return posixpath.join(folder, "_rels", f"{name}.rels")

    def links(self, part: str) -> dict[str, Link]:
        """What `part` refers to, by the id that it uses."""
        folder, listing = posixpath.dirname(part), self.listing(part)
        return {
            link.get("Id", ""): Link(
                posixpath.basename(link.get("Type", "")),
                posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/"),
            )
            for link in (self.xml(listing) if listing.lower() in self.parts else ())
        }

    def by_kind(self, part: str) -> dict[str, str]:
        return {kind: target for kind, target in self.links(part).values() if target.lower() in self.parts}

    def attach_images(self, document: SourceDocument) -> None:
        """Images are named by their part's file name. One that can't be shown, such as EMF, stays missing."""
        by_name = {posixpath.basename(part): part for part in self.parts}
        converted: dict[str, tuple[str, bytes] | None] = {}

        def find(name: str) -> tuple[str, bytes] | None:
            if name not in converted:
                converted[name] = None
                with suppress(UserError, KeyError):
                    converted[name] = images.to_png(self.read(by_name[name.lower()]))
            return converted[name]

        images.attach(document, find)

    def _info(self, part: str) -> ZipInfo:
        info = self.parts[part.lower()]
        limits.check_size(info.file_size)
        return info

    @contextmanager
    def _readable(self) -> Iterator[None]:
        try:
            yield
        except (*DAMAGE, etree.XMLSyntaxError, OSError, KeyError, RuntimeError, ValueError) as error:
            raise UserError(f"It is cut off, damaged, or not a {self.suffix} file.") from error


def link_id(element: Element, name: str) -> str:
    """The value of r:id or r:embed."""
    return element.get(f"{{http://schemas.openxmlformats.org/officeDocument/2006/relationships}}{name}", "")
