"""Invented tables of known classes, varied enough to learn from."""

import random

from modelling.core.tables import Table

HEADERS = {
    "SPECT": ["1H NMR (ppm)", "MS (m/z)", "IR (cm-1)", "LCMS [M+H]"],
    "RX": ["Yield (%)", "Catalyst", "Solvent", "Reagent"],
    "PHARM": ["IC50 (nM)", "Inhibition (%)", "Dose (mg/kg)", "Ki (μM)"],
    "COMPOSITION": ["Ingredient", "Amount (wt %)", "Excipient", "Parts by weight"],
}


def invented(count, seed=0):
    """That many tables, and the code of each."""
    draw, tables, codes = random.Random(seed), [], []
    for number in range(count):
        codes.append(draw.choice(list(HEADERS)))
        header = ["Example", *draw.sample(HEADERS[codes[-1]], 3)]
        body = [[str(number + n), *(f"{draw.uniform(0, 300):.1f}" for _ in range(3))] for n in range(2)]
        tables.append(Table(id="T1", label="TABLE 1", rows=[header, *body], header_rows=1))
    return tables, codes
