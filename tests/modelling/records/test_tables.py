from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.formats.base.document import Passage
from modelling.core.tables import Doubt, Image, Script, Span, Table
from modelling.records.document import DocumentReading
from modelling.records.proposal import Correction

PYRIDINE = "4-(3-chlorophenyl)-2-methylpyridin-3-amine"
INDOLE = "5-fluoro-1-(4-methylphenyl)indole-2-carboxamide"


def table(*lines, header_rows=1, id="t", **more):
    return Table(id=id, rows=[line.split("|") for line in lines], header_rows=header_rows, **more)


def records(*tables, text=(), correction=None):
    corrections = dict.fromkeys(range(len(tables)), correction) if correction else None
    reading = DocumentReading("XX1", tables, text, corrections=corrections)
    return [record for place in range(len(tables)) for record in reading.records(place)]


def brief(*tables, **options):
    return [(r.subject, r.property, r.value, r.unit) for r in records(*tables, **options)]


def test_several_header_rows_make_one_property():
    merged = table("Ex.|IC50 (nM)|", "|JAK1|JAK2", "1|5|<0.2", header_rows=2, spans=[Span(0, 1, 1, 2)])
    assert brief(merged) == [("1", "IC50 (nM) JAK1", 5, "nM"), ("1", "IC50 (nM) JAK2", 0.2, "nM")]


def test_rising_numbers_under_a_time_are_a_header_though_unmarked():
    timed = table("Group|Time after dosing (min)||", "|0|15|30", "Compound 2|122.6|95.7|99.8")
    assert brief(timed) == [
        ("Compound 2", f"Time after dosing (min) {minutes}", value, "")
        for minutes, value in [(0, 122.6), (15, 95.7), (30, 99.8)]
    ]
    continued = table("Ex.|Time (h)|Yield (%)|Purity (%)", "|2|15|30", "7|4|95|99")
    assert [r.value for r in records(continued) if r.row == 1 and r.column > 1] == [15, 30]


def test_column_pairs_side_by_side_even_with_a_heading_missing():
    pairs = table("Ex.|Ki (nM)||Ki (nM)", "1|15|3|70", "2|27||")
    assert [(r.subject, r.value, r.row, r.column) for r in records(pairs)] == [
        ("1", 15, 1, 1),
        ("2", 27, 2, 1),
        ("3", 70, 1, 3),
    ]


def test_compositions_have_their_subjects_in_columns_and_no_density_is_in_percent():
    glass = table(
        "|Example||Comparative Example",
        "|1|2|1",
        "SiO2|60|—|55",
        "Density|2.5||",
        "Tg (° C.)|610||",
        header_rows=2,
        spans=[Span(0, 1, 1, 2)],
        caption="Glasses (mol %)",
    )
    assert brief(glass) == [
        ("Example 1", "SiO2", 60, "mol %"),
        ("Comparative Example 1", "SiO2", 55, "mol %"),
        ("Example 1", "Density", 2.5, ""),
        ("Example 1", "Tg (° C.)", 610, "°C"),
    ]


def test_further_samples_below_the_first_get_their_own_names():
    stacked = table("Example|1|2", "SiO2|60|61", "B2O3|40|39", "Example|3|4", "SiO2|62|63", "B2O3|38|37")
    assert [(r.subject, r.value) for r in records(stacked) if r.property == "SiO2"] == [
        ("1", 60),
        ("2", 61),
        ("3", 62),
        ("4", 63),
    ]


def test_a_comparative_example_is_not_the_example_of_that_number():
    assert brief(table("Comparative Example|Haze", "1|5"))[0][0] == "Comparative Example 1"


def test_numbers_beside_a_drawing_are_its_values_and_not_its_name():
    drawn = table(
        "Structure|A_EC50|Hill", "|0.57|1.2", "|0.25|0.9", images=[Image(1, 0, "a"), Image(2, 0, "b")]
    )
    assert brief(drawn)[:2] == [("", "A_EC50", 0.57, ""), ("", "Hill", 1.2, "")]


