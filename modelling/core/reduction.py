"""The paper's reduction of label sets to one class each.

The commonest combination of labels becomes a class of its own. Any other combination counts as the most
frequent of its labels.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SEPARATOR = "|"


def single_classes(label_sets: Sequence[Sequence[str]]) -> list[str]:
    """A class for each set of codes. Codes keep their order in a combined class, so give scheme order."""
    frequency = Counter(code for codes in label_sets for code in codes)
    combinations = Counter(tuple(codes) for codes in label_sets if len(codes) > 1)
    kept = max(sorted(combinations), key=combinations.__getitem__, default=())
    return [
        SEPARATOR.join(kept) if kept and set(kept) <= set(codes) else max(codes, key=frequency.__getitem__)
        for codes in label_sets
    ]


def one_hot(classes: Sequence[str], labels: Sequence[str]) -> NDArray[np.int8]:
    """Targets for a single-label classifier. A class that is not among `labels` gives a row of zeros."""
    return (np.array(classes, dtype=str)[:, None] == np.array(labels, dtype=str)).astype(np.int8)
