"""A Word paragraph's runs as they show, with all tracked changes accepted."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from msgspec import Struct
from msgspec.structs import replace

from annotation.formats.base.fonts import symbol_font
from annotation.formats.base.text import PLAIN, REVERSED, Element, Format, Level, Text, TextBuilder
from annotation.formats.office.package import link_id
from annotation.formats.office.word import W, WordFile, is_on, value, visible
from annotation.formats.office.word_equations import EQUATIONS, M, field_mathml, mathml, node
from annotation.formats.office.word_numbering import NoteMarks
from annotation.formats.office.word_styles import Settings, Styles, whole

LEVELS: dict[str | None, Level] = {"subscript": "sub", "superscript": "sup"}
CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": " ", W + "cr": " ", W + "noBreakHyphen": "-"}
SYMBOL_EX = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}symEx"
PICTURES = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}blip",
    "{urn:schemas-microsoft-com:vml}imagedata",
)
DRAWINGS = (W + "drawing", W + "pict", W + "object")
NOTE_REFERENCES = (W + "footnoteReference", W + "endnoteReference")
CONTENT = (
    *(W + tag for tag in ("t", "sym", "fldChar", "instrText", "rubyBase", "footnoteRef", "endnoteRef")),
    *(M + "t", SYMBOL_EX, *CHARACTERS, *DRAWINGS, *NOTE_REFERENCES),
)
UNREADABLE_SIZE = 4  # half-points
# Fields that show nothing, or may rightly have an empty result.
SILENT_FIELDS = re.compile(r"(?i)(?:XE|TC|TA|RD|SET|ASK|ADDIN|PRIVATE|PRINT|FORMTEXT|HYPERLINK|SEQ.*\\h)\b|$")


class Run(Struct, gc=False):
    """Characters, or else a formula, a picture or a doubt."""

    text: str = ""
    look: Format = PLAIN
    settings: Settings = {}
    formula: Element | None = None
    image: str = ""
    doubt: str = ""
    is_mark: bool = False  # of a note


@dataclass
class Field:
    form: Element | None = None  # w:ffData
    code: str = ""
    in_result: bool = False


def written(runs: Iterable[Run]) -> TextBuilder:
    builder = TextBuilder()
    for run in runs:
        builder.gap |= run.is_mark and builder.ends_in_number("sup")
        builder.write(run.text, run.look)
        if run.formula is not None:
            builder.formula(run.formula, run.look.level)
        if run.image:
            builder.picture(run.image)
        builder.doubts += [run.doubt] if run.doubt else []
    return builder


class Runs:
    """Paragraphs must be passed in order, since a field may go on through several."""

    def __init__(self, word: WordFile, *, marks: bool = True) -> None:
        """Without `marks`, references to footnotes and endnotes show as nothing."""
        self.styles, self.marks = Styles(word), NoteMarks(word) if marks else None
        self.links = word.package.links(word.package.main)
        self.fields: list[Field] = []

    def text(self, paragraphs: list[Element]) -> Text:
        return written(self.of(paragraphs)).build()

    def of(self, paragraphs: list[Element]) -> list[Run]:
        """Of paragraphs that show as one."""
        runs = [run for each in paragraphs for run in self._inside(each, self.styles.beneath_runs(each))]
        self.fields = [field for field in self.fields if field.in_result]  # one that never ends hides nothing
        worded = [run for run in runs if run.text.strip()]
        _level_by_position(worded)
        _underline_signs(worded)
        if 0 < sum(whole(run.settings.get("sz"), 20) <= UNREADABLE_SIZE for run in worded) < len(worded):
            runs.append(Run(doubt="Part of it is printed too small to be seen."))
        if any(part.get(W + "val") == "rtl" for each in paragraphs for part in each.iter(W + "bdo")):
            runs.append(Run(doubt=REVERSED))
        white = [run for run in worded if run.settings.get("color", "").upper() == "FFFFFF"]
        # A paragraph that is all white may stand on a shape or a table style's shading.
        if 0 < len(white) < len(worded) and not _is_shaded(paragraphs[0]):
            for run in white:
                run.look = replace(run.look, blends="highlight" not in run.settings)
        return runs

    def _inside(self, parent: Element, base: tuple[Settings, Settings]) -> Iterator[Run]:
        def read_run(run: Element) -> tuple[str, Format]:
            text = "".join(part.text or "" for part in run.iter(M + "t", W + "t"))
            return text, _format(self.styles.run(base, run))

        for child in visible(parent, W + "r", M + "r", *EQUATIONS, W + "fldSimple"):
            if child.tag in EQUATIONS:
                before = child.getprevious()
                yield from [Run(" ")] if before is not None and before.tag == child.tag else []
                settings = self.styles.run(base, next(child.iter(M + "r"), child))
                yield Run(settings=settings, formula=node("math", mathml(child, read_run)))
            elif child.tag == W + "fldSimple":
                result = list(self._inside(child, base))
                yield from result or self._field(Field(code=child.get(W + "instr", "")), {})
            else:
                yield from self._run(child, base)

    def _run(self, run: Element, base: tuple[Settings, Settings]) -> Iterator[Run]:
        settings = self.styles.run(base, run)
        for part in visible(run, *CONTENT):
            if part.tag == W + "fldChar":
                shown: Iterable[Run] = self._field_mark(part, settings)
            elif part.tag == W + "instrText":
                if self.fields:
                    self.fields[-1].code += part.text or ""
                continue
            elif part.tag == W + "rubyBase":
                shown = self._inside(part, base)
            else:
                shown = self._content(part, settings)
            shown = list(shown)
            if not is_on(settings.get("vanish")) and all(f.in_result and not _choice(f) for f in self.fields):
                yield from shown

    def _content(self, part: Element, settings: Settings) -> Iterator[Run]:
        look = _format(settings)
        if part.tag in DRAWINGS:
            yield from self._drawing(part)
        elif part.tag in NOTE_REFERENCES or part.tag.endswith("noteRef"):
            if self.marks:
                yield Run(self.marks.of(part), replace(look, level="sup", font=""), settings, is_mark=True)
        elif part.tag in (W + "sym", SYMBOL_EX):
            named = {str(key).rpartition("}")[2]: str(text) for key, text in part.items()}
            code = named.get("char", "").upper()
            character = chr(int(code, 16)) if re.fullmatch("(?!D[89A-F])1?[0-9A-F]{2,4}", code) else "\ufffd"
            yield Run(character, replace(look, font=symbol_font(named.get("font"))), settings)
        elif text := CHARACTERS.get(part.tag, part.text):
            # Word has one font for ASCII and another for the rest.
            other = replace(look, font=symbol_font(settings.get("hAnsi")) or look.font)
            for piece in [text] if other == look else re.findall(r"[\0-\x7f]+|[^\0-\x7f]+", text):
                yield Run(piece, look if piece.isascii() else other, settings)

    def _drawing(self, drawing: Element) -> Iterator[Run]:
        parts = list(visible(drawing, *PICTURES, W + "txbxContent"))
        for picture in parts:
            if link := self.links.get(
                link_id(picture, "embed") or link_id(picture, "id") or link_id(picture, "link")
            ):
                yield Run(image=posixpath.basename(link.part.replace("\\", "/")))
        programs = " ".join(embedded.get("ProgID", "") for embedded in drawing.iter("{*}OLEObject"))
        floats = drawing.find("{*}anchor") is not None or any(
            "absolute" in e.get("style", "") for e in drawing
        )
        if re.search("Equation|MathType|Excel", programs):
            yield Run(doubt="It holds an embedded equation or sheet, which was not read.")
        elif not parts and not floats:
            yield Run(doubt="It holds a drawn shape, chart or control, which was not read.")

    def _field_mark(self, mark: Element, settings: Settings) -> list[Run]:
        kind = mark.get(W + "fldCharType")
        if kind == "begin":
            self.fields.append(Field(mark.find(W + "ffData")))
        elif kind == "separate" and self.fields:
            self.fields[-1].in_result = True
        elif self.fields:
            field = self.fields.pop()
            return self._field(field, settings) if _choice(field) or not field.in_result else []
        return []

    def _field(self, field: Field, settings: Settings) -> list[Run]:
        """What Word shows for a field whose result it doesn't store."""
        look, code = _format(settings), field.code.strip()
        name, _, rest = code.partition(" ")
        if choice := _choice(field):
            return [Run(choice, replace(look, font=""), settings)]
        if name.upper() == "EQ":
            return [Run(look=look, settings=settings, formula=node("math", field_mathml(rest)))]
        if name.upper() == "MACROBUTTON":
            return [Run(rest.strip().partition(" ")[2], look, settings)]
        if sign := re.match(r"(?i)SYMBOL +(?:0x([\da-f]{2,4})|(\d{2,4}))\b(?:.*\\f +\"?([^\"\\]*))?", code):
            number = int(sign[1], 16) if sign[1] else int(sign[2])
            font = symbol_font(sign[3]) if sign[3] else look.font
            character = "\ufffd" if 0xD800 <= number < 0xE000 else chr(number)
            return [Run(character, replace(look, font=font), settings)]
        return (
            [] if SILENT_FIELDS.match(code) else [Run(doubt="It holds a field whose result was not saved.")]
        )


