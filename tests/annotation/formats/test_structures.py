"""MOL files, alone and beside their patents."""

import pytest
from rdkit import Chem
from rdkit.Chem import rdDepictor

from annotation.formats.sources import Sources
from annotation.formats.structures import GROUPS, read_molfile
from annotation.models.items import decode_content
from modelling.core.errors import UserError
from modelling.records.document import DocumentReading
from tests.support.documents.patents import RULE, drawing, entries, tables, tgroup, us_patent
from tests.support.importing import bring, column
from tests.support.reading import png

NAME = "US09900001-20200107-C0000{}"


def molfile(smiles, *lines, symbol="", at=None):
    """`symbol` is written in the place of iodine. `at` moves atoms, by their index."""
    molecule = Chem.MolFromSmiles(smiles)
    rdDepictor.Compute2DCoords(molecule)
    for index, (x, y) in (at or {}).items():
        molecule.GetConformer().SetAtomPosition(index, (x, y, 0))
    text = Chem.MolToMolBlock(molecule).replace("M  END", "\n".join([*lines, "M  END"]))
    return text.replace(" I  ", f" {symbol or 'I':3}").replace("\n", "\r\n").encode()


def compound(smiles):
    return Chem.CanonSmiles(smiles), False


@pytest.mark.parametrize("smiles", ["C[C@H](N)C(=O)O", r"C/C=C\c1cc[nH]c1", "C[NH3+].[Cl-]", "OB(O)c1ccccc1"])
def test_a_compound_keeps_its_stereochemistry_and_charges(smiles):
    for line_end in (b"\r\n", b"\n", b"\r"):
        assert read_molfile(molfile(smiles).replace(b"\r\n", line_end)) == compound(smiles)


def test_a_typed_salt_is_read_only_where_it_is_certain():
    assert read_molfile(molfile("CCN.C", "A    4", "HCl")) == compound("CCN.Cl")
    assert read_molfile(molfile("CCN.C", "A    4", "C2H2O4")) == ("*.CCN", True)


@pytest.mark.parametrize(("label", "group"), [("MeO", "CO"), ("F3C", "FC(F)(F)"), ("CO2Et", "CCOC(=O)")])
def test_a_certain_abbreviation_is_expanded(label, group):
    assert read_molfile(molfile("C[C@H](N)CS", "A    1", label)) == compound(f"{group}[C@H](N)CS")


def test_every_abbreviation_gives_a_compound():
    assert not any(read_molfile(molfile("Cc1ccccc1", "A    1", label))[1] for label in GROUPS)


def test_cn_is_a_nitrile_only_where_the_bond_meets_its_carbon():
    right, left = ({0: (x, 0), 1: (0, 0), 2: (0, 1)} for x in (1, -1))
    assert read_molfile(molfile("CCO", "A    1", "CN", at=right)) == compound("N#CCO")
    assert read_molfile(molfile("CCO", "A    1", "NC", at=left)) == compound("N#CCO")
    assert read_molfile(molfile("CCO", "A    1", "CN", at=left)) == ("*CO", True)


@pytest.mark.parametrize("label", ["R1", "R8a", "R#", "Ar", "Ra", "Rb", "W", "Y", "X", "A", "Q", "B", "Bz"])
def test_a_variable_is_never_an_element_or_a_carbon(label):
    assert read_molfile(molfile("Ic1ccccc1", symbol=label)) == ("*c1ccccc1", True)
    assert read_molfile(molfile("Cc1ccccc1", "A    1", label)) == ("*c1ccccc1", True)


CUT_OFF = molfile("CC(C)c1ccccc1").replace(b"  1  2  1  0", b"  2  1  1  4")
GENERIC = {
    "repeat unit": molfile("CCCO", "M  STY  1   1 SRU", "M  SAL   1  1   2", "M  SMT   1 n"),
    "typed brackets": molfile("CCCO.C", "A    5", "(  )n"),
    "attachment point": molfile("CCCO", "M  APO  1   1   1"),
    "open bond": molfile("[CH2]CCO"),
    "wavy line": CUT_OFF.replace(b"  2  3  1  0", b"  2  3  1  4"),
    "bond into a ring": molfile("C1CC1.CF", at={0: (0, 0), 1: (2, 1), 2: (2, -1), 3: (1.3, 0), 4: (3, 0)}),
    "unknown contracted group": molfile("CCCO", "M  STY  1   1 SUP", "M  SAL   1  1   1", "M  SMT   1 Het"),
    "group within a chain": molfile("CCCO", "A    2", "Ph"),
}


@pytest.mark.parametrize("kind", GENERIC)
def test_a_generic_structure_has_no_smiles_of_a_compound(kind):
    smiles, generic = read_molfile(GENERIC[kind])
    assert generic and (not smiles or "*" in smiles)


@pytest.mark.parametrize("data", [b"", b"\xff\0" * 99, molfile("CCO")[:150], molfile("CI(C)C", symbol="F")])
def test_a_bad_file_is_refused(data):
    with pytest.raises(UserError):
        read_molfile(data)


def bundle():
    rows = (f"{n}|{drawing(NAME.format(n) + '.TIF')}|{n}.5" for n in (1, 2, 3))
    xml = us_patent(tables(tgroup("50 100 67", *rows, RULE, head=[RULE, "Ex.|Structure|IC50 (nM)", RULE])))
    drawings = {f"{NAME.format(n)}.TIF": png() for n in (1, 2, 3)}
    texts = {1: molfile("CCO"), 2: molfile("ICO", symbol="R1"), 3: b"cut off", 4: molfile("CCN")}
    return {"p.XML": xml}, drawings, {f"{NAME.format(n)}.MOL": text for n, text in texts.items()}


def structures(table):
    return [(image.smiles, image.generic) for image in table.images]


def test_drawings_get_their_structures_and_records_only_those_of_compounds():
    xml, drawings, molfiles = bundle()
    remark, document = Sources(entries(xml | drawings | molfiles)).read_all()
    assert (remark.file, remark.failed) == (f"{NAME.format(3)}.MOL", False)
    assert structures(document.items[0]) == [("CCO", False), ("*CO", True), ("", False)]
    assert [r.smiles for r in DocumentReading("p", document.items).records(0)] == ["CCO", "", ""]


@pytest.mark.parametrize("with_xml", [False, True])
def test_mol_files_may_come_later_and_stay(team, with_xml):
    xml, drawings, molfiles = bundle()
    bring(team, files=xml | drawings)
    team.a.label(column(team, "id")[0], "PHARM")
    assert bring(team, files=molfiles | (xml if with_xml else {})).reopened == 0
    bring(team, files=xml | drawings, replace=True)
    (json,) = column(team, "content__json")
    assert structures(decode_content(json)) == [("CCO", False), ("*CO", True), ("", False)]
