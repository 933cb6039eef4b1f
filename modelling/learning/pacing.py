"""How many answers a project waits for before it learns again. A small one waits for none."""

SMALL = 500  # items
MOST_UNLEARNED = 60  # within the part of the queue that is ordered with care


def answers_per_fit(items: int, trained_on: int) -> int:
    """A fit's cost grows with the training set, and what one more answer adds to it falls."""
    return min(max(min((items - SMALL) // 200, 20), trained_on // 100 * (items > SMALL)), MOST_UNLEARNED)


def answers_per_full_run(items: int) -> int:
    """Scoring every item costs in proportion to their number, so its cost an answer stays flat."""
    return max(0, (items - SMALL) // 100)
