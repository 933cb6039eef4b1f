from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0011_record_reviews"),
    ]

    operations = [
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
    ]
