"""All that is asked of PDFium: a page's picture, its characters and where it holds pictures."""

import ctypes
import math
import re
from functools import lru_cache

import numpy as np
import pypdfium2
from msgspec import Struct
from pypdfium2 import raw

from annotation.formats.base import fonts, limits
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.glyphs import UNKNOWN, Glyph
from annotation.formats.pdf.ink.raster import moved
from modelling.core.errors import UserError

DPI = 300
DAMAGED = "It is cut off, damaged, or not a PDF."
# The EPO's typesetters draw signs with these fonts, at the codes of letters and digits: "7 mg" shows 7 μg.
PI_FONT = re.compile(r"Mathematical-?Pi|MathPi|GreekwithMathPi|ChemicalPi|Wingdings|Dingbats", re.IGNORECASE)
FIRST_PI_FONT = re.compile(r"Pi-?(?:1|One)|GreekwithMathPi", re.IGNORECASE)
PI_SIGNS = dict(zip("1234567890,.#$abdglmpsDV", "+−×÷=±∓°′″<>≤≥αβδγλμπσΔΩ", strict=True))


class Page(Struct):
    gray: np.ndarray
    art: np.ndarray  # without the text
    glyphs: list[Glyph]
    sides: np.ndarray  # of each glyph: as wide as its step, from the baseline to the height of a capital
    pictures: list[Box]
    hidden: bool  # the text doesn't show: somebody's OCR laid it under a scan


def open_pdf(path: str) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UserError("It is protected by a password." if locked else DAMAGED) from error


def render(page: pypdfium2.PdfPage, dpi: float = DPI) -> np.ndarray:
    """A page that is too large is drawn coarser: some scanners declare a point for each pixel."""
    width, height = page.get_size()
    scale = min(dpi / 72, math.sqrt(limits.PAGE_PIXELS * (dpi / DPI) ** 2 / max(width * height, 1)))
    return page.render(scale=scale, grayscale=True, draw_annots=False).to_numpy().copy()


def load(page: pypdfium2.PdfPage) -> Page:
    objects = list(page.get_objects())
    images = [found for found in objects if found.type == raw.FPDF_PAGEOBJ_IMAGE]
    for image in images:
        limits.check(math.prod(image.get_px_size()), limits.SCAN_PIXELS, "pixels in a picture on a page")
    art = gray = render(page)
    matrix = _to_pixels(page, gray)
    pictures = [
        Box(*sides) for sides in moved(np.array([_bounds(i) for i in images]).reshape(-1, 4), matrix).tolist()
    ]
    glyphs, sides = _glyphs(page, matrix)
    texts = [found for found in objects if found.type == raw.FPDF_PAGEOBJ_TEXT]
    if any(raw.FPDFTextObj_GetTextRenderMode(text) != raw.FPDF_TEXTRENDERMODE_INVISIBLE for text in texts):
        for text in texts:
            raw.FPDFPageObj_SetIsActive(text, False)
        art = render(page)
    covered = sum(box.width * box.height for box in pictures) > 0.5 * gray.size
    hidden = art is gray or (covered and np.count_nonzero(art[::3, ::3] != gray[::3, ::3]) < len(glyphs))
    return Page(gray, art, glyphs, sides, pictures, bool(hidden))


def _bounds(found: pypdfium2.PdfObject) -> tuple[float, ...]:
    bounds = found.get_bounds()
    while found := found.container:
        bounds = found.get_matrix().on_rect(*bounds)
    return bounds


def _to_pixels(page: pypdfium2.PdfPage, gray: np.ndarray) -> np.ndarray:
    """The matrix from the page's own coordinates, whatever its crop box and rotation."""
    height, width = gray.shape
    converter = pypdfium2.PdfPosConv(page, (0, 0, width, height, 0))
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1]])
    on_page = np.array([[*converter.to_page(x, y), 1] for x, y, _ in corners.tolist()])
    return np.linalg.solve(on_page, corners).T


def _glyphs(page: pypdfium2.PdfPage, matrix: np.ndarray) -> tuple[list[Glyph], np.ndarray]:
    text = page.get_textpage()
    count = text.count_chars()
    limits.check(count, limits.PAGE_CHARACTERS, "characters on a page")
    handle, glyphs, places = text.raw, [], []
    x, y, loose = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    spaced, owner, font, size, turn = False, None, "", 0.0, 0
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        if code <= 0x10FFFF and chr(code).isspace():
            spaced |= not raw.FPDFText_IsGenerated(handle, index)
            continue
        if owner != (owner := bytes(raw.FPDFText_GetTextObject(handle, index))):
            font, size, turn = _style(handle, index, matrix)
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        raw.FPDFText_GetLooseCharBox(handle, index, loose)
        places.append((x.value, y.value, loose.left, loose.bottom, loose.right, loose.top))
        unmapped = code > 126 and raw.FPDFText_HasUnicodeMapError(handle, index) == 1
        glyphs.append(Glyph(UNKNOWN if unmapped else char_of(code, font), size, spaced, turn))
        spaced = False
    found = np.array(places).reshape(-1, 6)
    sides, origins = moved(found[:, 2:], matrix), moved(found[:, [0, 1, 0, 1]], matrix)
    heights = np.array([round(0.7 * glyph.size) for glyph in glyphs], np.int32)
    turns = np.array([glyph.turn for glyph in glyphs])
    for turn, (foot, head, sign) in {0: (3, 1, -1), 90: (2, 0, -1), 180: (1, 3, 1), 270: (0, 2, 1)}.items():
        chosen = turns == turn
        sides[chosen, foot] = origins[chosen, foot]
        sides[chosen, head] = origins[chosen, foot] + sign * heights[chosen]
    upright = [number for number, glyph in enumerate(glyphs) if glyph.turn % 90 == 0 and glyph.size > 4]
    return [glyphs[number] for number in upright], sides[upright]


def _style(handle: object, index: int, to_pixels: np.ndarray) -> tuple[str, float, int]:
    """The font's name, its size in pixels, and its turn, which is no right angle for a slanting stamp."""
    name, shape = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    raw.FPDFText_GetMatrix(handle, index, shape)
    (a, c), (b, d) = (to_pixels[:2, :2] @ [[shape.a, shape.c], [shape.b, shape.d]]).tolist()
    size = abs(raw.FPDFText_GetFontSize(handle, index) * (a * d - b * c)) / (math.hypot(a, b) or 1)
    turn = round(-math.degrees(math.atan2(b, a)) / 10) * 10 % 360
    return name.value.decode("latin-1"), size, turn


@lru_cache(4096)
def char_of(code: int, font: str) -> str:
    if code in (2, 0xAD, 0xFFFE):  # PDFium's marks for a hyphen at the end of a line
        return "-"
    if code < 127 and PI_FONT.search(font):
        return PI_SIGNS.get(chr(code), UNKNOWN) if FIRST_PI_FONT.search(font) else UNKNOWN
    if 0 <= code - fonts.PRIVATE < 0x100 and (symbols := fonts.symbol_font(font.rpartition("+")[2])):
        char, doubt = fonts.drawn(chr(code), symbols)
        return UNKNOWN if doubt else char
    return chr(code) if code <= 0x10FFFF and chr(code).isprintable() else UNKNOWN
