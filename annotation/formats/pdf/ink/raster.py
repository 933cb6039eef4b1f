"""A picture of a page made fit to measure: its ink, how large its letters are, and how it is turned."""

import hashlib
import io

import cv2
import numpy as np
from PIL import Image
from scipy.ndimage import uniform_filter1d

from annotation.formats.pdf.ink.boxes import Box, near

USUAL_SIZE = 26.0  # the height of a digit, in pixels: nine points at 300 dpi
MOST_SKEW = 4.0  # degrees

cv2.setNumThreads(1)


def block(width: float, height: float) -> np.ndarray:
    """Of odd sides, so that opening with it moves nothing."""
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)


def ink_of(gray: np.ndarray) -> np.ndarray:
    return cv2.threshold(gray, 150, 1, cv2.THRESH_BINARY_INV)[1]


def blots(ink: np.ndarray) -> np.ndarray:
    """The box of each connected patch of ink. Tracing outlines is ten times as quick as labelling pixels."""
    outlines, family = cv2.findContours(ink, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if family is None:
        return np.empty((0, 4), np.int32)
    chosen = np.flatnonzero(family[0, :, 3] < 0).tolist()
    sides = np.array([cv2.boundingRect(outlines[index]) for index in chosen], np.int32)
    sides[:, 2:] += sides[:, :2]
    return sides


def letters(sides: np.ndarray) -> np.ndarray:
    width, height = (sides[:, 2:] - sides[:, :2]).T
    return sides[(height >= 6) & (height < 130) & (width < 3 * height) & (width * height > 24)]


def letter_size(sides: np.ndarray, otherwise: float = USUAL_SIZE) -> float:
    """About the height of a digit or a capital."""
    found = letters(sides)
    if len(found) < 3:
        return otherwise
    heights = found[:, 3] - found[:, 1]
    return float(np.percentile(heights[heights < 1.8 * np.percentile(heights, 60)], 78))


def whitened(gray: np.ndarray) -> np.ndarray:
    """Gray paper and tinted cells made white, and white letters on a dark bar made black."""
    dark = (gray[::4, ::4] < 110).view(np.uint8)
    solid = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((2, 5), np.uint8))
    outlines = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    for outline in outlines:
        x, y, width, height = cv2.boundingRect(outline)
        bar = Box(4 * x, 4 * y, 4 * (x + width), 4 * (y + height))
        if 36 < bar.height < 300 and bar.width > 200 and 0.55 < (gray[bar.pixels] < 110).mean() < 0.995:
            _invert(gray[bar.grown(8).pixels])
    paper = cv2.morphologyEx(np.ascontiguousarray(gray[::4, ::4]), cv2.MORPH_CLOSE, block(7, 7))
    if ((paper > 90) & (paper < 235)).mean() < 0.002:
        return gray
    paper = np.maximum(cv2.resize(cv2.dilate(paper, block(3, 3)), gray.shape[::-1]), 90)
    return cv2.divide(gray, paper, scale=255)


def _invert(bar: np.ndarray) -> None:
    """In place, but for its rim, which stays as a rule."""
    solid = cv2.morphologyEx((bar < 110).view(np.uint8), cv2.MORPH_OPEN, block(13, 9), borderValue=0)
    if (points := cv2.findNonZero(solid)) is None:
        return
    mask = cv2.fillConvexPoly(np.zeros_like(bar), cv2.convexHull(points), 1)
    inside = cv2.erode(mask, block(7, 7), borderValue=0).view(bool)
    if inside.any():
        dark, light = np.percentile(bar[inside], (50, 99))
        bar[inside] = np.interp(bar[inside], (dark + 0.2 * (light - dark), light + 1), (255, 0))


