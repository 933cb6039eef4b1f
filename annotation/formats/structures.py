"""A MOL file as SMILES. Importing this module loads RDKit."""

from itertools import combinations

from rdkit import Chem, rdBase

from annotation.formats.base import limits
from modelling.core.errors import UserError

# A group's SMILES from its attached atom, and its labels. Only those with one meaning: not Bz, Pr or Bu.
_GROUPS = {
    "C": "Me CH3 H3C",
    "CC": "Et C2H5 CH2CH3 H3CH2C H5C2",
    "CCC": "nPr n-Pr",
    "C(C)C": "iPr i-Pr CH(CH3)2 (H3C)2HC",
    "CCCC": "nBu n-Bu",
    "CC(C)C": "iBu i-Bu",
    "C(C)(C)C": "tBu t-Bu tert-Bu C(CH3)3 (H3C)3C",
    "C1=CC=CC=C1": "Ph C6H5",
    "CC1=CC=CC=C1": "Bn CH2Ph PhCH2",
    "CO": "CH2OH HOCH2 HOH2C",
    "C(F)F": "CHF2 CF2H F2HC HF2C",
    "C(F)(F)F": "CF3 F3C",
    "C(Cl)(Cl)Cl": "CCl3 Cl3C",
    "C=O": "CHO OHC",
    "C(C)=O": "Ac COMe COCH3",
    "C(=O)O": "CO2H COOH HO2C HOOC",
    "C(=O)OC": "CO2Me COOMe CO2CH3 COOCH3 MeO2C MeOOC H3CO2C H3COOC",
    "C(=O)OCC": "CO2Et COOEt CO2C2H5 COOC2H5 EtO2C EtOOC",
    "C(=O)OC(C)(C)C": "Boc BOC CO2tBu",
    "C(=O)OCC1=CC=CC=C1": "Cbz CBz CO2Bn",
    "C(N)=O": "CONH2 H2NOC",
    "O": "OH HO",
    "OC": "OMe MeO OCH3 H3CO CH3O",
    "OCC": "OEt EtO OC2H5 C2H5O",
    "OC(F)F": "OCHF2 F2HCO",
    "OC(F)(F)F": "OCF3 F3CO CF3O",
    "OC(C)=O": "OAc AcO",
    "OC1=CC=CC=C1": "OPh PhO",
    "OCC1=CC=CC=C1": "OBn BnO",
    "N": "NH2 H2N",
    "NC": "NHMe MeHN MeNH NHCH3",
    "N(C)C": "NMe2 Me2N N(CH3)2 (H3C)2N",
    "N(CC)CC": "NEt2 Et2N",
    "NC(C)=O": "NHAc AcHN AcNH",
    "NC(=O)OC(C)(C)C": "NHBoc BocHN BocNH",
    "[N+](=O)[O-]": "NO2 O2N",
    "S": "SH HS",
    "SC": "SMe MeS SCH3 H3CS",
    "S(C)(=O)=O": "Ms SO2Me SO2CH3 MeO2S",
    "S(N)(=O)=O": "SO2NH2 H2NO2S",
    "S(=O)(=O)O": "SO3H HO3S",
    "S(=O)(=O)C1=CC=C(C)C=C1": "Ts Tos",
    "[Si](C)(C)C": "TMS SiMe3 Me3Si",
    "[Si](C)(C)C(C)(C)C": "TBS TBDMS",
    "F": "F",
    "Cl": "Cl",
    "Br": "Br",
}
GROUPS = {label: smiles for smiles, labels in _GROUPS.items() for label in labels.split()}
BESIDE = {"HCl": "Cl", "HBr": "Br", "H2O": "O"}  # typed beside a salt or hydrate
# Patents use these symbols as variables. Each is its element only with a charge, or with so many bonds.
VARIABLES = dict.fromkeys("Ar Ra Rb Re Rf Rg Rn W Y V U Ac Pr Ts Am Np".split(), 5)  # noqa: SIM905
VARIABLES |= {"Rh": 2, "Ru": 2, "B": 3}
ONE_BOND = ("H", "K")  # with more, they are the variables D, T and K
SPELLED_OUT = ("SUP", "MUL", "DAT")  # other bracketed groups repeat or vary
OF_ONE_CARBON = ("C", "CH", "HC", "CH2", "H2C")
WAVY = 4


def read_molfile(data: bytes) -> tuple[str, bool]:
    """The SMILES, and whether it is generic: then the SMILES has a * for each unknown, or is empty."""
    limits.check_size(len(data), limits.MOLFILE_BYTES, "for a MOL file")
    with rdBase.BlockLogs():
        text = b"\n".join(data.splitlines()).decode("latin-1")
        drawn = Chem.MolFromMolBlock(text, sanitize=False, removeHs=False, strictParsing=False)
        if drawn is None or not drawn.GetNumAtoms():
            raise UserError("It is damaged, empty or not a MOL file.")
        limits.check(max(drawn.GetNumAtoms(), drawn.GetNumBonds()), limits.ATOMS, "atoms or bonds")
        if _varies(drawn):
            return "", True
        molecule = Chem.RWMol(drawn)
        for index, label in _labels(drawn).items():
            _substitute(molecule, index, _group(drawn, index, label))
        if Chem.SanitizeMol(molecule, catchErrors=True):
            if all(atom.GetAtomicNum() for atom in molecule.GetAtoms()):
                raise UserError("Its structure has an impossible valence or ring, so it gives no SMILES.")
            return "", True
        if any(a.GetAtomicNum() == 6 and a.GetNumRadicalElectrons() for a in molecule.GetAtoms()):
            return "", True  # an open bond
        Chem.AssignStereochemistry(molecule, cleanIt=True, force=True)
        smiles = Chem.MolToSmiles(Chem.RemoveHs(molecule))
    return smiles, "*" in smiles