def test_a_time_in_the_first_column_is_a_condition_and_lends_no_unit():
    release = table("Time (min)|Example 1|Example 2", "5|20|25", "10|45|50", caption="Dissolved (%)")
    last = records(release)[-1]
    assert (last.subject, last.conditions, last.value, last.unit) == (
        "Example 2",
        {"Time (min)": "10"},
        50,
        "%",
    )


def test_the_unit_of_a_header_of_doses_is_not_that_of_the_values():
    doses = table("Ex.|Concentration (μM)|", "|1|10", "A1|20|85", header_rows=2, spans=[Span(0, 1, 1, 2)])
    assert {record.unit for record in records(doses)} == {""}


def test_doses_sub_headings_and_left_out_subjects():
    trial = table(
        "Compound|Dose (mg/kg)|Inhibition (%)|SD",
        "Mice|||",
        "7|10|41|3",
        "|30|78|5",
        "Rats|||",
        "7|10|n.d.|",
        spans=[Span(1, 0, 1, 4), Span(4, 0, 1, 4)],
    )
    assert [(r.subject, r.conditions, r.text, r.value, r.error) for r in records(trial)] == [
        ("7", {"group": "Mice", "Dose (mg/kg)": "10"}, "41", 41, 3),
        ("7", {"group": "Mice", "Dose (mg/kg)": "30"}, "78", 78, 5),
        ("7", {"group": "Rats", "Dose (mg/kg)": "10"}, "n.d.", None, None),
    ]


def test_a_result_is_no_condition_for_naming_a_time():
    damage = table("Ex.|Rate (g/ha)|Barley (%) after 10 days|Wheat (%)", "1|100|20|30", "|50|10|15")
    assert [record.value for record in records(damage)] == [20, 30, 10, 15]


def test_an_error_belongs_to_the_value_before_it_even_past_a_count():
    [record] = records(table("Ex.|Mean IC50 (nM)|n|SEM", "1|4.5|3|0.2"))
    assert (record.value, record.error, record.conditions) == (4.5, 0.2, {"n": "3"})


def test_responses_under_doses_are_in_percent_where_the_text_says_so():
    doses = table("No.|1 μM|IC50 (μM)", "4|20|1.1", before="Results are presented as percent inhibition.")
    assert [record.unit for record in records(doses)] == ["%", "μM"]


def test_values_that_wrap_to_the_next_line():
    wrapped = table("Ex.|Cmax|kon|AUC", "1|20.5 ±|1.2 ×|7.0", "|4.4|10⁵|± 0.5", "2|3|4|5", "|(0.1)||")
    assert [(r.subject, r.text, r.value, r.error) for r in records(wrapped)][:4] == [
        ("1", "20.5 ± 4.4", 20.5, 4.4),
        ("1", "1.2 × 10⁵", 120_000, None),
        ("1", "7.0 ± 0.5", 7, 0.5),
        ("2", "3 (0.1)", 3, None),
    ]


def test_a_wrapped_name_and_its_unit_are_rejoined():
    wrapped = table("|Ex. 1|Ex. 2", "Current density|1.5|1.1", "(mA/cm²)||", "Haze|2|3")
    assert brief(wrapped)[::2] == [
        ("Ex. 1", "Current density (mA/cm²)", 1.5, "mA/cm²"),
        ("Ex. 1", "Haze", 2, ""),
    ]


def test_footnote_marks_are_set_apart_and_the_text_stays():
    marks = [Script("sup", 3, 4, 1, 1), Script("sup", 1, 2, 1, 0)]
    [record] = records(table("Ex.|λmax (nm)*", "1b|708e", scripts=marks))
    assert (record.subject, record.property, record.text, record.value) == ("1", "λmax (nm)", "708e", 708)


