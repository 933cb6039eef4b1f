"""The size limits in front of openpyxl, and what it can't read from a workbook, or not within them.

It is given a copy with only the parts that hold values, and streams that. Its other way of loading makes an
object for each cell of a merged range or link, however large; and it drops drawings that it can't save.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO
from zipfile import ZipFile

from lxml import etree
from openpyxl.utils import range_boundaries
from openpyxl.xml.constants import CONTYPES_NS, SHARED_STRINGS, XLSX

from annotation.formats.base import limits, xml
from annotation.formats.base.text import Element
from annotation.formats.office.package import Package, link_id
from modelling.core.errors import UserError

ESCAPE = re.compile(rb"_x(?![Dd][89A-Fa-f]|FFF[EF])([0-9A-Fa-f]{4})_")
ROWS = re.compile(rb"<((?:\w+:)?sheetData)(?:\s[^>]*)?(?<!/)>")
CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
# What openpyxl passes over in a row: hiding, a cell's own runs, a picture in it, a formula without a result.
EXTRAS = re.compile(rb"""hidden=["'][1t]|ht=["']0|[<:]r>|vm=|f>\s*<(?:/|(?:\w+:)?v ?(?:/>|></))""")
# openpyxl refuses a whole workbook for one value in these that its schema lacks.
UNUSED_STYLES = "family charset scheme borders cellStyles cellStyleXfs dxfs tableStyles alignment extLst"
# Chinese, Japanese and Korean Excel have built-in dates and times that openpyxl would give as bare numbers.
ASIAN_MOMENTS = {str(number): "14" for number in (*range(27, 37), *range(50, 59))} | {"32": "20", "33": "21"}


@dataclass(frozen=True)
class Sheet:
    """A worksheet's part, and all that it holds but for its rows."""

    package: Package
    part: str
    layout: Element
    cell_count: int
    has_extras: bool  # see EXTRAS
    is_stale: bool  # the program that wrote it computes nothing, and gives 0 as each formula's result

    def ranges(self, path: str) -> Iterator[tuple[Element, range, range]]:
        """The elements at `path`, once for each range of rows and columns that they refer to."""
        for element in self.layout.iterfind(path):
            for reference in (element.get("ref") or element.get("sqref") or "").split():
                left, top, right, bottom = range_boundaries(reference)
                if left and top and right and bottom:
                    yield element, range(top - 1, bottom), range(left - 1, right)

    def hidden_columns(self) -> set[int]:
        spans = {
            (int(e.get("min", 1)), int(e.get("max", 0))) for e in self.layout.iter("{*}col") if is_hidden(e)
        }
        limits.check(sum(max(last - first, 0) for first, last in spans), limits.CELLS, "cells in a table")
        return {column for first, last in spans for column in range(first - 1, last)}

    def comments(self) -> Iterator[tuple[int, int, str]]:
        part = self.package.by_kind(self.part).get("comments")
        for comment in self.package.xml(part).iter("{*}comment") if part else ():
            column, row, *_ = range_boundaries(comment.get("ref", ""))
            if row and column:
                yield row - 1, column - 1, unescaped("".join(t.text or "" for t in comment.iter("{*}t")))

    def pictures(self) -> Iterator[tuple[int, int, list[str]]]:
        """The row and column at which each drawing begins, and the names of its pictures."""
        if not (part := self.package.by_kind(self.part).get("drawing")):
            return
        links = self.package.links(part)
        for anchor in self.package.xml(part):
            row, column = (
                abs(int(anchor.findtext(f".//{{*}}from/{{*}}{tag}") or 0)) for tag in ("row", "col")
            )
            linked = (links.get(link_id(picture, "embed")) for picture in anchor.iter("{*}blip"))
            if names := [posixpath.basename(link.part) for link in linked if link]:
                yield row, column, names

    def worded_shapes(self) -> int:
        """How many text boxes, equations and the like float over the sheet."""
        part = self.package.by_kind(self.part).get("drawing")
        anchors = self.package.xml(part) if part else ()
        return sum(any((text.text or "").strip() for text in anchor.iter("{*}t")) for anchor in anchors)


def is_hidden(line: Element) -> bool:
    """Of a row or a column."""
    return line.get("hidden") in ("1", "true") or line.get("ht", line.get("width")) in ("0", "0.0")


def unescaped(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)).encode(), text.encode()).decode()


