"""Prints tables as the offices do, and scans the result. The fonts are those that matplotlib brings."""

import io
import math
import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

import matplotlib
import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from modelling.core.tables import Table

WIDTH, HEIGHT, TOP, BOTTOM = 595, 842, 750, 90
FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
LEVELLED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+−" * 2)
PROSE = (
    "The mixture was stirred overnight at room temperature, washed twice with brine and dried over sodium "
    "sulfate. Each sample was then tested three times under the conditions that were described above, and "
    "the mean of the three was recorded."
)


@dataclass(frozen=True)
class Style:
    head: str
    font: str
    size: float  # of a table's letters, in points
    text_size: float
    rules: str  # "grid", "heavy", "light" or "none"
    continued: str | None  # what stands over a later part; None if not even the header is repeated
    columns: int = 1
    numbered: bool = False  # every fifth line


STYLES = {
    "ep": Style("EP 9 900 001 B1", "DejaVuSans", 8, 8.5, "grid", "(continued)", numbered=True),
    "wo": Style("WO 2030/900001" + " " * 110 + "PCT/US2030/900001", "STIXGeneral", 11, 12, "grid", None),
    "us": Style("US 9,900,001 B2", "STIXGeneral", 8, 10, "heavy", "{label}-continued", columns=2),
    "article": Style("Journal of Examples 2030, 1, 1", "STIXGeneral", 9, 10, "light", "{label} (continued)"),
    "typed": Style("WO 2030/900002", "STIXGeneral", 11, 12, "none", None, numbered=True),
}


class TooWide(Exception):
    pass


@cache
def font(name):
    pdfmetrics.registerFont(TTFont(name, FONTS / f"{name}.ttf"))
    return name


def paragraph(markup, style, size, **more):
    look = ParagraphStyle("", fontName=font(style.font), fontSize=size, leading=1.2 * size, **more)
    return platypus.Paragraph(markup, look)


def marked_up(text, scripts, size):
    for script in sorted(scripts, key=lambda script: -script.start):
        inner = text[script.start : script.end].translate(LEVELLED)
        rise = (0.35 if script.kind == "sup" else 0.18) * size
        tagged = f"\0{script.kind} size='{0.7 * size}' rise='{rise}'\1{inner}\0/{script.kind}\1"
        text = text[: script.start] + tagged + text[script.end :]
    return escape(text).replace("\0", "<").replace("\1", ">")


class Structure(platypus.Flowable):
    """Two rings, a chain and two atoms' letters."""

    width, height = 100, 50

    def wrap(self, *room):
        return Structure.width, Structure.height

    def draw(self):
        self.canv.setLineWidth(0.6)
        for x in (30, 54.2):
            ring = [
                (x + 14 * math.sin(n * math.pi / 3), 25 + 14 * math.cos(n * math.pi / 3)) for n in range(7)
            ]
            self.canv.lines([(*a, *b) for a, b in zip(ring, ring[1:], strict=False)])  # noqa: RUF007
        self.canv.lines([(66.3, 32, 77, 38), (17.9, 18, 10, 13)])
        self.canv.setFont(font("DejaVuSans"), 8)
        self.canv.drawString(78, 37, "OH")
        self.canv.drawString(4, 8, "F")


def column_widths(table, style, room, padding):
    def width(text):
        return pdfmetrics.stringWidth(text, font(style.font), style.size) + 2 * padding + 1

    merged = {(span.row, span.column) for span in table.spans if span.columns > 1}
    least, most = [0.0] * len(table.rows[0]), [0.0] * len(table.rows[0])
    for r, row in enumerate(table.rows):
        for c, text in enumerate(row):
            if (r, c) not in merged:
                least[c] = max(least[c], *map(width, text.split() or [""]))
                most[c] = max(
                    most[c], least[c], width(text) if r >= table.header_rows else min(width(text), 55)
                )
    for image in table.images:
        least[image.column] = most[image.column] = Structure.width + 2 * padding
    if sum(most) <= room:
        spare = min((room - sum(most)) / len(most), math.inf if style.rules == "heavy" else 25)
        return [wide + spare for wide in most]
    if sum(least) > room or style.rules == "heavy":  # a row of a US table is a printed line
        raise TooWide
    share = (room - sum(least)) / (sum(most) - sum(least))
    return [narrow + share * (wide - narrow) for narrow, wide in zip(least, most, strict=True)]