def test_units_from_a_column_a_note_and_a_sentence():
    assert brief(table("Test|Unit|Ex. 1", "Strength|MPa|31"))[0][3] == "MPa"
    assert brief(table("Ex.|Kd|", "1|>100|nM", "2|3|nM"))[0][3] == "nM"
    assert brief(table("Ex.|pH|Yield", "|-|%", "1|7|80")) == [("1", "pH", 7, ""), ("1", "Yield %", 80, "%")]
    assert brief(table("Ex.|Flux*", "1|31", notes=["*units are g/m²/day"]))[0][3] == "g/m²/day"
    said = "Blocking (IC50 values in pM) was measured with 1 nM of protein."
    [record] = records(table("Antibody|Mouse", "X7|31", before=said))
    assert (record.unit, record.context) == ("pM", said)
    assert brief(table("Ex.|pIC50", "1|7.1", before=said))[0][3] == ""
    assert (
        brief(table("Ex.|Mouse", "1|31", before="IC50 values are in pM. EC50 values are in nM."))[0][3] == ""
    )


def test_grades_get_the_range_of_their_legend_wherever_it_stands():
    graded = table("Ex.|IC50|Rank", "1|A|1", "2|B|2", notes=["Rank: 1 = <5 μM; 2 = >5 μM"])
    text = [Passage(item="t"), Passage("A: <100 nM; B: 100-500 nM.")]
    assert [(r.grade, r.relation, r.value, r.upper, r.unit) for r in records(graded, text=text)] == [
        ("A", "<", 100, None, "nM"),
        ("1", "<", 5, None, "μM"),
        ("B", "=", 100, 500, "nM"),
        ("2", ">", 5, None, "μM"),
    ]
    assert [(r.grade, r.value) for r in records(table("Ex.|Activity", "1|+++", "2|−"))] == [
        ("+++", None),
        ("−", None),
    ]


def test_names_come_from_tables_and_headings_but_not_from_another_kind_of_example():
    names = table("Ex|Chemical name", f"1|{PYRIDINE}", id="names")
    text = [
        Passage(f"Reference Example 3: {PYRIDINE}", heading=True),
        Passage("Example 2", heading=True),
        Passage(f"Preparation of {INDOLE} (Compound 9)"),
    ]
    examples = table("Example No.|IC50 (nM)", "1|5", "2|6", "3|7", "9|8")
    compounds = table("Compound|Ki (nM)", "9|8", "1|8", id="u")
    assert [r.name for r in records(names, examples, compounds, text=text)] == [
        PYRIDINE,
        INDOLE,
        "",
        "",
        INDOLE,
        "",
    ]


def test_smiles_are_joined_from_a_column():
    structures = table("Compound|SMILES", "1|CCO", id="s")
    assert records(structures, table("Cpd. No.|Ki (nM)", "1|5"))[0].smiles == "CCO"


def test_smiles_are_joined_from_drawings_of_one_compound():
    images = [Image(1, 1, "a", smiles="CCO"), Image(2, 1, "b", smiles="*CC", generic=True)]
    drawn = table("Ex.|Structure", "1|", "2|", id="s", images=images)
    assert [r.smiles for r in records(drawn, table("Example|Ki (nM)", "1|4", "2|5"))] == ["CCO", ""]


def test_tests_are_kept_apart_and_a_part_without_a_header_takes_the_first_part_s():
    enzyme = table("Ex.|IC50 (nM)", "1|25", id="a", before="The enzyme was inhibited.")
    rest = table("2|30", header_rows=0, id="b", before="The enzyme was inhibited.")
    cells = table("Ex.|IC50 (nM)", "1|6500", id="c", before="Growth was inhibited.")
    text = [
        *(
            Passage("<Test Example 1: Kinase>", True),
            Passage("3. Results", True),
            Passage(item="a"),
            Passage(item="b"),
        ),
        *(Passage("Test Example 2", True), Passage("Proliferation", True), Passage(item="c")),
    ]
    assert [(r.value, r.unit, r.context) for r in records(enzyme, rest, cells, text=text)] == [
        (25, "nM", "Test Example 1: Kinase | The enzyme was inhibited."),
        (30, "nM", "Test Example 1: Kinase | The enzyme was inhibited."),
        (6500, "nM", "Test Example 2: Proliferation | Growth was inhibited."),
    ]


