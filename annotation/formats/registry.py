"""Which module reads which file. A reader is imported when its first file turns up.

Readers raise UserError with the cause alone; the caller adds the file's name.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import IO, Protocol, cast

from lxml import etree

from annotation.formats import archives
from annotation.formats.document import Skipped, SourceDocument
from annotation.formats.text import Element
from modelling.errors import UserError


class FileReader(Protocol):
    def read(self, file: IO[bytes], name: str) -> Iterable[SourceDocument | Skipped]:
        """`file` is seekable, not empty and within the size limit; `name` has its suffix and no folder."""


class XmlReader(Protocol):
    def read_root(self, root: Element, name: str) -> Iterable[SourceDocument | Skipped]: ...


BY_SUFFIX = {
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "word_tables",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".csv": "delimited",
    ".tsv": "delimited",
    ".jsonl": "jsonl",
    ".json": "folds",
    ".json.gz": "folds",
}
XML_SUFFIXES = (".xml", ".nxml", ".sgm", ".sgml")
BY_ROOT = {
    "us-patent-grant": "uspto",
    "us-patent-application": "uspto",
    "patent-application-publication": "uspto_2001",
    "PATDOC": "patdoc",
    "ep-patent-document": "epo",
    "article": "jats",
    "pmc-articleset": "jats",
}
REMEDIES = {
    (".xls", ".xlsb", ".ods", ".numbers"): "save it as .xlsx",
    (".doc", ".docm", ".odt", ".rtf", ".pages"): "save it as .docx",
    (".mht", ".mhtml"): "save it as .html",
    (".txt", ".tab"): "if it is a table, rename it to end in .tsv",
    (".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"): "unpack it first",
}


def why_unread(name: str, by_suffix: Mapping[str, str]) -> str:
    kinds = "the kinds are " + ", ".join(dict.fromkeys((".xml", *by_suffix, *archives.SUFFIXES)))
    remedy = next((remedy for suffixes, remedy in REMEDIES.items() if name.endswith(suffixes)), kinds)
    return f"It is not a kind of file that is read: {remedy}."


def file_reader(name: str, by_suffix: Mapping[str, str] = BY_SUFFIX) -> FileReader | None:
    for suffix, module in by_suffix.items():
        if name.lower().endswith(suffix):
            return cast(FileReader, import_module(f"annotation.formats.{module}"))
    return None


def xml_reader(root: Element) -> XmlReader:
    tag = etree.QName(root).localname
    if tag not in BY_ROOT:
        raise UserError(f"It is XML, but not a USPTO or EPO patent or a JATS article: its root is <{tag}>.")
    return cast(XmlReader, import_module(f"annotation.formats.{BY_ROOT[tag]}"))
