"""Invented tables of four easy classes, for showing that a model learns."""

import json
import random

import numpy as np

from modelling.classifiers.base import Examples
from modelling.core.tables import Table

HEADERS = {"PHARM": ["IC50 (nM)"], "PHYS": ["Melting point"], "SPECT": ["MS m/z"]}
HEADERS["SPECT|PHYS"] = HEADERS["SPECT"] + HEADERS["PHYS"]
CODES = ["SPECT", "PHYS", "PHARM"]


def toy_tables(count, seed=0):
    """The tables, and their classes."""
    chance = random.Random(seed)
    classes = [list(HEADERS)[number % len(HEADERS)] for number in range(count)]
    chance.shuffle(classes)
    tables = []
    for name in classes:
        body = [[f"{row}", *(f"{chance.uniform(1, 400):.1f}" for _ in HEADERS[name])] for row in (1, 2)]
        rows = [[chance.choice(["Example", "Compound", "No."]), *HEADERS[name]], *body]
        tables.append(Table(id="T1", label=f"Table {chance.randint(1, 9)}", rows=rows))
    return tables, classes


def toy_examples(count, seed=0):
    """With a column for each of CODES."""
    tables, classes = toy_tables(count, seed)
    targets = [[code in name.split("|") for code in CODES] for name in classes]
    return Examples(tables, np.array(targets, np.int8).reshape(count, len(CODES)))


def write_fold(path, tables, classes):
    entries = [
        {
            "annotations": name,
            "data": [[cell.split() for cell in row] for row in [[table.label], *table.rows]],
        }
        for table, name in zip(tables, classes, strict=True)
    ]
    path.write_text(json.dumps(entries))
    return str(path)
