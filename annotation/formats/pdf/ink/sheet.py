"""A page or a picture, upright, as rules, drawings and phrases. One geometry serves text and scans.

Its smallest part is the mark: a character of the PDF's own text, or a connected patch of ink.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from msgspec import Struct

from annotation.formats.pdf.ink import raster
from annotation.formats.pdf.ink.boxes import Box, around, as_array, chains, clusters, hull, level, near
from annotation.formats.pdf.ink.glyphs import Glyph
from annotation.formats.pdf.ink.rules import Lattice, Rule, fill_dotted, take_rules

PHRASE_GAP = 0.95  # in letter heights; a space is about half of one
MOST_MARKS = 40_000  # more are the grain of a photograph


class Phrase(Box, frozen=True, eq=False):
    """Marks that follow one another in a line with no more than spaces between them."""

    marks: tuple[int, ...] = ()


class Placing(Struct, frozen=True):
    """How a sheet was made from its page."""

    page: tuple[int, ...]  # its height and width
    matrix: np.ndarray
    rotation: float = 0
    inset: bool = False  # it is a picture, or cut from the page

    @classmethod
    def of(cls, page: np.ndarray) -> "Placing":
        return cls(page.shape, np.eye(3))

    def then(self, matrix: np.ndarray, rotation: float = 0) -> "Placing":
        return Placing(self.page, matrix @ self.matrix, (self.rotation + rotation) % 360, self.inset)

    def from_corner(self, left: int, top: int) -> "Placing":
        return Placing(self.page, [[1, 0, -left], [0, 1, -top], [0, 0, 1]] @ self.matrix, self.rotation, True)

    def on_page(self, box: Box) -> tuple[float, float, float, float]:
        """As shares of the page."""
        sides = raster.moved(as_array([box]), np.linalg.inv(self.matrix))[0] / (self.page[::-1] * 2)
        left, top, right, bottom = sides.clip(0, 1).round(4).tolist()
        return left, top, right, bottom


class Sheet:
    def __init__(
        self,
        gray: np.ndarray,
        ink: np.ndarray,
        placing: Placing,
        size: float,
        glyphs: Sequence[Glyph] = (),
        glyph_sides: np.ndarray | None = None,
        pictures: Sequence[Box] = (),
        patches: np.ndarray | None = None,
    ) -> None:
        """`patches` are the blots of `ink`, if they are known."""
        self.gray, self.ink, self.placing, self.size, self.glyphs = gray, ink, placing, size, glyphs
        self.height, self.width = gray.shape
        self.lattices: list[Lattice]
        patches = raster.blots(ink) if patches is None else patches
        fill_dotted(ink, patches, size)
        self.lattices, self.rules, erased = take_rules(ink, size)
        if erased:
            patches = raster.blots(ink)
        patches = self._without_dirt(patches) if len(patches) < MOST_MARKS else patches[:0]
        self.sides = patches if glyph_sides is None else np.vstack([glyph_sides, patches])
        self.readings: dict[tuple[int, ...], object] = {}
        drawn = self._drawn(patches)
        seeds = [*pictures, *(Box(*sides) for sides in patches[drawn].tolist())]
        turned = [number for number, glyph in enumerate(glyphs) if glyph.turn]
        written = np.concatenate([np.array([not glyph.turn for glyph in glyphs], bool), ~drawn])
        self.turned = turned  # glyphs that run up or down, as in a narrow column's header
        self.drawings, self.phrases = self._with_labels(
            seeds, self.link(np.flatnonzero(written)), bool(drawn.any())
        )
        self.dashes = [Rule(*p.sides, p.height) for p in self.phrases if self._is_dash(p)]
        self.phrases = [phrase for phrase in self.phrases if not self._is_dash(phrase)]
        self.rules += [rule for rule in self.dashes if rule.width > 12 * size]
        self.rules.sort(key=lambda rule: rule.y)

    def phrase(self, marks: Iterable[int]) -> Phrase:
        chosen = np.fromiter(marks, np.intp)
        chosen = chosen[np.argsort(self.sides[chosen, 0], kind="stable")]
        return Phrase(*hull(self.sides[chosen]), tuple(chosen.tolist()))

    def joined(self, phrases: Sequence[Phrase]) -> Phrase:
        return phrases[0] if len(phrases) == 1 else self.phrase(chain(*(p.marks for p in phrases)))

    def size_of(self, phrases: Iterable[Phrase]) -> float:
        """Tables are often set smaller than the text around them."""
        marks = [mark for phrase in phrases for mark in phrase.marks]
        return raster.letter_size(self.sides[marks], self.size) if len(marks) > 15 else self.size

    def parted(self, phrase: Phrase, gap: float) -> list[Phrase]:
        """Cut at each gap that wide."""
        sides = self.sides[list(phrase.marks)]
        cuts = np.flatnonzero(sides[1:, 0] - np.maximum.accumulate(sides[:-1, 2]) >= gap) + 1
        return (
            [self.phrase(part) for part in np.split(np.array(phrase.marks), cuts)] if len(cuts) else [phrase]
        )

    def link(self, marks: np.ndarray) -> list[Phrase]:
        size = self.size
        # A speck must not bridge two columns; among a phrase's letters it may be a point.
        tiny = (self.sides[marks, 2:] - self.sides[marks, :2]).max(1) < 0.1 * size
        specks, marks = marks[tiny], marks[~tiny]
        groups = [marks[group] for group in chains(self.sides[marks], PHRASE_GAP * size, 0, level)]
        phrases = [part for group in groups for part in self._single_lines(self.phrase(group))]
        # The dot of an i, a quote or an underscore may be level with no neighbour.
        crumbs = [phrase for phrase in phrases if phrase.height < 0.45 * size]
        whole = [phrase for phrase in phrases if phrase.height >= 0.45 * size]
        homes: dict[Phrase, Phrase] = {}
        for crumb, home in near(as_array(crumbs), as_array(whole), 0.6 * size, 0.4 * size).T.tolist():
            rival = homes.get(crumbs[crumb])
            if crumbs[crumb].width < 2.5 * size and (
                rival is None or crumbs[crumb].down(whole[home]) > crumbs[crumb].down(rival)
            ):
                homes[crumbs[crumb]] = whole[home]
        members = {phrase: [phrase] for phrase in whole}
        for found, owner in homes.items():
            members[owner].append(found)
        for speck, home in near(self.sides[specks], as_array(whole), 0, 0).T.tolist():
            members[whole[home]].append(self.phrase([specks[speck]]))
        alone = [
            c
            for c in crumbs
            if c not in homes
            and (max(c.width, c.height) > 0.25 * size or c.width > max(0.16 * size, 1.5 * c.height))
        ]
        return [*map(self.joined, members.values()), *alone]

    def _single_lines(self, phrase: Phrase) -> list[Phrase]:
        """Closely set lines hang together where a subscript or a bracket reaches into the next."""
        if phrase.height < 2.1 * self.size:
            return [phrase]
        marks = np.array(phrase.marks)
        sides = self.sides[marks]
        middles, heights = (sides[:, 1] + sides[:, 3]) / 2, sides[:, 3] - sides[:, 1]
        size = raster.letter_size(sides, self.size)
        full = np.sort(middles[(heights > 0.8 * size) & (heights < 1.5 * size)])
        lines = np.split(full, np.flatnonzero(np.diff(full) > 0.4 * size) + 1)
        centres: list[float] = []
        for line in sorted(lines, key=len, reverse=True) if len(full) else ():
            if all(abs(np.median(line) - centre) > 1.15 * size for centre in centres):
                centres.append(float(np.median(line)))
        if len(centres) < 2:
            return [phrase]
        nearest = np.abs(middles[:, None] - centres).argmin(1)
        parts = (self.phrase(marks[nearest == line]) for line in set(nearest.tolist()))
        return [piece for part in parts for piece in self.parted(part, PHRASE_GAP * self.size)]

    def _without_dirt(self, patches: np.ndarray) -> np.ndarray:
        """Specks, and the rough edges that erased rules leave."""
        extents = patches[:, 2:] - patches[:, :2]
        kept = extents.max(1) >= max(0.085 * self.size, 2)
        thin = 0.1 * self.size + 1
        walls = self.walls()
        slim = np.flatnonzero(extents.min(1) <= thin)
        crumb, rule = near(patches[slim], walls, 1, 1)
        crumb, beside = slim[crumb], walls[rule]
        axis = (beside[:, 3] - beside[:, 1] < beside[:, 2] - beside[:, 0]).astype(int)  # across the rule
        pairs = np.arange(len(crumb))
        hugs = (patches[crumb, axis] >= beside[pairs, axis] - thin / 2) & (
            patches[crumb, axis + 2] <= beside[pairs, axis + 2] + thin / 2
        )
        kept[crumb[hugs]] = False
        return patches[kept]

    def walls(self) -> np.ndarray:
        return as_array(chain(self.rules, *(found.horizontals + found.verticals for found in self.lattices)))

    def _drawn(self, patches: np.ndarray) -> np.ndarray:
        """Rings and chains of bonds are larger than any letter, or far emptier."""
        width, height = (patches[:, 2:] - patches[:, :2]).T / self.size
        drawn = (height > 3.2) & (width > 0.8)
        for index in np.flatnonzero(~drawn & (height > 0.5) & (width > 1.5)).tolist():
            ink = self.ink[Box(*patches[index].tolist()).pixels]
            zigzag = (
                width[index] > 2
                and np.percentile(ink.sum(0), 85) < 0.3 * self.size
                and ink.mean(1).max() < 0.6
            )
            drawn[index] = zigzag or (height[index] > 1.5 and ink.mean() < 0.15)
        return drawn

    def _is_dash(self, phrase: Phrase) -> bool:
        return phrase.height < 0.35 * self.size and phrase.width > 2.6 * self.size

    def _with_labels(
        self, seeds: list[Box], phrases: list[Phrase], traced: bool
    ) -> tuple[list[Box], list[Phrase]]:
        """Gives drawings their atoms' letters and loose bonds. Returns them, and the other phrases.

        `traced` says that some are drawn in lines, so that their letters may be the PDF's own.
        """
        size = self.size
        # A border around the page, a stamp or a watermark has prose or whole tables in it.
        inner = [
            *self.rules,
            *(lattice.box for lattice in self.lattices),
            *(p for p in phrases if p.width > 20 * size),
        ]
        seeds = [
            seed for seed in seeds if seed.width < 20 * size or not _encloses(seed, inner, self.lattices)
        ]
        if not seeds:
            return [], phrases
        short = [
            p
            for p in phrases
            if p.width < 6 * size
            and (p.marks[0] >= len(self.glyphs) or (traced and self.glyphs[p.marks[0]].char.isupper()))
        ]
        walls, lefts = self.walls(), [seed.left for seed in seeds]

        def unwalled(first: np.ndarray, second: np.ndarray) -> np.ndarray:
            ends = np.stack([(first[:, :2] + first[:, 2:]) // 2, (second[:, :2] + second[:, 2:]) // 2])
            free = np.ones(len(first), bool)
            free[near(np.hstack([ends.min(0), ends.max(0)]), walls, 0, 0)[0]] = False
            # Two phrases belong together only if one is a bond; else whole columns of values would follow.
            tall = np.maximum(first[:, 3] - first[:, 1], second[:, 3] - second[:, 1]) > 1.45 * size
            return free & (
                tall | level(first, second) | np.isin(first[:, 0], lefts) | np.isin(second[:, 0], lefts)
            )

        members = [*seeds, *short]
        groups = chains(as_array(members), 0.55 * size, 0.55 * size, unwalled)
        boxes = [around(members[n] for n in group) for group in groups if group.min() < len(seeds)]
        drawings = [around(group) for group in clusters(boxes, 0, 0)]
        inside = near(as_array(phrases), as_array(drawings), 0, 0).T.tolist()
        taken = {
            phrases[n]
            for n, drawing in inside
            if drawings[drawing].holds(phrases[n]) and phrases[n].width < 1.1 * drawings[drawing].width
        }
        return drawings, [phrase for phrase in phrases if phrase not in taken]


def _encloses(box: Box, wide: Sequence[Box], lattices: Sequence[Lattice]) -> bool:
    return sum(map(box.holds, wide)) > 3 or any(
        box.holds(found.box) and box.width > 1.1 * found.box.width for found in lattices
    )
