"""Tables that were stored as nothing but pictures can now be given their cells."""

from typing import Any

from django.db import migrations


def ask_for_reading(apps: Any, editor: object) -> None:
    for project in apps.get_model("annotation", "Project").objects.filter(kind="table", archived=False):
        narrow = project.items.filter(columns=1).exclude(fingerprint="")
        if narrow.filter(content__json__contains='"digest":"').exists():
            title = "Read tables that are only pictures"
            project.jobs.create(kind="read_pictures", queue="files", title=title)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0016_table_revisions")]
    operations = [migrations.RunPython(ask_for_reading, migrations.RunPython.noop)]
