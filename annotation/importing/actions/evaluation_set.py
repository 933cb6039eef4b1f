"""Giving new items their share of the evaluation set."""

from django.db.models import Count, Max, Q

from annotation.labelling.actions.outcomes import lock_items, set_evaluation
from annotation.models.projects import Project
from modelling.learning.evaluation_draw import draw


class EvaluationDraw:
    """Serves one import, so that the project's items are counted only once."""

    def __init__(self, project: Project) -> None:
        self.project, self.originals, self.last_id = project, 0, 0

    def choose(self, new: int) -> list[int]:
        """Which of so many originals, about to be stored, join the set. Earlier items make room for them."""
        items = self.project.items.filter(twin_of=None)
        # Twins move the mark too, or each lot would walk all that came since the last original.
        later = self.project.items.filter(id__gt=self.last_id)
        since = later.aggregate(count=Count("id", filter=Q(twin_of=None)), last=Max("id"))
        self.originals, self.last_id = self.originals + since["count"], since["last"] or self.last_id
        movable = items.none() if self.project.fixed_evaluation_set else items.filter(evaluation=True)
        members = sorted(movable.values_list("id", "fingerprint"))
        joining, leaving = draw(self.originals, len(members), new)
        if left := [members[place] for place in leaving]:
            # Identical tables with different gold are not twins, but must stay on one side.
            alike = {fingerprint for _, fingerprint in left if fingerprint}
            ids = {item for item, _ in left} | {item for item, fingerprint in members if fingerprint in alike}
            set_evaluation(self.project, lock_items(ids), evaluation=False)
        return joining
