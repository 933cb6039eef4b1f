import pytest
from hypothesis import given
from hypothesis import strategies as st

from modelling.core.tables import Image, Script, Span
from tests.support.documents.patents import RULE, drawing, read_one, simple, tables, tgroup, us_patent


def table(*groups, prose="", **options):
    (found,) = read_one(us_patent(f"<p>{prose}</p>" + tables(*groups, **options))).items
    return found


def shown(found):
    return ["|".join(row) for row in found.rows]


def test_widths_imply_three_levels_of_headers():
    found = table(
        tgroup("40 80 80", "|Dry|Wet", "|film|film", head=["=TABLE 3", RULE]),
        tgroup("40 42 38 38 42", "|20° C.|60° C.|20° C.|60° C."),
        tgroup("40 21 21 19 19 19 19 21 21", "Resin|E|H|E|H|E|H|E|H", RULE, "R1|1|2|3|4|5|6|7|8", RULE),
    )
    assert shown(found) == [
        "|Dry film||||Wet film|||",
        "|20° C.||60° C.||20° C.||60° C.|",
        "Resin|E|H|E|H|E|H|E|H",
        "R1|1|2|3|4|5|6|7|8",
    ]
    assert found.spans[:3] == [Span(0, 1, 1, 4), Span(0, 5, 1, 4), Span(1, 1, 1, 2)]
    assert (found.label, found.header_rows) == ("TABLE 3", 3)


def test_edges_need_not_coincide_and_spacers_go():
    found = table(
        tgroup("56 70 7 70 14", RULE, "|Acid||Base|"),
        tgroup("14 42 28 21 28 28 56", "|Salt|a|b|c|d|e", RULE, "|S1|1|2|3|4|5", RULE),
    )
    assert shown(found) == ["|Acid|||Base|", "Salt|a|b|c|d|e", "S1|1|2|3|4|5"]
    assert found.spans == [Span(0, 1, 1, 3), Span(0, 4, 1, 2)]


def test_columns_set_askew_stay_one_column():
    found = table(tgroup("o70 35 112", RULE, "Yield|Purity", RULE), tgroup("91 49 77", "A|80|99", RULE))
    assert shown(found) == ["|Yield|Purity", "A|80|99"]


def test_body_cells_merge_by_width():
    found = table(tgroup("30 56 56 50", RULE, "No.|R|S|mp", RULE), tgroup("30 112 50", "7|—(CH2)4—|88", RULE))
    assert (shown(found)[1], found.spans) == ("7|—(CH2)4—||88", [Span(1, 1, 1, 2)])


@pytest.mark.parametrize(
    "case", [str, lambda xml: xml.replace('namest="offset', 'namest="OFFSET').replace("pt", "PT")]
)
def test_a_blank_offset_goes_and_what_spans_from_it_adds_no_column(case):
    found = table(
        case(tgroup("o28 90 99 0", "=TABLE 1", RULE, "Filler|Parts", RULE, "talc|5", RULE, "=*dry"))
    )
    assert (found.label, shown(found), found.notes) == ("TABLE 1", ["Filler|Parts", "talc|5"], ["*dry"])


def test_an_offset_with_row_labels_under_it_stays():
    found = table(tgroup("o49 50 50", RULE, "A|B", RULE), tgroup("49 50 50", "Tack|1|2", RULE))
    assert shown(found) == ["|A|B", "Tack|1|2"]


def test_caption_and_header_follow_the_label_in_the_body():
    found = table(
        tgroup("217", "Swelling of gels in", "salt water", head=["=TABLE 4A", RULE]),
        tgroup("100 117", "|Uptake,", "Gel|g/g", RULE, "G1|40", RULE),
    )
    assert (found.label, found.caption) == ("TABLE 4A", "Swelling of gels in salt water")
    assert (shown(found), found.header_rows) == (["Gel|Uptake, g/g", "G1|40"], 1)


@pytest.mark.parametrize(
    "label", ["TABLE 39.5", "Table II", "TABLE 5(a)", "TABLE 3 A", "TABLE ONE", "TABLE", "TABLE 2-1"]
)
def test_labels_are_as_printed(label):
    (found,) = read_one(us_patent(simple(label=label))).items
    assert (found.id, found.label, found.caption) == ("TABLE-US-00001", label, "")


