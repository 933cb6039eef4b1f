from io import BytesIO
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.articles.published import read_published
from modelling.alignment.differences import differing_cells, marked_words
from modelling.alignment.matches import Published, fit_threshold
from modelling.alignment.matching import METHODS, greedy, hungarian
from modelling.alignment.paragraphs import align_paragraphs
from modelling.alignment.tables import align_tables
from modelling.core.errors import UserError
from modelling.core.tables import Table
from modelling.research.invented_manuscripts.generator import generate
from tests.support.documents.copy_editing import copy_edit, precision_and_recall
from tests.support.documents.manuscripts import ABSTRACT, CLOSING, JATS, OPENING, OTHER_JATS, ROLES, TEXTS


@pytest.mark.parametrize("method", METHODS)
def test_roles_survive_editing_splitting_and_restyling(method):
    matches = align_paragraphs(TEXTS, read_published(BytesIO(JATS)), method)
    labelled = {i: match.role for match in matches if match.confident for i in match.a}
    assert labelled == {i: role for i, role in enumerate(ROLES) if i not in (3, 13)}
    assert [match.a for match in matches if not match.confident] == [[13]]
    assert [len(match.links) for match in matches if match.a == [8]] == [2]
    assert matches[-2].b > matches[-1].b  # the references changed places


def test_a_run_in_heading_takes_the_role_of_its_paragraph():
    published = [Published("Outlook", "heading"), Published(CLOSING, "body")]
    (match,) = align_paragraphs([f"Outlook. {CLOSING}"], published)
    assert (match.b, match.role) == ([0, 1], "body")


def test_a_long_list_typed_as_one_paragraph():
    lines = [f"Author{n} wrote on topic {n * 31} in volume {n * 17}, page {n * 13}" for n in range(1, 60)]
    published = [Published(ABSTRACT, "abstract"), *(Published(line, "reference") for line in lines)]
    _, match = align_paragraphs([ABSTRACT, " ".join(lines)], published)
    assert (len(match.b), match.role, match.confident) == (59, "reference", True)


def test_a_paragraph_break_may_move():
    first, second = OPENING[0].split(". ")
    published = [Published(first, "body"), Published(f"{second} {CLOSING}", "body")]
    (match,) = align_paragraphs([OPENING[0], CLOSING], published)
    assert (match.a, match.b, match.similarity > 0.9) == ([0, 1], [0, 1], True)


def test_repeated_headings_keep_their_places():
    texts = ["Method", ABSTRACT, "Method", OPENING[0], "Method", OPENING[1]]
    matches = align_paragraphs(texts, [Published(text, "body") for text in texts[2:]])
    assert [match.links for match in matches] == [[(i + 2, i)] for i in range(4)]


@pytest.mark.parametrize(("renamed", "confident"), [("Data use", True), ("Sharing", False)])
def test_a_rewritten_heading_is_found_by_its_place(renamed, confident):
    published = [Published(ABSTRACT, "abstract"), Published(renamed, "heading"), Published(CLOSING, "body")]
    _, match, _ = align_paragraphs([ABSTRACT, "Data access", CLOSING], published)
    assert (match.links, match.confident) == ([(1, 1)], confident)
    moved = align_paragraphs(["Data access", ABSTRACT, CLOSING], [published[0], *published[:0:-1]])
    assert [match.a for match in moved if match.confident] == [[1], [2]]


def test_another_article_is_refused():
    with pytest.raises(UserError, match="different article"):
        align_paragraphs(TEXTS, read_published(BytesIO(OTHER_JATS)))


@pytest.mark.parametrize("method", METHODS)
def test_synthetic_edits(method):
    originals = [([p.text for p in found], roles) for found, roles in map(generate, range(4))]
    precision, recall = precision_and_recall(
        [(a, *copy_edit(a, roles, 0.1)) for a, roles in originals], method
    )
    assert precision >= 0.98
    assert recall >= 0.95


@given(st.lists(st.text(min_size=1), min_size=1, max_size=6))
def test_any_text_aligns_with_itself_or_is_refused(texts):
    try:
        matches = align_paragraphs(texts, [Published(text, "body") for text in texts])
    except UserError:
        return
    used = [i for match in matches for i in match.a]
    assert len(used) == len(set(used))
    assert all(0 <= match.similarity <= 1 for match in matches)


@given(st.lists(st.integers(-5, 5), min_size=12, max_size=12))
def test_hungarian_finds_the_best_total_and_leaves_losses_unmatched(values):
    gains = np.array(values, np.float32).reshape(3, 4)
    best = max(np.maximum(gains[range(3), columns], 0).sum() for columns in permutations(range(4), 3))
    assert sum(gains[link] for link in hungarian(gains)) == best
    assert all(gains[link] > 0 for method in METHODS.values() for link in method(gains))


def test_greedy_takes_the_row_that_a_later_column_needed():
    gains = np.array([[0.5, 0.6], [0.4, -1]], np.float32)
    assert (greedy(gains), hungarian(gains)) == ([(0, 0)], [(0, 1), (1, 0)])


def test_a_fitted_threshold_parts_right_from_wrong():
    assert fit_threshold([(0.25, False), (0.3, False), (0.4, True), (0.9, True)]) == 0.35
    assert fit_threshold([(0.3, True), (0.9, True)]) is None


@given(st.text(), st.text())
def test_marking_changes_no_text(a, b):
    assert ["".join(piece for piece, _ in side) for side in marked_words(a, b)] == [a, b]


def assay(first):
    return [["Example", "IC50 (nM)"], *([f"{n}", f"{n * 7}.5"] for n in range(first, first + 12))]


def test_tables_align_across_shifted_places_and_show_a_changed_value():
    changed = assay(1)
    changed[3][1] = "27.5"
    a, b = [Table(rows=assay(1)), Table(rows=assay(20))], [Table(rows=assay(40)), Table(rows=changed)]
    assert [(i, j) for i, j, _ in align_tables(a, b)] == [(0, 1)]
    ((old, new),) = [(change.a, change.b) for change in differing_cells(a[0], b[1])]
    assert (old.row, old.column, old.text, new.text) == (3, 1, "21.5", "27.5")


@pytest.mark.parametrize(
    ("a", "b", "count"),
    [
        ([["long name", "1"]], [["long", "1"], ["name", ""]], 0),
        ([["long nane", "1"], ["b c", "2"]], [["long", "1"], ["name", ""], ["b", "2"], ["c", ""]], 1),
        ([["ACG TAC"]], [["ACGTAC"]], 0),
        ([["x", "1"], ["y", "25"]], [["x", "12"], ["y", "5"]], 2),
        ([["x", "1", ""]], [["x", "", "1"]], 2),
        ([["x", "1"]], [["x", "1"], ["y", "2"]], 2),
    ],
)
def test_wrapping_is_no_difference_but_a_moved_value_is(a, b, count):
    assert len(differing_cells(Table(rows=a), Table(rows=b))) == count