def without_halftone(gray: np.ndarray, patches: np.ndarray) -> np.ndarray | None:
    """The offices' black-and-white scans turn a tinted cell into a screen of dots. None if there is none."""
    dots = patches[(patches[:, 2:] - patches[:, :2]).max(1) <= 5]
    if len(dots) < 300:
        return None
    counts = np.zeros((gray.shape[0] // 8 + 1, gray.shape[1] // 8 + 1), np.float32)
    np.add.at(counts, (dots[:, 1] // 8, dots[:, 0] // 8), 1)
    screened = (cv2.blur(counts, (5, 5)) > 0.45).view(np.uint8)
    if screened.sum() < 60:
        return None
    gray = gray.copy()
    for sides in blots(cv2.dilate(screened, block(5, 5))).tolist():
        pixels = Box(*(8 * side for side in sides)).pixels
        smooth = cv2.GaussianBlur(gray[pixels], (0, 0), 1.5)
        tint = min(float(np.median(smooth)), 230)
        solid = cv2.dilate((smooth < 0.55 * tint).view(np.uint8), block(3, 3))
        lines = cv2.morphologyEx(ink := ink_of(gray[pixels]), cv2.MORPH_OPEN, block(41, 1))
        lines |= cv2.morphologyEx(ink, cv2.MORPH_OPEN, block(1, 41))
        kept = (solid & cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))) | lines
        gray[pixels] = np.where(kept, gray[pixels], 255)
    return gray


def runs_down(sides: np.ndarray, size: float) -> bool:
    """Whether letters follow one another down the page rather than across it."""
    found = letters(sides)
    found = found[(found[:, 2:] - found[:, :2]).max(1) > 0.5 * size][:1500]
    if len(found) < 6:
        return False
    first, second = near(found, found, 0.3 * size, 0.3 * size)
    apart = np.abs(found[first, :2] + found[first, 2:] - found[second, :2] - found[second, 2:])
    across, down = (apart[:, 0] > 2 * apart[:, 1]).sum(), (apart[:, 1] > 2 * apart[:, 0]).sum()
    return bool(down > 1.5 * across + 4)


def skew(ink: np.ndarray) -> float:
    """The degrees by which lines fall to the right: the slope along which the ink piles up most sharply."""
    thinned = np.ascontiguousarray(ink[:, ::12])
    ys, xs = np.nonzero(thinned[:-4] > thinned[4:])  # the lower edges, of which a photograph has few
    if len(ys) < 200:
        return 0.0
    chosen = np.random.default_rng(0).permutation(len(ys))[:15_000]
    down, across = ys[chosen] + float(ink.shape[1]), xs[chosen] * 12.0

    def sharpness(angle: float) -> float:
        piles = np.bincount((down - across * np.tan(np.radians(angle))).astype(np.intp))
        # Without its broad shape, which a photograph would decide.
        peaks = piles - uniform_filter1d(piles, 61, output=float, mode="constant")
        return float(peaks @ peaks)

    best = 0.0
    for reach, count in ((MOST_SKEW, 41), (0.16, 9), (0.03, 5)):
        best = max(best + np.linspace(-reach, reach, count), key=sharpness)
    return float(best) if sharpness(best) > 1.05 * sharpness(0) else 0.0


def turning(shape: tuple[int, ...], degrees: float, scale: float = 1) -> tuple[np.ndarray, tuple[int, int]]:
    """The matrix that turns a picture clockwise and loses none of it, and the new width and height."""
    matrix = cv2.getRotationMatrix2D((0, 0), -degrees, scale)
    right, bottom = shape[1] - 1, shape[0] - 1
    corners = np.array([[0, 0], [right, 0], [0, bottom], [right, bottom]]) @ matrix[:, :2].T
    matrix[:, 2] = -corners.min(0)
    width, height = np.round(np.ptp(corners, axis=0)).astype(int) + 1
    return np.vstack([matrix, [0, 0, 1]]), (width, height)


def turned(gray: np.ndarray, degrees: float, scale: float = 1) -> tuple[np.ndarray, np.ndarray]:
    matrix, size = turning(gray.shape, degrees, scale)
    if degrees % 90 == 0 and scale == 1:
        return np.ascontiguousarray(np.rot90(gray, -int(degrees // 90))), matrix
    if scale < 1:
        gray = cv2.GaussianBlur(gray, (0, 0), 0.4 / scale)
    method = cv2.INTER_CUBIC if scale > 1 else cv2.INTER_LINEAR
    return cv2.warpAffine(gray, matrix[:2], size, flags=method, borderValue=(255,)), matrix


def moved(sides: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """The boxes around these boxes, once the matrix has moved them."""
    corners = sides[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] @ matrix[:2, :2].T + matrix[:2, 2]
    return np.round(np.hstack([corners.min(1), corners.max(1)])).astype(np.int32)


def as_png(gray: np.ndarray, scale: float = 1) -> tuple[str, bytes]:
    """In four grays, which keep print legible in a fifth of the bytes."""
    if scale < 1:
        gray = cv2.resize(gray, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grays = cv2.convertScaleAbs(gray, alpha=3 / 255)
    image = Image.frombytes("P", grays.shape[::-1], grays.tobytes())
    image.putpalette([shade for shade in (0, 85, 170, 255) for _ in "rgb"])
    image.save(output := io.BytesIO(), "PNG", bits=2, compress_level=4)
    return hashlib.sha256(f"{grays.shape}".encode() + grays.tobytes()).hexdigest(), output.getvalue()
