import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modelling.core.tables import Table
from modelling.records.grades import find_legend
from modelling.records.statements import StatedUnits
from modelling.records.units import heading_unit
from modelling.records.values import Value, read_value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<0.2", Value("<", 0.2)),
        ("> 100,000", Value(">", 100_000)),
        ("≧5", Value("≥", 5)),
        (">= 5", Value("≥", 5)),
        ("less than 3", Value("<", 3)),
        ("10 or more", Value("≥", 10)),
        ("100<", Value(">", 100)),
        ("ca. 40", Value("~", 40)),
        ("1.9E−08", Value("=", 1.9e-8)),
        ("6.66 × 10⁴", Value("=", 66_600)),
        ("4.2x10-5 M", Value("=", 4.2e-5, unit="M")),
        ("10⁻⁶", Value("=", 1e-6)),
        ("198-9° C.", Value("=", 198, upper=199, unit="°C")),
        ("3.6 ± 0.33 mean (N = 2)", Value("=", 3.6, error=0.33)),
        ("68-76° C.", Value("=", 68, upper=76, unit="°C")),
        ("−20 to −10", Value("=", -20, upper=-10)),
        (">28-<34", Value("=", 28, upper=34)),
        (">72900 @ OD 2.2", Value(">", 72_900)),
        ("100 nM-1 μM", Value("=", 100, upper=1000, unit="nM")),
        ("20.5 ± 4.4", Value("=", 20.5, error=4.4)),
        ("78 (±23)", Value("=", 78, error=23)),
        ("6.6E+04 +/- 6.1E+03", Value("=", 66_000, error=6100)),
        ("(1.2 ± 0.3) × 10⁻⁵", Value("=", 1.2e-5, error=3e-6)),
        ("2,52", Value("=", 2.52)),
        ("1,234.5", Value("=", 1234.5)),
        ("10 000", Value("=", 10_000)),
        (".71", Value("=", 0.71)),
        ("1.5 (nM)", Value("=", 1.5, unit="nM")),
        ("1 250,75", Value("=", 1250.75)),
        ("12*", Value("=", 12)),
        ("12.5¹", Value("=", 12.5)),
        ("5.2 (n = 3)", Value("=", 5.2)),
        ("16.8 ab", Value("=", 16.8)),
        ("45% @ 10 μM", Value("=", 45, unit="%")),
        ("50 mg/mL", Value("=", 50, unit="mg/mL")),
        ("MS (ESI+) m/z: 317.3 (M+H)+", Value("=", 317.3)),
        ("mp 120-122 °C", Value("=", 120, upper=122, unit="°C")),
    ],
)
def test_values_are_read_as_printed(text, expected):
    assert read_value(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("n.d.", "9/13", "1:2", "50 + 50", "1,2,3", "12 345", "007", "316P", "5a", "l0", "0-596 x", "10−5"),
        *(
            "6.66 × 104",
            "1-2 × 10⁵",
            "10¹",
            "181-3",
            "2 h 30 min",
            "5%/10%",
            "45 @ 10 μM",
            "1e999",
            "q.s. to 100",
        ),
        *(
            "2.15 (s, 6H), 2.25 (s, 3H)",
            "6.84 (s, 2H)",
            "3.2 (×10³)",
            "m/z 317.3, 319.3",
            "calcd m/z 317.3",
            "1.2.3",
            "5 million",
        ),
    ],
)
def test_what_could_be_read_in_two_ways_gets_no_number(text):
    assert read_value(text).number is None


def test_a_comma_before_three_digits_follows_the_habit_of_the_table():
    assert read_value("1,234", "point").number == 1234
    assert read_value("1,234", "comma").number == 1.234
    for text, mark in (("1,234", "both"), ("1.234", "comma"), ("10,000", "comma")):
        assert read_value(text, mark) == Value(doubtful=True)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.floats(-1e9, 1e9), st.sampled_from([".3f", ".2E", ",.1f"]), st.sampled_from(["", "<", "≥ "]))