def as_flowable(table, style, room, rng):
    padding = {"grid": 4, "heavy": 3.5}.get(style.rules, 6)
    widths = column_widths(table, style, room, padding)
    aligned = [
        0,
        *(
            rng.choice((0, 1, 1, 2)) if max(map(len, c[table.header_rows :] or [""])) < 12 else 0
            for c in list(zip(*table.rows, strict=True))[1:]
        ),
    ]
    merged = {(span.row, span.column) for span in table.spans if span.columns > 1}

    def cell(r, c):
        if any((image.row, image.column) == (r, c) for image in table.images):
            return Structure()
        scripts = [s for s in table.scripts if (s.place, s.row, s.column) == ("cell", r, c)]
        centred = (r, c) in merged and (c or r < table.header_rows)
        return paragraph(
            marked_up(table.rows[r][c], scripts, style.size),
            style,
            style.size,
            alignment=1 if centred else aligned[c],
        )

    last, down = (
        table.header_rows - 1,
        2.5 if style.rules == "grid" else 0.3 if style.rules == "heavy" else 1.5,
    )
    commands = [
        ("VALIGN", (0, 0), (-1, -1), rng.choice(("TOP", "MIDDLE")) if style.rules == "grid" else "TOP")
    ]
    commands += [(f"{side}PADDING", (0, 0), (-1, -1), padding) for side in ("LEFT", "RIGHT")]
    commands += [(f"{side}PADDING", (0, 0), (-1, -1), down) for side in ("TOP", "BOTTOM")]
    commands += [
        ("SPAN", (s.column, s.row), (s.column + s.columns - 1, s.row + s.rows - 1)) for s in table.spans
    ]
    if style.rules == "grid":
        commands.append(("GRID", (0, 0), (-1, -1), 0.5, "black"))
    elif style.rules != "none":
        weight = 1.3 if style.rules == "heavy" else 0.6
        commands += [("LINEABOVE", (0, 0), (-1, 0), weight, "black"), ("TOPPADDING", (0, 0), (-1, 0), 5)]
        commands += [
            ("LINEBELOW", (0, -1), (-1, -1), weight, "black"),
            ("BOTTOMPADDING", (0, -1), (-1, -1), 5),
        ]
        if table.header_rows:
            commands += [
                ("LINEBELOW", (0, last), (-1, last), weight, "black"),
                ("VALIGN", (0, 0), (-1, last), "BOTTOM"),
            ]
            commands += [
                ("BOTTOMPADDING", (0, 0), (-1, last), 5),
                ("TOPPADDING", (0, last + 1), (-1, last + 1), 5),
            ]
    cells = [[cell(r, c) for c in range(len(widths))] for r in range(len(table.rows))]
    flowable = Underlined(
        cells, widths, style=commands, repeatRows=table.header_rows if style.continued else 0
    )
    for span in table.spans:
        if span.columns > 1 and span.row + span.rows <= last and style.rules != "grid":
            cells[span.row][span.column].underlined = True
    return flowable


class Underlined(platypus.Table):
    """A heading over several columns has a short rule under it."""

    def _drawCell(self, value, style, corner, size):
        super()._drawCell(value, style, corner, size)
        if any(
            getattr(part, "underlined", False)
            for part in (value if isinstance(value, list | tuple) else [value])
        ):
            self.canv.setLineWidth(0.7)
            self.canv.line(corner[0] + 5, corner[1] + 2, corner[0] + size[0] - 5, corner[1] + 2)


