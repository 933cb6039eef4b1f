"""Trains the first-day model, as any change to the features or to the invented tables needs.

python -m modelling.research.invented_tables.training
"""

import numpy as np

from modelling.classifiers.quick import Quick
from modelling.classifiers.starter import PATH
from modelling.core.scheme import default_scheme
from modelling.features.views import featurize
from modelling.features.weighting import Weighting
from modelling.research.invented_tables.generator import generate

PER_LABEL = 2000
FEWEST_TABLES = 15  # that hold a feature which is kept
# Invented tables are too easy to calibrate on, so this was chosen on folds 1 to 3.
SCALE = np.array([3.3, -0.3, 0.4])


def train() -> Quick:
    scheme = default_scheme()
    model = Quick([label.code for label in scheme.active])
    rows, targets = [], []
    for table, codes in generate(PER_LABEL):
        rows.append(featurize(table))
        targets.append([label in codes for label in model.labels])
    weighting = Weighting.fit(rows, fewest=FEWEST_TABLES)
    model.fit_matrix(weighting, weighting.matrix(rows), np.array(targets, np.int8), calibrate=False)
    model.scheme, model.scale = scheme, SCALE
    return model


if __name__ == "__main__":
    train().save(PATH)