def test_a_printed_number_comes_back(number, form, relation):
    printed = format(number, form)
    value = read_value(relation + printed.replace("-", "−"))
    assert (value.relation, value.number) == (relation.strip() or "=", float(printed.replace(",", "")))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("0123456789.,-−±×eE<>()[]⁻⁴² %nM/٣", max_size=14), st.sampled_from(["point", "comma", "both"]))
def test_any_text_is_read_or_left_alone(text, mark):
    value = read_value(text, mark)
    assert (value.number is None) == (value.relation == "")
    assert value.upper is None or value.upper > value.number


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("PIM1 IC50 (nM)", "nM"),
        ("IC50 nM", "nM"),
        ("IC50/μM", "μM"),
        ("FLIPR (EC50, nM)", "nM"),
        ("Density, g/cm³", "g/cm³"),
        ("Density Kg/m³ (lb./ft³)", "Kg/m³"),
        ("M.p. [° C.]", "°C"),
        ("% inhibition at 10 μM", "%"),
        ("Voltage (V) @20 mA/cm²", "V"),
        ("Rate (g ai/ha)", "g ai/ha"),
        ("Amount (mg/tablet)", "mg/tablet"),
        ("BDO Mole %", "Mole %"),
        ("α (×10⁻⁷/° C.)", "×10⁻⁷/°C"),
        ("Papp (10⁻⁶ cm/s)", "10⁻⁶ cm/s"),
        ("Papp × 10⁶ (cm/s)", "× 10⁶ cm/s"),
        ("AUC (ng·h/mL)", "ng·h/mL"),
        ("AUC (h*ng/mL)", "h*ng/mL"),
        ("CLint (μL/min/mg protein)", "μL/min/mg"),
        ("Inhibition (10 μM)", ""),
        ("Inhibition at 10 μM", ""),
        ("Viscosity at 25° C.", ""),
        ("50% ethanol", ""),
        ("Component (A)", ""),
        ("Polyamide (PA)", ""),
        ("Ingredient(s)", ""),
        ("Speed (ft./min.)", "ft./min"),
        ("Flow (qq/min)", ""),
        ("V1/S", ""),
        ("Weight Percent", "Weight %"),
        ("MS (m/z)", ""),
        ("Mw/Mn", ""),
        ("Compound M", ""),
    ],
)
def test_a_heading_gives_a_unit_only_where_it_plainly_does(heading, unit):
    assert heading_unit(heading) == unit


@pytest.mark.parametrize(
    ("sentence", "heading", "unit"),
    [
        ("Binding (IC50 values in pM) was measured in 50 mM buffer. It was good.", "Mouse", "pM"),
        ("IC50 values (in pM) were found.", "Mouse", "pM"),
        ("It was fast (KD=pM; T1/2=min).", "T1/2", "min"),
        ("The table gives the IC50 (μM) of each.", "JAK2 IC50", "μM"),
        ("All values are expressed in mg/kg.", "Mouse", "mg/kg"),
        ("The compositions are shown by mol % in Table 1.", "Glass A", "mol %"),
        ("The loss S21 (unit: dB/mm) was measured.", "S21", "dB/mm"),
        ("The loss S21 (unit: dB/mm) was measured.", "Glass A", ""),
        ("The tumours are given in mg.", "Mouse", ""),
        ("Earlier data are in mg. Then the cells were counted.", "Mouse", ""),
        ("Cells were kept in medium (5 mL) for a day.", "Mouse", ""),
    ],
)
def test_a_sentence_gives_a_unit_only_where_it_plainly_does(sentence, heading, unit):
    stated = StatedUnits(Table(before=sentence))
    assert (stated.of(heading) or stated.of_all([heading])) == unit


