import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Exists, F, OuterRef, Q, Subquery

AUDIT, PRINTED, FROZEN = 1, 3, 4
UNRANKED = 1e9  # and ranks beyond it, or below 0, were places in an audit


def derive_terms(apps: Apps, schema_editor: object) -> None:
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
        unanswered.filter(Exists(candidacy)).update(lane=lane, place=Subquery(candidacy.values("position")[:1]))
    unanswered.filter(lane=PRINTED).update(awaited=False)
    unanswered.filter(~Exists(standing), unassisted=True, item__evaluation=False).update(unassisted=False)


def tell_bars_from_skips(apps: Apps, schema_editor: object) -> None:
    """A withdrawal, and a harmonizer's return to their own group, were stored as skips."""
    skipped = apps.get_model("annotation", "Handout").objects.filter(skipped=True)
    rounds = apps.get_model("annotation", "Gold").objects.filter(status="open", author__isnull=False)
    rounds = rounds.exclude(reason="Work that this rested on was withdrawn.")
    since = rounds.filter(item=OuterRef("assignment__item"), created__gt=OuterRef("created"))
    answers = apps.get_model("annotation", "Annotation").objects.filter(
        assignment__item=OuterRef("item"), author=OuterRef("annotator")
    )
    skipped.filter(Exists(answers.filter(~Exists(since), refusal=""))).update(skipped=False, barred="withdrawn")
    returned = Exists(rounds.filter(item=OuterRef("item"), author=OuterRef("annotator")))
    skipped.filter(returned, ~Exists(answers)).update(skipped=False, barred="saw-answers")


class Migration(migrations.Migration):
    dependencies = [("annotation", "0003_document_applicant")]

    operations = [
        migrations.RemoveConstraint("lease", "one_lease_per_person"),
        migrations.RenameModel("Lease", "Handout"),
        migrations.AlterField(
            "handout",
            "item",
            models.ForeignKey("annotation.item", django.db.models.deletion.CASCADE, related_name="handouts", db_index=False),
        ),
        migrations.AddField(
            "handout",
            "barred",
            models.CharField(
                blank=True,
                max_length=16,
                choices=[
                    ("withdrawn", "Your answer to this item was withdrawn, so it is for a colleague."),
                    ("saw-answers", "You have seen the groups' answers to this item, so it is for a colleague."),
                ],
            ),
        ),
        migrations.AddConstraint(
            "handout", models.UniqueConstraint(fields=("item", "annotator"), name="one_handout_per_person")
        ),
        migrations.RemoveIndex("assignment", "queue"),
        migrations.AddField(
            "assignment",
            "lane",
            models.SmallIntegerField(choices=[(1, "Audit"), (2, "Model"), (3, "Printed"), (4, "Frozen")], default=2),
        ),
        migrations.AddField("assignment", "place", models.BigIntegerField(default=0)),
        migrations.AddField("assignment", "ranked", models.BooleanField(default=False)),
        migrations.AlterField("assignment", "rank", models.FloatField(default=0)),
        migrations.AddIndex(
            "assignment",
            models.Index(
                fields=["group", "state", "-priority", "-awaited", "lane", "place", "-ranked", "rank", "item"],
                name="queue",
            ),
        ),
        migrations.RunPython(derive_terms),
        migrations.RunPython(tell_bars_from_skips),
    ]
