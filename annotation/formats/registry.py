"""Which module reads which file. A reader is imported when its first file turns up.

Readers raise UserError with the cause alone; the caller adds the file's name.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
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
ANY_PATENT = "patents.offices"
PATENT_ROOT = re.compile(
    r"patent-?(?:document(?:AndRelated)?|publication)$|official-gazette$|published-application$",
    re.IGNORECASE,
)
PATENT_PARTS = [
    f"{{*}}{tag}"
    for tag in ("claims", "Claims", "invention-title", "InventionTitle", "bibliographic-data", "tables")
]
REMEDIES = {
    (".xls", ".xlsb", ".ods", ".numbers"): "save it as .xlsx",
    (".doc", ".docm", ".odt", ".rtf", ".pages"): "save it as .docx",
    (".mht", ".mhtml"): "save it as .html",
    (".txt", ".tab"): "if it is a table, rename it to end in .tsv",
    (".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"): "unpack it first",
}


def why_unread(name: str, by_suffix: Mapping[str, str]) -> str:
    kinds = "the kinds are " + ", ".join(dict.fromkeys((".xml", ".pdf", *by_suffix, *archives.SUFFIXES)))
    remedy = next((remedy for suffixes, remedy in REMEDIES.items() if name.endswith(suffixes)), kinds)
    return f"It is not a kind of file that is read: {remedy}."


def file_reader(name: str, by_suffix: Mapping[str, str] = BY_SUFFIX) -> FileReader | None:
    for suffix, module in by_suffix.items():
        if name.lower().endswith(suffix):
            return cast(FileReader, import_module(f"annotation.formats.{module}"))
    return None


def read_xml(root: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    for module, document in documents_in(root):
        yield from cast(XmlReader, import_module(f"annotation.formats.{module}")).read_root(document, name)


def documents_in(root: Element) -> list[tuple[str, Element]]:
    """Each document with its reader. An API wraps one or several in an envelope of its own."""
    tag = etree.QName(root).localname
    if module := BY_ROOT.get(tag):
        return [(module, root)]
    inside = list(enclosed(root))
    if articles := [element for element in inside if etree.QName(element).localname == "article"]:
        bundle = root.makeelement("pmc-articleset")
        bundle.extend(articles)
        return [(BY_ROOT["pmc-articleset"], bundle)]
    if inside:
        return [(BY_ROOT.get(etree.QName(element).localname, ANY_PATENT), element) for element in inside]
    if PATENT_ROOT.search(tag) or any(True for _ in root.iter(*PATENT_PARTS)):
        return [(ANY_PATENT, root)]
    raise UserError(f"It is XML, but holds no patent or JATS article: its root is <{tag}>.")


def enclosed(envelope: Element, depth: int = 6) -> Iterator[Element]:
    for child in envelope.iterchildren(etree.Element) if depth else ():
        tag = child.tag.rpartition("}")[2]
        if tag == "article":  # other vocabularies have articles too
            if any(True for _ in child.iter("{*}article-meta", "{*}table-wrap")):
                yield child
        elif tag in BY_ROOT.keys() - {"pmc-articleset"} or (PATENT_ROOT.search(tag) and has_text(child)):
            yield child
        else:
            yield from enclosed(child, depth - 1)


def has_text(patent: Element) -> bool:
    """Not so of a patent that is only cited."""
    return any(True for _ in patent.iter("{*}description", "{*}Description"))
