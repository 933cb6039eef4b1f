import pytest
from lxml import etree

from annotation.formats.base.tex import replace_with_mathml
from annotation.formats.base.text import Markup


def text_of(markup):
    return Markup().text(etree.fromstring(f"<td>{markup}</td>"))


def mathml(short):
    """In `short`, a word in braces is a token."""
    return text_of(f"<math>{short.replace('{', '<mi>').replace('}', '</mi>')}</math>")


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("{2}<msqrt>{3}</msqrt>", "2√3"),
        ("<msqrt>{a}{+}{b}</msqrt>", "√(a+b)"),
        ("<msqrt>{2}</msqrt>{3}", "(√2)3"),
        ("{2}<mroot>{8}{3}</mroot>", "2∛8"),
        ("{2}<mroot>{8}{5}</mroot>", "2(⁵√8)"),
        ("{2}<mfenced>{3+x}</mfenced>", "2(3+x)"),
        ('<mfenced open="[" close=")" separators=";">{1}{2}{3}</mfenced>', "[1;2;3)"),
        ("{1}<mfrac>{1}{2}</mfrac>", "1 1/2"),
        ("{1}<mo>&#x2064;</mo><mfrac>{1}{2}</mfrac>", "1 1/2"),
        ("{3}<mo>&#x2062;</mo><mfrac>{1}{2}</mfrac>", "3×1/2"),
        ("{2}<mo>&#x2062;</mo>{x}", "2x"),
        ("{2}<mfrac>{a}{b}</mfrac>", "2(a/b)"),
        ("<mfrac>{1}{2}</mfrac>{5}", "(1/2)5"),
        ("<mfrac>{1}{2}</mfrac><mfrac>{3}{4}</mfrac>", "(1/2)(3/4)"),
        ("<mfrac>{1}<mrow>{2}{a}</mrow></mfrac>", "1/(2a)"),
        ("<mfrac><mfrac>{1}{2}</mfrac>{3}</mfrac>", "(1/2)/3"),
        ("<mfrac>{mg}{kg}</mfrac>", "mg/kg"),
        ("<msup><mfrac>{1}{2}</mfrac>{3}</msup>", "(1/2)³"),
        ("<msup>{10}<mrow>{−}{5}</mrow></msup>", "10⁻⁵"),
        ("<msup>{10}<msup>{2}{3}</msup></msup>", "10²^³"),
        ("<msup>{25}{∘}</msup>{C}", "25°C"),
        ("<msubsup>{SO}{4}{2−}</msubsup>", "SO4²⁻"),
        ("{P}<msub>{2}{1}</msub>{/c}", "P2₁/c"),
        ("<mmultiscripts>{C}<mprescripts/>{6}{13}</mmultiscripts>", "6¹³C"),
        ("<msup><mrow/>{13}</msup>{C}", "¹³C"),
        ("{P}<mover>{1}{¯}</mover>", "P1\u0304"),
        ('{P}<menclose notation="top">{1}</menclose>', "P1\u0304"),
        ("<mover>{ν}{~}</mover>", "ν\u0303"),
        ("<mphantom>{0}</mphantom>{5}", "5"),
        ("{1}<mphantom>{0}</mphantom>{5}", "1 5"),
        ("{1}<mspace width='1em'/>{5}", "1 5"),
        ("<semantics>{5}<annotation>5</annotation></semantics>", "5"),
        ("<mtable><mtr><mtd>{1}</mtd><mtd>{2}</mtd></mtr><mtr><mtd>{3}</mtd></mtr></mtable>", "1 2; 3"),
        ("<mfrac linethickness='0'>{4}{2}</mfrac>", "4; 2"),
        ("\n <msup>\n {10}\n {5}\n </msup>\n", "10⁵"),
    ],
)
def test_a_formula_keeps_its_value(markup, line):
    assert (mathml(markup).plain, mathml(markup).doubts) == (line, ())


@pytest.mark.parametrize(
    "markup",
    ["<apply><root/><cn>2</cn><cn>3</cn></apply>", "<mfrac>{2}{3}{4}</mfrac>", "<menclose>{2}</menclose>"],
)
def test_what_has_no_form_on_one_line_is_doubtful(markup):
    assert mathml(markup).doubts
    assert "23" not in mathml(markup).plain


@pytest.mark.parametrize(
    ("markup", "line"),
    [
        ("1<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", "1 1/2"),
        ("<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>5", "1/2 5"),
        ("<math><msqrt><mn>2</mn></msqrt></math>5", "√2 5"),
        ("10<math><msup><mrow/><mn>5</mn></msup></math>", "10⁵"),
        ("1.54<sub>3</sub>", "1.54₃"),
        ("C<sub>12</sub>H<sub>26</sub>", "C12H26"),
        ("45<sup>1,a</sup>", "45¹,a"),
        ("10<sup>−x</sup>", "10⁻x"),
        ("10<sup>2<sup>3</sup></sup>", "10²^³"),
    ],
)
def test_numbers_on_different_levels_stay_apart(markup, line):
    assert text_of(markup).plain == line


@pytest.mark.parametrize(
    ("source", "line", "doubtful"),
    [
        (r"$2\sqrt{3}$", "2√3", False),
        (r"\documentclass{minimal}\begin{document}$$1\frac{1}{2}$$\end{document}", "1 1/2", False),
        (r"\(5\,\mu\mathrm{M}\)", "5 μM", False),
        (r"<1.2\times10^{-3}", "<1.2×10⁻³", False),
        (r"{}^{13}\text{C}", "¹³C", False),
        (r"P\bar{1}", "P1\u0304", False),
        (r"5 \pm 1\%", "5±1%", False),
        (r"5\,\upmu\text{g}", "5 μg", False),
        (r"\unheard{2}3", r"\unheard{2}3", True),
        (r"10^", "10^", True),
    ],
)
def test_latex(source, line, doubtful):
    cell = etree.Element("td")
    etree.SubElement(cell, "tex-math").text = source
    replace_with_mathml(cell[0])
    text = Markup().text(cell)
    assert (text.plain, bool(text.doubts)) == (line, doubtful)
