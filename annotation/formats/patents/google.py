"""Saved Google Patents pages. Their text is the office's XML, thinly disguised as HTML."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import cast
from urllib.parse import unquote

from lxml import etree

from annotation.formats.base.document import Skipped, SourceDocument
from annotation.formats.base.grid import Cell, flow
from annotation.formats.base.text import EMPTY, Element, collapse
from annotation.formats.patents import st36
from annotation.formats.patents.patent import Filing, flat, patent_name, read_patent

PARTS = ("abstract", "description", "claims")
BY_CLASS = {
    "description-paragraph": "p",
    "description-line": "p",
    "claim": "claim",
    "claim-text": "claim-text",
}
BY_TAG = {"patent-tables": "table", "table": "tgroup", "tr": "row", "td": "entry", "th": "entry"}
FURNITURE = ("para-num", "attachments", "script", "style", "template")
APPLICATION = re.compile(r"(PCT/.+)|([A-Z]{2})(.*?[\dP])[A-OQ-Z]?")


def is_patent(page: Element) -> bool:
    return bool(page.xpath("//patent-tables | //patent-text | //*[@mxw-id]"))


def read_page(page: Element, name: str) -> Iterator[SourceDocument | Skipped]:
    country, number, kind = publication(page)
    root = text_of(page)
    if not country and root.xpath(".//tgroup[@cols]//entry[@rowsep][@namest][not(normalize-space())]"):
        country = "US"  # tables cut from their page: only the USPTO draws rules as empty rows
    title = root.makeelement("invention-title")
    title.text = next(iter(meta(page, "DC.title")), "")
    filed = next(iter(meta(page, "DC.date", "[@scheme='dateSubmitted']")), "")
    applied = "".join(meta(page, "citation_patent_application_number")[:1]).replace(":", "")
    claimed = page.iterfind(".//*[@itemprop='appsClaimingPriority']")
    application = filing(applied, filed)
    priorities = [filing(item(row, "applicationNumber"), item(row, "filingDate")) for row in claimed]
    classes = page.iterfind(".//*[@itemprop='Leaf']/../*[@itemprop='Code']")
    return read_patent(
        root,
        st36.restructure(root, country),
        name,
        name=patent_name(country, number, kind),
        kind=kind,
        title=title,
        date="".join(meta(page, "DC.date", "[not(@scheme='dateSubmitted')]")[:1]).replace("-", ""),
        language=root.get("lang", ""),
        ipc=[flat(code) for code in classes],
        applicants=meta(page, "DC.contributor", "[@scheme='assignee']"),
        application=application,
        priorities={f.key(): f for f in priorities if f.key() != application.key()}.values(),
    )


def meta(page: Element, name: str, condition: str = "") -> list[str]:
    found = cast(list[str], page.xpath(f"//meta[@name=$name]{condition}/@content", name=name))
    return [collapse(str(content)) for content in found]


def item(scope: Element, name: str) -> str:
    found = scope.find(f".//*[@itemprop='{name}']")
    return "" if found is None else flat(found)


def publication(page: Element) -> tuple[str, str, str]:
    """The office, number and kind. A grant's citation may lack the kind, which the page's title has."""
    cited = [*meta(page, "citation_patent_publication_number"), *meta(page, "citation_patent_number")]
    for text in (item(page, "publicationNumber"), page.findtext(".//title", ""), *cited):
        if match := re.match(r"\s*([A-Z]{2}):?([A-Z]{0,2}\d{4,}):?([A-Z]\d?)?\b", text):
            return match[1], match[2], match[3] or ""
    return "", "", ""


def filing(number: str, date: str) -> Filing:
    match = APPLICATION.fullmatch(number)
    if not match:
        return Filing("", "")
    return Filing(match[2] or "WO", match[1] or match[3], date.replace("-", ""))


def classes_of(element: Element) -> list[str]:
    return element.get("class", "").split()


def text_of(page: Element) -> Element:
    """The patent itself, in the tags of ST.36, without the lists of citations and events around it."""
    root = page.makeelement("patent-document")
    for element in list(page.iter(etree.Element)):
        part = next((part for part in PARTS if part in (element.tag, *classes_of(element))), None)
        if part and root not in element.iterancestors() and not is_frame(element):
            element.tag, element.tail = part, None
            root.append(element)
    if not len(root):
        etree.SubElement(root, "description").extend(page.xpath("//patent-tables"))  # type: ignore[arg-type]
    root.set("lang", next(filter(None, (part.get("lang") for part in root)), ""))
    for element in root.iterfind("*//*"):
        classes = classes_of(element)
        if "google-src-text" in classes:  # the original of a translated sentence, which the page hides
            element.tag = "template"
        elif element.tag in BY_TAG:
            element.tag = BY_TAG[element.tag]
        elif element.tag == "div":
            element.tag = next((BY_CLASS[name] for name in classes if name in BY_CLASS), "span")
        elif element.tag == "img":
            name_image(element)
    etree.strip_elements(root, *FURNITURE, with_tail=False)
    etree.strip_tags(root, "span", "a", "figure-callout")
    for tgroup in root.iter("tgroup"):
        restore_spans(tgroup)
    for script in root.iter("sub", "sup"):
        unindent(script)
    return root


def is_frame(element: Element) -> bool:
    """A browser saves the text inside panels that bear the same class names."""
    return element.tag not in PARTS and element.find(".//patent-text") is not None


def name_image(picture: Element) -> None:
    """A browser that saves the whole page points each image at the folder beside it."""
    source = unquote(picture.get("src", ""))
    saved = source and not re.match(r"[a-z]*:|//", source)
    picture.set("file", source if saved else picture.get("file") or source.rpartition("/")[2][:200])


def restore_spans(tgroup: Element) -> None:
    """Spans keep their CALS attributes, but for tables that an office gave in HTML."""
    if rows := tgroup.findall("row"):
        etree.SubElement(tgroup, "tbody").extend(rows)
    if tgroup.xpath(".//entry[@namest or @morerows]") or not tgroup.xpath(".//entry[@colspan or @rowspan]"):
        return
    entries = [row.findall("entry") for row in tgroup.iterfind("*/row")]
    cells = flow(
        [Cell(EMPTY, rows=span(e, "rowspan"), columns=span(e, "colspan")) for e in row] for row in entries
    )
    for entry, cell in zip(chain(*entries), cells, strict=True):
        entry.set("namest", str(cell.column + 1))
        entry.set("nameend", str(cell.column + cell.columns))
        entry.set("morerows", str(cell.rows - 1))


def span(entry: Element, name: str) -> int:
    return int(count) if re.fullmatch(r"[1-9]\d{0,2}", count := entry.get(name, "")) else 1


def unindent(script: Element) -> None:
    """Undoes a pretty-printer that gave a subscript lines of its own."""
    if not re.fullmatch(r"\n +\S.*\n +", script.text or "", re.DOTALL):
        return
    script.text = (script.text or "").strip()
    if script.tag == "sub" and re.match(r"\s+[A-Z)\](]", script.tail or ""):
        script.tail = (script.tail or "").lstrip()
