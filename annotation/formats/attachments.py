"""Finds the images, MOL files and PDF that belong to a document among the files that came with it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from msgspec.structs import replace

from annotation.formats import registry
from annotation.formats.base import images
from annotation.formats.base.archives import InputFile
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.failures import FAILURES, failure
from modelling.core.errors import UserError
from modelling.core.tables import Image, Table

# Every EP patent has an imgb0001, and other offices number their images afresh for each patent too.
COMMON_NAME = re.compile(r"(?:img[a-z]*|image|pat|jpoxmldoc01-appb-[a-z])[\d_]+|\d{1,8}")
PATENT_NAME = re.compile(r"([A-Z]{2})[A-Z]{0,2}0*(\d{4,})([A-Z]\d?)?")
COMPANIONS = (".cdx", ".nb", ".dtd", ".ent", ".xsl", ".pos")  # offices ship these beside their XML
MOLFILE = ".mol"
SAVED_PAGE = (".html", ".htm")


def image_key(name: str) -> str:
    """Without folder, case or suffix, so that a TIFF saved again as PNG is still found."""
    base = unquote(name).replace("\\", "/").rpartition("/")[2].lower()
    stem, suffix = posixpath.splitext(base)
    return stem if suffix in images.SUFFIXES or suffix == MOLFILE else base


def is_molfile(entry: InputFile) -> bool:
    return entry.name.lower().endswith(MOLFILE)


def read_structure(entry: InputFile) -> dict[str, Any]:
    """The fields that a MOL file gives its drawing."""
    from annotation.formats.structures import read_molfile  # RDKit

    smiles, generic = read_molfile(entry.read())
    return {"smiles": smiles, "generic": generic}


def names_document(path: str, document: str) -> bool:
    """Whether a path holds the document's name or, with any zeros before it, a patent's number."""
    if patent := PATENT_NAME.fullmatch(document):
        country, number, kind = patent.groups()
        # The A1 and the B1 of one number have different images under the same names.
        found = re.findall(
            rf"(?<!\d)(?:(?<![A-Z])([A-Z]{{2}})[ _-]?)?0*{number}(?!\d)(?:[ _-]?(?:NW)?([AB]\d))?", path
        )
        return any(office in ("", country, "RE") and its in ("", kind) for office, its in found)
    return bool(re.search(rf"(?:^|/){re.escape(document)}(?![^\W_])", path, re.IGNORECASE))


class Attachments:
    def __init__(self, entries: Iterable[InputFile]) -> None:
        self.images: dict[str, dict[str, InputFile]] = defaultdict(dict)  # by key, then folder
        self.molfiles: dict[str, dict[str, InputFile]] = defaultdict(dict)  # likewise
        self.pdfs: dict[str, list[InputFile]] = defaultdict(list)  # by folder, and by each number or stem
        self.documents: Counter[str] = Counter()  # XML files by folder
        self.pages: Counter[str] = Counter()  # saved pages by folder
        self.page_folders: set[str] = set()  # where browsers have put what saved pages need
        self.sheets: dict[str, InputFile] = {}  # CSS files by path
        self.used: set[str] = set()
        for entry in entries:
            stem, suffix = posixpath.splitext(entry.name.lower())
            if suffix in images.SUFFIXES:
                self.images[image_key(entry.name)].setdefault(entry.folder, entry)
            elif suffix == MOLFILE:
                self.molfiles[image_key(entry.name)].setdefault(entry.folder, entry)
            elif suffix == ".pdf":
                for key in {"", stem, *re.findall(r"[1-9]\d{3,}", stem)}:
                    self.pdfs[f"{entry.folder}/{key}"].append(entry)
            elif suffix in registry.XML_SUFFIXES:
                self.documents[entry.folder] += 1
            elif suffix == ".css":
                self.sheets[posixpath.normpath(entry.path)] = entry
            elif suffix in SAVED_PAGE:
                self.page_folders.add(entry.path[: -len(suffix)] + "_files")
                self.pages[entry.folder] += 1

    def is_companion(self, entry: InputFile) -> bool:
        """Whether it only serves a document that it came with, and is not worth a message."""
        if entry.name.lower().endswith(COMPANIONS):
            return bool(self.documents)
        return entry.folder in self.page_folders or (bool(self.pages) and entry.name.lower().endswith(".css"))

    def style_sheet(self, source: InputFile, address: str) -> bytes | None:
        written = unquote(address.partition("?")[0])
        entry = self.sheets.get(posixpath.normpath(posixpath.join(source.folder, written)))
        return entry.read() if entry else None

    def image(self, name: str, document: str, source: InputFile, alone: bool) -> InputFile | None:
        """`alone` says that the source holds no other document."""
        return self._own(self.images.get(image_key(name), {}), name, document, source, alone)

    def molfile(self, name: str, document: str, source: InputFile, alone: bool) -> InputFile | None:
        """It has its drawing's name."""
        return self._own(self.molfiles.get(image_key(name), {}), name, document, source, alone)

    def _own(
        self, found: dict[str, InputFile], name: str, document: str, source: InputFile, alone: bool
    ) -> InputFile | None:
        if not found:
            return None
        written = posixpath.dirname(unquote(name))
        nearby = [
            entry
            for below in (written, "", "images", "img", "media")
            if (
                entry := found.get(posixpath.normpath(posixpath.join(source.folder, below)).removesuffix("."))
            )
        ]
        if nearby and written:
            return nearby[0]
        common = COMMON_NAME.fullmatch(image_key(name))
        own = (entry for entry in (*nearby, *found.values()) if names_document(entry.folder, document))
        if entry := next(own, None):
            return entry
        if not common:
            return next(iter(nearby), None) or next(
                (entry for entry in found.values() if names_document(entry.path, document)), None
            )
        only_one = alone and self.documents[source.folder] + self.pages[source.folder] < 2
        return nearby[0] if nearby and only_one else None

    def pdf(self, document: str, source: InputFile, alone: bool) -> InputFile | None:
        """`alone` says that the source holds no other document."""
        stem = posixpath.splitext(source.name.lower())[0]
        for key in (document.lower(), stem if alone else document.lower()):
            if found := self.pdfs.get(f"{source.folder}/{key}"):
                return found[0]
        if patent := PATENT_NAME.fullmatch(document):
            for entry in self.pdfs.get(f"{source.folder}/{patent[2]}", ()):
                kind = re.search(rf"{patent[2]}[ _-]?([AB]\d)", entry.name.upper())
                if not kind or kind[1] == patent[3]:
                    return entry
            beside = self.pdfs.get(f"{source.folder}/", [])
            if (
                alone
                and len(beside) == self.documents[source.folder] == 1
                and not re.search(r"\d{6}", beside[0].name)
            ):
                return beside[0]
        return None


def attach(document: SourceDocument, source: InputFile, beside: Attachments, alone: bool) -> list[Skipped]:
    """Gives the document its images, structures and PDF. Returns what could not be read."""
    failures = []

    def find(name: str) -> tuple[str, bytes] | None:
        if entry := beside.image(name, document.name, source, alone):
            beside.used.add(entry.path)
            try:
                return images.to_png(entry.read())
            except FAILURES as error:
                failures.append(failure(entry.path, error))
        return None

    def with_structure(image: Image) -> Image:
        if entry := beside.molfile(image.name, document.name, source, alone):
            beside.used.add(entry.path)
            try:
                return replace(image, **read_structure(entry))
            except FAILURES as error:  # the table is whole without it
                failures.append(replace(failure(entry.path, error), failed=False))
        return image

    images.attach(document, find)
    for table in document.items if beside.molfiles else ():
        if isinstance(table, Table):
            table.images = [with_structure(image) for image in table.images]
    if entry := beside.pdf(document.name, source, alone):
        beside.used.add(entry.path)
        try:
            if b"%PDF-" not in (data := entry.read())[:1024]:
                raise UserError("It is not a PDF.")
            document.pdf = data
        except FAILURES as error:
            failures.append(failure(entry.path, error))
    return failures
