from modelling.core.series import find_runs, find_series
from modelling.core.tables import Image, Table


def table(*lines, header_rows=1, **context):
    return Table(rows=[line.split("|") for line in lines], header_rows=header_rows, **context)


def potency(before, **context):
    return table("Ex.|IC50 (nM)", "1|25", "2|<0.2", before=before, **context)


def test_a_paragraph_between_tables_with_one_header_parts_runs_but_not_the_series():
    tables = [potency("Enzyme test."), potency("Enzyme test."), potency("In cells."), potency("In cells.")]
    assert find_runs(tables) == [[0, 1], [2, 3]]
    assert find_series(tables) == [[0, 1, 2, 3]]


def test_another_caption_is_another_run():
    assert find_runs([potency("", caption="At 25 °C"), potency("", caption="At 37 °C")]) == [[0], [1]]


def test_a_last_part_with_fewer_column_pairs_continues():
    assert find_runs([table("Ex.|IC50 (nM)|Ex.|IC50 (nM)", "1|2|3|4"), potency("")]) == [[0, 1]]


def test_a_part_without_a_header_continues_and_so_does_one_that_says_so():
    bare = table("3|7", "4|8", header_rows=0)
    said = potency("Page 4", label="Table 1 (continued)")
    other = potency("Page 5", label="Table 2 (continued)")
    assert find_runs([potency("", label="Table 1"), bare, said, other]) == [[0, 1, 2], [3]]


def test_the_same_samples_with_a_recipe_and_with_results_are_not_joined():
    header, parts = "|Example 1|Example 2", ("Talc|5|6", "Corn starch|1|2", "Purified water|94|92")
    results = table(header, "Tensile strength|5|6", "Elongation|1|2", "Hardness|94|92")
    more = table("|Example 3|Comp. Ex. 1", *parts, before="Further batches were made.")
    assert find_series([table(header, *parts), results, more]) == [[0, 2], [1]]


def test_one_header_over_figures_and_over_words_is_not_joined():
    figures = table("No.|Data", "1|25", "2|30")
    spectra = table("No.|Data", "1|1H NMR (CDCl3) δ 7.2 (d, 2H)", "2|1H NMR (CDCl3) δ 7.4 (m, 5H)")
    assert find_series([figures, spectra]) == [[0], [1]]


def test_headers_that_share_most_words_repeat_one_another():
    first = table("Tile|Thickness (cm)|Density (kg/m³)", "1|2|3", before="a")
    second = table("Sample|Thickness (cm)|Density (kg/m³)|Load", "1|2|3|4", before="b")
    assert find_series([first, potency("c"), second]) == [[0, 2], [1]]


def test_pictures_and_empty_tables_stand_alone():
    picture = table("", header_rows=0, images=[Image(0, 0, "a.tif")])
    assert find_series([picture, picture, Table(), Table()]) == [[0], [1], [2], [3]]
