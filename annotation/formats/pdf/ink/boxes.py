"""Rectangles on a page, in pixels, and which of them belong together."""

from collections.abc import Callable, Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components


class Box(Struct, frozen=True, eq=False):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def y(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def sides(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.right, self.bottom

    @property
    def pixels(self) -> tuple[slice, slice]:
        return slice(max(self.top, 0), max(self.bottom, 0)), slice(max(self.left, 0), max(self.right, 0))

    def grown(self, across: float, down: float | None = None) -> "Box":
        dx, dy = round(across), round(across if down is None else down)
        return Box(self.left - dx, self.top - dy, self.right + dx, self.bottom + dy)

    def holds(self, other: "Box") -> bool:
        """Whether the other's middle lies in it."""
        return self.left <= other.x < self.right and self.top <= other.y < self.bottom

    def across(self, other: "Box") -> int:
        """The width that the two share; negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def down(self, other: "Box") -> int:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def meets(self, other: "Box") -> bool:
        return self.across(other) > 0 and self.down(other) > 0


SIDES = attrgetter("left", "top", "right", "bottom")
B = TypeVar("B", bound=Box)
Pairs = Callable[[np.ndarray, np.ndarray], np.ndarray]


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*map(SIDES, boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def as_array(boxes: Iterable[Box]) -> np.ndarray:
    return np.array(list(map(SIDES, boxes)), dtype=np.int32).reshape(-1, 4)


def hull(sides: np.ndarray) -> tuple[int, int, int, int]:
    (left, top, _, _), (_, _, right, bottom) = sides.min(0).tolist(), sides.max(0).tolist()
    return left, top, right, bottom


def near(sides: np.ndarray, others: np.ndarray, across: float, down: float) -> np.ndarray:
    """Two rows of indices: each pair of a box and another that lies within that reach of it."""
    reach = shapely.box(*(sides + np.array([-across, -down, across, down])).T)
    return shapely.STRtree(shapely.box(*others.T)).query(reach)


def chains(
    sides: np.ndarray, across: float, down: float, accept: Pairs | None = None, least: int = 1
) -> list[np.ndarray]:
    """Groups the indices of boxes that lie within reach of one another, directly or through others."""
    if not len(sides):
        return []
    first, second = near(sides, sides, across, down)
    if accept:
        kept = accept(sides[first], sides[second])
        first, second = first[kept], second[kept]
    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(len(sides), len(sides)))
    labels = connected_components(links, directed=False)[1]
    order = np.argsort(labels, kind="stable")
    order = order[np.bincount(labels)[labels[order]] >= least]
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else []


def clusters(boxes: Sequence[B], across: float, down: float) -> list[list[B]]:
    return [[boxes[index] for index in chain] for chain in chains(as_array(boxes), across, down)]


def level(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether each pair shares enough height to stand in one line, as a letter and its subscript do."""
    shared = np.minimum(first[:, 3], second[:, 3]) - np.maximum(first[:, 1], second[:, 1])
    return shared >= 0.3 * np.minimum(first[:, 3] - first[:, 1], second[:, 3] - second[:, 1])


def in_lines(boxes: Iterable[B], size: float) -> list[list[B]]:
    """From top to bottom, each from left to right. Boxes set half a line apart are in different lines."""
    lines: list[list[B]] = []
    for box in sorted(boxes, key=lambda box: box.y):
        if lines and box.y - lines[-1][len(lines[-1]) // 2].y < 0.6 * size:
            lines[-1].append(box)
        else:
            lines.append([box])
    return [sorted(line, key=lambda box: box.left) for line in lines]


def runs(flags: ArrayLike) -> list[tuple[int, int]]:
    """The start and the end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