def test_no_header_between_only_two_rules_or_above_a_total():
    recipe = ["Soap|9%", "", "Salt|3%", "Water|88%"]
    assert table(tgroup("o49 60 60", RULE, *recipe, RULE)).header_rows == 0
    found = table(tgroup("o49 60 60", RULE, *recipe, RULE, "Total|100%", RULE))
    assert (found.header_rows, shown(found)) == (0, ["Soap|9%", "Salt|3%", "Water|88%", "Total|100%"])


def test_wrapped_headers_lose_only_the_hyphens_that_broke_words():
    lines = ["|Refer-||", "Sam-|ence|Heat-|2-", "ple|Batch|resistance|butanol", "|4||"]
    found = table(
        tgroup("40 40 40 40", "a|1|2|3", RULE, head=[RULE, *lines, RULE]), prose="Its heat-resistance."
    )
    assert shown(found)[0] == "Sample|Reference Batch 4|Heat-resistance|2-butanol"


def test_a_hyphen_between_two_whole_words_stays():
    found = table(tgroup("90 90", "a|1", head=["RESIN-|VISCO-", "RICH|SITY"]), prose="A resin is rich in it.")
    assert shown(found)[0] == "RESIN-RICH|VISCOSITY"


def test_a_peak_cut_after_its_shift_is_joined():
    found = table(tgroup("40 177", "1|1.3 (d, 6H), 3.19", "|(m, 1H)", head=["No.|NMR"]))
    assert shown(found)[1:] == ["1|1.3 (d, 6H), 3.19 (m, 1H)"]


def test_body_lines_join_only_where_the_text_proves_it():
    body = [
        "1|oil|7.1 (d, 2H), 3.9 (s,",
        "||3H)",
        "Thermal|wax|0.2",
        "Cond",
        "mAb7|gel|4",
        "Fab|salt|",
        "||5",
    ]
    found = table(tgroup("40 40 137", RULE, "No.|Form|Data", RULE, *body, RULE))
    assert shown(found)[1:] == ["1|oil|7.1 (d, 2H), 3.9 (s, 3H)", "Thermal|wax|0.2", "Cond||", *body[4:]]


def test_footnotes_are_notes_with_or_without_an_id():
    marked = '<entry namest="1" nameend="2" id="FOO-00001"><sup>a</sup>in mol/m<sup>2</sup></entry>'
    found = table(tgroup("100 117", RULE, "Film|Flux", RULE, "F1|3", RULE, marked, "=ND = not done"))
    assert (found.notes, len(found.rows)) == (["ain mol/m²", "ND = not done"], 2)
    assert found.scripts == [Script("sup", 0, 1, place="note"), Script("sup", 9, 10, place="note")]


def test_full_width_rows_in_the_body_are_headings():
    found = table(
        tgroup("o140 77", RULE, "wt %", RULE),
        *(
            group
            for name in "AB"
            for group in (tgroup("217", f"Cream {name}"), tgroup("o21 119 77", "Wax|5"))
        ),
    )
    assert shown(found) == ["|wt %", "Cream A|", "Wax|5", "Cream B|", "Wax|5"]
    assert found.spans == [Span(1, 0, 1, 2), Span(3, 0, 1, 2)]


def test_a_second_block_has_its_own_header():
    found = table(
        tgroup("60 157", RULE, "Run|Catalyst", RULE, "1|Ni", "2|Pd", RULE),
        tgroup("60 50 50 57", "|Time|Yield|Mol.", "Run|(h)|(g)|weight", RULE, "1|2|30|900", RULE),
    )
    assert shown(found) == [
        "Run|Catalyst||",
        "1|Ni||",
        "2|Pd||",
        "Run|Time (h)|Yield (g)|Mol. weight",
        "1|2|30|900",
    ]
    assert (found.header_rows, found.later_headers, found.spans) == (1, [3], [])


