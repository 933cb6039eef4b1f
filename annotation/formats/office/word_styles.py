"""Word's effective formatting: document defaults, then styles, then what is set directly."""

import re
from collections.abc import Iterator

from lxml.etree import _Element as Element

from annotation.formats.office.word import W, WordFile, is_on, value

Settings = dict[str, str]  # by element or attribute: "b", "jc", "ascii"
FROM_TABLES = ("ascii", "hAnsi", "vertAlign", "vanish", "strike", "dstrike")  # these change what a cell says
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
        table = next(paragraph.iterancestors(W + "tbl"), None)
        style = (
            None
            if table is None
            else value(next(table.iterchildren(W + "tblPr", W + "tr"), None), "tblStyle")
        )
        given = {k: v for k, v in self._inherited(style, "rPr").items() if k in FROM_TABLES}
        return self.defaults["rPr"] | given, self._inherited(self.id(paragraph), "rPr")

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
