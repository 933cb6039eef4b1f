"""Which module reads which file. A reader is imported when its first file turns up.

Readers raise UserError with the cause alone; the caller adds the file's name.
"""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import IO, Protocol, cast

from lxml import etree

from annotation.formats.base import archives
from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.text import Element
from modelling.core.errors import UserError


class FileReader(Protocol):
    def read(self, file: IO[bytes], name: str) -> Iterable[SourceDocument | Skipped]:
        """`file` is seekable, not empty and within the size limit; `name` has its suffix and no folder."""


class XmlReader(Protocol):
    def read_root(self, root: Element, name: str) -> Iterable[SourceDocument | Skipped]: ...


BY_SUFFIX = {
    ".html": "articles.html",
    ".htm": "articles.html",
    ".xhtml": "articles.html",
    ".docx": "office.word_tables",
    ".xlsx": "office.workbook",
    ".xlsm": "office.workbook",
    ".csv": "office.delimited",
    ".tsv": "office.delimited",
    ".jsonl": "exchange.jsonl",
    ".json": "exchange.folds",
    ".json.gz": "exchange.folds",
}
XML_SUFFIXES = (".xml", ".nxml", ".sgm", ".sgml")
BY_ROOT = {
    "us-patent-grant": "patents.uspto",
    "us-patent-application": "patents.uspto",
    "patent-application-publication": "patents.uspto_2001",
    "PATDOC": "patents.patdoc",
    "ep-patent-document": "patents.epo",
    "article": "articles.jats",
    "pmc-articleset": "articles.jats",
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
