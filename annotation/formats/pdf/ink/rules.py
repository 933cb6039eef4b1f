"""Printed rules, told from bonds, letters and underlines."""

import cv2
import numpy as np
from msgspec import Struct

from annotation.formats.pdf.ink.boxes import Box, around, as_array, chains, clusters, hull, near, runs
from annotation.formats.pdf.ink.raster import block, blots

LONG = 8  # in letter heights; no bond is so long


class Rule(Box, frozen=True, eq=False):
    weight: float = 0  # its thickness, which a slant doesn't add to


class Lattice(Struct, eq=False):
    """Rules that cross, with at least one that parts two columns."""

    box: Box
    horizontals: list[Rule]
    verticals: list[Rule]


def strokes(ink: np.ndarray, length: float, size: float, upright: bool) -> tuple[list[Rule], np.ndarray]:
    """Straight stretches of ink, joined across the breaks of a poor scan, and their pixels."""
    along, sideways = (block(1, length), block(3, 1)) if upright else (block(length, 1), block(1, 3))
    pixels = cv2.morphologyEx(cv2.dilate(ink, sideways), cv2.MORPH_OPEN, along)
    sides = blots(pixels)
    extents = sides[:, 2:] - sides[:, :2]
    sides = sides[extents.min(1) < 1.3 * size + 0.015 * extents.max(1)]  # no photograph or black border
    reach = (0, 0.7 * size) if upright else (0.7 * size, 0)
    rules = []
    for chain in chains(sides, *reach):
        box = Box(*hull(sides[chain]))
        weight = cv2.countNonZero(pixels[box.pixels] & ink[box.pixels]) / max(box.width, box.height)
        if weight < 0.6 * size:
            rules.append(Rule(*box.sides, weight))
    return rules, pixels


def _held(rules: list[Rule], by: list[Rule], size: float, upright: bool) -> list[Rule]:
    """A short rule must end on another at both its ends; a bond or a letter doesn't."""
    sides, start, end = as_array(rules), int(upright), 2 + upright
    touching = []
    for kept, dropped in ((start, end), (end, start)):
        tips = sides.copy()
        tips[:, dropped] = tips[:, kept]
        touching.append(set(near(tips, as_array(by), 0.25 * size, 0.25 * size)[0].tolist()))
    long = (sides[:, end] - sides[:, start] >= LONG * size).tolist()
    return [rule for n, rule in enumerate(rules) if long[n] or (n in touching[0] and n in touching[1])]


def _solid(rule: Rule, ink: np.ndarray) -> bool:
    """The serifs of bold letters also make a long stroke, but with the letters standing all along it."""
    over, under = (
        ink[max(start, 0) : start + 8, rule.left : rule.right] for start in (rule.top - 10, rule.bottom + 2)
    )
    return all(not beside.size or beside.mean(1).min() < 0.25 for beside in (over, under))


def fill_dotted(ink: np.ndarray, patches: np.ndarray, size: float) -> None:
    """Draws dotted and dashed rules through."""

    def follow(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Closely, or on either side of a row's rule, to which the dashes between them cling."""
        linked = np.maximum(first[:, 1], second[:, 1]) - np.minimum(first[:, 3], second[:, 3]) <= 0.5 * size
        for n in np.flatnonzero(~linked).tolist():
            upper, lower = sorted((Box(*first[n].tolist()), Box(*second[n].tolist())), key=lambda box: box.y)
            white = runs(~ink[upper.bottom : lower.top, upper.left : upper.right].any(1))
            alike = abs(upper.height - lower.height) < 0.15 * size  # unlike an i and the dot of the next
            linked[n] = alike and len(white) < 3 and all(end - start < 0.4 * size for start, end in white)
        return linked

    extents = patches[:, 2:] - patches[:, :2]
    small = (extents.min(1) < 0.2 * size) & (extents.max(1) < 0.8 * size)
    for upright in (0, 1) if 12 < small.sum() < 20_000 else ():
        dots = patches[small & (extents[:, 1 - upright] < 0.2 * size)]
        across, down, accept = (0.0, 1.3 * size, follow) if upright else (0.5 * size, 0.0, None)
        for chain in chains(dots, across, down, accept, least=7):
            box, (starts, ends) = Box(*hull(dots[chain])), np.sort(dots[chain][:, upright::2], axis=0).T
            if max(box.width, box.height) > 3 * size and min(box.width, box.height) < 0.3 * size:
                gap = float(np.median(starts[1:] - ends[:-1]))
                # On to the rules at its ends; but a leader's dots must not reach its text.
                reach = max(gap + 2 if upright or np.median(ends - starts) > gap else 0, 0.2 * size)
                ink[(box.grown(0, reach) if upright else box.grown(reach, 0)).pixels] = 1


def take_rules(ink: np.ndarray, size: float) -> tuple[list[Lattice], list[Rule], bool]:
    """Erases the rules from `ink`. Returns the lattices, the other horizontals, and whether it erased any."""
    coarse = cv2.dilate(np.ascontiguousarray(ink[:, ::4]), block(1, 3))
    if not cv2.erode(coarse, block(size, 1), borderValue=0).any():  # most pages, told at a tenth of the cost
        return [], [], False
    horizontals, flat = strokes(ink, 2.2 * size, size, upright=False)
    long = [rule for rule in horizontals if rule.width >= LONG * size and _solid(rule, ink)]
    if not long:
        return [], [], False
    verticals, steep = strokes(ink, 1.2 * size, size, upright=True)
    horizontals = long + [rule for rule in horizontals if rule.width < LONG * size]
    verticals = _held(verticals, horizontals, size, upright=True)
    horizontals = _held(horizontals, verticals, size, upright=False)
    verticals = _held(verticals, horizontals, size, upright=True)
    upright = set(verticals)
    lattices, loose = [], []
    for group in clusters(horizontals + verticals, 0.4 * size, 0.4 * size):
        across, down = [rule for rule in group if rule not in upright], [r for r in group if r in upright]
        box = around(group)
        if not any(rule.width >= LONG * size for rule in across):
            continue
        down = _in_columns(down, size)
        for rules, pixels in ((across, flat), (down, steep)):
            for rule in rules:
                ink[rule.pixels] &= 1 - pixels[rule.pixels]
        if any(box.left + size < rule.x < box.right - size for rule in down):
            lattices.append(Lattice(box, across, down))
        else:
            loose += [rule for rule in across if rule.width >= LONG * size]
    return lattices, loose, True


def _in_columns(verticals: list[Rule], size: float) -> list[Rule]:
    """In a tight row a 1 or a bracket touches both rules, but stands in line with no longer rule."""
    long = [rule.x for rule in verticals if rule.height > 2.2 * size]
    if not long:
        return verticals
    return [rule for rule in verticals if min(abs(rule.x - x) for x in long) < 0.3 * size]
