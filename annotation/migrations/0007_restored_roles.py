from django.apps.registry import Apps
from django.db import migrations, models


def mark_restored_people(apps: Apps, schema_editor: object) -> None:
    """Earlier restores kept their groups, but not their other roles."""
    restores = apps.get_model("annotation", "Event").objects.filter(text="Restored the project from an archive.")
    members = apps.get_model("annotation", "Member").objects
    members.filter(project__in=restores.values("project"), active=False).update(restored_roles=["member"])


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0006_undo_and_final_answers'),
    ]

    operations = [
        migrations.AddField(
            model_name='member',
            name='restored_roles',
            field=models.JSONField(null=True),
        ),
        migrations.RunPython(mark_restored_people),
    ]
