"""The evaluation set: a random tenth of the items, until it is precise enough.

Every import needs this, so it does without NumPy, which takes as long to load as 1,000 tables to import.
"""

from collections.abc import Callable
from random import Random

ONE_IN, MOST = 10, 400  # 400 tables give micro-F1 to about ±3 points


def share(earlier: int, new: int, random: Callable[[], float]) -> int:
    """How many of `new` items join the set."""
    if (total := earlier + new) <= ONE_IN * MOST:
        return total // ONE_IN - earlier // ONE_IN
    return int(MOST * new / total + random())


def draw(earlier: int, members: int, new: int) -> tuple[list[int], list[int]]:
    """Which of `new` items join the set, and which of its `members` among the `earlier` items make room.

    It is reservoir sampling: every item has the same chance to be in the set, whenever it came.
    """
    random = Random(f"{earlier} {new}")
    joining = share(earlier, new, random.random)
    leaving = min(members, joining, max(0, members + joining - MOST))
    return random.sample(range(new), joining), random.sample(range(members), leaving)
