import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_search_index"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="document",
            name="applicant",
            field=models.TextField(blank=True),
        ),
        migrations.RemoveConstraint("lease", "one_lease_per_person"),
        migrations.RenameModel("Lease", "Handout"),
        migrations.AlterField(
            "handout",
            "item",
            models.ForeignKey(
                "annotation.item", django.db.models.deletion.CASCADE, related_name="handouts", db_index=False
            ),
        ),
        migrations.AddField(
            "handout",
            "barred",
            models.CharField(
                blank=True,
                max_length=16,
                choices=[
                    ("withdrawn", "Your answer to this item was withdrawn, so it is for a colleague."),
                    (
                        "saw-answers",
                        "You have seen the groups' answers to this item, so it is for a colleague.",
                    ),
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
            models.SmallIntegerField(
                choices=[(1, "Audit"), (2, "Model"), (3, "Printed"), (4, "Frozen")], default=2
            ),
        ),
        migrations.AddField("assignment", "place", models.BigIntegerField(default=0)),
        migrations.AddField("assignment", "ranked", models.BooleanField(default=False)),
        migrations.AlterField("assignment", "rank", models.FloatField(default=0)),
        migrations.AddIndex(
            "assignment",
            models.Index(
                fields=[
                    "group",
                    "state",
                    "-priority",
                    "-awaited",
                    "lane",
                    "place",
                    "-ranked",
                    "rank",
                    "item",
                ],
                name="queue",
            ),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="cannot_label",
            field=models.CharField(
                blank=True,
                choices=[
                    ("image-missing", "The image is missing"),
                    ("garbled", "The text is garbled"),
                    ("not-a-table", "It is not a table"),
                    ("not-a-paragraph", "It is not a paragraph"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="assignment",
            name="cannot_label",
            field=models.CharField(
                blank=True,
                choices=[
                    ("image-missing", "The image is missing"),
                    ("garbled", "The text is garbled"),
                    ("not-a-table", "It is not a table"),
                    ("not-a-paragraph", "It is not a paragraph"),
                ],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="final",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="gold",
            name="returned",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="gold",
            name="undoes",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.gold"
            ),
        ),
        migrations.AddField(
            model_name="handout",
            name="comment",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="VoidedAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "annotation",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation.annotation",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="voided",
                        to="annotation.gold",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="member",
            name="restored_roles",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="acceptance",
            name="ended",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="learning",
            name="answers_since_fit",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="learning",
            name="answers_since_full_run",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="learning",
            name="catch_up",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="learning",
            name="last_annotation",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="learning",
            name="last_outcome",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="learning",
            name="unfamiliar",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="fixed_evaluation_set",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="outdated",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("evaluation", True)), fields=["project"], name="evaluation_set"
            ),
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("differences", models.JSONField()),
                ("json", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                ("written", models.DateTimeField(null=True)),
                ("report", models.JSONField(null=True)),
                ("undone", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="item",
            name="items_by_fingerprint",
        ),
        migrations.AddField(
            model_name="item",
            name="corrected",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="correction",
            name="document",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="correction",
                to="annotation.document",
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="import",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="annotation.project"
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="imported_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="corrections",
                to="annotation.import",
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="imported_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="items",
                to="annotation.import",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "fingerprint", "twin_of"], name="originals_by_fingerprint"),
        ),
        migrations.CreateModel(
            name="RecordReview",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("correction", models.TextField()),
                ("confirmed", models.CharField(blank=True, max_length=32)),
                ("note", models.TextField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="record_reviews",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="attempt",
            name="scheme_version",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="gold",
            name="status",
            field=models.CharField(
                choices=[
                    ("held", "Waiting for its image"),
                    ("open", "Awaiting labels"),
                    ("disputed", "Awaiting a decision"),
                    ("gold", "Gold"),
                    ("excluded", "Excluded"),
                ],
                default="gold",
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="item",
            name="status",
            field=models.CharField(
                choices=[
                    ("held", "Waiting for its image"),
                    ("open", "Awaiting labels"),
                    ("disputed", "Awaiting a decision"),
                    ("gold", "Gold"),
                    ("excluded", "Excluded"),
                ],
                default="open",
                max_length=16,
            ),
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("storage_prefix", models.CharField(blank=True, max_length=100)),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="failures",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="runner",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.CreateModel(
            name="Restoration",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seen", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("files", models.JSONField(default=list)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="restorations",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["project", "id"], name="documents_as_imported"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(fields=["project", "date", "id"], name="documents_by_date"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                models.F("project"),
                models.Func(
                    "title",
                    output_field=models.TextField(),
                    template="LOWER(SUBSTR(%(expressions)s, 1, 100))",
                ),
                models.F("id"),
                name="documents_by_title",
            ),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(
                models.F("project"),
                models.Func(
                    "applicant",
                    output_field=models.TextField(),
                    template="LOWER(SUBSTR(%(expressions)s, 1, 100))",
                ),
                models.F("id"),
                name="documents_by_applicant",
            ),
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("replaced", "Replaced"),
                            ("read", "Read"),
                            ("corrected", "Corrected"),
                            ("split", "Split"),
                            ("joined", "Joined"),
                            ("absorbed", "Absorbed"),
                            ("made", "Made"),
                        ],
                        max_length=16,
                    ),
                ),
                ("note", models.TextField()),
                ("before", models.TextField(blank=True)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="annotation.item",
                    ),
                ),
            ],
        ),
        migrations.AddField("item", "series", models.PositiveIntegerField(null=True)),
        migrations.AddField("handout", "series", models.JSONField(default=list)),
        migrations.AddField("handout", "series_offered", models.DateTimeField(null=True)),
        migrations.AddField(
            "annotation",
            "given_with",
            models.ForeignKey(
                "annotation.item",
                django.db.models.deletion.SET_NULL,
                null=True,
                related_name="+",
                db_index=False,
            ),
        ),
        migrations.AddIndex(
            "item",
            models.Index(
                fields=["document", "series"],
                condition=models.Q(series__isnull=False),
                name="series_of_document",
            ),
        ),
        migrations.AddIndex(
            "annotation",
            models.Index(
                fields=["given_with"],
                condition=models.Q(given_with__isnull=False),
                name="annotations_of_series",
            ),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="imported",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="ImportedPrediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labels", models.BigIntegerField()),
                ("confidence", models.FloatField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotation.item"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="annotation.modelversion",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("version", "item"), name="one_prediction_per_item")
                ],
            },
        ),
    ]
