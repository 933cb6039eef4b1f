from collections import Counter
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from annotation.correcting import edits
from modelling.core.errors import UserError
from modelling.core.tables import Doubt, Image, Piece, Script, Span, Table

TABLE = Table(
    caption="IC50 values",
    notes=["a in vitro"],
    rows=[["Ex.", "IC50", ""], ["1", "4-chloro-", "0.5"], ["", "phenyl N2", "7"], ["2", "H", "1e3"]],
    header_rows=1,
    spans=[Span(0, 1, 1, 2), Span(1, 0, 2, 1)],
    scripts=[Script("sub", 2, 4, 0, 1), Script("sub", 8, 9, 2, 1), Script("sub", 2, 4, place="caption")],
    images=[Image(3, 1, "c1.tif", "ab")],
    doubtful=[Doubt(2, 2, "Faint."), Doubt(3, 2, "Faint.")],
    pages=[4, 5],
    printed=[
        Piece("aa", 30, 30, 4, row_edges=[0, 10, 20, 30], column_edges=[0, 10, 20, 30]),
        Piece("bb", 30, 10, 5, first_row=3, row_edges=[0, 10], column_edges=[0, 10, 20, 30]),
    ],
)


def scripted(table):
    return [table.rows[s.row][s.column][s.start : s.end] for s in table.scripts if s.place == "cell"]


@pytest.mark.parametrize(("text", "lowered"), [("pIC50 (nM)", []), ("IC50 (nM)", ["50"]), ("IC90", ["90"])])
def test_a_subscript_stays_unless_it_is_typed_over(text, lowered):
    assert scripted(edits.set_cell(TABLE, 0, 1, text)) == [*lowered, "2"]


def test_a_wrapped_row_takes_its_marks_up_and_keeps_numbers_apart():
    table = edits.join_row(TABLE, 2)
    assert table.rows[1:] == [["1", "4-chloro-phenyl N2", "0.5 7"], ["2", "H", "1e3"]]
    assert (scripted(table), table.spans) == (["50", "2"], [Span(0, 1, 1, 2)])
    assert [(mark.row, mark.column) for mark in table.doubtful + table.images] == [(1, 2), (2, 2), (2, 1)]
    assert (table.printed[0].place(1, 0), table.printed[1].place(2, 0)) == ((0, 10, 10, 20), (0, 0, 10, 10))


def test_a_split_repeats_the_header_and_a_join_drops_it_again():
    first, second = edits.split(TABLE, 3, repeat_header=True)
    assert (second.rows, second.header_rows) == ([TABLE.rows[0], TABLE.rows[3]], 1)
    assert (first.pages, second.pages, second.printed[0].first_row) == ([4], [5], 1)
    assert edits.join(first, second) == TABLE


def test_a_merged_cell_that_is_split_has_its_text_in_both():
    assert [part.rows[1][0] for part in edits.split(TABLE, 2, repeat_header=True)] == ["1", "1"]


def test_a_join_keeps_another_caption_header_and_notes():
    other = Table(caption="Ki", notes=["b rat"], rows=[["No.", "Ki"], ["3", "9"]], header_rows=1)
    table = edits.join(TABLE, replace(other, scripts=[Script("sup", 0, 1, place="note")]))
    assert table.rows[4:] == [["Ki", "", ""], ["No.", "Ki", ""], ["3", "9", ""]]
    assert (table.later_headers, table.notes[table.scripts[-1].row]) == ([5], "b rat")


@pytest.mark.parametrize(("scaffold", "kept"), [("aa", ["aa"]), ("bb", ["aa", "bb"])])
def test_a_join_keeps_a_header_with_another_scaffold(scaffold, kept):
    first, second = (
        Table(rows=[["", ""], ["Ex.", "R"], ["1", "H"]], header_rows=2, images=[Image(0, 0, "c.tif", digest)])
        for digest in ("aa", scaffold)
    )
    assert [image.digest for image in edits.join(first, second).images] == kept


def letters(table):
    return Counter("".join(map("".join, table.rows)).replace(" ", ""))


STEPS = [
    lambda table, a, b: edits.join_row(table, a),
    lambda table, a, b: edits.join_column(table, a),
    lambda table, a, b: edits.add_row(table, a),
    lambda table, a, b: edits.add_column(table, a),
    lambda table, a, b: edits.set_header_rows(table, a),
    lambda table, a, b: edits.set_span(table, Span(a, b, 1 + b % 2, 1 + a % 2)),
]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.tuples(st.sampled_from(STEPS), st.integers(0, 4), st.integers(0, 3)), max_size=6))
def test_rearranging_loses_nothing_and_leaves_a_sound_table(steps):
    table = TABLE
    for step, a, b in steps:
        with suppress(UserError):
            table = step(table, a, b)
    assert letters(table) == letters(TABLE) and len({len(row) for row in table.rows}) == 1
    assert (scripted(table), len(table.images), len(table.doubtful)) == (["50", "2"], 1, 2)
    areas = [
        list(product(range(s.row, s.row + s.rows), range(s.column, s.column + s.columns)))
        for s in table.spans
    ]
    assert all(count == 1 for count in Counter(place for area in areas for place in area).values())
    assert not any(table.rows[row][column] for area in areas for row, column in area[1:])


def test_a_note_keeps_its_scripts_when_others_come_and_go():
    table = Table(
        rows=[["1"]],
        notes=["a Not tested", "b IC50 in mM"],
        scripts=[Script(place="note", row=1, column=0, start=4, end=6, kind="sub")],
    )
    new = edits.set_notes(table, ["bb IC50 in mM", "c At 25 °C"])
    assert [(script.row, script.start, script.end) for script in new.scripts] == [(0, 5, 7)]
