from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone


def keep_what_is_stored(apps: Apps, schema_editor: object) -> None:
    drawn = apps.get_model("annotation", "Item").objects.filter(project=models.OuterRef("id"))
    apps.get_model("annotation", "Project").objects.filter(models.Exists(drawn)).update(fixed_evaluation_set=True)
    ended = apps.get_model("annotation", "Acceptance").objects.filter(state__in=["failed", "revoked"])
    ended.update(ended=timezone.now())


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0007_restored_roles'),
    ]

    operations = [
        migrations.AddField(
            model_name='acceptance',
            name='ended',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='learning',
            name='answers_since_fit',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='learning',
            name='answers_since_full_run',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='learning',
            name='catch_up',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='learning',
            name='last_annotation',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='learning',
            name='last_outcome',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='learning',
            name='unfamiliar',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='project',
            name='fixed_evaluation_set',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='project',
            name='outdated',
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name='item',
            index=models.Index(condition=models.Q(('evaluation', True)), fields=['project'], name='evaluation_set'),
        ),
        migrations.RunPython(keep_what_is_stored, migrations.RunPython.noop),
    ]