def test_neither_a_general_heading_nor_a_synthesis_names_the_test():
    for heading in ("DETAILED DESCRIPTION OF THE INVENTION", f"Example 9: {PYRIDINE}"):
        potency = table("Ex.|Ki", "1|5", caption="Binding", section=heading)
        assert records(potency, text=[Passage(heading, True), Passage(item="t")])[0].context == "Binding"


def test_a_doubtful_cell_subject_or_heading_makes_a_doubtful_record():
    doubts = [Doubt(1, 1, "faint"), Doubt(2, 0, "faint"), Doubt(0, 2, "faint")]
    scanned = table("Ex.|Ki|Kd", "1|5|5", "2|6|6", "3|7|7", doubtful=doubts)
    assert [record.doubtful for record in records(scanned)] == [True, True, True, True, False, True]


def test_identifiers_and_substituents_are_no_values():
    assert brief(table("Ex.|R1|n|SEQ ID NO|Method|Yield (%)", "1|H|2|17|3|80")) == [
        ("1", "Yield (%)", 80, "%")
    ]
    assert records(table("Abbreviation|Term", "DMF|dimethylformamide")) == []


def test_a_correction_overrides_roles_units_and_the_test():
    plain = table("Resin|Alpha|Beta", "Flow|1|2", "Sag|3|4")
    assert brief(plain)[0] == ("Flow", "Alpha", 1, "")
    correction = Correction(
        test="Melt test",
        roles={"resin": "property", "beta": "ignored"},
        units={"alpha": "g"},
        row_units={"Sag": "mm"},
    )
    assert brief(plain, correction=correction) == [("Alpha", "Flow", 1, "g"), ("Alpha", "Sag", 3, "mm")]
    assert records(plain, correction=correction)[0].context == "Melt test"


CELLS = [
    "",
    "",
    "1",
    "2.5",
    "Example",
    "Example 1",
    "IC50 (nM)",
    "A",
    "+",
    "—",
    "±",
    "mg",
    "SiO2",
    "(3)",
    "of",
    "Name",
]
ROLES = ["subject", "property", "condition", "value", "error", "unit", "name", "structure", "ignored"]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(1, 6), st.integers(0, 2), st.data())
def test_every_record_of_any_grid_leads_back_to_its_cell(width, header_rows, data):
    rows = data.draw(st.lists(st.lists(st.sampled_from(CELLS), min_size=width, max_size=width), max_size=6))
    roles = data.draw(
        st.dictionaries(st.sampled_from(["column 1", "column 2", "column 3", "a"]), st.sampled_from(ROLES))
    )
    grid = Table(rows=rows, header_rows=min(header_rows, len(rows)))
    for record in records(grid, correction=Correction(roles=roles)):
        assert record.text.startswith(rows[record.row][record.column])


def test_a_unit_may_wrap_over_the_lines_of_a_header():
    wrapped = table("Ex.|Level (μg/|d (\u212b)", "|ml)|", "1|3|4.5", header_rows=2)
    assert brief(wrapped) == [("1", "Level (μg/ml)", 3, "μg/ml"), ("1", "d (Å)", 4.5, "Å")]


def test_times_in_a_header_do_not_lend_their_unit_to_the_values():
    timed = table(
        "Group|After dosing (min)|", "|15|30", "Saline|91|73", header_rows=2, spans=[Span(0, 1, 1, 2)]
    )
    assert [record.unit for record in records(timed)] == ["", ""]


def test_formulations_lettered_with_a_bracket_are_subjects():
    powders = table("Powders|a)|b)", "Active ingredient|25%|50%", "Kaolin|75%|50%")
    assert brief(powders)[:2] == [("a)", "Active ingredient", 25, "%"), ("b)", "Active ingredient", 50, "%")]