def test_ruled_records_of_words_are_not_joined_as_headers():
    found = table(tgroup("99 99", RULE, "Use|Agent", RULE, "a|b", RULE, "c|d", "e|f", RULE, "g|h", RULE))
    assert shown(found) == ["Use|Agent", "a|b", "c|d", "e|f", "g|h"]


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("&#x2002;&#x2003;&#x2212;144&#x2009;", "−144"),
        ("\r\n    two\r\n    lines\r\n", "two lines"),
        ("3 × 10<sup>−17</sup>", "3 × 10⁻¹⁷"),
        ("10\n      <sup>4</sup>\n", "10⁴"),
        ("GAVL<sup>1</sup>", "GAVL¹"),
        ("k<sub>on </sub>(10<sup>−5)</sup>", "kon (10⁻⁵)"),
        ("<sup>1</sup>H <b>NMR</b>", "1H NMR"),
        ("<math><msup><mn>10</mn><mn>3</mn></msup></math>", "10³"),
        (simple(id="inner"), "TABLE 1 Ex. Yield A-1 12 A-2 7"),
        ("l0 or 50°/o", "l0 or 50°/o"),
    ],
)
def test_cell_text(written, text):
    assert read_one(us_patent(simple(written))).items[0].rows[1][1] == text


def test_scripts_keep_their_ranges():
    (found,) = read_one(us_patent(simple(" k<sub>on </sub>10<sup>2</sup>"))).items
    assert found.scripts == [Script("sub", 1, 3, 1, 1), Script("sup", 6, 7, 1, 1)]


def test_a_row_of_drawings_is_not_spacing():
    found = table(tgroup("99 99", RULE, "R|S", RULE, f"{drawing('a.TIF')}|{drawing('b.TIF')}", RULE))
    assert (shown(found), found.images) == (["R|S", "|"], [Image(1, 0, "a.TIF"), Image(1, 1, "b.TIF")])


def test_a_table_that_is_one_image():
    found = table(tgroup("217", drawing("t.TIF"), RULE, head=["=TABLE 2", RULE]))
    assert (found.label, found.rows, found.images) == ("TABLE 2", [[""]], [Image(0, 0, "t.TIF")])


def test_the_lengthy_table_notice_has_no_rows():
    found = table(
        tgroup("441", "See <![CDATA[x?a&b]]>.", head=["LENGTHY TABLES"]), id="TABLE-US-LTS-CD-00001"
    )
    assert (found.rows, found.caption, found.notes) == ([], "LENGTHY TABLES", ["See x?a&b."])


ROW = st.sampled_from(
    [RULE, "", "=x", "x", "x|x", "|x", "x||x", "x|x|x|x|x", '<entry morerows="2">x</entry>']
)
GROUP = st.tuples(
    st.lists(st.integers(0, 90), min_size=1, max_size=5), st.lists(ROW, max_size=6), st.integers(0, 3)
)


@given(st.lists(GROUP, min_size=1, max_size=4))
def test_any_geometry_keeps_every_cell_once_and_spans_apart(groups):
    xml = [
        tgroup(" ".join(map(str, widths)), *rows[head:], head=rows[:head]) for widths, rows, head in groups
    ]
    found = table(*xml)
    assert "".join([found.caption, *found.notes, *shown(found)]).count("x") == "".join(xml).count(">x<")
    covered = [
        (s.row + r, s.column + c) for s in found.spans for r in range(s.rows) for c in range(s.columns)
    ]
    assert len(covered) == len(set(covered))
    assert sum(bool(found.rows[row][column]) for row, column in covered) == len(found.spans)


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("Comparative", "Example 2", True),
        ("Salt of", "lignin", True),
        ("Oil (light", "grade)", True),
        ("Oil (light", "Waxes", False),
        ("Thermal", "Stability", False),
    ],
)
def test_a_row_label_is_joined_only_where_it_cannot_end(first, second, joined):
    found = table(tgroup("90 50", RULE, "Name|%", RULE, f"{first}|5", second, "Water|95", RULE))
    assert shown(found)[1] == (f"{first} {second}|5" if joined else f"{first}|5")


def test_a_footnote_with_a_drawing_leaves_the_others_notes():
    markup = tables(tgroup("90 50", RULE, "Name|%", RULE, "Oil|5", RULE, "=Dry.", f"={drawing('key.tif')}"))
    for start in (markup.index("Dry."), markup.index("<chemistry"))[::-1]:
        at = markup.rindex("<entry", 0, start) + len("<entry")
        markup = f'{markup[:at]} id="FOO-{start}"{markup[at:]}'
    (found,) = read_one(us_patent(markup)).items
    assert (found.notes, found.images) == (["Dry."], [Image(2, 0, "key.tif")])
