"""The numbers that Word counts by itself: those of lists, and the marks of footnotes and endnotes."""

import re
from collections import defaultdict

from annotation.formats.base.counting import spell
from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.text import Element, Format, Text, plain
from annotation.formats.office.word import W, WordFile, is_on, value, visible
from annotation.formats.office.word_styles import Settings, whole


class Numbering:
    """Counts automatic numbers, so paragraphs must be passed in order."""

    def __init__(self, word: WordFile) -> None:
        root = word.numbering if word.numbering is not None else word.body.makeelement("numbering")
        abstract = {a.get(W + "abstractNumId"): a for a in root.iter(W + "abstractNum")}
        by_style = {value(a, "styleLink"): key for key, a in abstract.items() if value(a, "styleLink")}
        self.lists: dict[str | None, tuple[str | None, dict[int, Element]]] = {}
        self.restarts: dict[tuple[str | None, int], int] = {}  # each holds once, when its list is first used
        for instance in root.iter(W + "num"):
            shared, own = value(instance, "abstractNumId"), instance.get(W + "numId")
            shared = by_style.get(value(abstract.get(shared), "numStyleLink"), shared)
            if shared in abstract:
                levels = [*abstract[shared].iter(W + "lvl"), *instance.iter(W + "lvl")]
                self.lists[own] = shared, {whole(level.get(W + "ilvl")): level for level in levels}
            for override in instance.iter(W + "lvlOverride"):
                if start := value(override, "startOverride"):
                    self.restarts[own, whole(override.get(W + "ilvl"))] = whole(start)
        self.numbers: defaultdict[str | None, dict[int, int]] = defaultdict(dict)

    def bullet(self, paragraph: Settings) -> Text:
        """The sign itself, where `next` gives any bullet as •."""
        level = self.lists[paragraph["numId"]][1][whole(paragraph.get("ilvl"))]
        look = Format(font=symbol_font(value(level, "rPr/rFonts", "ascii")))
        sign, doubt = look.shown((value(level, "lvlText") or "")[:9])
        return plain(sign).doubted(doubt)

    def next(self, paragraph: Settings) -> str:
        counter, levels = self.lists.get(paragraph.get("numId", ""), (None, {}))
        depth = whole(paragraph.get("ilvl"))
        if depth not in levels:
            return ""
        if value(levels[depth], "numFmt") == "bullet":
            return "•"
        earlier = self.numbers[counter]
        numbers = {n: earlier.get(n, whole(value(levels[n], "start"))) for n in levels if n <= depth}
        numbers[depth] = self.restarts.pop((paragraph["numId"], depth), numbers[depth] + (depth in earlier))
        self.numbers[counter] = numbers

        def printed(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            return spell(numbers.get(level, 1), value(levels.get(level), "numFmt") or "")

        return re.sub(r"%(\d)", printed, (value(levels[depth], "lvlText") or "")[:60]).strip()


class NoteMarks:
    def __init__(self, word: WordFile) -> None:
        self.marks: dict[tuple[str, str | None], str] = {}
        for kind, form in (("footnote", "decimal"), ("endnote", "lowerRoman")):
            if getattr(word, f"{kind}s") is None:
                continue
            options = word.body.find(f".//{W}sectPr/{W}{kind}Pr")
            counted = (
                r
                for r in visible(word.body, f"{W}{kind}Reference")
                if not is_on(r.get(W + "customMarkFollows"))
            )
            for number, reference in enumerate(counted, whole(value(options, "numStart"), 1)):
                self.marks[kind, reference.get(W + "id")] = spell(number, value(options, "numFmt") or form)

    def of(self, mark: Element) -> str:
        """Of a reference to a note, or of the place for its mark in the note itself."""
        holder = next(mark.iterancestors(W + "footnote", W + "endnote"), mark)
        kind = "footnote" if mark.tag.startswith(W + "foot") else "endnote"
        return self.marks.get((kind, holder.get(W + "id")), "")