def copy_for_openpyxl(package: Package) -> tuple[IO[bytes], list[Sheet]]:
    """The copy, and its worksheets in their order."""
    book, links = package.xml(package.main), package.links(package.main)
    if book.find("{*}sheets") is None:
        raise UserError("It is an Office file, but not a workbook.")
    is_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    for child in list(book):
        if etree.QName(child).localname not in ("workbookPr", "sheets"):
            book.remove(child)
    parts = package.by_kind(package.main)
    sheets: list[Sheet] = []
    file = SpooledTemporaryFile(64 * limits.MB)  # noqa: SIM115
    with ZipFile(file, "w") as copy:
        for entry in book.findall("{*}sheets/*"):
            link = links.get(link_id(entry, "id"))
            if not link or link.kind != "worksheet":
                entry.getparent().remove(entry)  # type: ignore[union-attr]
                continue
            if link.part in ("xl/styles.xml", package.main, *(sheet.part for sheet in sheets)):
                raise UserError("It is damaged: one of its sheets is another of its parts.")
            layout, rows = _parted(package.checked(link.part, "row"))
            extras = bool(EXTRAS.search(rows)) or (is_stale and b"f><v>0<" in rows)
            sheets.append(
                Sheet(package, link.part, layout, sum(1 for _ in CELL.finditer(rows)), extras, is_stale)
            )
            copy.writestr(link.part, _without_escapes(rows))
        if "sharedStrings" in parts:
            strings = re.sub(rb"<family [^>]*/>", b"", package.checked(parts["sharedStrings"], "si"))
            copy.writestr("xl/sharedStrings.xml", _without_escapes(strings))
        if "styles" in parts:
            copy.writestr("xl/styles.xml", _bare_styles(package.xml(parts["styles"])))
        copy.writestr(package.main, etree.tostring(book))
        copy.writestr(listing := package.listing(package.main), etree.tostring(package.xml(listing)))
        copy.writestr("[Content_Types].xml", _manifest(package.main, "sharedStrings" in parts))
    return file, sheets


def _parted(data: bytes) -> tuple[Element, bytes]:
    """A worksheet without its rows, and one with nothing else."""
    start = ROWS.search(data)
    end = data.rfind(b"</" + start[1]) if start else 0
    layout = xml.parse(data[: start.end()] + data[end:] if start else data)
    frame = layout.makeelement(layout.tag, nsmap=layout.nsmap)  # type: ignore[arg-type]
    etree.SubElement(
        frame, layout.tag.replace("}worksheet", "}dimension"), ref="A1"
    )  # spares a search for it
    opening, closing = etree.tostring(frame).rsplit(b"</", 1)
    rows = data[start.start() : end] + b"</" + start[1] + b">" if start else b""
    return layout, opening + rows + b"</" + closing


def _without_escapes(data: bytes) -> bytes:
    """openpyxl leaves _x000D_ as it is, and makes the same of an escaped _x005F_x000D_."""
    return ESCAPE.sub(lambda match: b"&#%d;" % max(int(match[1], 16), ord(" ")), data)


def _bare_styles(styles: Element) -> bytes:
    etree.strip_elements(styles, *(f"{{*}}{tag}" for tag in UNUSED_STYLES.split()))
    for fill in styles.iterfind("{*}fills/{*}fill"):
        pattern = "none" if not len(fill) or fill.find("{*}patternFill") is not None else "solid"
        pattern = next((each.get("patternType", pattern) for each in fill), pattern)
        fill[:] = [fill.makeelement("patternFill", {"patternType": pattern})]
    own = {code.get("numFmtId") for code in styles.iterfind("{*}numFmts/*")}
    for style in styles.iter("{*}xf"):
        if (number := style.get("numFmtId", "")) in ASIAN_MOMENTS and number not in own:
            style.set("numFmtId", ASIAN_MOMENTS[number])
        for name in set(style.attrib) - {"numFmtId", "fontId", "fillId"}:
            del style.attrib[name]
    # Without a named style, openpyxl warns.
    etree.SubElement(etree.SubElement(styles, "borders"), "border")
    etree.SubElement(etree.SubElement(styles, "cellStyleXfs"), "xf")
    etree.SubElement(etree.SubElement(styles, "cellStyles"), "cellStyle", name="Normal", xfId="0")
    return etree.tostring(styles)


def _manifest(main: str, has_strings: bool) -> bytes:
    types = etree.Element(f"{{{CONTYPES_NS}}}Types")
    for part, kind in [(main, XLSX), ("xl/sharedStrings.xml", SHARED_STRINGS)][: 1 + has_strings]:
        etree.SubElement(types, f"{{{CONTYPES_NS}}}Override", PartName=f"/{part}", ContentType=kind)
    return etree.tostring(types)
