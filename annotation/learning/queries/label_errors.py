"""Gold that is worth a harmonizer's second look."""

from django.db.models import Exists, F, Max, OuterRef, Q
from msgspec import Struct

from annotation.labelling.queries.audits import judged_blind
from annotation.labelling.queries.cases import cases
from annotation.labelling.queries.visibility import decidable_items, revealed_items
from annotation.learning.queries.pool import learning_of
from annotation.models.learning import Suspect
from annotation.models.projects import Member


class Rival(Struct):
    id: int
    gold: list[str]


class LikelyError(Struct):
    id: int  # the item's
    document: str
    label: str
    gold: list[str]
    origin: str
    decision: int  # to send as `revises` when changing the gold
    predicted: list[str]  # by a model that never saw this item
    score: float  # the chance that the gold is wrong, in a project where one in twenty is
    rival: Rival | None  # a near-identical item with other gold
    seen: str  # the case's


class LikelyErrors(Struct):
    results: list[LikelyError]  # the likeliest first; the next come up as these are dealt with
    count: int
    chances: bool  # false while the scores are those of release 0.1.0, which only rank


def likely_errors(member: Member, limit: int) -> LikelyErrors:
    codes = member.project.scheme.codes
    items = decidable_items(member).exclude(judged_blind())
    suspects = Suspect.objects.filter(
        Exists(items.filter(id=OuterRef("item"))), kept=False, gold=F("item__gold")
    )
    revealed = revealed_items(member).exclude(judged_blind())
    # The model learned from the rival too, so its doubt goes with the conflict, until it looks again.
    resolved = Q(Exists(revealed.filter(id=OuterRef("rival")))) & (
        Q(rival__gold=F("gold")) | Q(rival__gold=None)
    )
    suspects = suspects.exclude(resolved).exclude(predicted=F("gold"), rival=None)
    first = suspects.select_related("item__document").annotate(decision=Max("item__history__id"))
    rows = list(first.order_by("-score", "item")[:limit])
    others = revealed.filter(id__in=[row.rival_id or 0 for row in rows], gold__isnull=False)
    rivals = {item: Rival(item, codes(gold or 0)) for item, gold in others.values_list("id", "gold")}
    seen = {case.id: case.seen for case in cases(member, [row.item_id for row in rows])}
    results = [
        LikelyError(
            row.item_id,
            row.item.document.name,
            row.item.label,
            codes(row.gold),
            row.item.gold_origin,
            row.decision,
            codes(row.predicted),
            row.score,
            rivals.get(row.rival_id or 0),
            seen.get(row.item_id, ""),
        )
        for row in rows
    ]
    return LikelyErrors(results, suspects.count(), not learning_of(member.project).reviewed_by_first_release)