def test_a_result_is_no_subject():
    analysis = table("Ester (wt %)|Acid (wt %)", "99.2|0.8", "98.5|1.5")
    assert brief(analysis)[:2] == [("", "Ester (wt %)", 99.2, "wt %"), ("", "Acid (wt %)", 0.8, "wt %")]
    mixtures = table("Mixture|Obsd.|Exp.", "A + B|96.0|71.5", "A + C|93.5|60.5")
    assert brief(mixtures)[:2] == [("A + B", "Obsd.", 96, ""), ("A + B", "Exp.", 71.5, "")]
    assert {r.subject for r in records(table("Rate|Obsd.|Exp.", "2|96.0|71.5", "4|93.5|60.5"))} == {"2", "4"}


def test_units_that_stand_with_the_subject():
    recipe = table("100.0|parts of a resin", "4.0|parts of a hardener", header_rows=0)
    assert [(r.value, r.unit) for r in records(recipe)] == [(100, "parts"), (4, "parts")]
    course = table("Time||Yield (%)", "20|minutes|19", "2|hours|80")
    assert [record.subject for record in records(course)] == ["20 minutes", "2 hours"]


def test_headers_that_no_reader_marked():
    single = table("|Rate|Efficacy", "No.|(ppm)|(%)", "3|500|80", header_rows=0)
    assert brief(single)[-1] == ("3", "Efficacy (%)", 80, "%")
    stored = table("Formulation|40° C.|60° C.", "F1|99|91", "F2|98|85", header_rows=0)
    assert brief(stored)[0] == ("F1", "40° C.", 99, "")


def test_a_legend_in_another_unit_than_its_column_is_doubtful():
    def doubts(unit):
        graded = table("Ex.|EC50 (uM)", "1|A", "2|B", notes=[f"A: <0.1 {unit}; B: >0.1 {unit}"])
        return [record.doubtful for record in records(graded)]

    assert (doubts("pM"), doubts("μM")) == ([True, True], [False, False])


def test_a_first_row_of_results_is_no_header():
    blood = table("Group|MCV (fl)|MPV (fl)", "Control|58.6|9.2", "Sham|59.8|9.1")
    assert brief(blood)[0] == ("Control", "MCV (fl)", 58.6, "fl")
    pairs = table("Compound No.||Compound No.|", "1|0.19|24|0.2", "2|0.16|25|0.54")
    assert [(r.subject, r.value) for r in records(pairs)] == [
        ("1", 0.19),
        ("2", 0.16),
        ("24", 0.2),
        ("25", 0.54),
    ]


def test_each_recipe_of_a_table_has_its_own_unit():
    recipes = table(
        "(i) Tablet|mg/tablet", "Drug|20", "Starch|50", "(ii) Injection|mg/ml", "Drug|1", "Salt|9"
    )
    assert [r.unit for r in records(recipes)] == ["mg/tablet", "mg/tablet", "mg/ml", "mg/ml"]


def test_samples_over_a_row_of_units():
    soaps = table("|1|2", "Ingredient|wt %|wt %", "soap|14|12", "water|86|88", header_rows=2)
    assert [(r.subject, r.value, r.unit) for r in records(soaps)][:2] == [
        ("1", 14, "wt %"),
        ("2", 12, "wt %"),
    ]


def test_results_by_day_are_values_where_a_subject_has_several_rows():
    release = table("Coating|Day 1|Day 2", "Thin|0.48|0.06", "|0.57|0.02", "|0.53|0.01")
    assert [r.property for r in records(release)][:2] == ["Day 1", "Day 2"]


def test_a_ratio_does_not_run_into_the_number_above_it():
    polymer = table("Example|1", "Mw, g/mol|409,000", "Mp (high)/Mp (low)|974:1", "Tm, K|400")
    assert [(r.value, r.unit) for r in records(polymer)] == [(409_000, "g/mol"), (None, ""), (400, "K")]


def test_a_share_of_the_dose_per_gram_is_not_in_grams():
    uptake = table("Agent|Tumour %", "|ID/g", "Liposomes|12.7", header_rows=2)
    assert [record.unit for record in records(uptake)] == ["% ID/g"]


