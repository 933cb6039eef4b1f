"""Writing the queue's order."""

from collections.abc import Iterable, Mapping

from django.db import connection

from annotation.common.actions.transactions import in_short_transactions
from annotation.models.documents import Batch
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
    apart = project.policy == Project.Policy.SECOND_ANNOTATOR
    queued = Assignment.objects.filter(group__in=groups, state=Assignment.State.QUEUED)
    head, rest = [], []
    for assignment, item, group, old in queued.values_list("id", "item", "group", "rank"):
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
        assignments = Assignment.objects.select_for_update(no_key=True, skip_locked=True, of=["self"])
        assignments = assignments.filter(
            id__in=[assignment for _, assignment in chunk], item__document__batch__order=Batch.Order.MODEL
        )
        free = set(assignments.values_list("id", flat=True))
        chunk = [change for change in chunk if change[1] in free]
        with connection.cursor() as cursor:  # bulk_update takes twenty times as long
            cursor.executemany(f'UPDATE {Assignment._meta.db_table} SET "rank" = %s WHERE id = %s', chunk)

    in_short_transactions(changes, write, first=4 * HEAD)