def _varies(drawn: Chem.Mol) -> bool:
    """Whether it is generic in a way that no SMILES can say."""
    return (
        any(group.GetProp("TYPE") not in SPELLED_OUT for group in Chem.GetMolSubstanceGroups(drawn))
        or drawn.HasProp("_molLinkNodes")
        or any(bond.HasQuery() or bond.HasProp("_MolFileBondEndPts") for bond in drawn.GetBonds())
        or any(atom.HasProp("molAttchpt") or _is_cut_off(atom) for atom in drawn.GetAtoms())
        or any(map(_is_bracket, drawn.GetAtoms()))
        or _has_loose_lines(drawn)
    )


def _is_bracket(atom: Chem.Atom) -> bool:
    """Those of a repeat unit are often typed, and then saved as loose atoms."""
    label = atom.GetProp("molFileAlias") if atom.HasProp("molFileAlias") else ""
    return not atom.GetDegree() and label.lstrip().startswith(tuple("()[]"))


def _is_cut_off(atom: Chem.Atom) -> bool:
    """The wavy line across the end of a bond is saved as two wavy bonds that lead nowhere."""
    wavy = (b for b in atom.GetBonds() if b.GetPropsAsDict(True).get("_MolFileBondStereo") == WAVY)
    return sum(bond.GetOtherAtom(atom).GetDegree() == 1 for bond in wavy) > 1


def _has_loose_lines(drawn: Chem.Mol) -> bool:
    """A bond into the middle of a ring, a bracket or a wavy line is saved as a molecule of its own."""
    parts = Chem.GetMolFrags(drawn)
    if len(parts) == 1:
        return False
    points = [complex(x, y) for x, y, _ in drawn.GetConformer().GetPositions()]
    part_of = {atom: number for number, part in enumerate(parts) for atom in part}
    ends = [(bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()) for bond in drawn.GetBonds()]

    def parted(line: tuple[int, int], other: tuple[int, int]) -> bool:
        start, along = points[line[0]], (points[line[1]] - points[line[0]]).conjugate()
        return ((points[other[0]] - start) * along).imag * ((points[other[1]] - start) * along).imag < 0

    def is_stroke(part: tuple[int, ...]) -> bool:
        atoms = [drawn.GetAtomWithIdx(index) for index in part]
        return len(part) < 5 and all(a.GetAtomicNum() == 6 and not a.HasProp("molFileAlias") for a in atoms)

    return any(map(is_stroke, parts)) or any(
        part_of[a[0]] != part_of[b[0]] and parted(a, b) and parted(b, a) for a, b in combinations(ends, 2)
    )


def _labels(drawn: Chem.Mol) -> dict[int, str]:
    """What is printed at each atom that is not simply the element in the file."""
    labels = {}
    for group in Chem.GetMolSubstanceGroups(drawn):
        atoms, label = list(group.GetAtoms()), group.GetPropsAsDict().get("LABEL")
        # The atoms of a contracted group are in the file, unless its author's program did not know it.
        lone_carbon = len(atoms) == 1 and drawn.GetAtomWithIdx(atoms[0]).GetAtomicNum() == 6
        if group.GetProp("TYPE") == "SUP" and lone_carbon and label and label not in OF_ONE_CARBON:
            labels[atoms[0]] = str(label)
    for atom in drawn.GetAtoms():
        symbol, bonds = atom.GetSymbol(), sum(bond.GetBondTypeAsDouble() for bond in atom.GetBonds())
        variable = bonds < VARIABLES.get(symbol, 0) or (symbol in ONE_BOND and bonds > 1)
        if atom.HasProp("molFileAlias") and atom.GetProp("molFileAlias").strip() != symbol:
            labels[atom.GetIdx()] = atom.GetProp("molFileAlias").strip()
        elif atom.HasQuery() or not atom.GetAtomicNum() or (variable and not atom.GetFormalCharge()):
            labels[atom.GetIdx()] = "" if atom.HasQuery() else symbol
    return labels


def _group(drawn: Chem.Mol, index: int, label: str) -> str:
    atom = drawn.GetAtomWithIdx(index)
    if not atom.GetDegree():
        return BESIDE.get(label, "*")
    if [bond.GetBondType() for bond in atom.GetBonds()] != [Chem.BondType.SINGLE] or atom.GetFormalCharge():
        return "*"
    if label in ("CN", "NC"):  # a nitrile only if the bond meets the C; otherwise it may be an isocyanide
        place = drawn.GetConformer().GetAtomPosition
        leftwards = place(atom.GetNeighbors()[0].GetIdx()).x - place(index).x > 0.1
        return "C#N" if leftwards == (label == "NC") else "*"
    return GROUPS.get(label, "*")


def _substitute(molecule: Chem.RWMol, index: int, smiles: str) -> None:
    """In the atom's own place, so that the stereochemistry of its neighbour holds."""
    group = Chem.MolFromSmiles(smiles, sanitize=False)
    first, *others = group.GetAtoms()
    molecule.ReplaceAtom(index, first)
    places = [index, *(molecule.AddAtom(atom) for atom in others)]
    for bond in group.GetBonds():
        molecule.AddBond(places[bond.GetBeginAtomIdx()], places[bond.GetEndAtomIdx()], bond.GetBondType())