@pytest.mark.parametrize(
    "legend",
    [
        "A: <100 nM; B: 100-1000 nM; C: >1000 nM",
        "A = IC50 < 100 nM, B = 100 nM to 1 μM, C = IC50 > 1000 nM.",
        "A < 100 nM; 100 nM ≤ B ≤ 1 μM; C > 1000 nM",
        "A: IC50 < 100 nM; B: 100 nM ≤ IC50 ≤ 1000 nM; C: 1000 nM < IC50",
        "“A” means an IC50 of less than 100 nM; “B” between 100 nM and 1 μM; “C” greater than 1000 nM.",
        "An IC50 below 100 nM is given as A, one of 100-1000 nM as B, and one above 1000 nM as C.",
        "A compound was tested at 10 μM. IC50 (nM): A <100; B 100-1000; C >1000",
        "“A” is < 100 nM. “B” is ≥ 100 nM and < 1 μM. “C” is > 1000 nM.",
    ],
)
def test_legends_in_their_many_wordings(legend):
    assert find_legend({"A", "B"}, "IC50", [legend]).ranges == {
        "A": Value("<", 100, unit="nM"),
        "B": Value("=", 100, upper=1000, unit="nM"),
        "C": Value(">", 1000, unit="nM"),
    }


def test_of_two_legends_the_one_that_names_the_column_or_none():
    text = "For JAK1, + = >1 μM; ++ = <1 μM. For JAK2, + = >5 μM; ++ = <5 μM."
    assert find_legend({"+"}, "JAK2 IC50", [text]).ranges["+"].number == 5
    assert find_legend({"+"}, "JAK1 IC50", [text]).ranges["+"].number == 1
    assert find_legend({"+"}, "TYK2 IC50", [text]) is None
    assert find_legend({"A"}, "Dmax (%)", ["DC50: A < 10 nM; B > 10 nM"]) is None


def test_a_legend_whose_sentences_end_with_their_grades():
    text = " ".join(
        f"Compounds of formula (I) having EC50 {bound} are level {grade}."
        for bound, grade in (("< 0.03 μM", "G"), ("of 0.03-0.1 μM", "H"), ("> 0.1 μM", "I"))
    )
    assert find_legend({"G", "H", "I"}, "EC50", [text]).ranges == {
        "G": Value("<", 0.03, unit="μM"),
        "H": Value("=", 0.03, upper=0.1, unit="μM"),
        "I": Value(">", 0.1, unit="μM"),
    }


def test_a_legend_whose_ranges_do_not_follow_its_grades_is_not_believed():
    assert find_legend({"A", "B", "C"}, "IC50", ["A: <10 nM; B: 10-100 nM; C: <10 pM"]) is None


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("5 min or longer", "≥"),
        ("5 mg and above", "≥"),
        ("5% or under", "≤"),
        ("5 mg maximum", "≤"),
        ("5未満", "<"),
        ("5 (E-3)", ""),
    ],
)
def test_words_after_a_number_that_change_it(text, relation):
    assert read_value(text).relation == relation


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("EC50 nM (% max)", "nM"),
        ("EC50 (Emax %)", ""),
        ("% Inhibition IC50 (nM)", "nM"),
        ("IC50_uM_Mean", "uM"),
        ("hERG IC50μM", "μM"),
        ("Burden (log10 CFU/mL)", "log10 CFU/mL"),
        ("Count (Colony/ml)", "Colony/ml"),
        ("Viscosity (mPa·s at 25° C.)", "mPa·s"),
        ("Rate (g a.e./ha for 85% control)", "g a.e./ha"),
        ("ka (M⁻¹s⁻¹)", "M⁻¹s⁻¹"),
        ("Sheet resistance (Ω/□)", "Ω/□"),
        ("Angle [°2θ]", "°"),
        ("Molar volume/cm³", "cm³"),
        ("Molar mass /g", "g"),
        ("second", ""),
    ],
)
def test_the_unit_is_that_of_the_value_and_whole(heading, unit):
    assert heading_unit(heading) == unit


def test_a_legend_that_is_one_chain_of_signs():
    assert find_legend({"A", "B", "C"}, "IC50", ["A ≤ 100 nM < B ≤ 1000 nM < C"]).ranges == {
        "A": Value("≤", 100, unit="nM"),
        "B": Value("=", 100, upper=1000, unit="nM"),
        "C": Value(">", 1000, unit="nM"),
    }


def test_a_legend_keeps_its_own_decimal_mark():
    ranges = find_legend({"A", "B"}, "IC50", ["A: <0,100 μM; B: 0,100-1,500 μM; C: >1,500 μM"]).ranges
    assert (ranges["B"].upper, ranges["C"].number) == (1.5, 1.5)
