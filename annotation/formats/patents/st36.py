"""Rewrites any office's patent XML in the tags of WIPO's ST.36, which the one patent reader knows."""

import re
from collections import Counter
from functools import lru_cache
from html import escape
from itertools import takewhile
from pathlib import PurePath

from lxml import etree
from msgspec.structs import replace

from annotation.formats.base import limits
from annotation.formats.base.drafts import is_note
from annotation.formats.base.text import Element, doubt_in
from annotation.formats.base.xml import outermost
from annotation.formats.patents import uspto
from annotation.formats.patents.patent import Dialect, flat
from annotation.formats.patents.widths import guess_widths

DIALECT = replace(uspto.DIALECT, captions_above=True)
# Other names differ from ST.36's only in their spelling: InventionTitle, cn-applicant.
SYNONYMS = {
    "Paragraphs": "p",
    "TableDetails": "tables",
    "Table": "tables",
    "IPOASISTable": "table",
    "TableTitle": "title",
    "TableGroup": "tgroup",
    "TableHead": "thead",
    "TableBody": "tbody",
    "TableImage": "img",
    "Image": "img",
    "InlineImage": "img",
    "Math": "maths",
    "ChemicalFormulae": "chemistry",
    "Sub2": "sub2",
    "Sup2": "sup2",
    "subscript": "sub",
    "superscript": "sup",
    "Underline": "u",
    "Bold": "b",
    "Italic": "i",
}
WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
OFFICE_PREFIX = re.compile(r"^(?:cn|ep|jp|kr|us|wo)-")
ESCAPED_TAG = re.compile(r"(</?(?:su[bp]|[biu])>|<br\s*/?>|<img\s[^<>]*>)", re.IGNORECASE)
GUESSED_PLACE = "The file gives no column widths, so the columns that this cell covers are a guess."
NUMBER_IS_LABEL = {"JP": "表", "KR": "표 "}  # these gazettes print a table's label from its number


@lru_cache(maxsize=4096)
def standard_name(name: str) -> str:
    local = name.rpartition("}")[2].rpartition(":")[2]
    spelled = SYNONYMS.get(local) or WORD_START.sub("-", local).lower()
    return OFFICE_PREFIX.sub("", spelled).strip("-") or local


def rename(root: Element) -> None:
    """Drops namespaces and offices' prefixes, and spells every name as ST.36 does."""
    for element in root.iter(etree.Element):
        element.tag = standard_name(element.tag)
        for name, value in element.items():
            if (standard := standard_name(name)) != name and standard[0].isalpha():
                element.set(standard, value)


def restructure(root: Element, country: str) -> Dialect:
    """Gives a renamed tree the shape of ST.36, and returns how to read it."""
    name_images(root)
    for tgroup in list(root.iter("tgroup")):
        wrap(tgroup)
        name_columns(tgroup)
        count_rows_from_zero(tgroup)
        for entry in list(tgroup.iter("entry")):
            unescape_tags(entry)
            if entry.get("rowsep") == "true":
                entry.set("rowsep", "1")
    for table in root.iter("table"):
        for group in guess_widths(table):
            for entry in filter(flat, group.iter("entry")):
                doubt_in(entry, GUESSED_PLACE)
    lift_parts(root)
    wrap_pictured_tables(root)
    for wrapper in list(outermost(root, {"tables"})):
        if country in NUMBER_IS_LABEL:
            label_by_number(wrapper, NUMBER_IS_LABEL[country])
        adopt_notes(wrapper)
    return replace(DIALECT, printed_lines=country == "US")


def lift_parts(root: Element) -> None:
    """Makes the abstract, description and claims children of the root. Without any, all is description."""
    parts = list(outermost(root, {*DIALECT.parts, "written-amendment"}))
    for part in parts:
        if not any(True for _ in part.iter(*DIALECT.paragraphs, "tables")):
            tag, part.tag = part.tag, "p"
            part = enclose(part, tag)
        root.append(part)
    if not parts:
        children = list(root)
        etree.SubElement(root, "description").extend(children)


def enclose(element: Element, tag: str) -> Element:
    outer = element.makeelement(tag)
    outer.tail, element.tail = element.tail, None
    element.addprevious(outer)
    outer.append(element)
    return outer


def name_images(root: Element) -> None:
    pictures = list(root.iter("img"))
    for picture in pictures:
        if len(picture):  # ST.96 describes an image in elements, which are not text to show
            picture.set("file", picture.get("file") or picture.findtext("file-name", "").strip())
            picture[:] = []
    # A Japanese gazette gives all its images one file name, and tells them apart by id.
    bearers = Counter(file for file, _ in {(p.get("file"), p.get("id")) for p in pictures})
    for picture in pictures:
        file, id = PurePath(picture.get("file", "")), picture.get("id", "")
        if id.isdecimal() and bearers[picture.get("file")] > 1:
            picture.set("file", f"{file.stem}{id}{file.suffix}")


