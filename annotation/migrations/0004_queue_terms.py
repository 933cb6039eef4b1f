from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Exists, F, OuterRef, Q, Subquery

AUDIT, PRINTED, FROZEN = 1, 3, 4
UNRANKED = 1e9  # and ranks beyond it, or below 0, were places in an audit


def derive_terms(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Also repairs the terms that had drifted from the facts."""
    assignments = apps.get_model("annotation", "Assignment").objects
    assignments.filter(rank__gte=0, rank__lt=UNRANKED).update(ranked=True)
    assignments.filter(ranked=False).update(rank=0)

    unanswered = assignments.filter(state__in=["queued", "leased"])
    standing = apps.get_model("annotation", "Candidate").objects.filter(
        item=OuterRef("item"), acceptance__state__in=["freezing", "auditing", "certified"]
    )
    drawn = standing.filter(position__lt=F("acceptance__drawn"))
    frozen = standing.exclude(acceptance__state="certified")
    asked = Q(item__status="open") | Q(Exists(drawn), item__gold_origin="accepted")
    unanswered.exclude(asked).update(state="dropped", annotator=None, expires=None)
    unanswered.filter(item__document__batch__order="printed").update(lane=PRINTED, place=F("item"))
    for lane, candidacy in ((FROZEN, frozen), (AUDIT, drawn)):
        unanswered.filter(Exists(candidacy)).update(
            lane=lane, place=Subquery(candidacy.values("position")[:1])
        )
    unanswered.filter(lane=PRINTED).update(awaited=False)
    unanswered.filter(~Exists(standing), unassisted=True, item__evaluation=False).update(unassisted=False)


def tell_bars_from_skips(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A withdrawal, and a harmonizer's return to their own group, were stored as skips."""
    skipped = apps.get_model("annotation", "Handout").objects.filter(skipped=True)
    rounds = apps.get_model("annotation", "Gold").objects.filter(status="open", author__isnull=False)
    rounds = rounds.exclude(reason="Work that this rested on was withdrawn.")
    since = rounds.filter(item=OuterRef("assignment__item"), created__gt=OuterRef("created"))
    answers = apps.get_model("annotation", "Annotation").objects.filter(
        assignment__item=OuterRef("item"), author=OuterRef("annotator")
    )
    skipped.filter(Exists(answers.filter(~Exists(since), refusal=""))).update(
        skipped=False, barred="withdrawn"
    )
    returned = Exists(rounds.filter(item=OuterRef("item"), author=OuterRef("annotator")))
    skipped.filter(returned, ~Exists(answers)).update(skipped=False, barred="saw-answers")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_schema_of_0_2")]
    operations = [
        migrations.RunPython(derive_terms),
        migrations.RunPython(tell_bars_from_skips),
    ]
