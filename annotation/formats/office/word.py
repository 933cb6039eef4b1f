"""Opening a Word file, and walking through it with all tracked changes accepted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import Any

from lxml import etree

from annotation.formats.base.text import Element
from annotation.formats.office.package import Package
from modelling.core.errors import UserError

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats its Choice
UNSEEN = {FALLBACK, *(W + tag for tag in ("del", "moveFrom", "rt", "pPr", "rPr", "tcPr", "sdtPr"))}


@dataclass(frozen=True)
class WordFile:
    package: Package
    body: Element
    styles: Element | None
    numbering: Element | None
    footnotes: Element | None
    endnotes: Element | None


def open_word(data: bytes) -> WordFile:
    package = Package(BytesIO(data), ".docx")

    body = package.xml(package.main).find(W + "body")
    if body is None:
        raise UserError("It is an Office file, but not a Word document.")
    parts = package.by_kind(package.main)
    names = ("styles", "numbering", "footnotes", "endnotes")
    return WordFile(package, body, *(package.xml(parts[name]) if name in parts else None for name in names))


def visible(parent: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements with one of `tags`, through insertions, fields, links and content controls."""
    for child in parent:
        if (tag := child.tag) in tags:
            yield child
        elif tag not in UNSEEN and len(child):
            yield from visible(child, *tags)


def blocks(container: Element) -> Iterator[Element]:
    return visible(container, W + "p", W + "tbl", W + "altChunk")


def value(parent: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute at a path such as "pPr/jc"."""
    found = None if parent is None else _compiled(path)(parent)
    return found[0].get(W + attribute, "") if found else None


@cache
def _compiled(path: str) -> Callable[[Element], Any]:
    """Twice as quick as `find`, and each cell is asked a dozen times."""
    return etree.XPath("w:" + path.replace("/", "/w:"), namespaces={"w": MAIN}, regexp=False)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")


def typed(paragraph: Element) -> str:
    """Its characters, whatever their format: enough to tell what kind of paragraph it is."""
    parts = visible(paragraph, W + "t", W + "tab", W + "br", W + "txbxContent")
    return "".join(part.text or "" if part.tag == W + "t" else " " for part in parts).strip()


def runs_on(paragraph: Element) -> bool:
    """Whether it shows as one with the next, because its mark is a tracked deletion or is hidden."""
    following = paragraph.getnext()
    gone = value(paragraph, "pPr/rPr/del") is not None or is_on(value(paragraph, "pPr/rPr/vanish"))
    return gone and following is not None and following.tag == W + "p"
