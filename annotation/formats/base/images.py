"""Drawings, converted to what browsers show and named by their content."""

import hashlib
import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from annotation.formats.base import limits
from annotation.formats.base.document import SourceDocument
from modelling.core.errors import UserError
from modelling.core.tables import Table

if TYPE_CHECKING:
    from PIL import Image

SUFFIXES = {".tif", ".tiff", ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp"}
STRIP = 512  # rows of pixels hashed at a time, so that no second copy is held


@contextmanager
def opened(data: bytes) -> Iterator["Image.Image"]:
    """Damage may show only once its pixels are asked for, so do that inside."""
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=["TIFF", "PNG", "JPEG", "GIF", "BMP", "WEBP"])
            limits.check(image.width * image.height, limits.IMAGE_PIXELS, "pixels in an image")
            yield image
    except Image.DecompressionBombError as error:
        raise UserError(f"It is over the limit of {limits.IMAGE_PIXELS:,} pixels in an image.") from error
    except (OSError, ValueError, SyntaxError, TypeError, EOFError) as error:
        raise UserError("It is damaged, or not an image of a kind that can be shown.") from error


def to_png(data: bytes) -> tuple[str, bytes]:
    """The digest and the file. The digest is of the pixels, so it outlasts a change of encoder."""
    with opened(data) as image:
        if image.mode not in ("1", "L", "RGB", "RGBA"):
            image = image.convert("RGBA")
        output = io.BytesIO()
        image.save(output, "PNG", compress_level=3)
    digest = hashlib.sha256(f"{image.mode}{image.size}".encode())
    for top in range(0, image.height, STRIP):
        digest.update(image.crop((0, top, image.width, min(top + STRIP, image.height))).tobytes())
    return digest.hexdigest(), output.getvalue()


def attach(document: SourceDocument, find: Callable[[str], tuple[str, bytes] | None]) -> None:
    """Fills in each missing image for whose name `find` has a result of `to_png`."""
    for table in document.items:
        if isinstance(table, Table):
            for number, image in enumerate(table.images):
                if not image.digest and (found := find(image.name)):
                    document.files[found[0]] = found[1]
                    table.images[number] = replace(image, digest=found[0])


def may_hold_cells(table: Table) -> bool:
    """Whether the table came as nothing but pictures, all of which are there, and has not been read yet."""
    if table.printed or any(map(any, table.rows)) or any(len(row) > 1 for row in table.rows):
        return False
    drawn = any(image.smiles or image.generic for image in table.images)  # those came with a MOL file
    return bool(table.images) and all(image.digest for image in table.images) and not drawn