class Printer:
    def __init__(self, style, seed=0):
        self.style, self.rng = style, random.Random(seed)
        self.output = io.BytesIO()
        self.canvas = Canvas(self.output, (WIDTH, HEIGHT), invariant=True)
        self.page = self.paragraphs = 0
        self.new_page()

    def new_page(self, wide=False):
        canvas = self.canvas
        if self.page:
            canvas.showPage()
        self.page, self.column, self.y = self.page + 1, 0, TOP
        self.wide = wide or self.style.columns == 1
        canvas.setFont(font(self.style.font), 10)
        canvas.drawCentredString(WIDTH / 2, HEIGHT - 52, self.style.head)
        canvas.drawCentredString(WIDTH / 2, 50, str(self.page))
        canvas.setFontSize(7)
        for number in range(5, 60, 5) if self.style.numbered else ():
            canvas.drawRightString(50, TOP - 11.8 * number, str(number))

    def next_column(self):
        if self.wide or self.column:
            self.new_page(self.wide)
        else:
            self.column, self.y = 1, TOP

    @property
    def room(self):
        return 450 if self.wide else 217

    def put(self, flowable, gap=6):
        width, height = flowable.wrap(self.room, HEIGHT)
        if self.y - height < BOTTOM:
            self.next_column()
        flowable.drawOn(self.canvas, 75 + 233 * self.column + (self.room - width) / 2, self.y - height)
        self.y -= height + gap

    def text(self, text=PROSE):
        self.paragraphs += 1
        numbered = f"[{self.paragraphs:04}] &nbsp; {escape(text)}"
        self.put(paragraph(numbered, self.style, self.style.text_size, alignment=4))

    def table(self, table):
        """Raises TooWide, and prints nothing, if it doesn't fit the page."""
        style = self.style
        try:
            flowable = as_flowable(table, style, self.room, self.rng)
        except TooWide:
            flowable = as_flowable(table, style, 450, self.rng)
            self.new_page(wide=True)
            self.text()
        flowable.wrap(self.room, HEIGHT)
        needed = 70 + sum(flowable._rowHeights[: table.header_rows + 3])
        if self.y - needed < BOTTOM:
            self.next_column()
        self.y -= 8
        if title := ". ".join(filter(None, (table.label, table.caption))):
            self.put(paragraph(escape(title), style, style.size + 0.5, alignment=1), 5)
        while len(parts := flowable.split(self.room, self.y - BOTTOM)) > 1:
            if style.rules == "heavy":  # no rule closes a part that goes on
                end = len(parts[0]._cellvalues) - 1
                parts[0]._linecmds = [
                    c for c in parts[0]._linecmds if c[0] != "LINEBELOW" or c[1][1] not in (-1, end)
                ]
            self.put(parts[0])
            self.next_column()
            if style.continued:
                self.put(
                    paragraph(style.continued.format(label=table.label), style, style.size, alignment=1), 5
                )
            flowable = parts[1]
            if style.rules in ("heavy", "light"):
                flowable.setStyle(
                    [("LINEABOVE", (0, 0), (-1, 0), 1.3 if style.rules == "heavy" else 0.6, "black")]
                )
        self.put(flowable, 4)
        for number, note in enumerate(table.notes):
            scripts = [script for script in table.scripts if (script.place, script.row) == ("note", number)]
            self.put(paragraph(marked_up(note, scripts, style.size - 1), style, style.size - 1), 1)
        self.y -= 16

    def pdf(self):
        self.canvas.save()
        return self.output.getvalue()


def printed(*tables: Table, style="ep", seed=0):
    """A PDF of the tables, with a paragraph before each and after the last."""
    printer = Printer(STYLES[style], seed)
    for table in tables:
        printer.text()
        printer.table(table)
    printer.text()
    return printer.pdf()


def scans(pdf, seed=0, skew=0.0, turn=0, dpi=300):
    """Each page blurred, slanted by up to `skew` degrees, roughened, specked, and cut to black and white."""
    rng = np.random.default_rng(seed)
    for page in pypdfium2.PdfDocument(pdf):
        image = page.render(scale=dpi / 72, grayscale=True, rotation=turn).to_pil()
        image = image.rotate(rng.uniform(-skew, skew), Image.Resampling.BILINEAR, fillcolor=255)
        gray = np.array(image.filter(ImageFilter.GaussianBlur(0.7 * dpi / 300)), np.int16)
        edges = gray < 250
        gray[edges] += rng.normal(0, 14, edges.sum()).astype(np.int16)
        for y, x in rng.integers(0, np.array(gray.shape) - 2, (40, 2)):
            gray[y : y + 2, x : x + 2] = 0
        yield Image.fromarray(gray > rng.uniform(135, 175))


def scanned(pdf, dpi=300, **how):
    first, *rest = scans(pdf, dpi=dpi, **how)
    first.save(output := io.BytesIO(), "PDF", resolution=dpi, save_all=True, append_images=rest)
    return output.getvalue()