def _choice(field: Field) -> str:
    """What is ticked or chosen in a form's field."""
    if field.form is None:
        return ""
    if (box := field.form.find(W + "checkBox")) is not None:
        checked = value(box, "checked")
        return "☒" if is_on(value(box, "default") if checked is None else checked) else "☐"
    entries = [entry.get(W + "val", "") for entry in field.form.iter(W + "listEntry")]
    chosen = whole(value(field.form, "ddList/result") or value(field.form, "ddList/default"))
    return entries[chosen] if 0 <= chosen < len(entries) else ""


def _format(settings: Settings) -> Format:
    return Format(
        LEVELS.get(settings.get("vertAlign")),
        symbol_font(settings.get("ascii")),
        hidden=is_on(settings.get("vanish")),
        struck=is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
    )


def _underline_signs(runs: list[Run]) -> None:
    """A line that goes on beneath a sign's neighbours is only emphasis."""
    lined = [False, *(is_on(run.settings.get("u")) for run in runs), False]
    for place, run in enumerate(runs):
        if lined[place : place + 3] == [False, True, False]:
            run.look = replace(run.look, underlined=True)


def _level_by_position(runs: list[Run]) -> None:
    """Scripts that were shifted by hand, or by a converter from PDF, which shifts whole lines too."""
    heights = [whole(run.settings.get("position")) for run in runs]
    if len(set(heights)) < 2:
        return
    sizes = [whole(run.settings.get("sz"), 20) for run in runs]
    size, line = max(zip(sizes, heights, strict=True), key=lambda pair: (pair[0], -abs(pair[1])))
    for run, height, own in zip(runs, heights, sizes, strict=True):
        shifted = abs(height - line) >= (2 if own < size else 4)  # half-points
        if shifted and not run.look.level and len(run.text) < 12:
            run.look = replace(run.look, level="sup" if height > line else "sub")


def _is_shaded(paragraph: Element) -> bool:
    cell = next(paragraph.iterancestors(W + "tc"), paragraph)
    return any(
        shade.get(W + "fill", "auto").upper() not in ("AUTO", "FFFFFF") for shade in cell.iter(W + "shd")
    )