def wrap(tgroup: Element) -> None:
    """Puts it in a `table` inside `tables`, which bears the id."""
    table = tgroup.getparent()
    assert table is not None
    if table.tag in DIALECT.paragraphs or table.tag in DIALECT.parts or table.getparent() is None:
        table = enclose(tgroup, "table")
    table.tag = "table"
    wrapper = next(table.iterancestors("tables", "entry"), None)
    if wrapper is None:
        wrapper = enclose(table, "tables")
    if id := wrapper.get("id") or table.get("id"):
        wrapper.set("id", id)
    if table.find("title") is None and (title := wrapper.find("title")) is not None:
        table.insert(0, title)


def name_columns(tgroup: Element) -> None:
    """Where the column specifications were stripped, spans still name their columns by number."""
    if tgroup.find("colspec") is not None:
        return
    keys = ("namest", "nameend", "colname")
    names = {name.lower() for entry in tgroup.iter("entry") for key in keys if (name := entry.get(key))}
    numbered = {int(match[0]): name for name in names if (match := re.search(r"\d{1,4}$", name))}
    if "offset" in names:
        numbered[0] = "offset"
    first = min(1, *numbered) if numbered else 1
    count = tgroup.get("cols", "")
    last = max(first - 1 + (int(count) if count.isdecimal() and len(count) < 8 else 0), 0, *numbered)
    limits.check_grid(1, last)
    tgroup[:0] = [
        tgroup.makeelement("colspec", {"colname": numbered.get(number, str(number))})
        for number in range(first, last + 1)
    ]


def count_rows_from_zero(tgroup: Element) -> None:
    """China's office writes morerows="1" for a cell of one row. In CALS no last row could say so."""
    rows = [row.findall("entry") for row in tgroup.iter("row")]
    entries = [entry for row in rows for entry in row]
    spanning = {e: int(more) for e in entries if re.fullmatch(r"[1-9]\d{0,5}", more := e.get("morerows", ""))}
    if 2 * len(spanning) <= len(entries) or not any(entry in spanning for entry in rows[-1]):
        return
    # Where every row has every entry, the covered positions are written out, and a span would shift them.
    written_out = all(len(row) == len(tgroup.findall("colspec")) for row in rows)
    for entry, count in spanning.items():
        entry.set("morerows", "0" if written_out else str(count - 1))


def unescape_tags(entry: Element) -> None:
    """China's office also writes a cell's markup as text, in CDATA."""
    if len(entry) or len(pieces := ESCAPED_TAG.split(entry.text or "")) == 1:
        return
    pieces[::2] = map(escape, pieces[::2])
    parsed = etree.fromstring(f"<div>{''.join(pieces)}</div>", etree.HTMLParser())[0][0]
    entry.text = parsed.text
    entry.extend(list(parsed))


def wrap_pictured_tables(root: Element) -> None:
    """Scanned text has no table markup: a table is a picture marked as one, with the pages that follow it."""
    wrapper = None
    for event, element in list(etree.iterwalk(root, ("start", "end"))):
        if event == "start" and element.tag == "img":
            if next(element.iterancestors("tables", "chemistry", "maths", "drawings"), None) is not None:
                wrapper = None
            elif wrapper is not None and is_as_wide(element, wrapper[0]):
                wrapper.append(element.makeelement("img", dict(element.items())))
                element.tag = "br"
            elif element.get("img-content") == "table":
                wrapper = enclose(element, "tables")
                wrapper.set("id", element.get("id", ""))
                if (wrapper.tail or "").strip():
                    wrapper = None
            else:
                wrapper = None
        elif ((element.text if event == "start" else element.tail) or "").strip():
            wrapper = None


def sides(picture: Element) -> list[int]:
    return [int(match[0]) for side in ("wi", "he") if (match := re.match(r"\d{1,6}", picture.get(side, "")))]


def is_as_wide(picture: Element, first: Element) -> bool:
    """A page may have been turned, so either of its sides can be the table's width."""
    return any(abs(side - width) <= width / 10 for width in sides(first)[:1] for side in sides(picture))


def label_by_number(wrapper: Element, word: str) -> None:
    number = wrapper.get("num", "").lstrip("0")
    if number and not any(map(flat, wrapper.iter("title"))):
        wrapper.insert(0, table := wrapper.makeelement("table"))
        etree.SubElement(table, "title").text = word + number


def adopt_notes(wrapper: Element) -> None:
    """Marked paragraphs straight after a table become its footnotes."""
    paragraph, table = wrapper.getparent(), wrapper.find(".//tgroup/..")
    if table is None or paragraph is None or wrapper.getnext() is not None or (wrapper.tail or "").strip():
        return
    following = (paragraph if paragraph.tag == "p" else wrapper).itersiblings()
    for note in list(takewhile(is_note_paragraph, following)):
        row = etree.SubElement(etree.SubElement(etree.SubElement(table, "tgroup"), "tbody"), "row")
        note.tag, note.tail = "entry", None
        note.set("id", "FOO")
        row.append(note)


def is_note_paragraph(element: Element) -> bool:
    if element.tag != "p" or any(True for _ in element.iter("tables", "img")):
        return False
    text = DIALECT.markup.text(element)
    # ¹H NMR begins with a raised mark too, and a) may begin the next step of a synthesis.
    return is_note(text) and not re.match(r"[¹²³\d]+ ?[A-Z]\W|\(?[a-z]\)", text.plain)
