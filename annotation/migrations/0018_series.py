import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0017_read_stored_pictures")]

    operations = [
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
    ]
