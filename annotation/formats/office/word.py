"""Opening a Word file, and its text as it reads with all tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO

from annotation.formats.base.fonts import drawn
from annotation.formats.base.text import Element
from annotation.formats.office.package import Package
from modelling.core.errors import UserError

MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{MAIN}}}"
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"  # repeats its Choice
UNSEEN = {W + "del", W + "moveFrom", W + "pPr", W + "sdtPr", FALLBACK}
WINGDINGS = {0xF0FB: "✗", 0xF0FC: "✓", 0xF0FD: "☒", 0xF0FE: "☑", 0xF0E0: "→", 0xF0E1: "↑", 0xF0E2: "↓"}
CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": " ", W + "cr": " ", W + "noBreakHyphen": "-"}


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
        if child.tag in tags:
            yield child
        elif child.tag not in UNSEEN:
            yield from visible(child, *tags)


def blocks(container: Element) -> Iterator[Element]:
    return visible(container, W + "p", W + "tbl")


def value(parent: Element | None, path: str, attribute: str = "val") -> str | None:
    """An attribute at a path such as "pPr/jc"."""
    found = None if parent is None else parent.find(path, {"": MAIN})
    return None if found is None else found.get(W + attribute, "")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")


def runs(paragraph: Element) -> Iterator[tuple[Element, str]]:
    """Each run with its text, equations included; not hidden text, field codes or text boxes."""
    for run in visible(paragraph, W + "r", "{http://schemas.openxmlformats.org/officeDocument/2006/math}r"):
        text = "".join(map(_characters, run))
        if text and not is_on(value(run, "rPr/vanish")):
            yield run, drawn(text, "symbol")[0] if value(run, "rPr/rFonts", "ascii") == "Symbol" else text


def _characters(node: Element) -> str:
    if node.tag == W + "sym" and re.fullmatch(
        "(?!D[89A-F])[0-9A-F]{4}", code := node.get(W + "char", "").upper()
    ):
        return drawn(chr(int(code, 16)), "symbol" if node.get(W + "font") == "Symbol" else "wingdings")[0]
    return node.text or "" if str(node.tag).endswith("}t") else CHARACTERS.get(node.tag, "")
