"""Word's effective formatting: document defaults, then styles, then what is set directly."""

import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase

from lxml.etree import _Element as Element

from annotation.formats.office.word import W, WordFile, is_on, value

Settings = dict[str, str]  # by element, or element.attribute: "b", "jc", "ind.hanging"
TOGGLES = ("b", "i", "caps", "smallCaps")
ROMAN = (("l", 50), ("xl", 40), ("x", 10), ("ix", 9), ("v", 5), ("iv", 4), ("i", 1))


def settings(properties: Element | None) -> Settings:
    """The content of a w:rPr or w:pPr."""
    found: Settings = {}
    for child in () if properties is None else properties.iterchildren(W + "*"):
        name = child.tag[len(W) :]
        if name == "numPr":
            found |= settings(child)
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

    def run(self, paragraph_style: str | None, run: Element) -> Settings:
        direct = settings(run.find(W + "rPr"))
        outer, inner = self._inherited(paragraph_style, "rPr"), self._inherited(direct.get("rStyle"), "rPr")
        # Emphasis inside an italic style is upright: between kinds of style, these settings toggle.
        toggled = {
            name: str(int(is_on(outer[name]) != is_on(inner[name])))
            for name in TOGGLES
            if name in outer and name in inner
        }
        return self.defaults["rPr"] | outer | inner | toggled | direct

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


class Numbering:
    """Counts automatic numbers, so paragraphs must be passed in order."""

    def __init__(self, word: WordFile) -> None:
        root = word.numbering if word.numbering is not None else word.body.makeelement("numbering")
        abstract = {a.get(W + "abstractNumId"): a for a in root.iter(W + "abstractNum")}
        self.lists: dict[str | None, tuple[str | None, dict[int, Element]]] = {}
        for instance in root.iter(W + "num"):
            shared = value(instance, "abstractNumId")
            if shared in abstract:
                levels = [*abstract[shared].iter(W + "lvl"), *instance.iter(W + "lvl")]
                restarts = instance.find(f".//{W}startOverride") is not None
                counter = f"own {instance.get(W + 'numId')}" if restarts else shared
                self.lists[instance.get(W + "numId")] = counter, {whole(e.get(W + "ilvl")): e for e in levels}
        self.counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)

    def next(self, paragraph: Settings) -> str:
        counter, levels = self.lists.get(paragraph.get("numId", ""), (None, {}))
        depth = whole(paragraph.get("ilvl"))
        if depth not in levels:
            return ""
        if value(levels[depth], "numFmt") == "bullet":
            return "•"
        counts = {level: count for level, count in self.counts[counter].items() if level <= depth}
        self.counts[counter] = counts | {depth: counts.get(depth, -1) + 1}

        def printed(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            number = whole(value(levels.get(level), "start"), 1) + self.counts[counter].get(level, 0)
            return _spell(number, value(levels.get(level), "numFmt") or "")

        return re.sub(r"%(\d)", printed, (value(levels[depth], "lvlText") or "")[:60]).strip()


def _spell(number: int, form: str) -> str:
    if form.endswith("Letter") and 0 < number <= 26:
        text = ascii_lowercase[number - 1]
    elif form.endswith("Roman") and 0 < number < 90:
        text = ""
        for letters, worth in ROMAN:
            times, number = divmod(number, worth)
            text += letters * times
    else:
        text = str(number)
    return text.upper() if form.startswith("upper") else text
