"""Finds the images and the PDF that belong to a document among the files that came with it."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from annotation.formats import registry
from annotation.formats.base import images
from annotation.formats.base.archives import InputFile

EP_IMAGE = re.compile(r"img[a-z]*\d+")


def image_key(name: str) -> str:
    """Without folder, case or suffix, so that a TIFF saved again as PNG is still found."""
    base = unquote(name).replace("\\", "/").rpartition("/")[2].lower()
    stem, suffix = posixpath.splitext(base)
    return stem if suffix in images.SUFFIXES else base


def names_document(path: str, document: str) -> bool:
    """Whether a path holds the document's name or, with any zeros before it, a patent's number."""
    if patent := re.fullmatch(r"(?:US|EP)[A-Z]*0*(\d{4,})[A-Z]?\d?", document):
        return bool(re.search(rf"(?<!\d)0*{patent[1]}(?!\d)", path))
    return bool(re.search(rf"(?:^|/){re.escape(document)}(?![^\W_])", path, re.IGNORECASE))


class Attachments:
    def __init__(self, entries: Iterable[InputFile]) -> None:
        self.images: dict[str, dict[str, InputFile]] = defaultdict(dict)  # by key, then folder
        self.pdfs: dict[str, list[InputFile]] = defaultdict(list)  # by folder, and by each number or stem
        self.documents: Counter[str] = Counter()  # XML files by folder
        self.used: set[str] = set()
        for entry in entries:
            stem, suffix = posixpath.splitext(entry.name.lower())
            if suffix in images.SUFFIXES:
                self.images[image_key(entry.name)].setdefault(entry.folder, entry)
            elif suffix == ".pdf":
                for key in {"", stem, *re.findall(r"[1-9]\d{3,}", stem)}:
                    self.pdfs[f"{entry.folder}/{key}"].append(entry)
            elif suffix in registry.XML_SUFFIXES:
                self.documents[entry.folder] += 1

    def image(self, name: str, document: str, source: InputFile) -> InputFile | None:
        found = self.images.get(image_key(name), {})
        # Every EP patent has an imgb0001.tif, so lying nearby is enough only where one patent lies.
        if found and (self.documents[source.folder] < 2 or not EP_IMAGE.fullmatch(image_key(name))):
            written = posixpath.dirname(unquote(name))
            for below in (written, "", "images", "img", "media"):
                folder = posixpath.normpath(posixpath.join(source.folder, below))
                if entry := found.get("" if folder == "." else folder):
                    return entry
        return next((entry for entry in found.values() if names_document(entry.path, document)), None)

    def pdf(self, document: str, source: InputFile, alone: bool) -> InputFile | None:
        """`alone` says that the source holds no other document."""
        stem = posixpath.splitext(source.name.lower())[0]
        for key in (document.lower(), stem if alone else document.lower()):
            if found := self.pdfs.get(f"{source.folder}/{key}"):
                return found[0]
        if number := re.fullmatch(r"(?:US|EP)[A-Z]*0*(\d{4,})([A-Z]\d)?", document):
            for entry in self.pdfs.get(f"{source.folder}/{number[1]}", ()):
                kind = re.search(rf"{number[1]}[ _-]?([AB]\d)", entry.name.upper())
                if not kind or kind[1] == number[2]:
                    return entry
            beside = self.pdfs.get(f"{source.folder}/", [])
            if (
                alone
                and len(beside) == self.documents[source.folder] == 1
                and not re.search(r"\d{6}", beside[0].name)
            ):
                return beside[0]
        return None
