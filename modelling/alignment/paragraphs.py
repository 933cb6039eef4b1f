"""Aligning a manuscript with its published version, which gives its paragraphs their roles."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from zlib import crc32

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from modelling.alignment.matches import FLOOR, THRESHOLDS, Match, Published
from modelling.alignment.matching import METHODS, in_place
from modelling.alignment.similarity import Overlap, Scores, Terms, terms
from modelling.core.errors import UserError
from modelling.roles.landmarks import unnumbered

ADDRESS = re.compile(
    r"https?://(?:dx\.)?doi\.org/|\bdoi\b|(?:https?://(?:www\.)?|www\.|\b10\.(?=\d{4,9}/))(\S+)"
)
WORD = re.compile(r"[^\W\d_]+|\d+")
ACCENT = re.compile("[\u0300-\u036f\u00ad]")
STEM = 6  # letters: copy-editing changes endings
SHORT = 8  # words, up to which one changed word is too much, so letters are compared as well
ORDER = 0.15  # what fitting the order adds to a similarity
INSIDE, INSIDE_LONG = 0.5, 0.4  # the share of a part that must be found in the whole
BESIDE, MOST_BY_PLACE = 0.12, 0.55  # what each matching neighbour adds to a low similarity, and up to where
SAME_ARTICLE = 0.2  # the share of the shorter version's text that must match
Group = tuple[list[int], list[int]]


def words(text: str) -> list[str]:
    text = ACCENT.sub("", unicodedata.normalize("NFKD", unnumbered(text) or text)).casefold()
    if "/" in text or "@" in text or "doi" in text:
        # An address is one word, however many parts it has.
        text = ADDRESS.sub(
            lambda found: f" {crc32(found[1].rstrip('.,;)').encode()) if found[1] else ''} ", text
        )
    return WORD.findall(text) or text.split()


def align_paragraphs(
    manuscript: Sequence[str],
    published: Sequence[Published],
    method: str = "hungarian",
    thresholds: Mapping[str, float] = THRESHOLDS,
) -> list[Match]:
    """Confident and doubtful matches, in the manuscript's order."""
    if not manuscript or not published:
        raise UserError("There is nothing to align: one of the two holds no paragraphs.")
    aligner = Aligner([words(text) for text in manuscript], [words(p.text) for p in published], published)
    needed = np.array([thresholds[paragraph.role] for paragraph in published], np.float32)
    rounds = (aligner.scores, needed), (aligner.scores, FLOOR), (aligner.containment(), INSIDE)
    for scores, threshold in rounds:
        aligner.pair(method, scores, threshold)
        aligner.attach_parts(0)
        aligner.attach_parts(1)
    aligner.fill_gaps()
    aligner.join_recut()
    matches = []
    for a, b in aligner.groups:
        # A heading run into its paragraph takes the role of the longer part.
        role = max((published[j] for j in b), key=lambda paragraph: len(paragraph.text)).role
        similarity = round(aligner.placed_similarity(a, b), 3)
        matches.append(Match(a, b, similarity, role, similarity >= thresholds[role], aligner.links(a, b)))
    _check_same_article(manuscript, published, matches)
    return matches


