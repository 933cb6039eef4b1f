"""Invented tables of known classes, on which a weaker model shows.

Half of them have well-known headers. The others are headed in a jargon that no model or cue word knows: each
class has its own, in which a few words are common and most are rare, and they share a stray header at times.
"""

import random

from modelling.core.tables import Table

HEADERS = {
    "SPECT": ["1H NMR (ppm)", "MS (m/z)", "IR (cm-1)", "LCMS [M+H]"],
    "RX": ["Yield (%)", "Catalyst", "Solvent", "Reagent"],
    "PHARM": ["IC50 (nM)", "Inhibition (%)", "Dose (mg/kg)", "Ki (μM)"],
    "COMPOSITION": ["Ingredient", "Amount (wt %)", "Excipient", "Parts by weight"],
}
WORDS_PER_CLASS = 24
STRAY = 0.15


def _jargon(code):
    draw = random.Random(code)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    return ["".join(draw.choices(syllables, k=3)).title() for _ in range(WORDS_PER_CLASS)]


JARGON = {code: _jargon(code) for code in HEADERS}


def invented(count, seed=0, in_jargon=0.5):
    """That many tables, and the code of each."""
    draw, tables, codes = random.Random(seed), [], []
    frequencies = [rank**-0.5 for rank in range(1, WORDS_PER_CLASS + 1)]
    for number in range(count):
        codes.append(code := draw.choice(list(HEADERS)))
        header = draw.sample(HEADERS[code], 3)
        if draw.random() < in_jargon:
            header = draw.choices(JARGON[code], frequencies, k=3)
            if draw.random() < STRAY:
                header[-1] = draw.choice(JARGON[draw.choice(list(HEADERS))])
        body = [[str(number + n), *(f"{draw.uniform(0, 300):.1f}" for _ in range(3))] for n in range(2)]
        tables.append(Table(id="T1", label="TABLE 1", rows=[["Example", *header], *body], header_rows=1))
    return tables, codes
