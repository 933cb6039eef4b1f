"""The result of aligning paragraphs, and the thresholds that part confident matches from doubtful ones."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from modelling.core.paragraphs import Paragraph

FLOOR = 0.2  # below it a match is not even doubtful
THRESHOLDS = {
    "title": 0.45,
    "authors": 0.45,
    "affiliation": 0.45,
    "abstract": 0.4,
    "keywords": 0.45,
    "heading": 0.5,
    "body": 0.4,
    "caption": 0.45,
    "reference": 0.45,
    "other": 0.5,
}


class Published(Struct, frozen=True):
    text: str
    role: str


class Match(Struct, frozen=True):
    """Positions in the manuscript and the published version: several where text was split or merged."""

    a: list[int]
    b: list[int]
    similarity: float
    role: str
    confident: bool
    links: list[tuple[int, int]]  # a pair for each part

    def role_of(self, index: int, manuscript: Sequence[Paragraph]) -> str:
        """Where a published caption runs on below the manuscript's table, that part is the table's notes."""
        below_table = any(manuscript[part].above == "table" for part in self.a if min(self.a) < part <= index)
        return "other" if self.role == "caption" and below_table else self.role


def fit_threshold(reviewed: Iterable[tuple[float, bool]]) -> float | None:
    """The threshold that errs least on (similarity, was right) pairs; None without both kinds of verdict.

    A wrong label costs more than another review, so of equals the highest wins.
    """
    pairs = sorted(reviewed)
    if len({right for _, right in pairs}) < 2:
        return None
    errors = sum(not right for _, right in pairs)
    best = errors, -pairs[0][0]
    for (similarity, right), (above, _) in zip(pairs, [*pairs[1:], (1.0, True)], strict=True):
        errors += 1 if right else -1
        if above > similarity:
            best = min(best, (errors, -(similarity + above) / 2))
    return max(round(-best[1], 3), FLOOR)