class Aligner:
    def __init__(self, a: list[list[str]], b: list[list[str]], published: Sequence[Published]) -> None:
        self.words = a, b
        self.overlap = Overlap(*([_terms(text) for text in side] for side in self.words))
        self.scores = self.overlap.similarities()
        self._compare_references(np.flatnonzero([paragraph.role == "reference" for paragraph in published]))
        self._compare_short()
        self.order = in_place(self.scores)
        self.groups: list[Group] = []
        self.group_of: tuple[dict[int, Group], dict[int, Group]] = {}, {}

    def _compare_references(self, columns: np.ndarray) -> None:
        """Another style reorders fields and shortens names, so only the words count, and no initials."""
        if len(columns):
            a, b = (
                [{word[:STEM] for word in text if len(word) > 2 or word.isdigit()} for text in side]
                for side in self.words
            )
            self.scores[:, columns] = Overlap(a, [b[j] for j in columns]).similarities()

    def _compare_short(self) -> None:
        short = [[i for i, text in enumerate(side) if len(text) <= SHORT] for side in self.words]
        a, b = (
            [" ".join(side[i])[:200] for i in chosen] for side, chosen in zip(self.words, short, strict=True)
        )
        letters: Scores = cdist(a, b, scorer=Indel.normalized_similarity, dtype=np.float32)
        block = np.ix_(*short)
        self.scores[block] = np.maximum(
            self.scores[block], 2 * letters - 1
        )  # chance alone gives about a half

    def containment(self) -> Scores:
        """One part of very many, as of a reference list typed as one paragraph, is hardly like the whole."""
        a, b = ([len(text) > SHORT for text in side] for side in self.words)
        return self.overlap.shared / np.minimum.outer(*self.overlap.totals) * np.outer(a, b)

    def pair(self, method: str, scores: Scores, threshold: Scores | float) -> None:
        """Pairs one to one what is still free."""
        gains = np.where(scores >= threshold, scores - threshold + ORDER * self.order, -1)
        gains[list(self.group_of[0])] = gains[:, list(self.group_of[1])] = -1
        for i, j in METHODS[method](gains):
            self._match(i, j)

    def _match(self, i: int, j: int) -> None:
        self.groups.append(([i], [j]))
        self.group_of[0][i] = self.group_of[1][j] = self.groups[-1]

    def fill_gaps(self) -> None:
        """Two paragraphs of like length that stand alone between the same two matches are worth a review."""
        for above_a, above_b in list(self.groups):
            i, j = max(above_a) + 1, max(above_b) + 1
            if self._together(i + 1, j + 1) and i not in self.group_of[0] and j not in self.group_of[1]:
                shorter, longer = sorted((len(self.words[0][i]), len(self.words[1][j])))
                if longer <= 2 * shorter + SHORT:
                    self._match(i, j)

    def _together(self, i: int, j: int) -> bool:
        return i in self.group_of[0] and self.group_of[0][i] is self.group_of[1].get(j)

    def placed_similarity(self, a: list[int], b: list[int]) -> float:
        """With little else to go by, it counts that the paragraphs above and below match as well."""
        similarity = self.similarity(a, b)
        beside = self._together(a[0] - 1, b[0] - 1) + self._together(a[-1] + 1, b[-1] + 1)
        return max(similarity, min(similarity + beside * BESIDE, MOST_BY_PLACE))

    def attach_parts(self, side: int) -> None:
        """Adds a free paragraph to a match nearby that holds its text on the other side only."""
        own, taken = self.overlap.sides[side], self.group_of[side]
        for i in (*range(len(own)), *reversed(range(len(own)))):
            if i in taken or not own[i]:
                continue
            # A caption or note may stand between two parts, but a few words alone prove little.
            reach, needed = (1, INSIDE) if len(self.words[side][i]) <= SHORT else (4, INSIDE_LONG)
            near = [taken[k] for k in range(i - reach, i + reach + 1) if k in taken]
            shares = [self._lacking(group, side, i) for group in near]
            if shares and max(shares) >= needed:
                taken[i] = near[shares.index(max(shares))]
                taken[i][side].append(i)

    def join_recut(self) -> None:
        """Joins neighbouring matches that read alike only together, because the break between them moved."""
        joined: list[Group] = []
        for a, b in sorted((sorted(a), sorted(b)) for a, b in self.groups):
            if joined and (joined[-1][0][-1] + 1, joined[-1][1][-1] + 1) == (a[0], b[0]):
                above_a, above_b = joined[-1]
                apart = max(self.similarity(above_a, above_b), self.similarity(a, b))
                if (
                    apart < 0.9
                    and self.similarity(above_a + a, above_b + b) > apart + 0.05
                    and self._crosses(joined[-1], (a, b))
                ):
                    a, b = above_a + a, above_b + b
                    joined.pop()
            joined.append((a, b))
        self.groups = joined

    def _crosses(self, first: Group, second: Group) -> bool:
        """Whether a good part of one match's text lies in the other side of the other match."""
        return any(
            self._lacking(([], other[1]) if side == 0 else (other[0], []), side, index) >= INSIDE
            for own, other in ((first, second), (second, first))
            for side in (0, 1)
            for index in own[side]
            if len(self.words[side][index]) > SHORT
        )

    def _lacking(self, group: Group, side: int, index: int) -> float:
        """The share of a paragraph that is in the group's other side, not counting what its own side has."""
        part, letters = self.overlap.sides[side][index], self._letters(side, [index])
        if len(letters) > 12 and self._letters(1 - side, group[1 - side]).count(letters) > self._letters(
            side, group[side]
        ).count(letters):
            return 1
        whole, found = self._union(1 - side, group[1 - side]), self._union(side, group[side])
        new = part - found
        if self.overlap.weight(new) < 0.3 * self.overlap.weight(part):
            return 0
        return self.overlap.weight(new & whole) / self.overlap.weight(new)

    def _union(self, side: int, indices: list[int]) -> Terms:
        return set().union(*(self.overlap.sides[side][i] for i in indices))

    def _letters(self, side: int, indices: list[int]) -> str:
        """Without spaces, which converters add and lose."""
        return "".join(word for i in indices for word in self.words[side][i])

    def links(self, a: list[int], b: list[int]) -> list[tuple[int, int]]:
        """Each part with the paragraph of the other side that it shares most with."""
        shared = self.overlap.shared[np.ix_(a, b)]
        forth = {(i, b[column]) for i, column in zip(a, shared.argmax(axis=1), strict=True)}
        return sorted(forth | {(a[row], j) for j, row in zip(b, shared.argmax(axis=0), strict=True)})

    def similarity(self, a: list[int], b: list[int]) -> float:
        best = float(self.scores[np.ix_(a, b)].max())
        if len(a) > 1 or len(b) > 1:
            best = max(best, self.overlap.similarity(self._union(0, a), self._union(1, b)))
        if best < 0.7:
            letters = Indel.normalized_similarity(self._letters(0, a)[:2000], self._letters(1, b)[:2000])
            best = max(best, 2 * letters - 1)
        return min(best, 1.0)


def _terms(text: list[str]) -> Terms:
    return terms([word[:STEM] for word in text])


def _check_same_article(
    manuscript: Sequence[str], published: Sequence[Published], matches: list[Match]
) -> None:
    """References don't count: two papers of one laboratory share many."""
    cited = {i for match in matches if match.role == "reference" for i in match.a}
    sizes = (
        sum(len(text) for i, text in enumerate(manuscript) if i not in cited),
        sum(len(paragraph.text) for paragraph in published if paragraph.role != "reference"),
    )
    matched = sum(
        len(manuscript[i]) for match in matches if match.confident for i in match.a if i not in cited
    )
    share = matched / max(min(sizes), 1)
    if share < SAME_ARTICLE:
        raise UserError(f"The XML seems to be of a different article: only {share:.0%} of the text matches.")
