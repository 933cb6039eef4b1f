import msgspec
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from modelling.core.series import number_series
from modelling.core.tables import Table


def ask_for_reading(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Tables that were stored as nothing but pictures can now be given their cells."""
    for project in apps.get_model("annotation", "Project").objects.filter(kind="table", archived=False):
        narrow = project.items.filter(columns=1).exclude(fingerprint="")
        if narrow.filter(content__json__contains='"digest":"').exists():
            title = "Read tables that are only pictures"
            project.jobs.create(kind="read_pictures", queue="files", title=title)


def find_stored_series(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    items = apps.get_model("annotation", "Item").objects.using(editor.connection.alias)
    sizes = items.filter(project__kind="table").values("document").annotate(size=models.Count("id"))
    for document in list(sizes.filter(size__gt=1).values_list("document", flat=True)):
        rows = list(items.filter(document=document).order_by("id").values_list("id", "content__json"))
        numbers = number_series([msgspec.json.decode(json, type=Table) for _, json in rows])
        with editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE annotation_item SET series = %s WHERE id = %s",
                [(number, id_) for (id_, _), number in zip(rows, numbers, strict=True) if number],
            )


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_stored_projects")]
    operations = [
        migrations.RunPython(ask_for_reading),
        migrations.RunPython(find_stored_series),
    ]
