from collections.abc import Sequence

from django.db import transaction
from django.db.models import F, OuterRef, Subquery

from annotation.common.errors import ConflictError
from annotation.labelling.actions.harmonizing import check_seen
from annotation.labelling.actions.outcomes import lock_item
from annotation.labelling.queries.visibility import decidable_items
from annotation.models.items import Item, Origin
from annotation.models.learning import Suspect
from annotation.models.projects import Member, Project

MOST_SUSPECTS = 1000


@transaction.atomic
def replace_suspects(project: Project, suspects: Sequence[Suspect]) -> None:
    """What a harmonizer has kept or corrected stays out of the list for as long as its gold is the same."""
    stored = Suspect.objects.filter(item__project=project)
    corrected = stored.filter(item__gold_origin=Origin.HARMONIZED, item__gold__isnull=False)
    corrected.exclude(gold=F("item__gold")).update(
        kept=True, gold=Subquery(Item.objects.filter(id=OuterRef("item")).values("gold"))
    )
    stored.exclude(kept=True, gold=F("item__gold")).delete()
    kept = set(stored.values_list("item", flat=True))
    ranked = sorted((suspect for suspect in suspects if suspect.item_id not in kept), key=lambda s: -s.score)
    Suspect.objects.bulk_create(ranked[:MOST_SUSPECTS])


@transaction.atomic
def keep_gold(member: Member, item_id: int, seen: str | None = None) -> None:
    item = lock_item(member.project, decidable_items(member).get(id=item_id).id)
    check_seen(member, item, seen)
    suspect = Suspect.objects.get(item=item)
    if suspect.gold != item.gold:
        now = " + ".join(member.project.scheme.codes(item.gold or 0)) or "none"
        raise ConflictError(f"The gold has changed since it was listed. It is now {now}.")
    suspect.kept = True
    suspect.save(update_fields=["kept"])
