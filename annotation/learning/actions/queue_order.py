"""Writing the order of the model's lane in the queue. Nothing else writes a rank."""

from collections.abc import Iterable, Mapping
from math import inf

from annotation.common.actions.transactions import in_short_transactions
from annotation.common.actions.updating import update_rows
from annotation.learning.queries.pool import rules_of
from annotation.models.projects import Project
from annotation.models.work import Assignment

HEAD = 100  # places that are chosen with care, and kept exact
DRIFT = 0.3  # behind those, a rank is left as it is while it is off by less than this share
Change = tuple[float, int]  # a rank and its assignment


def rank_changes(
    project: Project, places: Mapping[int, int], shared: Iterable[int]
) -> tuple[list[Change], ...]:
    """What must be written to put items in these places: first for the head of the queue, then the rest.

    Where one expert may be enough, each group gets other items first, except for those in `shared`.
    """
    groups, shared = list(project.groups.values_list("id", flat=True)), set(shared)
    apart = rules_of(project).one_expert_may_do
    queued = Assignment.objects.filter(group__in=groups, state=Assignment.State.QUEUED)
    head, rest = [], []
    rows = queued.values_list("id", "item", "group", "ranked", "rank")
    for assignment, item, group, ranked, rank in rows.iterator():
        old = rank if ranked else inf
        if (new := places.get(item)) is None:
            continue
        if apart and item not in shared and groups[item % len(groups)] != group:
            new += HEAD
        if min(old, new) < 2 * HEAD:
            head += [(float(new), assignment)] if new != old else []
        elif abs(new - old) > DRIFT * new:
            rest.append((float(new), assignment))
    return sorted(head), sorted(rest)


def write_ranks(changes: Iterable[Change]) -> None:
    def write(chunk: list[Change]) -> None:
        # It waits for no assignment, since whoever holds one may be waiting for another that is locked here.
        assignments = Assignment.objects.select_for_update(no_key=True, skip_locked=True)
        free = set(assignments.filter(id__in=[id_ for _, id_ in chunk]).values_list("id", flat=True))
        update_rows(Assignment, ("ranked", "rank"), [(True, rank, id_) for rank, id_ in chunk if id_ in free])

    in_short_transactions(changes, write, first=4 * HEAD)
