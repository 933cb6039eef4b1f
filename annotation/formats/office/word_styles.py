"""Word's effective formatting: document defaults, then styles, then what is set directly."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from annotation.formats.office.word import W, WordFile, is_on, value, visible

Settings = dict[str, str]  # by element or attribute: "b", "jc", "ascii"
FROM_TABLES = ("ascii", "hAnsi", "vertAlign", "vanish", "strike", "dstrike")  # these change what a cell says
LOOK = {
    "firstRow": 0x20,
    "lastRow": 0x40,
    "firstColumn": 0x80,
    "lastColumn": 0x100,
    "noHBand": 0x200,
    "noVBand": 0x400,
}
TOGGLES = ("b", "i", "caps", "smallCaps", "strike", "vanish")


def settings(properties: Element | None) -> Settings:
    """The content of a w:rPr or w:pPr."""
    found: Settings = {}
    for child in () if properties is None else properties.iterchildren(W + "*"):
        name = child.tag[len(W) :]
        if name == "numPr":
            found |= settings(child)
        elif name == "rFonts":
            for slot in ("ascii", "hAnsi"):
                if font := child.get(f"{W}{slot}Theme") or child.get(W + slot):
                    found[slot] = font
        elif name == "ind":
            if hanging := child.get(W + "hanging"):
                found["indent"] = "-" + hanging
            elif first := child.get(W + "firstLine"):
                found["indent"] = first
        else:
            found[name] = child.get(W + "val", "")
    return found


def whole(text: str | None, default: int = 0) -> int:
    digits = re.match(r"-?\d{1,9}", text or "")
    return int(digits[0]) if digits else default


def styled_parts(table: Element, own: Element | None, styled: Element | None) -> dict[Element, list[str]]:
    """The parts of its style that each cell lies in, weakest first, from its w:tblPr and its style's."""
    mask = value(own, "tblLook") or ""
    bits = int(mask, 16) if re.fullmatch("[0-9A-Fa-f]{1,4}", mask) else 0
    on = {name for name, bit in LOOK.items() if is_on(value(own, "tblLook", name) or None) or bits & bit}
    high, wide = (max(whole(value(styled, f"tblStyle{side}BandSize")), 1) for side in ("Row", "Col"))
    rows, found = list(visible(table, W + "tr")), {}
    for r, row in enumerate(rows):
        cells = list(visible(row, W + "tc"))
        top, bottom = "firstRow" in on and r == 0, "lastRow" in on and r == len(rows) - 1
        for c, cell in enumerate(cells):
            left, right = "firstColumn" in on and c == 0, "lastColumn" in on and c == len(cells) - 1
            parts = {
                f"band{(c - ('firstColumn' in on)) // wide % 2 + 1}Vert": not (
                    "noVBand" in on or left or right
                ),
                f"band{(r - ('firstRow' in on)) // high % 2 + 1}Horz": not ("noHBand" in on or top or bottom),
                **{"firstCol": left, "lastCol": right, "firstRow": top, "lastRow": bottom},
                **{"nwCell": top and left, "neCell": top and right},
                **{"swCell": bottom and left, "seCell": bottom and right},
            }
            found[cell] = [part for part, holds in parts.items() if holds]
    return found


class Styles:
    def __init__(self, word: WordFile) -> None:
        root = word.styles if word.styles is not None else word.body.makeelement("styles")
        self.by_id = {style.get(W + "styleId"): style for style in root.iter(W + "style")}
        plain = (s for s in self.by_id.values() if s.get(W + "type") == "paragraph")
        self.default = next((s.get(W + "styleId") for s in plain if is_on(s.get(W + "default"))), None)
        self.defaults = {
            kind: settings(root.find(f"{W}docDefaults/{W}{kind}Default/{W}{kind}")) for kind in ("pPr", "rPr")
        }
        self.resolved: dict[tuple[str | None, str], Settings] = {}
        self.by_part: dict[str | None, dict[str, Settings]] = {}
        self.parts: dict[Element, dict[Element, list[str]]] = {}  # by table and cell

    def id(self, paragraph: Element) -> str | None:
        named = value(paragraph, "pPr/pStyle")
        return named if named in self.by_id else self.default

    def name(self, paragraph: Element) -> str:
        return value(self.by_id.get(self.id(paragraph)), "name") or ""

    def paragraph(self, paragraph: Element) -> Settings:
        direct = settings(paragraph.find(W + "pPr"))
        return self.defaults["pPr"] | self._inherited(self.id(paragraph), "pPr") | direct

    def beneath_runs(self, paragraph: Element) -> tuple[Settings, Settings]:
        """What the defaults and the table's style give its runs, and what its own style does."""
        cell = next(paragraph.iterancestors(W + "tc"), None)
        given = {} if cell is None else {k: v for k, v in self._from_table(cell).items() if k in FROM_TABLES}
        return self.defaults["rPr"] | given, self._inherited(self.id(paragraph), "rPr")

    def _from_table(self, cell: Element) -> Settings:
        if (table := next(cell.iterancestors(W + "tbl"), None)) is None:
            return {}
        properties = next(table.iterchildren(W + "tblPr", W + "tr"), None)
        style = value(properties, "tblStyle")
        given = self._inherited(style, "rPr")
        if by_part := self._by_part(style):
            if table not in self.parts:
                self.parts[table] = styled_parts(table, properties, self.by_id[style].find(W + "tblPr"))
            for part in self.parts[table].get(cell, ()):
                given = given | by_part.get(part, {})
        return given

    def _by_part(self, style: str | None) -> dict[str, Settings]:
        """What a table's style gives its first row, its last column and so on, if that changes any text."""
        if style not in self.by_part:
            found: dict[str, Settings] = {}
            for ancestor in self._lineage(style):
                for part in ancestor.iterfind(W + "tblStylePr"):
                    name = part.get(W + "type", "")
                    found[name] = settings(part.find(W + "rPr")) | found.get(name, {})
            self.by_part[style] = {name: s for name, s in found.items() if s.keys() & FROM_TABLES}
        return self.by_part[style]

    def run(self, beneath: tuple[Settings, Settings], run: Element) -> Settings:
        direct = settings(run.find(W + "rPr"))
        base, outer = beneath
        inner = self._inherited(direct.get("rStyle"), "rPr")
        # Emphasis inside an italic style is upright: between kinds of style, these settings toggle.
        toggled = {
            name: str(int(is_on(outer[name]) != is_on(inner[name])))
            for name in TOGGLES
            if name in outer and name in inner
        }
        return base | outer | inner | toggled | direct

    def _inherited(self, style: str | None, kind: str) -> Settings:
        if (style, kind) not in self.resolved:
            merged: Settings = {}
            for ancestor in self._lineage(style):
                merged = settings(ancestor.find(W + kind)) | merged
            self.resolved[style, kind] = merged
        return self.resolved[style, kind]

    def _lineage(self, style: str | None) -> Iterator[Element]:
        seen = set()
        while style in self.by_id and style not in seen:
            seen.add(style)
            yield self.by_id[style]
            style = value(self.by_id[style], "basedOn")
