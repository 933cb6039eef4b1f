"""What a reading process can be asked. Run as a program, it answers until its input closes."""

import faulthandler
import os
import pickle
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
from msgspec.structs import replace
from PIL import Image, ImageOps

from annotation.formats.base import images, limits
from annotation.formats.base.document import Passage
from annotation.formats.pdf import pages
from annotation.formats.pdf.fragments import Fragment, PageReading
from annotation.formats.pdf.grids.tables import Margins, as_fragment
from annotation.formats.pdf.ink import pdfium, raster
from annotation.formats.pdf.ink.boxes import Box
from annotation.formats.pdf.ink.preparing import from_scan, from_text, is_scan
from annotation.formats.pdf.ink.sheet import Placing
from modelling.core.errors import UserError

SHOWN_DPI = 130


@contextmanager
def _page(path: str, number: int) -> Iterator[pypdfium2.PdfPage]:
    """The file is opened for each page, since PDFium keeps every picture that it has decoded."""
    with closing(pdfium.open_pdf(path)) as pdf:
        if not 1 <= number <= len(pdf):
            raise UserError(f"It has no page {number}.")
        try:
            yield pdf[number - 1]
        except pypdfium2.PdfiumError as error:
            raise UserError(f"Its page {number} is damaged.") from error


def _load(path: str, number: int) -> pdfium.Page:
    if not path.endswith(".pdf"):
        gray = _gray(Path(path).read_bytes(), number - 1)
        return pdfium.Page(gray, gray, [], np.empty((0, 4), np.int32), [], hidden=True)
    with _page(path, number) as page:
        return pdfium.load(page)


def _gray(data: bytes, frame: int = 0) -> np.ndarray:
    """As it is shown: turned as its camera says, and on white."""
    with images.opened(data) as image:
        image.seek(frame)
        limits.check(image.width * image.height, limits.IMAGE_PIXELS, "pixels in an image")
        shown = ImageOps.exif_transpose(image)
        if shown.mode.startswith("I;16"):
            return (np.array(shown) >> 8).astype(np.uint8)
        if shown.has_transparency_data:
            shown = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown.convert("RGBA"))
        return np.array(shown.convert("L"))


def count_pages(path: str) -> int:
    if not path.endswith(".pdf"):
        with images.opened(Path(path).read_bytes()) as image:
            return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    with closing(pdfium.open_pdf(path)) as pdf:
        return len(pdf)


def read_page(path: str, number: int) -> PageReading:
    page = _load(path, number)
    if not path.endswith(".pdf") and not pages.is_whole_page(page.gray):
        return PageReading(parts=[*pages.read_picture(page.gray, Placing.of(page.gray), sure=True)])
    found = pages.read_page(page, first=number == 1)
    for part in found.parts:
        if isinstance(part, Fragment) and path.endswith(".pdf"):
            part.piece = replace(part.piece, page=number)
    return found


def read_foot(path: str, number: int) -> list[Passage]:
    return pages.read_foot(_load(path, number))


def draw_page(path: str, number: int) -> bytes:
    with _page(path, number) as page:
        return raster.as_png(pdfium.render(page, SHOWN_DPI))[1]


def read_box(path: str, number: int, shares: tuple[float, float, float, float]) -> list[Fragment]:
    page = _load(path, number)
    box = Box(*np.round(np.clip(shares, 0, 1) * (page.gray.shape[::-1] * 2)).astype(int).tolist())
    gray, placing = page.gray[box.pixels].copy(), Placing.of(page.gray).from_corner(box.left, box.top)
    if min(gray.shape) < 8 or not raster.ink_of(gray).any():
        raise UserError("Nothing is printed in that part of the page.")
    marks = [n for n, sides in enumerate(page.sides.tolist()) if box.holds(Box(*sides))]
    if len(marks) > 12 and not is_scan(page):
        glyphs, corner = [page.glyphs[mark] for mark in marks], box.sides[:2] * 2
        pictures = [
            Box(*np.subtract(found.sides, corner).tolist()) for found in page.pictures if box.holds(found)
        ]
        turn = max({glyph.turn for glyph in glyphs}, key=[glyph.turn for glyph in glyphs].count)
        sheet = from_text(
            gray, page.art[box.pixels].copy(), placing, glyphs, page.sides[marks] - corner, pictures, turn
        )
        fragments = pages.read_whole(sheet, sheet.phrases, sure=True)
    else:
        fragments = pages.read_picture(gray, placing, sure=True)
    if not fragments:
        sheet = from_scan(gray, placing)
        fragments = [as_fragment(sheet, Box(0, 0, sheet.width, sheet.height), Margins([], []))]
    return [replace(fragment, piece=replace(fragment.piece, page=number)) for fragment in fragments]


def read_picture(data: bytes) -> list[Fragment]:
    gray = _gray(data)
    return pages.read_picture(gray, Placing.of(gray), sure=True)


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends it
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the answers
    questions = os.fdopen(0, "rb")
    while questions.peek(1):
        name, arguments = pickle.load(questions)
        faulthandler.dump_traceback_later(limits.PAGE_SECONDS, exit=True)
        answer: Any
        try:
            answer = globals()[name](*arguments)
        except UserError as error:
            answer = error
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(answer, answers)
        answers.flush()


if __name__ == "__main__":
    serve()
