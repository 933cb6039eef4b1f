"""The markup inside a patent's text that changes what it says: deletions, overbars and fractions."""

import re

from lxml import etree

from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.formulas import overlined
from annotation.formats.base.text import PLAIN, Element, Format, doubt_in, restyle

# Tags that give just their content, in ST.36 and in the USPTO's two older formats.
INLINE = frozenset(
    """b i u smallcaps pre ins chemistry chem maths figref crossref claim-ref patcit nplcit text bio-deposit
    ul ol dl tables table title tgroup colspec spanspec thead tbody tfoot row entry entrytbl span a font
    highlight bold italic underline footnote footnote-reference cross-reference dependent-claim-reference
    chemistry-cwu chemistry-chemdraw-file chemistry-mol-file math-cwu mathematica-file in-line-formula
    PTEXT PDAT STEXT HIL BOLD ITALIC ULINE SMALLCAPS CWU CHEM-US CHEMCDX CHEMMOL MATH-US MATHEMATICA MATHML F
    FGREF CLREF CRF TBLREF SEQREF DFREF FOO FOR INS-S INS-E DEL-S DEL-E""".split()  # noqa: SIM905
)
LOOKS = {
    **dict.fromkeys(("o", "ov", "overscore", "overline"), Format(overlined=True)),
    **dict.fromkeys(("del", "s", "strike"), Format(struck=True)),
}
UNDERLINES = ("u", "underline", "ULINE")
STYLED = ("font", "span", *UNDERLINES)
MEANINGFUL_STYLE = re.compile(
    "vertical-align|display|visibility|position|through|strike|overline|symbol|dings"
)
DELETION = {"delete-start": True, "DEL-S": True, "delete-end": False, "DEL-E": False}
DELETED = "Text that a reissue deletes, and prints in brackets, was left out."
SPELT_OUT = re.compile(r"(√?){(overscore|fraction|(?:square root|circumflex|tilde|dot) over) ?\(([^{}]*)\)}")
ACCENTS = {"circumflex over": "\u0302", "tilde over": "\u0303", "dot over": "\u0307"}
BRACED_TEXTS = etree.XPath(".//text()[contains(., ')}')]")


def resolve_spelt_out(table: Element) -> None:
    """The USPTO describes what it prints over a character: P{overscore (1)}, 2{square root over (3)}."""
    if b"}" not in etree.tostring(table, method="text", encoding="utf-8"):
        return
    for text in BRACED_TEXTS(table):  # type: ignore[union-attr]
        holder, side = text.getparent(), "tail" if text.is_tail else "text"  # type: ignore[union-attr]
        setattr(holder, side, SPELT_OUT.sub(_printed, str(text)))


def _printed(match: re.Match[str]) -> str:
    sign, kind, inner = match[1], match[2], match[3].strip()
    joins_next = match.string[match.end() : match.end() + 1].isalnum()
    if kind == "square root over":
        return f"√{inner}" if re.fullmatch(r"[\d.]+|\w", inner) and not joins_next else f"√({inner})"
    if kind == "fraction":
        after_number = match.string[match.start() - 1 : match.start()].isdecimal()
        return sign + " " * after_number + inner + " " * joins_next
    if kind == "overscore":
        return sign + overlined(inner)
    return sign + ("^" if (kind, inner) == ("circumflex over", "") else inner + ACCENTS[kind])


def resolve_inline(root: Element) -> None:
    """Rewrites it as plain text, with a doubt where something is left out."""
    marks: list[Element] = []
    for element in list(root.iter(etree.PI, "DEL-S", "DEL-E", "fraction", *STYLED, *LOOKS)):
        name = _name(element)
        if name in DELETION:
            marks.append(element)
            if name == "DEL-S" and (len(element) or element.text):  # it encloses what it deletes
                marks.append(etree.SubElement(element, "DEL-E"))
        elif name == "img":  # a character that the USPTO's type lacks
            picture = root.makeelement("img", {"file": element.get("file") or "", "img-content": "character"})
            picture.tail, element.tail = element.tail, None
            element.addnext(picture)
        elif element.tag == "fraction":
            for bar in element.findall("over"):
                bar.tag, bar.text = "span", "/" + (bar.text or "")
            element.tag, element.text = "span", " " + (element.text or "")
        elif element.tag in STYLED:
            _resolve_styled(element)
        elif element.tag in LOOKS:
            for part in list(element.iter("*")):
                restyle(part, LOOKS[element.tag])
            element.tag = "span"
    if marks:
        _delete(root, marks)


def _resolve_styled(element: Element) -> None:
    style = element.get("style", "").lower()
    if MEANINGFUL_STYLE.search(style):
        doubt_in(element, f"Its style “{style[:40]}” was not applied.")
    look = Format(font=symbol_font(element.get("face")), underlined=element.tag in UNDERLINES)
    for part in list(element.iter("*")) if look != PLAIN else ():
        restyle(part, look)


def _name(node: Element) -> str:
    return str(node.target) if isinstance(node, etree._ProcessingInstruction) else node.tag


def _delete(root: Element, marks: list[Element]) -> None:
    """A deletion runs from one mark to another, through any cells and paragraphs between them."""
    unclosed = marks[-1].getparent() if DELETION[_name(marks[-1])] else None
    deleting = False
    emptied: dict[Element, None] = {}
    for event, node in etree.iterwalk(root, ("start", "end", "pi")):
        deleting = (
            deleting and node is not unclosed if event == "end" else DELETION.get(_name(node), deleting)
        )
        side, holder = ("text", node) if event == "start" else ("tail", node.getparent())
        if deleting and holder is not None and (getattr(node, side) or "").strip():
            setattr(node, side, "")
            emptied[holder] = None
    for holder in emptied:
        doubt_in(holder, DELETED)