def test_a_recipe_that_is_punctuated_as_a_sentence():
    recipe = table("Toluene|12 ml,", "Ethanol|3 ml, and", "Acid|to make it clear", header_rows=0)
    assert brief(recipe)[:2] == [("Toluene", "", 12, "ml"), ("Ethanol", "", 3, "ml")]
    columns = table("Toluene|12|ml,", "Base|3|g, and", "Catalyst|1|g.", header_rows=0)
    assert [record.unit for record in records(columns)] == ["ml", "g", "g"]


def test_the_name_of_a_sample_may_wrap_in_the_header():
    streams = table("Parameter|Raw|Washed", "|effluent|effluent", "Flow (kg/h)|45|18", header_rows=2)
    assert [record.subject for record in records(streams)] == ["Raw effluent", "Washed effluent"]


def test_points_that_group_millions_leave_the_thousands_in_doubt():
    weights = records(table("Ex.|Mw", "1|12.500", "2|1.250.000"))
    assert [(r.value, r.doubtful) for r in weights] == [(None, True), (1_250_000, False)]


def test_a_captions_concentration_is_not_the_unit_of_a_mass():
    potencies = table("Ex.|MW|JAK1", "1|412|40", caption="Activity (nM)")
    assert [record.unit for record in records(potencies)] == ["", "nM"]


def test_a_dose_is_a_condition_over_its_unit_and_before_grades():
    aphids = table("Spray|Concentration|Survivors", "|(ppm)|", "A|25|8", "|6.25|14", header_rows=2)
    assert next((r.value, r.conditions) for r in records(aphids)) == (8, {"Concentration (ppm)": "25"})
    weeds = table("No.|Rate (g/ha)|Growth reduction (%)", "1|35|A", "|70|B")
    assert next((r.grade, r.conditions) for r in records(weeds)) == ("A", {"Rate (g/ha)": "35"})


def test_the_unit_of_a_zone_is_not_that_of_a_concentration():
    zones = table("Strain|Zone|MIC", "E. coli|13|0.5", caption="Inhibition zone (mm) and MIC")
    assert brief(zones) == [("E. coli", "Zone", 13, "mm"), ("E. coli", "MIC", 0.5, "")]


def test_an_interval_has_the_unit_of_its_value():
    assert brief(table("Ex.|KD (pM)|95% CI", "1|15|11-22"))[1] == ("1", "95% CI", 11, "pM")


def test_a_heading_that_was_not_merged_stands_over_all_its_numbers():
    doses = table("Strain|Oil (μL)||", "|5|10|20", "E. coli|14.6|19.8|30.7", header_rows=2)
    assert [r.property for r in records(doses)] == ["Oil (μL) 5", "Oil (μL) 10", "Oil (μL) 20"]


def test_codes_with_a_hyphen_are_no_ranges():
    genes = table("Antibody|Gene|KD (nM)", "A1|3-13|5", "A2|4-1|7", "A3|2-2|9")
    assert [(r.conditions["Gene"], r.value) for r in records(genes)] == [("3-13", 5), ("4-1", 7), ("2-2", 9)]


def test_the_rates_of_a_mixture_are_its_conditions():
    mixed = table(
        "Trial|Rate (g/ha)||Injury (%)",
        "|Herbicide|Safener|",
        "T1|35|0|40",
        "T2|35|70|5",
        header_rows=2,
        spans=[Span(0, 1, 1, 2)],
    )
    assert [(r.value, list(r.conditions.values())) for r in records(mixed)] == [
        (40, ["35", "0"]),
        (5, ["35", "70"]),
    ]


def test_a_comparative_example_on_two_lines_is_not_the_example():
    lines = ["|Catalyst (mmol)", "Comparative|MAO", "Example 4|(7.2)", "Comparative|DEAC", "Example 5|(3.6)"]
    assert {(r.subject, r.value) for r in records(table(*lines)) if r.value} == {
        ("Comparative Example 4", 7.2),
        ("Comparative Example 5", 3.6),
    }
